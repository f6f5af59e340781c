"""`expired-promise`: a future that was promised for a date which has passed."""

import calendar
import re
from collections.abc import Iterator, Sequence
from datetime import date

from ..findings import Finding
from ..pages import Page, Sentence
from ..project import Project
from ..statements import genre
from ..statements.sketch import sentences_with_year
from ..values import Date, as_kind, find_values

_CUE = re.compile(
    r"(?i)\b(?:will|expect|plan|schedul|slated|coming|due|going to|aim|hop[ei]|intend|target|eta\b|set to)"
    r"|['’]ll\b"
)
# "Will" also says what software does, so it takes a verb from the life of a product.
_EVENT = (
    r"(?:releas|remov|deprecat|drop|ship|arriv|land|launch|end\b|available|support|maintain|sunset|retir"
    r"|discontinu|shut|migrat|begin|start|stop|ceas|becom|add|publish|com(?:e|ing)|held|take (?:place|effect)"
    r"|enforc|ready|complet|finish|switch|reach|follow|roll|go (?:live|away)|happen|introduc|deliver|announc"
    r"|disabl|turn|phas|requir|open|clos|out\b|receiv|mov|replac|archiv|stabili[sz]|issu|no longer|delet)"
)
_FUTURE = (
    rf"(?:\bwill|['’]ll|\bgoing to|\b(?:is|are) set to) (?:\w+ ){{0,3}}?{_EVENT}",
    r"\b(?:is|are|it['’]s)(?: \w+ly| now| still)? (?:expected|planned|scheduled|slated|targeted|due|coming)",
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
    r"(?i)\b(?:was|were|had|did|which|that|who|since|because|as of|not|earlier|least)\b|\w (?<!be )(?<!and )"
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


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    findings = (
        finding
        for page in pages
        for sentence in sentences_with_year(page, _CUE)
        if not _EXAMPLE.search(sentence.words) and not genre.tells_past(project, page, sentence.block)
        for finding in _expired(sentence, project.today)
    )
    return genre.authored(project, pages, findings)


def _expired(sentence: Sentence, today: date) -> Iterator[Finding]:
    text = sentence.words
    dates = [when for value in find_values(text) if isinstance(when := as_kind(value, "date"), Date)]
    if any(when.days and when.days[1] >= today for when in dates[1:]):
        return  # "In 2025 or 2026" still stands.
    for when in dates[:3]:
        promise = re.search(_PROMISE, text[: when.start][-250:], re.IGNORECASE)
        if not promise or not when.days or _DETOUR.search(promise["gap"]) or _counts_things(when, text):
            continue
        if _deadline(when.days[1], "" if when.month else promise["part"] or "") < today:
            start = when.start - len(promise["part"] or "")
            yield Finding(
                "expired-promise",
                sentence.span(start, when.end),
                f"this is promised for {text[start : when.end]}, which has passed",
                "say what happened, or give the new date",
            )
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
