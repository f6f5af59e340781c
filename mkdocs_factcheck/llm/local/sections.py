"""Keep the sections of a source apart.

Set side by side, the heading `2.1.0` and an entry from under `2.0.0` read as one statement, and so do the
name of one plan and the price of another. Visible text has no markup, so headings are recognised by shape.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from mkdocs_factcheck.values import Number, Version, as_kind, find_values, same

_FULL_STOP = re.compile(r"""[.!?。！？]["'”’)\]]{0,7}$""")
_MAX_FRAGMENT_LENGTH = 80
_UP_TO_THREE_WORDS = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}")
_MAX_WORDS_BEFORE_VERSION = 2


def ends_sentence(text: str) -> bool:
    return _FULL_STOP.search(text) is not None


def lines_in_other_sections(claim: str, lines: Sequence[str]) -> set[int]:
    """Return the line numbers to exclude: if the claim names a heading, those under its siblings."""
    fragments = {number: line for number, line in enumerate(lines) if _is_fragment(line)}

    claimed_values = find_values(claim)
    is_named_release = {}
    for number, line in fragments.items():
        version = _release_version(line)
        if version:
            is_named_release[number] = any(same(version, value) for value in claimed_values)
    excluded = _lines_under_unnamed(is_named_release, len(lines))

    # A menu looks like a row of labels too, so a label hides only fragments, and no whole sentence.
    for labels in _sibling_labels(fragments):
        is_named_label = {number: _is_named(label, claim) for number, label in labels.items()}
        excluded |= _lines_under_unnamed(is_named_label, len(lines)) & fragments.keys()
    return excluded


def _is_fragment(line: str) -> bool:
    """Return whether a line is a heading, a list item or a table row, which may depend on the lines above."""
    return len(line) <= _MAX_FRAGMENT_LENGTH and not ends_sentence(line)


def _release_version(line: str) -> Version | None:
    """Return the version that a heading such as `Acme 2.1.0 (March 4)` opens with."""
    first = next(iter(find_values(line)), None)
    if first is None or "." not in first.text or (isinstance(first, Number) and first.is_measure):
        return None
    if len(line[: first.start].split()) > _MAX_WORDS_BEFORE_VERSION:
        return None
    version = as_kind(first, "version")
    return version if isinstance(version, Version) else None


def _sibling_labels(fragments: dict[int, str]) -> list[dict[int, str]]:
    """Group the short lines that differ in their first word alone, such as `Free plan` and `Pro plan`."""
    by_ending: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for number, line in fragments.items():
        if line[:1].isupper() and _UP_TO_THREE_WORDS.fullmatch(line):
            ending = line.partition(" ")[2].lower()
            by_ending[ending][number] = line
    return list(by_ending.values())


def _is_named(label: str, claim: str) -> bool:
    if label.lower() not in claim.lower():  # A source has many labels, and compiling a pattern is slow.
        return False
    return re.search(rf"\b{label}\b", claim, re.IGNORECASE) is not None


def _lines_under_unnamed(is_named_heading: dict[int, bool], line_count: int) -> set[int]:
    """Return the lines of the sections whose headings the claim does not name, if it names any of them."""
    lines: set[int] = set()
    if any(is_named_heading.values()):
        for heading, next_heading in pairwise([*is_named_heading, line_count]):
            if not is_named_heading[heading]:
                lines.update(range(heading, next_heading))
    return lines
