"""The programs and extras that a package's manifest declares.

A program includes the scope of the parser or command that its entry point leads to.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry
from mkdocs_factcheck.codebase.python.distributions import MANIFEST_NAMES, read_distribution
from mkdocs_factcheck.codebase.python.functions import Function
from mkdocs_factcheck.codebase.python.libraries.argparse_parsers import creates_parser, is_parent_parser
from mkdocs_factcheck.codebase.python.libraries.click_commands import command_decorator
from mkdocs_factcheck.codebase.python.libraries.commands import COMMAND_LINE_KINDS, include, unknown_members
from mkdocs_factcheck.codebase.python.libraries.typer_apps import function_run_by, is_typer_app
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, scope_id
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree
from mkdocs_factcheck.errors import SourceError

# How many calls may lie between the entry point and the parser.
_MAX_CALL_DEPTH = 3


def read(manifest: SourceFile, tree: SourceTree) -> Iterator[IndexEntry]:
    """Yield a manifest's scripts as commands, and its extras as symbols such as `acme[http2]`."""
    distribution = read_distribution(manifest, tree)
    code = PythonCode(tree)
    for name, target in distribution.scripts.items():
        scope = f"{manifest.path}:{name}"
        location = distribution.location_of(name)
        yield Declaration(DeclarationKind.COMMAND, (name,), location, scope=scope)
        roots = _root_commands(_entry_point(target, manifest, code), code)
        for root in roots:
            yield from include(scope, scope_id(root))
        if not roots:
            yield from unknown_members(scope, f"no known parser was found by following `{target}`", location)
    for extra in distribution.extras or []:
        names = (f"{distribution.name}[{extra}]",)
        yield Declaration(DeclarationKind.SYMBOL, names, distribution.location_of(extra), manifest.path)


def _entry_point(target: str, manifest: SourceFile, code: PythonCode) -> list[ScopedNode]:
    """Return what `package.module:function` names."""
    module_name, _, attributes = target.partition("[")[0].strip().partition(":")
    try:
        module = code.modules.find(Path(manifest.path), module_name)
    except SourceError:
        return []
    found = [ScopedNode.of_module(module)] if module else []
    for attribute in attributes.split("."):
        members = [member for owner in found for member in code.definitions.member(owner, attribute)]
        found = [code.definitions.one(member) for member in members]
    return found


def _root_commands(entry_points: list[ScopedNode], code: PythonCode) -> list[ScopedNode]:
    """Return the parsers or commands that are the fewest calls away from the entry point."""
    reached = entry_points
    seen: set[ast.AST] = set()
    for _ in range(_MAX_CALL_DEPTH + 1):
        roots = [definition for definition in reached if _is_command(definition, code)]
        if roots:
            return list({root.node: root for root in roots}.values())
        functions = {function.node: function for function in reached if function.node not in seen}
        seen.update(functions)
        reached = []
        for function in functions.values():
            reached += _called_by(function, code)
        run = [function_run_by(call, code) for call in reached]
        if any(run):
            return [function for function in run if function]
    return []


def _is_command(definition: ScopedNode, code: PythonCode) -> bool:
    if creates_parser(definition, code):
        return not is_parent_parser(definition, code)
    return is_typer_app(definition) or command_decorator(definition, code) is not None


def _called_by(caller: ScopedNode, code: PythonCode) -> Iterator[ScopedNode]:
    """Yield each call in a function or class, and what it calls."""
    if not isinstance(caller.node, Function | ast.ClassDef):
        return
    for node in ast.walk(caller.node):
        if isinstance(node, ast.Call):
            call = ScopedNode.locate(caller.module, node)
            yield call
            yield code.definitions.one(call.sibling(node.func))


READER = CodeReader(
    name="python.scripts",
    kinds=frozenset([*COMMAND_LINE_KINDS, DeclarationKind.SYMBOL]),
    paths=re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, MANIFEST_NAMES))})$"),
    cue=re.compile(r"scripts|extras|optional-dependencies"),
    read=read,
)
