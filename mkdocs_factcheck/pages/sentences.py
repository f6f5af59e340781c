"""Where sentences end."""

import re
from collections.abc import Iterator

_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+ ++|[。！？]++[」』”）]*+ *+""")
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:e\.g|i\.e|eg|ie|vs|cf|al|approx|ca|incl|esp|resp|Mr|Mrs|Ms|Dr|Prof|St|U\.S|U\.K)\.$",
    re.IGNORECASE,
)
# These also end sentences, so the next word decides.
_SHORTENED = re.compile(
    r"(?<![\w.])(?:etc|no|fig|sec|min|max|ver|v|pp?|vol|inc|ltd|co|[ap]\.m"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$|\.\.\.$|…$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"\b[A-Z][a-z]*\.? [A-Z]\.$")
# Much of Europe writes "15. März 2026".
_DAY = re.compile(r"(?<![\w.,])\d\d?\.$")
_MONTH_AND_YEAR = re.compile(
    r"(?i)(?:j[aä]n|feb|m[aä]r|apr|ma[iyj]|ju[nl]|aug|sep|o[ck]t|nov|de[csz])\w*\.? \d{4}\b"
)
_KOREAN_DATE = re.compile(r"\b\d{4}\.(?: \d\d?\.)?$")


def split(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence in one block's text."""
    start = 0
    for stop in _STOP.finditer(text):
        end, after = stop.start() + len(stop[0].rstrip()), text[stop.end() : stop.end() + 20]
        if after and not _goes_on(text[max(end - 20, 0) : end], after):
            yield start, end
            start = stop.end()
    if start < len(text):
        yield start, len(text)


def _goes_on(before: str, after: str) -> bool:
    if _ABBREVIATION.search(before) or _INITIAL.search(before):
        return True
    if _DAY.search(before) and _MONTH_AND_YEAR.match(after):
        return True
    if _KOREAN_DATE.search(before) and re.match(r"\d\d?\.(?!\d)", after):
        return True
    return not after[0].isupper() and bool(_SHORTENED.search(before))
