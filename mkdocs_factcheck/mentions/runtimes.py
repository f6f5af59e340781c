"""Where a page says which versions of Python, Node.js, Go or Rust a project runs on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.masked_sentence import Sketch, cites_fact
from mkdocs_factcheck.mentions.subjects import Subject, Subjects, words_of
from mkdocs_factcheck.pages import Page, Sentence

_RUNTIMES = {"python": "Python", "node": "Node.js", "go": "Go", "rust": "Rust", "msrv": "Rust"}
_CUES = ("python", "node", "go 1", "go v", "go >", "go ≥", "go (", "golang", "rust", "msrv")
_NAME = r"(?P<runtime>c?python|node(?:\.?js)?|go(?:lang)?|rustc?)"
_CUE = re.compile(rf"(?i)\b(?:{_NAME}|msrv)(?![a-z]).{{0,45}}\d")

_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}(?!\d|\.\d)"
_UPWARDS = (
    r"(?: ?\+|,? \(?(?:or|and) (?:any )?(?:later|newer|higher|above|greater|up|more recent)\)?| onwards?)"
)
_ITEM = rf"v?{_NUMBER}(?:\.x)?(?: LTS)?{_UPWARDS}?"
_JOINT = r"(?:,? (?:and|or|to|through|up to|&) |, | ?[-–/] ?)"
_LIST = rf"(?P<versions>{_ITEM}(?:{_JOINT}(?:(?P=runtime) )?{_ITEM}){{0,12}})"
_AT_LEAST = r"(?:at least |a minimum of |a minimum version of |a minimum )"
_VERSIONS = (
    rf"(?:only |an? |all |any )?(?P<least>{_AT_LEAST})?{_NAME}:? ?\(?(?:versions? (?:of )?)?\(?"
    rf"(?P<sign>>= ?|≥ ?|from )?{_LIST}(?![\w%])"
)
_ADVERB = r"(?:(?:currently|now|only|officially|also|still|itself) ){0,2}"
_VERB = (
    r"(?:(?P<needs>requires|needs|depends on)|supports|targets|(?:runs|works) (?:on|with|under)"
    r"|is (?:compatible with|supported on|available (?:for|on)|(?:built|written) for"
    r"|tested (?:on|with|against))|has been tested (?:on|with|against)"
    r"|can be (?:installed|used|run) (?:on|with))"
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
    rf"^(?:installing|running|using|building) <who> (?P<needs>requires|needs) {_VERSIONS}",
    rf"<start><who> {_ADVERB}(?P<needs>requires|needs) [\w.]+(?: {_ITEM})?,? and {_VERSIONS}"
    r"(?=[.;!]?$|,? (?:to|installed)\b)",
    rf"^<who> is (?=an? ){_VERSIONS} (?:library|package|application|app|tool|framework|module)"
    r"(?=[.,;]| (?:for|that)\b)",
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
_LIST_OF_NEEDS = r"(?: the following(?: \w+)?)?(?: installed)?:$"
_NAMED_LEAD = (
    rf"^<who> {_ADVERB}(?:requires|needs|depends on){_LIST_OF_NEEDS}",
    rf"^{_TO_USE},? {_YOU_NEED}{_LIST_OF_NEEDS}",
)
_IMPLIED_LEAD = rf"<start>{_YOU_NEED}{_LIST_OF_NEEDS}"
_ITEMS_BACK = 8
# The version then describes what the project works on: "Python 2 syntax", "Node 16 projects".
_DESCRIBES = re.compile(
    r"(?i)[ -](?!(?:and|or|but|so|to|for|on|in|at|with|without|because|since|due"
    r"|plus|when|which|only|now"
    r"|as (?:of|well|a minimum)|installed|interpreters?|runtimes?|environments?|toolchain|compiler"
    r"|minimum|upwards?|before|after|across|out of"
    r"|natively|too|via|using|from|including|as an? runtime)\b)[a-z]"
)

_PAST = re.compile(
    r"(?i)\b(?:older|previous\w*|earlier|legacy|prior|before v?\d|until|formerly|used to|last|if|example)\b"
    r"|[\"“]"
)
_PLAIN_START = re.compile(r"(?i)(?>(?:\W|note|please|that|currently|now|today|first|important|at present)*)")
_PLAIN_END = re.compile(
    r"(?i)\)?(?: installed| to (?:run|work|build|be installed))?(?:[.;!]?$|,? and |[,;] so )"
)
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
        if (
            sentence.block.kind == "title"
            or not _CUE.search(sentence.text)
            or _PAST.search(sentence.masked_text)
        ):
            continue
        if not page_kinds.describes_past(subjects.project, page, sentence.block) and not cites_fact(sentence):
            yield from _claims(Sketch(sentence, subjects), subjects)


def _claims(sketch: Sketch, subjects: Subjects) -> Iterator[RuntimeClaim]:
    named = {match.start("versions"): match for match in reversed([*sketch.matches(*_NAMED)])}
    for _, match in sorted(named.items()):
        before, after = sketch.text[: match.start()], sketch.text[match.end() :]
        if not re.search(r"\d\.[\dx]|\bv\d", before):
            # "On Windows, …" and "… for free threading" may rightly ask for more than the manifest does.
            is_plain = bool(_PLAIN_START.fullmatch(before) and _PLAIN_END.match(after))
            yield from _claim(sketch, match, sketch.who(match, points_back=False), is_plain=is_plain)
    if named:
        return
    if bare := sketch.find(_BARE):
        yield from _claim(sketch, bare, _needed_by(sketch.sentence, subjects))
    elif _is_about_setup(sketch.sentence, subjects) and (implied := sketch.find(*_IMPLIED)):
        is_for_more = re.match(r"(?: installed)? (?:for|to (?!run\W*$))", sketch.text[implied.end() :])
        yield from _claim(sketch, implied, None if is_for_more else sketch.who(implied, points_back=False))


def _needed_by(item: Sentence, subjects: Subjects) -> Subject | None:
    """Whose requirement a bare "Python 3.9+" is, by the line that leads into its list or by its heading."""
    lead = _lead_in(item, subjects)
    if lead and (named := lead.find(*_NAMED_LEAD)):
        return lead.who(named)
    heading = "".join(item.page.headings_above(item.block)[-1:]).lower()
    is_needed = "requi" in heading or (lead and lead.find(_IMPLIED_LEAD))
    if is_needed and item.block.kind == "paragraph" and _is_about_setup(item, subjects):
        return subjects.implied(item, points_back=False)
    return None


def _lead_in(item: Sentence, subjects: Subjects) -> Sketch | None:
    page = item.page
    for _ in range(_ITEMS_BACK):
        line = page.line_range(item.block.start)[0]
        if item.prose_start == 0 or not re.match(r" ?(?:[-*+]|\d+\.) ", page.source[line : line + 6]):
            return None
        if (item := page.sentence_at(item.prose_start - 1)).text.endswith(":"):
            return Sketch(item, subjects)
    return None


def _claim(
    sketch: Sketch, match: re.Match[str], subject: Subject | None, *, is_plain: bool = False
) -> Iterator[RuntimeClaim]:
    if not subject or (match.end() == match.end("versions") and _DESCRIBES.match(sketch.text, match.end())):
        return
    parts = match.groupdict()
    is_open_ended = bool(parts.get("least") or parts.get("sign") or re.search(_UPWARDS, match["versions"]))
    numbers = re.compile(_NUMBER).finditer(sketch.text, *match.span("versions"))
    versions = tuple((number[0], sketch.sentence.span(*number.span())) for number in numbers)
    runtime = next(name for cue, name in _RUNTIMES.items() if cue in match["runtime"].lower())
    is_floor = is_plain and (bool(parts.get("needs")) or is_open_ended) and "tested" not in match[0]
    is_open_ended = is_open_ended or "minim" in match[0].lower() or bool(parts.get("needs"))
    yield RuntimeClaim(subject, runtime, versions, is_floor, is_open_ended)


def _is_about_setup(sentence: Sentence, subjects: Subjects) -> bool:
    """Whether path and headings speak of nothing but installing the project, which is then the subject."""
    page = sentence.page
    titles = [page_kinds.path_words(subjects.project, page), *page.headings_above(sentence.block)]
    words = {word for title in titles for word in words_of(subjects.without_names(title))}
    return words <= _SETUP_WORDS and (len(titles) > 1 or words != {"index"})
