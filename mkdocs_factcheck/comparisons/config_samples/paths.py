"""Paths of settings in prose, such as `cache.max_items`."""

import re

from mkdocs_factcheck.comparisons.config_samples.results import AbsentKey, SettingResults
from mkdocs_factcheck.comparisons.config_samples.trees import COMPOUND_NAME, SettingTrees
from mkdocs_factcheck.pages import Page

_KEY = r"[a-z][\w-]*+"
_INDEX = r"(?:\[[\w*]*\])?"
_PATH = re.compile(rf"\.?(?P<path>{_KEY}{_INDEX}(?>(?:\.{_KEY}{_INDEX})+))(?: ?[:=] ?[^=].*)?")
_PART = re.compile(rf"({_KEY}){_INDEX}")


def compare_paths(page: Page, trees: SettingTrees, results: SettingResults) -> None:
    prose = page.layout.prose
    for start, end in page.layout.code_spans:
        if path := _PATH.fullmatch(prose, start, end):
            _compare_path(page, list(_PART.finditer(prose, *path.span("path"))), trees, results)


def _compare_path(
    page: Page, parts: list[re.Match[str]], trees: SettingTrees, results: SettingResults
) -> None:
    first = parts[0][1]
    declarations = trees.keys_in(trees.scopes_with(first)).by_name.get(first, [])
    for depth, part in enumerate(parts[1:], start=1):
        allowed = trees.keys_below(declarations)
        name, span = part[1], page.prose_span(*part.span(1))
        if allowed.rules_out(name):
            # Two words may as well be a variable and its attribute, unless they are plainly a setting.
            is_file_name = len(parts) == 2 and len(name) <= 4
            is_spelt_so = any("." in declaration.name for declaration in declarations)
            if depth > 1 or ((is_spelt_so or COMPOUND_NAME.search(first)) and not is_file_name):
                parent = ".".join(above[1] for above in parts[:depth])
                results.add_absent(AbsentKey(page, span.start, span, parent, allowed))
            return
        declarations = allowed.named(name)
        if part is parts[-1] and name in allowed.by_name:
            results.confirm(page.prose_span(parts[0].start(), part.end(1)), declarations[0])
