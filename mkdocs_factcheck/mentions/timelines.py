"""What a page says of a project's course: when it started, how large it has grown, which stage it is at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.bounds import QUALIFIER, Bounds, bounds_of
from mkdocs_factcheck.mentions.masked_sentence import Sketch, cites_fact, sentences_with_year
from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.values import Date, Number, find_values
from mkdocs_factcheck.values.spelling import NUMBER_WORDS, ONES

Period = tuple[date, date]
# When an undated record of the past was written.
EVER: Period = (date(1970, 1, 1), date.max)


@dataclass(frozen=True, slots=True)
class Start:
    """`has_prehistory` says that the sentence itself places the start outside this repository."""

    span: Span
    subject: Subject
    when: Date
    has_prehistory: bool


@dataclass(frozen=True, slots=True)
class Count:
    """`noun` is `commit`, `contributor` or `release`. With no `as_of`, the count is today's."""

    span: Span
    subject: Subject
    noun: str
    bounds: Bounds
    as_of: Period | None


@dataclass(frozen=True, slots=True)
class Stage:
    span: Span
    subject: Subject
    noun: str
    number: int
    as_of: Period | None


Statement = Start | Count | Stage

_START_CUE = re.compile(
    r"(?i)start|beg[au]n|created|born|commit|since|back to|kicked off|inception|founded|initia"
)
_BEGAN = (
    r"(?:first |originally |officially |all )?(?:started|began|kicked off|got its start)(?: out| life| off)?"
)
_THEN = r"(?: (?:as an?|by) (?:[\w.@-]+ ){0,3}?[\w-]+){0,2} (?:back )?(?:in|on|around) <date>(?!,? at \d)"
_WORK = r"(?:the )?(?:development|work)"
_BUILDING = r"(?:work(?:ing)? on|building|developing|writing|development of)"
_WE_BEGAN = rf"(?:we|i) (?:{_BEGAN}|created)(?: {_BUILDING})? <who>"
_WAS_BEGUN = (
    rf"(?:{_BEGAN}|was (?:first |originally )?(?:started|begun|created|born|committed"
    r"|founded|initiated|initiali[sz]ed))"
)
_FIRST_COMMIT = r"(?:first|initial) commit"
_WAS_MADE = (
    r"(?:was(?: made| pushed| created)?|landed|came|dates(?: back)?|is dated) (?:in |on |from |to )?<date>"
)
_LOG = r"(?:our|<who>'s|the) (?:git|commit) (?:history|log)"
_STARTS = (
    rf"<start><who>(?:, which)? {_WAS_BEGUN}{_THEN}",
    rf"<start>(?:we|i)(?: have|'ve) been {_BUILDING} <who> since <date>",
    rf"<start>{_LOG} (?:goes|dates|reaches) back to <date>",
    rf"<start>{_WORK} (?:of|on) <who> {_BEGAN}{_THEN}",
    rf"<start><who>(?:'s)? development {_BEGAN}{_THEN}",
    rf"^(?:active |initial )?development {_BEGAN}{_THEN}",
    rf"\b{_WE_BEGAN}{_THEN}",
    rf"^(?:back )?(?:in|on) <date>,? {_WE_BEGAN}(?=[.,;!]| (?:as|to|with|because|and)\b)",
    rf"^(?:back )?(?:in|on) <date>,? (?:{_WORK} (?:of|on) )?<who> {_WAS_BEGUN}(?=[.,;!]| as\b)",
    r"^(?:started|begun|created) (?:in|on) <date>, <who> (?:is|has|was)\b",
    r"<start><who> has been (?:(?:in|under) (?:active )?development|developed|around|going) since <date>",
    r"^since its (?:start|inception|creation) in <date>, <who> (?:is|has)\b",
    r"<start><who> dates back to <date>",
    r"\bsince <who>'s (?:start|inception|creation) in <date>",
    rf"<start>(?:<who>'s|our) {_FIRST_COMMIT} {_WAS_MADE}",
    rf"<start>the {_FIRST_COMMIT}(?: (?:to|of|in|on) <who>)? {_WAS_MADE}",
)
_PREHISTORY = re.compile(
    r"(?i)\b(?:internal\w*|in-house|private\w*|closed|fork\w*|part of|inside|within|under the name|svn"
    r"|subversion|mercurial|cvs)\b"
)

