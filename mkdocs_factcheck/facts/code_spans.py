"""The code span right before a marker, which says more plainly than its sentence what the marker cites."""

import re
from itertools import pairwise

from mkdocs_factcheck.facts.passages import Passage
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.values import fold

Stretch = tuple[int, int]

_REACH = 1000
_BETWEEN_CHOICES = re.compile(r"\s*+(?:[,/|]\s*+)?(?:(?:and|or)\s++)?")


def before(page: Page, passage: Passage, at: int) -> list[Stretch]:
    """The code spans that lead up to the marker, if the last of them ends right before it."""
    codes = page.code_spans_between(passage.first + max(at - _REACH, 0), passage.first + at)
    spans = [(code.prose_start - passage.first, code.prose_end - passage.first) for code in codes]
    return spans if spans and spans[-1][0] < spans[-1][1] >= at - 2 else []


def cites_another(text: str, spans: list[Stretch], at: int, value: str) -> bool:
    """Whether the span that the marker touches is plainly another value, though the text has this one too."""
    said, value = _bare(text[slice(*spans[-1])]), _bare(value)
    lists = _choices(text, spans[:-1])
    if said == value or text[spans[-1][1] : at].strip() or {value} in lists:
        return False
    if not re.search(r"\w", value):  # A sign, such as a comma, is in most sentences.
        return said.startswith(value) or not re.search(r"\w", said)
    if value.startswith("/") and re.match(rf"{re.escape(value)}/\w", said):
        return True
    # "`json` or `text`; the default is `text`" names every choice.
    return any({said, value} <= choices for choices in lists)


def _bare(code: str) -> str:
    inner = fold(code).strip("\"'[]") or code
    return inner.removesuffix("/") or inner


def _choices(text: str, spans: list[Stretch]) -> list[set[str]]:
    """The spans' texts, with those together that stand in one list."""
    groups: list[set[str]] = []
    for (_, last_end), (start, end) in pairwise([(0, 0), *spans]):
        if not groups or not _BETWEEN_CHOICES.fullmatch(text, last_end, start):
            groups.append(set())
        groups[-1].add(_bare(text[start:end]))
    return groups
