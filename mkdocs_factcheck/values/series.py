"""Lists such as `3.11, 3.12`, in which a page that names one item more is as wrong as one that lacks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .phrases import ENDS_WHOLE, STARTS_WHOLE, fold, phrase_pattern

_BETWEEN = r"(?:,\s+(?:(?:and|or)\s+)?|\s+(?:and|or|&)\s+|、)"


class Series:
    """The shape of its items tells where a list ends in a sentence. Plain words have none to go by."""

    def __init__(self, items: list[str]) -> None:
        self._items = items
        shapes = dict.fromkeys(re.sub(r"\d+", r"\\d+", phrase_pattern(item)) for item in items)
        item = rf"{STARTS_WHOLE}(?:{'|'.join(shapes)}){ENDS_WHOLE}"
        self._run = re.compile(rf"{item}(?:{_BETWEEN}{item})+", re.IGNORECASE)

    @classmethod
    def read(cls, text: str) -> Series | None:
        items = fold(text).split(", ")
        is_series = all(re.fullmatch(r"(?a)(?=\D*\d)\w(?:[\w.-]*\w)?", item) for item in items)
        return cls(items) if is_series and len(items) > 1 else None

    def lookalikes(self, text: str) -> Iterator[re.Match[str]]:
        """Each whole list of such items."""
        return self._run.finditer(text)

    def is_said_by(self, words: str) -> bool:
        return re.split(_BETWEEN, fold(words)) == self._items
