"""Find a name of a plan in one version of a file."""

import re

from mkdocs_factcheck.codebase.text_search import blocks
from mkdocs_factcheck.codebase.text_search.assignments import find_assignments, is_operand
from mkdocs_factcheck.codebase.text_search.interfaces import ROUTE, find_flag, find_route, route_words
from mkdocs_factcheck.codebase.text_search.kinds import MANIFEST, SECTION, CodeKind, find_in_patterns
from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText
from mkdocs_factcheck.plans.model import PlannedName
from mkdocs_factcheck.plans.paths import paths_in

_CALL = re.compile(r"([\w.:]+)\(.*\)(?: *->.*)?")  # get(key) -> str
_TASK_RUNNER = re.compile(r"^(?:make|just|(?:npm|pnpm|yarn) run) (?=[\w:-]+$)")
_TEST_OF_A_VALUE = re.compile(r"\s*+(?:if|elif|while|assert) ")


def spelling(name: PlannedName) -> str:
    """Return the name as code has it: `get` for `get(key)`, and `lint` for `make lint`."""
    call = _CALL.fullmatch(name.text)
    return _TASK_RUNNER.sub("", call[1] if call else name.text).removeprefix("./")


def words_of_name(name: PlannedName) -> list[str]:
    """Return the words that every file with the name has."""
    route = ROUTE.fullmatch(spelling(name))
    return route_words(route["path"]) if route else WORD.findall(spelling(name))


def is_literal(name: PlannedName) -> bool:
    """Whether code spells it just as the plan does, so that its absence means something."""
    return bool(re.fullmatch(r"(?:--?|[$@.])?\w[\w./:-]*", spelling(name)))


def is_distinctive(name: PlannedName) -> bool:
    """Whether it is too unusual to appear by chance."""
    is_path = "/" in name.text or paths_in(name.text)
    return not is_path and bool(re.search(r"\w_\w|[a-z][A-Z]|\w-\w|\(\)", name.text))


def find_uses(name: PlannedName, source: SourceText, *, by_last_part: bool = False) -> list[int]:
    """Return the numbers of the lines with the name.

    `Client.send` also matches `send` in a file that has `Client`, or with `by_last_part` in any file.
    """
    text = spelling(name)
    if name.value:
        return find_assignments(source, text, name.value, name.unit, is_exact=name.is_required)
    route = ROUTE.fullmatch(text)
    if route and not source.is_prose:
        return find_route(source, route["path"], route["method"])
    found = source.find_name(text)
    if found or (name.is_removed and not is_literal(name)):
        return found
    if route:
        return source.find_name(route["path"])
    if text.startswith("--"):
        return find_flag(source, text)
    words = WORD.findall(text)
    is_qualified = words and words != [text] and not paths_in(text) and not re.search("[-/=]", text)
    return source.find(words[-1]) if is_qualified and (by_last_part or all(map(source.find, words))) else []


def is_plainly_set(name: PlannedName, line: str) -> bool:
    """Whether a line with the name and its value assigns that value, and does not test, change or cite it."""
    value = re.escape(name.value)
    is_changed = re.search(rf"(?:[=:] ?- |['\"]:-|\w [-+*/] ){value}|\b{value}e\d", line)
    is_in_sentence = re.search(rf"(?i){re.escape(name.text)}(?: [a-z]+){{2,}} {value}", line)
    return not (is_changed or is_in_sentence or _TEST_OF_A_VALUE.match(line) or is_operand(name.value, line))


def kind_in(name: PlannedName, source: SourceText) -> CodeKind | None:
    """Return the kind that the name should have in a file. Sections apply to prose, and the rest to code."""
    if source.is_prose:
        return SECTION if name.kind is SECTION else None
    is_symbol = re.fullmatch(r"\.?\w[\w.-]*", spelling(name))
    return name.kind if is_symbol and name.kind is not SECTION else None


def find_as_kind(name: PlannedName, kind: CodeKind, source: SourceText) -> list[int]:
    """Return the lines that create a thing of this name and kind."""
    if kind.is_listed_in_manifest and MANIFEST.search(source.path):
        return find_uses(name, source)
    return find_in_patterns(source, spelling(name), kind.created_by)


def owner_lines(name: PlannedName, source: SourceText) -> set[int]:
    """Return the lines of the name's owner. A table or key counts only in a file that has the name."""
    lines = blocks.definition_lines(source, name.owner)
    if lines or not find_uses(name, source):
        return lines
    return blocks.table_lines(source, name.owner) or blocks.key_lines(source, name.owner)