_NOW = r"(?:(?:now|currently|already|today|since|also) )?"
_AMOUNT = rf"(?:(?:{QUALIFIER}) ?)?"
_HAS = (
    rf"{_NOW}(?:(?:has|had) {_NOW}(?:(?:had|seen|received|accumulated|reached|grown to|attracted|shipped"
    r"|published|made) )?|contains |holds |counts |consists of |comprises |is at |spans )"
)
_HOLDERS = (
    rf"<start><who> {_HAS}(?={_AMOUNT}[\w~])",
    rf"<start><who> {_WAS_BEGUN}{_THEN},? and {_HAS}",
    rf"^(?:our|<who>'s) (?:git |commit )?(?:history|log) {_HAS}",
    rf"^the (?:git |commit )?(?:history|log) of <who> {_HAS}",
    r"^<who> is an? (?:[\w-]+ ){1,2}with ",
    r"<start><who> (?:is|was|has been) (?:built|written|developed|made) (?:by|in) ",
    rf"<start>we(?: have|'ve) {_NOW}(?:made|shipped|published|had) (?=.* (?:so far|to date|in total)\b)",
    rf"^we {_NOW}have {_NOW}(?={_AMOUNT}\S+ contributors\b)",
    r"^with (?=[^,]+, <who> (?:is|has)\b)",
    rf"<start>there (?:are|have been) {_NOW}(?=.* (?:in|to|of) <who>(?:'s history)?(?: so far)?[.!]?$)",
)
_COUNTED = re.compile(
    r"(?i)(?:\+|-plus| or more)? (?:(?:total|git|unique|different|individual|tagged) )?"
    r"(commit|contributor|release)s?\b"
)
_JOINED = re.compile(rf"(?i)(?:,? (?:and|from|by|across) |, )?{_AMOUNT}")
# Anything else after the noun narrows the count: "40 commits since May", "3 releases a year".
# So may what follows the next count: "2 commits and 3 merges pending".
_AND = (
    rf"and(?! {_AMOUNT}\d\S*(?: \w+){{1,2}} (?:pending|waiting|queued|planned|left|remaining|ahead|behind"
    r"|since|this|last|per|each|every|an? (?:day|week|month|year))\b)"
)
_WHOLE = (
    rf" ?(?:[.;!)–—]|,(?! \w+ and \w+\.)|$|(?:{_AND}|worldwide|on git(?:hub|lab)|on (?:main|master)"
    r"|so far|to date|in total|in all|today|now|as of|at the time)\b"
    r"|since (?:its (?:start|inception|creation)|it (?:began|started))|(?:in|to) its (?:history|name)"
    r"|(?:in|to|of) <anyone>)"
)
_COUNT_FIRST = (
    rf"^(?:(?:so far|to date|in total),? )?{_AMOUNT}[\w,.]+\+? (?:(?:people|contributors|developers) have"
    r" (?:(?:contributed|committed)(?: code)? to|worked on)|(?P<commits>commits) have"
    r" (?:been (?:made|pushed) to|landed in|gone into)) <who>(?: so far)?[.!]?$"
)

_ORDER = rf"\d{{1,3}}|{'|'.join(ONES[:11])}|[iv]{{1,3}}"
STAGE = rf"(?P<noun>stage|phase|milestone)[ _-]?(?P<number>{_ORDER})\b"
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7}
_IS_AT = r"(?:currently |now |still |presently |already )"
_ENTERED = r"(?:reached|entered|moved (?:on )?(?:in)?to)"
# A noun behind it makes it another thing's stage: "Phase 3 trials".
_ITS_OWN = r"(?! (?!(?:of|and|but|so|with|which|where|now|today|as|at|since|in|after|right)\b)\w)"
_STAGES = (
    rf"<start><who> (?:is {_IS_AT}?(?:at|in|on)|has {_IS_AT}?{_ENTERED}) {STAGE}{_ITS_OWN}",
    rf"^(?:we(?: are|'re) {_IS_AT}?(?:at|in)|we(?: have|'ve) {_IS_AT}?{_ENTERED}"
    rf"|development is {_IS_AT}?(?:at|in)) {STAGE}"
    rf"(?: of (?:<who>|(?:the|our) roadmap|development)|(?! of){_ITS_OWN})",
    rf"^(?:current|project) (?:status|stage|phase): {STAGE}",
    r"^(?:the |our |<who>'s )?current (?P<noun>stage|phase|milestone)(?::| is) (?P<number>\d{1,3})\b",
)


def stage_number(written: str) -> int | None:
    written = written.lower()
    return int(written) if written.isdecimal() else NUMBER_WORDS.get(written, _ROMAN.get(written))


