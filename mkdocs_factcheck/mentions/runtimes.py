"""Find where a page says which versions of Python, Node.js, Go or Rust a project runs on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions import runtime_wordings as wordings
from mkdocs_factcheck.mentions.masked_sentence import MaskedSentence, cites_fact
from mkdocs_factcheck.mentions.subjects import Subject, Subjects, words_of
from mkdocs_factcheck.mentions.version_ranges import VersionNumbers, version_numbers
from mkdocs_factcheck.pages import Page, Sentence

_RUNTIME_NAMES = {"python": "Python", "node": "Node.js", "go": "Go", "rust": "Rust", "msrv": "Rust"}
_CUES = ("python", "node", "go 1", "go v", "go >", "go ≥", "go (", "golang", "rust", "msrv")
_RUNTIME_BEFORE_DIGIT = re.compile(rf"\b(?:{wordings.RUNTIME}|msrv)(?![a-z]).{{0,45}}\d", re.IGNORECASE)
_NUMBER = re.compile(wordings.NUMBER)
_MINIMUM_IN_CELL = re.compile(rf"(?:>= ?|≥ ?)?v?({wordings.NUMBER}){wordings.OR_LATER}?")
_OR_LATER = re.compile(wordings.OR_LATER)

_PAST_OR_SUPPOSED = re.compile(
    r"\b(?:older|previous\w*|earlier|legacy|prior|before v?\d|until|formerly|used to|last|if|example)\b"
    r"|[\"“]",
    re.IGNORECASE,
)
# "Since 2.0, Acme requires…" may be about another release than the manifest's.
_OTHER_VERSION = re.compile(r"\d\.[\dx]|\bv\d")
# Any other word after the version makes it describe what the project works on: "Python 2 syntax".
_WORDS_AFTER_REQUIREMENT = (
    r"and|or|but|so|to|for|on|in|at|with|without|because|since|due|plus|when|which|only|now"
    r"|as (?:of|well|a minimum)|installed|interpreters?|runtimes?|environments?|toolchain|compiler"
    r"|based|that"
    r"|minimum|upwards?|before|after|across|out of|natively|too|via|using|from|including|as an? runtime"
)
_DESCRIBED_NOUN = re.compile(rf"[ -](?!(?:{_WORDS_AFTER_REQUIREMENT})\b)[a-z]", re.IGNORECASE)
_FOR_ONE_FEATURE = re.compile(r"(?: installed)? (?:for|to (?!run\W*$))")

# "On Windows, …" and "… for free threading" may rightly ask for more than the manifest does.
_NO_CONDITION_BEFORE = re.compile(
    r"(?>(?:\W|note|please|that|currently|now|today|first|important|at present)*)", re.IGNORECASE
)
_NO_CONDITION_AFTER = re.compile(
    r"\)?(?: installed| to (?:run|work|build|be installed))?(?:[.;!]?$|,? and |[,;] so )", re.IGNORECASE
)

_LIST_MARKER = re.compile(r" ?(?:[-*+]|\d{1,3}\.) ")
_ITEMS_TO_INTRODUCTION = 8
_SETUP_WORDS = frozenset(
    """about and basic before begin first get getting guide home how index install installation installing
    intro introduction overview prerequisites quick quickstart readme requirements set setup start started
    steps system the to up user welcome you compatibility dependencies supported versions version python
    minimum rust msrv build building contribute contributing developer development environment from local
    locally source""".split()  # noqa: SIM905
)


class WrittenVersion(NamedTuple):
    numbers: VersionNumbers
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class RuntimeMention:
    """The versions of a runtime that a page says a project runs on.

    Attributes:
        versions: Lowest first.
        is_minimum: The lowest is given, with no condition, as the oldest that works.
        allows_later: Later versions than those named work too.
    """

    subject: Subject
    runtime: str
    versions: tuple[WrittenVersion, ...]
    is_minimum: bool
    allows_later: bool


def find_runtimes(page: Page, subjects: Subjects) -> Iterator[RuntimeMention]:
    """Yield the required or supported runtimes in a page's sentences, lists and tables."""
    for sentence in page.sentences_with(*_CUES):
        if sentence.block.kind == "cell":
            yield from _in_table_of_requirements(sentence, subjects)
        if sentence.block.kind == "title" or not _RUNTIME_BEFORE_DIGIT.search(sentence.text):
            continue
        if _PAST_OR_SUPPOSED.search(sentence.masked_text) or cites_fact(sentence):
            continue
        masked = MaskedSentence(sentence, subjects)
        matches = _matches_with_subject(masked)
        if matches:
            yield from _with_subject(masked, matches)
        else:
            yield from _without_subject(masked, subjects)


def _matches_with_subject(masked: MaskedSentence) -> list[re.Match[str]]:
    """Return the first match for each list of versions, in reading order."""
    by_position: dict[int, re.Match[str]] = {}
    for match in masked.find_all(*wordings.WITH_SUBJECT):
        by_position.setdefault(match.start("versions"), match)
    return [by_position[position] for position in sorted(by_position)]


