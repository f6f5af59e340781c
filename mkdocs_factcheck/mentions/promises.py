"""Find what a page promises for a date, as in "A stable release is expected in late 2024"."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.masked_sentence import sentences_with_year
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.values import Date, as_kind, find_values

_CUE = re.compile(
    r"\b(?:will|expect|plan|schedul|slated|coming|due|going to|aim|hop[ei]|intend|target|eta\b|set to)"
    r"|should|['’]ll\b",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"\b(?:example|instance|e\.g|if|suppose|assum\w+|say|originally|initially)\b|[\"“]", re.IGNORECASE
)

# "Will" also says what software does, so it counts only with a verb from the life of a product.
_PRODUCT_EVENT = (
    r"(?:releas|remov|deprecat|drop|ship|arriv|land|launch|end\b|available|support|maintain|sunset|retir"
    r"|discontinu|shut|migrat|begin|start|stop|ceas|becom|add|publish|com(?:e|ing)|held|take (?:place|effect)"
    r"|enforc|ready|complet|finish|switch|reach|follow|roll|go (?:live|away)|happen|introduc|deliver|announc"
    r"|disabl|turn|phas|requir|open|clos|out\b|receiv|mov|replac|archiv|stabili[sz]|issu|no longer|delet)"
)
_FUTURE_WORDINGS = (
    # "will be removed"
    rf"(?:\bwill|['’]ll|\bgoing to|\b(?:is|are) set to) (?!not |never )(?:\w+ ){{0,3}}?{_PRODUCT_EVENT}",
    # "is currently planned"
    r"\b(?:is|are|it['’]s)(?: \w+ly| now| still)? (?:expected|planned|scheduled|slated|targeted|due|coming)",
    # "should be ready"
    r"\bshould (?:be (?:ready|out|available|released)|ship|land|arrive)\b",
    # "(planned"
    r"(?:^\W*|[(:,–—-] ?)(?:planned|scheduled|expected|coming|eta|target date)\b",
    # "we are aiming"
    r"\b(?:we|i|team)(?: are|['’]re| am)?(?: \w+ly)? (?:plan|expect|aim|hope?|intend|target)(?:s|n?ing)?\b",
)
_PREPOSITION = r"\b(?:in|on|by|for|before|after|until|through|during|around|starting)|:|(?<=coming)|(?<=eta)"
_DAY_OR_EDGE = r"(?:\w+day,? )?(?:the )?(?:(?:end|start|beginning|middle) of )?"
_PART_OF_YEAR = (
    r"early|mid|late|spring|summer|fall|autumn|winter|q[1-4]|h[12]"
    r"|(?:first|second|third|fourth|last) (?:quarter|half)"
)
# It matches the text before a date.
_PROMISE = re.compile(
    rf"(?:{'|'.join(_FUTURE_WORDINGS)})(?P<between>[^;]{{0,100}}?)(?:{_PREPOSITION}) {_DAY_OR_EDGE}"
    rf"(?P<lead>(?P<part>{_PART_OF_YEAR})(?: of)?[ -])?$",
    re.IGNORECASE,
)
_PROMISE_REACH = 250
_DATES_PER_SENTENCE = 3

# With these words between, the date belongs to something else: "will drop records created before 2020".
_OTHER_CLAUSE = r"\b(?:was|were|had|did|which|that|who|since|because|as of|not|earlier|least|every|each)\b"
_PARTICIPLE = (
    r"\w (?<!be )(?<!and )(?:created|issued|made|built|written|signed|published|released|added|introduced"
    r"|dated|\w+ified|opened|registered|purchased|announced|deprecated|ended|started|updated) $"
)
_DATES_SOMETHING_ELSE = re.compile(f"{_OTHER_CLAUSE}|{_PARTICIPLE}", re.IGNORECASE)
_PLURAL_NOUN = re.compile(r" (?!as\b|unless)\w+s\b")

# The last month that each part of a year may mean. Winter lasts into March of the next year.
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
    """A promised date as it is written, and the last day that it may mean."""

    span: Span
    written: str
    deadline: date


def find_promises(page: Page) -> Iterator[Promise]:
    """Yield the first promised date of each sentence, except in examples and conditions."""
    for sentence in sentences_with_year(page, _CUE):
        if _EXAMPLE.search(sentence.masked_text):
            continue
        promise = _first_promise(sentence)
        if promise:
            yield promise


def _first_promise(sentence: Sentence) -> Promise | None:
    text = sentence.masked_text
    values = [as_kind(value, "date") for value in find_values(text)]
    dates = [value for value in values if isinstance(value, Date)]
    for index, when in enumerate(dates[:_DATES_PER_SENTENCE]):
        wording = _PROMISE.search(text[: when.start][-_PROMISE_REACH:])
        if not wording or not when.days:
            continue
        if _DATES_SOMETHING_ELSE.search(wording["between"]) or _is_count(when, text):
            continue
        deadline = when.days[1]
        if wording["part"] and not when.month:
            deadline = _end_of_part(wording["part"], deadline)
        # "In 2025 or 2026" holds until the later of the two.
        for later in dates[index + 1 :]:
            if later.days:
                deadline = max(deadline, later.days[1])
        start = when.start - len(wording["lead"] or "")
        return Promise(sentence.span(start, when.end), text[start : when.end], deadline)
    return None


def _is_count(year: Date, text: str) -> bool:
    """Return whether what looks like a year counts things, as in "will finish in 2000 steps"."""
    return not year.month and _PLURAL_NOUN.match(text, year.end) is not None


def _end_of_part(part: str, end_of_year: date) -> date:
    """Return the last day that a part of the year, such as "early" or "Q3", may mean."""
    last_month = _LAST_MONTH.get(part.lower())
    if last_month is None:
        return end_of_year
    extra_years, month_index = divmod(last_month - 1, 12)
    year = end_of_year.year + extra_years
    month = month_index + 1
    _, last_day = calendar.monthrange(year, month)
    return date(year, month, last_day)