def find(page: Page, subjects: Subjects) -> Iterator[Statement]:
    for sentence in sentences_with_year(page, _START_CUE):
        if _asserts(sentence):
            yield from _starts(Sketch(sentence, subjects))
    for sentence in page.sentences_with(*_CUES):
        if _SIZE_CUE.search(sentence.masked_text) and _asserts(sentence):
            yield from _sizes(Sketch(sentence, subjects), subjects)


_CUES = (" commits", " 1 commit", "contribut", " releases", " 1 release", "stage", "phase", "milestone")
_SIZE_CUE = re.compile(
    rf"(?i)(?:\d[k+]*|\b(?:{'|'.join(NUMBER_WORDS)}|hundred|thousand))(?: \w+){{0,2}} "
    rf"(?:commit|contributor|release|people|developers)|\b{STAGE}|current (?:stage|phase|milestone)"
)
_SUPPOSED = re.compile(
    r"(?i)\b(?:if|once|unless|until|suppose|assum\w+|imagine|say|example|e\.g)\b|\?$|[\"“]"
)


_EXERCISE = re.compile(
    r"(?i)\bgit (?:init|commit|rebase|reset)\b|\b(?:create|make|initiali[sz]e) an? (?:\w+ )?(?:repo|project)"
    r"|\bafter (?:the|a|this) (?:rebase|squash|reset)"
)
# "When the repository has 1,000 commits" is said of any repository.
_CONDITION = (
    r"\b(?:when|whenever|where|whether|(?:sure|ensure|check|verify|confirm|hope|expect|requires?)(?: that)?)"
    r" <anyone> (?:\w+ )?(?:has|is|contains|holds)\b"
)


def _asserts(sentence: Sentence) -> bool:
    """Whether it is neither supposed, nor the outcome of steps that the reader takes, nor a cited fact."""
    prose, first = sentence.page.layout.prose, max(sentence.block.prose_start, sentence.prose_start - 300)
    is_exercise = _EXERCISE.search(prose, first, sentence.prose_end)
    return not (_SUPPOSED.search(sentence.masked_text) or is_exercise or cites_fact(sentence))


def _starts(sketch: Sketch) -> Iterator[Start]:
    sentence = sketch.sentence
    if (match := sketch.find(*_STARTS)) and (subject := sketch.who(match)):
        when = sketch.date(match)
        if sentence.masked_text[when.start : when.end] == when.text:
            span = sentence.span(when.start, when.end)
            yield Start(span, subject, when, bool(_PREHISTORY.search(sentence.masked_text)))


def _sizes(sketch: Sketch, subjects: Subjects) -> Iterator[Count | Stage]:
    sentence = sketch.sentence
    if sketch.find(_CONDITION):
        return
    if said := sketch.find(r"\b(?:as of|by(?: the end of)?) <date>", "^(?:in|on) <date>,"):
        as_of = sketch.date(said).days
        if not as_of:
            return
    elif sketch.find(
        r"<anyone> (?:\w+ (?<!has ))?had\b", r"\b(?:as of|at the time|back then)\b(?!.*writing)"
    ):
        return
    elif day := page_kinds.written_on(sentence.page):
        as_of = day, day
    elif page_kinds.describes_past(subjects.project, sentence.page, sentence.block):
        as_of = EVER
    else:
        as_of = None
    for subject, number, noun in _counts(sketch):
        span = sentence.span(number.start, number.end)
        yield Count(span, subject, noun, bounds_of(number, sketch.text), as_of)
    if (match := sketch.find(*_STAGES)) and (who := sketch.who(match)):
        stage, span = stage_number(match["number"]), sentence.span(match.start("noun"), match.end("number"))
        if stage is not None:
            yield Stage(span, who, match["noun"].lower(), stage, as_of)


def _counts(sketch: Sketch) -> Iterator[tuple[Subject, Number, str]]:
    text = sketch.text
    numbers = [value for value in find_values(text) if isinstance(value, Number) and not value.unit]
    if numbers and (said := sketch.find(_COUNT_FIRST)) and (subject := sketch.who(said)):
        yield subject, numbers[0], "commit" if said["commits"] else "contributor"
    if not (holder := sketch.find(*_HOLDERS)) or not (subject := sketch.who(holder)):
        return
    position, counts = holder.end(), []
    for number in (number for number in numbers if number.start >= holder.end()):
        if not (
            _JOINED.fullmatch(text, position, number.start) and (noun := _COUNTED.match(text, number.end))
        ):
            break
        counts.append((subject, number, noun[1].lower()))
        position = noun.end()
    if sketch.goes_on(_WHOLE, position):
        yield from counts
