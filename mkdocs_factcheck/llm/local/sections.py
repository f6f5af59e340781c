"""Keep the sections of a source apart.

Set side by side, the heading `2.1.0` and an entry from under `2.0.0` read as one statement, and so do the
name of one plan and the price of another. Visible text has no markup, so headings are known by their form.
"""

import re
from collections.abc import Sequence

from mkdocs_factcheck.values import Number, Version, as_kind, find_values, same

_STOP = re.compile(r"""[.!?。！？]["'”’)\]]*$""")
_SHORT = 80
_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}")


def ends_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-8:]))


def _is_item(line: str) -> bool:
    """Whether it is a heading, a list item or a table row, which may lean on the lines above it."""
    return len(line) <= _SHORT and not ends_sentence(line)


def elsewhere(claim: str, lines: Sequence[str]) -> set[int]:
    """The lines that stand under a sibling of a heading which the claim names."""
    items = {number: line for number, line in enumerate(lines) if _is_item(line)}
    values = find_values(claim)
    releases = {
        number: any(same(version, value) for value in values)
        for number, line in items.items()
        if (version := _release(line))
    }
    found = _under_others(releases, len(lines))
    # A menu has the form of a row of labels, so what follows a label is not cut off from whole sentences.
    for family in _labels(items):
        named = {number: _is_named(label, claim) for number, label in family.items()}
        found |= _under_others(named, len(lines)) & items.keys()
    return found


def _release(line: str) -> Version | None:
    """The version that a heading such as `Acme 2.1.0 (March 4)` opens with."""
    first = next(iter(find_values(line)), None)
    if first is None or "." not in first.text or (isinstance(first, Number) and first.is_measure):
        return None
    version = as_kind(first, "version")
    return version if isinstance(version, Version) and len(line[: first.start].split()) <= 2 else None


def _labels(items: dict[int, str]) -> list[dict[int, str]]:
    """Short lines that differ in their first word alone: `Free` and `Pro`, or `Free plan` and `Pro plan`."""
    families: dict[str, dict[int, str]] = {}
    for number, line in items.items():
        if line[:1].isupper() and _LABEL.fullmatch(line):
            families.setdefault(line.partition(" ")[2].lower(), {})[number] = line
    return list(families.values())


def _is_named(label: str, claim: str) -> bool:
    return label.lower() in claim.lower() and bool(re.search(rf"\b{label}\b", claim, re.IGNORECASE))


def _under_others(is_named: dict[int, bool], end: int) -> set[int]:
    if not any(is_named.values()):
        return set()
    sections = zip(is_named, [*is_named, end][1:], strict=True)
    return {number for start, stop in sections if not is_named[start] for number in range(start, stop)}
