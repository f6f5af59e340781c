"""Where a page says which versions of Python, Node.js, Go or Rust a project runs on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..findings import Span
from ..pages import Page, Sentence
from ..patterns import lazy
from . import genre
from .sketch import Sketch, cites_fact
from .subjects import Subject, Subjects, words_of

_RUNTIMES = {"python": "Python", "node": "Node.js", "go": "Go", "rust": "Rust", "msrv": "Rust"}
_CUES = ("python", "node", "go 1", "go v", "go >", "go ≥", "go (", "golang", "rust", "msrv")
_NAME = r"(?P<runtime>c?python|node(?:\.?js)?|go(?:lang)?|rustc?)"
_CUE = lazy(rf"(?i)\b(?:{_NAME}|msrv)(?![a-z]).{{0,45}}\d")

_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}(?!\d|\.\d)"
_UPWARDS = (
    r"(?: ?\+|,? \(?(?:or|and) (?:any )?(?:later|newer|higher|above|greater|up|more recent)\)?| onwards?)"
)
_ITEM = rf"v?{_NUMBER}(?:\.x)?(?: LTS)?{_UPWARDS}?"
_JOINT = r"(?:,? (?:and|or|to|through|up to|&) |, | ?[-–/] ?)"
_LIST = rf"(?P<versions>{_ITEM}(?:{_JOINT}(?:(?P=runtime) )?{_ITEM}){{0,12}})"
_AT_LEAST = r"(?:at least |a minimum of |a minimum version of )"
_VERSIONS = (
    rf"(?:only )?(?P<least>{_AT_LEAST})?{_NAME}:? ?\(?(?:versions? )?\(?(?P<sign>>= ?|≥ ?)?{_LIST}(?![\w%])"
)
_ADVERB = r"(?:(?:currently|now|only|officially|also|still|itself) ){0,2}"
_VERB = (
    r"(?:(?P<needs>requires|needs|depends on)|supports|targets|(?:runs|works) (?:on|with|under)"
    r"|is (?:compatible with|supported on|available (?:for|on)|(?:built|written) for"
    r"|tested (?:on|with|against)))"
)
_YOU_NEED = (
    r"(?P<needs>you(?:'ll| will)? (?:need|must have)(?: to have)?|(?:make sure|ensure)(?: that)? you have)"
)
_TO_USE = r"(?:to (?:install|use|run|build)|for|before (?:installing|using)) <who>"
_MINIMUM = (
    rf"(?P<needs>minimum|minimal|oldest|lowest) (?:(?:supported|required) )?(?:version of )?{_NAME}"
    rf"(?: version)?(?: \(msrv\))?(?: (?:supported|required))?(?: (?:for|by|of) <anyone>)?"
    rf"(?: is(?: currently| now)?|:) (?:(?P=runtime) )?{_LIST}"
)
_NAMED = (
    rf"<start><who> {_ADVERB}{_VERB} {_VERSIONS}",
    rf"^\W*<who> (?:is|has|runs|uses) [^,;]{{1,80}}?,? and {_ADVERB}{_VERB} {_VERSIONS}",
    rf"<start>{_TO_USE},? {_YOU_NEED} {_VERSIONS}",
    rf"^{_YOU_NEED} {_VERSIONS}(?: installed)? {_TO_USE}(?=[.,;:]|$)",
    rf"^{_VERSIONS} is (?P<needs>required|needed) (?:by <anyone>|{_TO_USE})(?=[.,;:]|$)",
    rf"<start><who>'s {_MINIMUM}",
    rf"^the (?=.* (?:for|by|of) <who> is){_MINIMUM}",
    rf"<start><who>'s (?P<needs>(?P<runtime>msrv)) is (?:currently )?(?:rust )?{_LIST}",
)
_IMPLIED = (
    rf"^\W*(?:{_VERB}|{_YOU_NEED.replace('?P<needs>', '?:')}|we (?:currently )?(?:support|require)"
    rf"|(?:requirements?|prerequisites?):) {_VERSIONS}",
    rf"^{_VERSIONS} (?:is|are) (?:required|needed|supported)",
    rf"^\W*(?:the |our )?(?:current )?{_MINIMUM}",
    rf"^\W*(?:the |our )?(?:current )?(?P<runtime>msrv)(?: is(?: currently)?|:) (?:rust )?{_LIST}",
)
_BARE = rf"^\W*{_VERSIONS}\W*$"

_PAST = lazy(
    r"(?i)\b(?:older|previous\w*|earlier|legacy|prior|before v?\d|until|formerly|used to|last|if|example)\b"
    r"|[\"“]"
)
_PLAIN_START = lazy(r"(?i)(?:\W|note|please|that|currently|now|today|first|important|at present)*+")
_PLAIN_END = lazy(r"(?i)\)?(?: installed| to (?:run|work|build|be installed))?(?:[.;!]?$|,? and |[,;] so )")
_SETUP_WORDS = frozenset(
    """about and basic before begin first get getting guide home how index install installation installing
    intro introduction overview prerequisites quick quickstart readme requirements set setup start started
    steps system the to up user welcome you compatibility dependencies supported versions version python
    minimum rust msrv""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class RuntimeClaim:
    """`versions` are as written. `is_floor` says that the lowest is given as the project's very minimum."""

    subject: Subject
    runtime: str
    versions: tuple[tuple[str, Span], ...]
    is_floor: bool
    is_open_ended: bool


