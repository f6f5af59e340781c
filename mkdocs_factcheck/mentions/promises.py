"""Where a page promises something for a date."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.masked_sentence import sentences_with_year
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.values import Date, as_kind, find_values

_CUE = re.compile(
    r"(?i)\b(?:will|expect|plan|schedul|slated|coming|due|going to|aim|hop[ei]|intend|target|eta\b|set to)"
    r"|should|['’]ll\b"
)
# "Will" also says what software does, so it takes a verb from the life of a product.
_EVENT = (
    r"(?:releas|remov|deprecat|drop|ship|arriv|land|launch|end\b|available|support|maintain|sunset|retir"
    r"|discontinu|shut|migrat|begin|start|stop|ceas|becom|add|publish|com(?:e|ing)|held|take (?:place|effect)"
    r"|enforc|ready|complet|finish|switch|reach|follow|roll|go (?:live|away)|happen|introduc|deliver|announc"
    r"|disabl|turn|phas|requir|open|clos|out\b|receiv|mov|replac|archiv|stabili[sz]|issu|no longer|delet)"
)
_FUTURE = (
    rf"(?:\bwill|['’]ll|\bgoing to|\b(?:is|are) set to) (?!not |never )(?:\w+ ){{0,3}}?{_EVENT}",
    r"\b(?:is|are|it['’]s)(?: \w+ly| now| still)? (?:expected|planned|scheduled|slated|targeted|due|coming)",
    r"\bshould (?:be (?:ready|out|available|released)|ship|land|arrive)\b",
    r"(?:^\W*|[(:,–—-] ?)(?:planned|scheduled|expected|coming|eta|target date)\b",
    r"\b(?:we|i|team)(?: are|['’]re| am)?(?: \w+ly)? (?:plan|expect|aim|hope?|intend|target)(?:s|n?ing)?\b",
)
_PROMISE = (
    rf"(?:{'|'.join(_FUTURE)})(?P<gap>[^;]{{0,100}}?)"
    r"(?:\b(?:in|on|by|for|before|after|until|through|during|around|starting)|:|(?<=coming)|(?<=eta)) "
    r"(?:\w+day,? )?(?:the )?(?:(?:end|start|beginning|middle) of )?"
    r"(?P<part>(?:early|mid|late|spring|summer|fall|autumn|winter|q[1-4]|h[12]"
    r"|(?:first|second|third|fourth|last) (?:quarter|half))(?: of)?[ -])?$"
)
# The date then belongs to something else: "will drop records created before 2020".
_DETOUR = re.compile(
    r"(?i)\b(?:was|were|had|did|which|that|who|since|because|as of|not|earlier|least|every|each)\b"
    r"|\w (?<!be )(?<!and )"
    r"(?:created|issued|made|built|written|signed|published|released|added|introduced|dated|\w+ified|opened"
    r"|registered|purchased|announced|deprecated|ended|started|updated) $"
)
_EXAMPLE = re.compile(r"(?i)\b(?:example|instance|e\.g|if|suppose|assum\w+|say|originally|initially)\b|[\"“]")
_LAST_MONTH = {
    "q1": 3,
    "q2": 6,
    "q3": 9,
    "h1": 6,
    "first quarter": 3,
    "second quarter": 6,
    "third quarter": 9,
    "first half": 6,
    "early": 5,
    "spring": 6,
    "mid": 9,
    "summer": 9,
    "winter": 15,
}


@dataclass(frozen=True, slots=True)
class Promise:
    """`deadline` is the last day that `when` may mean."""

    span: Span
    when: str
    deadline: date


def find(page: Page, subjects: Subjects) -> Iterator[Promise]:
    for sentence in sentences_with_year(page, _CUE):
        if not _EXAMPLE.search(sentence.masked_text) and not page_kinds.describes_past(
            subjects.project, page, sentence.block
        ):
            yield from _promises(sentence)


def _promises(sentence: Sentence) -> Iterator[Promise]:
    text = sentence.masked_text
    dates = [when for value in find_values(text) if isinstance(when := as_kind(value, "date"), Date)]
    for index, when in enumerate(dates[:3]):
        promise = re.search(_PROMISE, text[: when.start][-250:], re.IGNORECASE)
        if promise and when.days and not _DETOUR.search(promise["gap"]) and not _counts_things(when, text):
            part = promise["part"] or ""
            # "In 2025 or 2026" stands until the later of the two.
            others = (other.days[1] for other in dates[index + 1 :] if other.days)
            deadline = max([_deadline(when.days[1], "" if when.month else part), *others])
            start = when.start - len(part)
            yield Promise(sentence.span(start, when.end), text[start : when.end], deadline)
            return


def _counts_things(when: Date, text: str) -> bool:
    """As in "will finish in 2000 steps"."""
    return not when.month and bool(re.match(r" (?!as\b|unless)\w+s\b", text[when.end :]))


def _deadline(last: date, part: str) -> date:
    """The last day that a part of the year, such as "early" or "Q3", may mean."""
    if not (months := _LAST_MONTH.get(re.sub(r"(?: of)?[ -]$", "", part.lower()))):
        return last
    year, month = last.year + (months - 1) // 12, (months - 1) % 12 + 1
    return date(year, month, calendar.monthrange(year, month)[1])