def _with_subject(masked: MaskedSentence, matches: list[re.Match[str]]) -> Iterator[RuntimeMention]:
    for match in matches:
        before = masked.text[: match.start()]
        after = masked.text[match.end() :]
        subject = masked.subject(match, refers_back=False)
        if not subject or _OTHER_VERSION.search(before) or _describes_noun(match):
            continue
        is_unconditional = bool(_NO_CONDITION_BEFORE.fullmatch(before) and _NO_CONDITION_AFTER.match(after))
        yield _mention(masked, match, subject, is_unconditional=is_unconditional)


def _without_subject(masked: MaskedSentence, subjects: Subjects) -> Iterator[RuntimeMention]:
    """Yield a requirement whose subject is implied by the list or the section that it is in."""
    subject = None
    match = masked.find(wordings.BARE_ITEM)
    if match:
        subject = _subject_of_item(masked.sentence, subjects)
    elif _is_in_setup_section(masked.sentence, subjects):
        match = masked.find(*wordings.WITHOUT_SUBJECT)
        if match and not _FOR_ONE_FEATURE.match(masked.text, match.end()):
            subject = masked.subject(match, refers_back=False)
    if match and subject and not _describes_noun(match):
        yield _mention(masked, match, subject, is_unconditional=False)


def _in_table_of_requirements(cell: Sentence, subjects: Subjects) -> Iterator[RuntimeMention]:
    """Yield the requirement in a row such as `| Python | 3.9+ |`."""
    page = cell.page
    runtime = _RUNTIME_NAMES.get(cell.text.lower().removesuffix(".js"))
    blocks = page.row_at(cell.block.start).blocks if runtime else []
    if not runtime or len(blocks) < 2 or blocks[0] != cell.block:
        return
    value = page.sentence_at(blocks[1].prose_start)
    match = _MINIMUM_IN_CELL.fullmatch(value.text)
    is_requirement = "requi" in "".join(page.headings_above(cell.block)[-1:]).lower()
    if not match or not is_requirement or cites_fact(value) or not _is_in_setup_section(cell, subjects):
        return
    subject = subjects.implied(cell, refers_back=False)
    if subject:
        version = WrittenVersion(version_numbers(match[1]), match[1], value.span(*match.span(1)))
        yield RuntimeMention(
            subject, runtime, (version,), is_minimum=False, allows_later=match[0] != match[1]
        )


def _describes_noun(match: re.Match[str]) -> bool:
    """Return whether the version describes the noun after it, as in "supports Node 16 projects"."""
    ends_in_version = match.end() == match.end("versions")
    return ends_in_version and _DESCRIBED_NOUN.match(match.string, match.end()) is not None


def _mention(
    masked: MaskedSentence, match: re.Match[str], subject: Subject, *, is_unconditional: bool
) -> RuntimeMention:
    groups = match.groupdict()
    wording = match[0].lower()
    says_or_later = bool(groups.get("least") or groups.get("sign") or _OR_LATER.search(match["versions"]))
    is_requirement = says_or_later or bool(groups.get("needs"))
    versions = [
        WrittenVersion(version_numbers(number[0]), number[0], masked.sentence.span(*number.span()))
        for number in _NUMBER.finditer(masked.text, match.start("versions"), match.end("versions"))
    ]
    return RuntimeMention(
        subject,
        runtime=next(name for cue, name in _RUNTIME_NAMES.items() if cue in match["runtime"].lower()),
        versions=tuple(sorted(versions)),
        is_minimum=is_unconditional and is_requirement and "tested" not in wording,
        allows_later=is_requirement or "minim" in wording,
    )


def _subject_of_item(item: Sentence, subjects: Subjects) -> Subject | None:
    """Return whose requirement a bare "Python 3.9+" is, by the line above its list or by its heading."""
    headings = item.page.headings_above(item.block)
    lists_requirements = bool(headings) and "requi" in headings[-1].lower()
    introduction = _introduction_of_list(item)
    if introduction:
        masked = MaskedSentence(introduction, subjects)
        match = masked.find(*wordings.INTRODUCTION_WITH_SUBJECT)
        if match:
            return masked.subject(match)
        if masked.find(wordings.INTRODUCTION_WITHOUT_SUBJECT):
            lists_requirements = True
    if lists_requirements and item.block.kind == "paragraph" and _is_in_setup_section(item, subjects):
        return subjects.implied(item, refers_back=False)
    return None


def _introduction_of_list(item: Sentence) -> Sentence | None:
    """Return the sentence with a colon that introduces the item's list."""
    page = item.page
    sentence = item
    for _ in range(_ITEMS_TO_INTRODUCTION):
        line_start, _ = page.line_range(sentence.block.start)
        if sentence.prose_start == 0 or not _LIST_MARKER.match(page.source, line_start):
            return None
        sentence = page.sentence_at(sentence.prose_start - 1)
        if sentence.text.endswith(":"):
            return sentence
    return None


def _is_in_setup_section(sentence: Sentence, subjects: Subjects) -> bool:
    """Return whether the page's path and headings are only about installing the project."""
    headings = sentence.page.headings_above(sentence.block)
    words: set[str] = set()
    for title in (page_kinds.path_words(subjects.project, sentence.page), *headings):
        words.update(words_of(subjects.without_names(title)))
    if not headings and words == {"index"}:
        return False
    return words <= _SETUP_WORDS
