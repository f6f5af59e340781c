"""The smallest edits that make a citation say what its source says."""

import re

from mkdocs_factcheck.facts.passages import Passage
from mkdocs_factcheck.findings import Edit, Fix
from mkdocs_factcheck.values import Number, Value, fold, respell
from mkdocs_factcheck.values.model import Unit
from mkdocs_factcheck.values.respell import ordinal_suffix

# A source's words must stay words once they are in a page.
_MARKUP = re.compile(r"[<>`\[\]{}|*\\\0-\x1f]|&#?\w+;")


def for_value(passage: Passage, said: Value, source: Value) -> Fix | None:
    changes = [(said.start, said.end, respell(said, source))]
    if isinstance(source, Number) and passage.text[said.end : said.end + 2] in ("st", "nd", "rd", "th"):
        changes.append((said.end, said.end + 2, ordinal_suffix(int(source.amount))))
    match said, source:
        case Number(unit=Unit() as old), Number(unit=Unit() as new) if old.name != new.name:
            is_part = passage.text.startswith("/", old.end) and new.name.endswith("ps")  # As in `MB/s`.
            if is_part or (old.start < said.start) != (new.start < source.start):
                return None
            changes.append((old.start, old.end, new.text))
    edits: list[Edit] = []
    for change in changes:
        if (more := _edits(passage, *change)) is None:
            return None
        edits += more
    return Fix(tuple(edits))


def for_phrase(passage: Passage, start: int, end: int, new: str) -> Fix | None:
    edits = None if _MARKUP.search(new) else _edits(passage, start, end, new)
    return Fix(tuple(edits)) if edits else None


def _edits(passage: Passage, start: int, end: int, new: str) -> list[Edit] | None:
    """Word by word where that can be done, so that line breaks and markup between the words stay."""
    old, words = list(re.finditer(r"\S+", passage.text[start:end])), new.split()
    if len(old) == len(words):
        changes = [(start + was.start(), start + was.end(), now) for was, now in zip(old, words, strict=True)]
    else:
        changes = [(start, end, new)]
    edits = []
    for first, last, replacement in changes:
        if replacement != passage.text[first:last]:
            span = passage.span(first, last)
            if fold(span.text) != fold(passage.text[first:last]):
                return None
            edits.append(Edit(span, replacement))
    return edits
