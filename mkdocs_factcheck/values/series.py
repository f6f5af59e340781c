"""Lists such as `3.11, 3.12`, in which a page that names one item more is as wrong as one that lacks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_factcheck.values.phrases import ENDS_WHOLE, STARTS_WHOLE, fold, phrase_pattern

_BETWEEN = r"(?:,\s+(?:(?:and|or)\s+)?|\s+(?:and|or|&)\s+|、)"
# In "3.11, 3.12, and 3.13 is next", the last is no item.
_VERB = r"\s+(?:is|was|will|has)\b"


class Series:
    """The shape of its items tells where a list ends in a sentence. Plain words have none to go by."""

    def __init__(self, items: list[str]) -> None:
        self._items = items
        item = rf"{STARTS_WHOLE}(?:{'|'.join(dict.fromkeys(map(_shape, items)))}){ENDS_WHOLE}"
        self._run = re.compile(rf"{item}(?:(?!,\s+and\s+{item}{_VERB}){_BETWEEN}{item})+", re.IGNORECASE)

    @classmethod
    def read(cls, text: str) -> Series | None:
        items = text.strip().split(", ")
        is_series = all(re.fullmatch(r"(?a)(?=\D*\d)\w(?:[\w.-]*\w)?", item) for item in items)
        return cls(items) if is_series and len(items) > 1 else None

    def lookalikes(self, text: str) -> Iterator[re.Match[str]]:
        """Each whole list of such items."""
        return self._run.finditer(text)

    def is_said_by(self, words: str) -> bool:
        return re.split(_BETWEEN, fold(words)) == [*map(fold, self._items)]

    def joined_like(self, words: str) -> str:
        """The items, joined as those of another list are."""
        last: str = [", ", *re.findall(_BETWEEN, " ".join(words.split()))][-1]
        return ("、" if last == "、" else ", ").join(self._items[:-1]) + last + self._items[-1]


def _shape(item: str) -> str:
    """`3.10` is like `3.9` and not like `2.0`, and `502` is like `404` and not like `3`."""
    if item.isdigit():
        return rf"\d{{{len(item)}}}"
    lead, point, rest = item.partition(".") if "." in item else ("", "", item)
    return phrase_pattern(lead + point) + re.sub(r"\d+", r"\\d+", phrase_pattern(rest))
