"""The package's layout: its layers, its import graph and its names."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from mkdocs_factcheck.engine.registry import RULES

PACKAGE = Path(__file__).parent.parent / "mkdocs_factcheck"

LAYERS = [
    "errors limits parallel wording",
    "findings rule_ids safe_yaml",
    "files",
    "values",
    "text",
    "config",
    "pages",
    "sources",
    "codebase",
    "llm",
    "project",
    "includes",
    "mentions",
    "facts",
    "comparisons",
    "evidence",
    "claims",
    "plans",
    "rules",
    "engine",
    "output",
    "plugin",
    "cli zensical",
    "__init__ __main__",
]


def module_name(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


TREES = {module_name(file): ast.parse(file.read_text("utf-8")) for file in PACKAGE.rglob("*.py")}


def imports_of(module):
    """The package's own modules that one imports, wherever in it the import stands."""
    imported = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                imported.add(submodule if submodule in TREES else node.module)
    return imported & TREES.keys()


def top_of(module):
    return module.split(".")[1] if "." in module else "__init__"


@pytest.mark.parametrize("top", sorted({top_of(module) for module in TREES}))
def test_imports_run_one_way(top):
    height = {name: number for number, layer in enumerate(LAYERS) for name in layer.split()}
    imported = {top_of(other) for module in TREES if top_of(module) == top for other in imports_of(module)}
    assert {name for name in imported - {top} if height[name] >= height[top]} == set()


def test_no_modules_import_each_other():
    order = TopologicalSorter({module: imports_of(module) for module in TREES}).static_order()
    assert set(order) == set(TREES)


def test_no_two_public_classes_share_a_name():
    classes = [node for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    counts = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_each_rule_is_in_the_file_of_its_name():
    assert [rule.id for rule in RULES.values()] == list(RULES)


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Debian 12 has, matches those wrongly. An atomic group does the same job."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert [file.name for file in PACKAGE.rglob("*.py") if possessive.search(file.read_text("utf-8"))] == []
