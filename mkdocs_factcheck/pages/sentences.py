"""Split a block of text into sentences."""

import re
from collections.abc import Iterator

_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+ ++|[。！？]++[」』”）]*+ *+""")
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:e\.g|i\.e|eg|ie|vs|cf|al|approx|ca|incl|esp|resp|Mr|Mrs|Ms|Dr|Prof|St|U\.S|U\.K)\.$",
    re.IGNORECASE,
)
# These also end sentences, so the next word decides.
_AMBIGUOUS_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:etc|no|fig|sec|min|max|ver|v|pp?|vol|inc|ltd|co|[ap]\.m"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$|\.\.\.$|…$",
    re.IGNORECASE,
)
_MIDDLE_INITIAL = re.compile(r"\b[A-Z][a-z]*\.? [A-Z]\.$")
# Much of Europe writes "15. März 2026", and Korea "2026. 3. 15."
_DAY = re.compile(r"(?<![\w.,])\d\d?\.$")
_MONTH_AND_YEAR = re.compile(
    r"(?i)(?:j[aä]n|feb|m[aä]r|apr|ma[iyj]|ju[nl]|aug|sep|o[ck]t|nov|de[csz])\w*\.? \d{4}\b"
)
_START_OF_KOREAN_DATE = re.compile(r"\b\d{4}\.(?: \d\d?\.)?$")
_REST_OF_KOREAN_DATE = re.compile(r"\d\d?\.(?!\d)")
_CONTEXT_CHARACTERS = 20


def split(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence."""
    start = 0
    for stop in _STOP.finditer(text):
        end = stop.start() + len(stop[0].rstrip())
        before = text[max(end - _CONTEXT_CHARACTERS, 0) : end]
        after = text[stop.end() : stop.end() + _CONTEXT_CHARACTERS]
        if after and _ends_sentence(before, after):
            yield start, end
            start = stop.end()
    if start < len(text):
        yield start, len(text)


def _ends_sentence(before: str, after: str) -> bool:
    """Whether the stop at the end of `before` ends a sentence, and is not part of an abbreviation or date."""
    if _ABBREVIATION.search(before) or _MIDDLE_INITIAL.search(before):
        return False
    if _DAY.search(before) and _MONTH_AND_YEAR.match(after):
        return False
    if _START_OF_KOREAN_DATE.search(before) and _REST_OF_KOREAN_DATE.match(after):
        return False
    return after[0].isupper() or not _AMBIGUOUS_ABBREVIATION.search(before)
