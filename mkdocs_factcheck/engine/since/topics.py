"""What a change is about: the terms of its lines, each with a weight."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from mkdocs_factcheck.engine.since.change import ChangedFile, ChangedLine
from mkdocs_factcheck.engine.since.terms import terms_of_code

# The weight of a term, by where it appears. The docs describe the code as it was, so a term that was
# only removed says more than one that was added.
_NEARBY = 0.5
_TOUCHED = 1.0
_ONLY_REMOVED = 1.5
_DECLARED = 3.0
# How much a term gains by appearing in many changed lines.
_REPEAT_BONUS = 0.3

_NEARBY_LINES = 2
_MAX_LINE_LENGTH = 300
# A larger change to one file is data, or a rewrite that no list of statements can cover.
_MAX_LINES_IN_FILE = 1000
_MAX_LINES_TO_DEFINITION = 300
_IMPORT = re.compile(
    r"""
      (?:from\ \S+\ )? import\b     # Python, JavaScript
    | (?:pub\ )? use\ .*[;{]$       # Rust
    | (?:\w+\ )? "[\w./-]+"$        # a line of Go's list
    """,
    re.VERBOSE,
)
_DEFINITION = re.compile(
    r"""
    (?P<indent>\s*) (?:(?:pub|export|async|default)\S*\s+)*
    (?:def|class|func|fn|function|type|struct|enum|impl) \s+
    (?:\([^)]*\)\s*)?    # a Go method's receiver
    (?P<name>\w+)
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class ChangeTopic:
    """How much a term says about the change, and a changed line that shows it."""

    weight: float
    line: ChangedLine


def find_topics(
    files: Sequence[ChangedFile], declared: Iterable[tuple[str, ChangedLine]]
) -> dict[str, ChangeTopic]:
    """Return the topics of the changed files, and of the names whose declarations changed, by term."""
    topics: dict[str, ChangeTopic] = {}

    def add(terms: Iterable[str], weight: float, line: ChangedLine) -> None:
        for term in terms:
            if term not in topics or topics[term].weight < weight:
                topics[term] = ChangeTopic(weight, line)

    terms_by_line = {}
    for changed in files:
        for line in _significant_lines(changed):
            terms_by_line[line] = terms_of_code(line.text)
            add(_terms_near(changed, line), _NEARBY, line)
            add(_terms_of_place(changed, line), _TOUCHED, line)

    removed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    for line, terms in terms_by_line.items():
        (removed if line.is_removed else added).update(terms)
    for line, terms in terms_by_line.items():
        for term in terms:
            add([term], _weight(removed[term], added[term]), line)

    for name, line in declared:
        add(terms_of_code(name), _DECLARED, line)
    return topics


def _weight(times_removed: int, times_added: int) -> float:
    weight = _TOUCHED if times_added else _ONLY_REMOVED
    return weight * (1 + _REPEAT_BONUS * math.log(times_removed + times_added))


def _significant_lines(changed: ChangedFile) -> list[ChangedLine]:
    """Return the changed lines, without imports and data."""
    lines = changed.changed_lines[:_MAX_LINES_IN_FILE]
    return [line for line in lines if len(line.text) <= _MAX_LINE_LENGTH and not _IMPORT.match(line.text)]


def _version_with(changed: ChangedFile, line: ChangedLine) -> list[str]:
    return changed.old_lines if line.is_removed else changed.new_lines


def _terms_near(changed: ChangedFile, line: ChangedLine) -> set[str]:
    first = max(line.number - 1 - _NEARBY_LINES, 0)
    terms = set()
    for text in _version_with(changed, line)[first : line.number + _NEARBY_LINES]:
        terms |= terms_of_code(text[:_MAX_LINE_LENGTH])
    return terms


def _terms_of_place(changed: ChangedFile, line: ChangedLine) -> set[str]:
    """Return the terms of the file's name, and of the function and the class that the line is in."""
    terms = terms_of_code(PurePosixPath(changed.path).stem)
    first = max(line.number - _MAX_LINES_TO_DEFINITION, 0)
    indent = math.inf
    for text in reversed(_version_with(changed, line)[first : line.number]):
        definition = _DEFINITION.match(text, 0, _MAX_LINE_LENGTH)
        if definition and len(definition["indent"]) < indent:
            terms |= terms_of_code(definition["name"])
            indent = len(definition["indent"])
        if indent == 0:
            break
    return terms