def find(page: Page, subjects: Subjects) -> Iterator[RuntimeClaim]:
    for sentence in page.sentences_with(*_CUES):
        if sentence.block.kind == "title" or not _CUE.search(sentence.text) or _PAST.search(sentence.words):
            continue
        if not genre.tells_past(subjects.project, page, sentence.block) and not cites_fact(sentence):
            yield from _claims(Sketch(sentence, subjects), subjects)


def _claims(sketch: Sketch, subjects: Subjects) -> Iterator[RuntimeClaim]:
    sentence = sketch.sentence
    if match := sketch.find(*_NAMED):
        # "On Windows, …" and "… for free threading" may rightly ask for more than the manifest does.
        before, after = sketch.text[: match.start()], sketch.text[match.end() :]
        is_plain = bool(_PLAIN_START.fullmatch(before) and (_PLAIN_END.match(after)))
        if re.search(r"\d\.[\dx]|\bv\d", before):
            return
    elif _is_about_setup(sentence, subjects):
        heading = "".join(sentence.page.headings_above(sentence.block)[-1:]).lower()
        is_listed = "requi" in heading and sentence.block.kind == "paragraph"
        match, is_plain = sketch.find(*_IMPLIED, *([_BARE] if is_listed else [])), False
        if match and re.match(r"(?: installed)? (?:for|to (?!run\W*$))", sketch.text[match.end() :]):
            return
    if not match or not (subject := sketch.who(match, points_back=False)):
        return
    parts = match.groupdict()
    is_open_ended = bool(parts.get("least") or parts.get("sign") or re.search(_UPWARDS, match["versions"]))
    numbers = re.compile(_NUMBER).finditer(sketch.text, *match.span("versions"))
    versions = tuple((number[0], sentence.span(*number.span())) for number in numbers)
    runtime = next(name for cue, name in _RUNTIMES.items() if cue in match["runtime"].lower())
    is_floor = is_plain and (bool(parts.get("needs")) or is_open_ended) and "tested" not in match[0]
    is_open_ended = is_open_ended or "minim" in match[0].lower() or bool(parts.get("needs"))
    yield RuntimeClaim(subject, runtime, versions, is_floor, is_open_ended)


def _is_about_setup(sentence: Sentence, subjects: Subjects) -> bool:
    """Whether path and headings speak of nothing but installing the project, which is then the subject."""
    page = sentence.page
    titles = [genre.place(subjects.project, page), *page.headings_above(sentence.block)]
    words = {word for title in titles for word in words_of(subjects.without_names(title))}
    return words <= _SETUP_WORDS and (len(titles) > 1 or words != {"index"})
