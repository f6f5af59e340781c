"""Settings in prose: paths such as `cache.max_items`, and values such as `cache.kind = "disk"`."""

import re

from mkdocs_factcheck.codebase.model import Declaration
from mkdocs_factcheck.comparisons.config_samples.results import AbsentKey, SettingResults
from mkdocs_factcheck.comparisons.config_samples.trees import COMPOUND_NAME, SettingTrees
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.text.near_names import near_names

_KEY = r"[a-z][\w-]*+"
_INDEX = r"(?:\[[\w*]*\])?"
# `cache.max_items`, `.servers[0].port: 80`, `cache.kind = "disk"`
_PATH = re.compile(
    rf"""\.?(?P<path>{_KEY}{_INDEX}(?>(?:\.{_KEY}{_INDEX})*))
         (?:[ ]?[:=][ ]? (?: ["']?(?P<value>[\w-]+)["']? | [^=].* ) )?""",
    re.VERBOSE,
)
_PART = re.compile(rf"({_KEY}){_INDEX}")
# "Set `kind` to `disk`", in prose whose code is masked.
_SET_BEFORE = re.compile(r"\b[Ss]et(?:ting)? (?:the )?$")
_TO_VALUE = re.compile(rf"(?: (?:option|setting|field|key))?(?P<is_set> is set)? to (?P<value>{MASK}+)")
_LONGEST_EXTENSION = 4


def compare_paths(page: Page, subjects: Subjects, trees: SettingTrees, results: SettingResults) -> None:
    """Check each code span that is the path of a setting, and the value given for it."""
    prose = page.layout.prose
    for start, end in page.layout.code_spans:
        path = _PATH.fullmatch(prose, start, end)
        if not path:
            continue
        parts = list(_PART.finditer(prose, *path.span("path")))
        if len(parts) > 2 and parts[0][1] == "tool" and subjects.named(parts[1][1]):
            parts = parts[2:]
        value = path.span("value") if path["value"] else _value_in_words(page, start, end)
        if len(parts) == 1 and not (value and COMPOUND_NAME.search(parts[0][1])):
            continue
        declarations = _follow_path(page, parts, trees, results)
        if value and declarations:
            span = page.prose_span(*value)
            results.compare_value(page, span.start, span, path["path"], declarations)


def _value_in_words(page: Page, start: int, end: int) -> tuple[int, int] | None:
    """Return the offsets of the value in "set `kind` to `disk`", given those of `kind`."""
    following = _TO_VALUE.match(page.masked_prose, end)
    if not following:
        return None
    follows_set = _SET_BEFORE.search(page.masked_prose, max(start - 20, 0), start)
    if not following["is_set"] and not follows_set:
        return None
    first, last = following.span("value")
    quotes = 1 if page.layout.prose[first] in "\"'" else 0
    return first + quotes, last - quotes


def _follow_path(
    page: Page, parts: list[re.Match[str]], trees: SettingTrees, results: SettingResults
) -> list[Declaration]:
    """Confirm the path or report its first unknown key. Return the declarations of its last key."""
    first = parts[0][1]
    declarations = trees.keys_in(trees.scopes_with(first)).by_name.get(first, [])
    for depth, part in enumerate(parts[1:], start=1):
        allowed = trees.keys_below(declarations)
        name, span = part[1], page.prose_span(*part.span(1))
        if allowed.rules_out(name):
            # Two words may also be a variable and its attribute, unless they are plainly a setting.
            is_file_name = len(parts) == 2 and len(name) <= _LONGEST_EXTENSION
            is_declared_with_dots = any("." in declaration.name for declaration in declarations)
            is_typo = near_names(name, allowed.by_name) and not trees.words.has_in_any_spelling(name)
            is_setting = is_declared_with_dots or is_typo or COMPOUND_NAME.search(first)
            if depth > 1 or (is_setting and not is_file_name):
                parent = ".".join(above[1] for above in parts[:depth])
                results.add_absent(AbsentKey(page, span.start, span, parent, allowed))
            return []
        declarations = allowed.named(name)
        if part is parts[-1] and name in allowed.by_name:
            results.confirm(page.prose_span(parts[0].start(), part.end(1)), declarations[0])
    return declarations
