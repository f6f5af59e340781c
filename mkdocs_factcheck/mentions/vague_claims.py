"""Find a duration, a change or a number of people that is claimed without a figure.

Words such as "many" and "significantly" are mostly harmless. The noun or verb beside them decides.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.text.characters import lowercase

# Every sentence with a vague claim has one of these. The patterns read text in lower case.
CUES = (
    *("few", "several", "couple", "handful", "a number of", "numerous", "countless", "many", "plenty"),
    *("dozens of", "hundreds of", "thousands of", "millions of", "lots of", "tons of", "lot of"),
    *("faster", "slower", "quicker", "cheaper", "efficient", "performant", "expensive", "costly"),
    *("significant", "dramatic", "drastic", "substantial", "considerabl", "vastly", "massive", "huge"),
    *("greatly", "markedly", "noticeabl", "tremendous", "enormous", "sharply", "radically"),
)

_SOME = r"(?:quite )?a few|several|a couple(?: of)?|a handful of|a number of|numerous|countless|many|few"
_MANY = (
    r"many|(?<!a )few|numerous|countless|a lot of|lots of|tons of|plenty of"
    r"|(?:dozens|hundreds|thousands|millions) of"
)
_TIME_UNITS = r"(?:milli|micro)?seconds|minutes|hours|days|weeks|months|years|decades"
_PEOPLE = (
    r"users|customers|people|developers|companies|organi[sz]ations|teams|businesses|enterprises|contributors"
    r"|sponsors|subscribers|adopters|readers|authors|engineers|researchers|experts|studies|maintainers"
)
_EVENTS = r"errors|bugs|issues|problems|failures|crashes|incidents|outages|complaints|regressions|downloads"
_GREATLY = (
    r"significantly|dramatically|drastically|substantially|considerably|vastly|massively|hugely|greatly"
    r"|markedly|noticeably|tremendously|enormously|sharply|radically"
)
_GREAT = r"significant|dramatic|drastic|substantial|considerable|massive|huge|tremendous|enormous|noticeable"
_FASTER = r"faster|slower|quicker|cheaper|(?:more|less) (?:efficient|performant|expensive|costly)"
_SMALLER = r"smaller|larger|bigger|higher|lower|shorter|longer|lighter|better|worse|fewer|less|more"
_CHANGED = (
    r"(?:improv|reduc|increas|decreas|declin|degrad)(?:e[sd]?|ing)|drop(?:s|ped)?|cuts?|lower(?:s|ed)?"
    r"|boost(?:s|ed)?|gr[oe]w[ns]?|r[io]se[ns]?|f[ae]ll(?:s|en)?|shr[iau]nks?|(?:gone|went|goes) (?:up|down)"
)
_SPED_UP = r"(?:speed(?:s|ing)?|sped) up|slow(?:s|ed)? down|accelerate[sd]?|outperform(?:s|ed)?"
_GAIN = (
    r"improvements?|speed-?ups?|reductions?|increases?|decreases?|drops?|gains?|boosts?|savings|slowdowns?"
)
_OBJECT = r"(?: [\w\ufffc-]+){0,3}"
_ADJECTIVE = r"(?:(?!of |to |for |and |that |other )[\w-]+ )?"

_WORDINGS = {
    "duration": rf"(?:{_SOME}) (?:more |extra |short |long |business |working )?(?:{_TIME_UNITS})",
    "speed": (
        rf"(?:{_GREATLY}|much|far|a lot|way|orders? of magnitude|(?:many|several) times) (?:{_FASTER})"
        rf"|(?:{_GREATLY}) (?:{_SPED_UP})|(?:{_SPED_UP}){_OBJECT} (?:{_GREATLY})"
    ),
    "change": (
        rf"(?:{_GREATLY}) (?:{_CHANGED}|{_SMALLER})|(?:{_CHANGED}){_OBJECT} (?:{_GREATLY})"
        rf"|(?:{_GREAT})(?: \w+)? (?:{_GAIN})"
    ),
    "people": rf"(?:{_MANY}) (?:of (?:our|the) )?{_ADJECTIVE}(?:{_PEOPLE})",
    "events": rf"(?:{_MANY}) (?:{_EVENTS})(?= (?:remain|were|have been|had been|occurred))",
}
_QUESTIONS = {
    "duration": "how long",
    "speed": "by how much",
    "change": "by how much",
    "people": "how many",
    "events": "how many",
}
_ANY_WORDING = "|".join(f"(?P<{kind}>{wording})" for kind, wording in _WORDINGS.items())
_VAGUE = re.compile(rf"(?<![\w-])(?:{_ANY_WORDING})(?![\w-])")
_MANY_OR_FEW = re.compile(r"(?<![\w-])(?:many|(?:a )?few)(?![\w-])")

# A change counts only beside something that can be measured: "greatly improves readability" has no figure.
_MEASURABLE = re.compile(
    r"\b(?:performance|speed|latency|throughput|memory|cpu|ram|times?|size[sd]?|costs?|prices?|usage|load"
    r"|overhead|footprint|traffic|bandwidth|revenue|sales|rates?|accuracy|coverage|number of|consumption"
    r"|errors|downloads|users|adoption|start-?up|builds?|index|bundle|uptime|downtime|queries|requests"
    r"|speed-?ups?|savings|slowdowns?|conversions?|churn|engagement|productivity|efficiency|storage)\b"
)
_MEASURABLE_BEFORE = 40
_MEASURABLE_AFTER = 45

# A number that is neither a version nor a year.
_FIGURE = r"(?<![\w.#-])(?!\d+\.\d+\.\d|(?:19|20)\d\d\b)\d[\d,.]*+"
_FIGURE_ASIDE = rf"[(:—–] ?(?:about |around |roughly |over |up to |~)?{_FIGURE}"
_DURATION = rf"{_FIGURE}[ -]?(?:m?s|h|(?:sec|min|hour|day|week|month|year)\w*)\b"
_HEAD_COUNT = rf"{_FIGURE}(?: ?%|\w?\+? (?:\w+ )?(?:of|{_PEOPLE}|{_EVENTS})\b)"
_FACTOR = r"\b(?:twice|half|doubled?|tripled?|(?:two|three|four|five|ten)-?fold)\b"
# A figure counts only if it answers the question: a price says nothing of a duration.
_ANSWERS = {
    "how long": re.compile(f"{_FIGURE_ASIDE}|{_DURATION}"),
    "how many": re.compile(f"{_FIGURE_ASIDE}|{_HEAD_COUNT}"),
    "by how much": re.compile(f"{_FIGURE}|{_FACTOR}"),
}
# In another sentence, a figure must be plainly a measurement to count.
_MEASUREMENT = rf"{_FIGURE} ?(?:%|[x×](?!\w)|(?:percent|times|[kmgt]i?b)\b)|{_DURATION}|\bfrom {_FIGURE}"
_ANSWERS_NEARBY = {
    "how many": re.compile(rf"{_FIGURE}\w?\+? (?:\w+ )?(?:{_PEOPLE}|{_EVENTS})\b"),
    "by how much": re.compile(f"{_MEASUREMENT}|{_FACTOR}"),
}
_NEARBY_CHARACTERS = 300
# "from minutes to hours", "several seconds or minutes"
_RANGE_OF_UNITS = re.compile(
    rf"\b(?:{_TIME_UNITS})(?: down| up)? (?:to|or|instead of|rather than) (?:\w+ ){{0,3}}(?:{_TIME_UNITS})\b"
)
_NAMED_VERSION = re.compile(r"\b(?:[A-Z]\w+|version|release) \d+(?:\.\d+)*\b(?! ?[%x×])")

# No figure can be given for what depends on the reader's data.
_DEPENDS_ON_READER = re.compile(
    r"""
      \b (?: depending | depends | dependent[ ]on | var(?:y|ies|ying) | in[ ]some[ ]cases ) \b
    | \b (?: for | on | with | in ) [ ] (?:very[ ]|an?[ ])? (?: large | big | small | huge | slow | complex )
    | \b (?: can | could | may | might | should | will ) \b .{0,200} \b (?: your | if | when ) \b
    | \b (?: if | when | the[ ]\w+er ) [ ] your? \b
    | \b (?: if | when ) \b [^,;]{0,60} \b (?:is|are) [ ] (?:very[ ])? (?: large | big | small | huge | slow )
    """,
    re.VERBOSE,
)
_THANKS = re.compile(
    r"\b(?:thank|appreciate|grateful|gratitude|kudos|shout-?out|acknowledge?ments?|credits)", re.IGNORECASE
)

# These match the text after a phrase, and show that it only sets the scene.
_TIME_OF_STORY = re.compile(r" (?:ago|back|earlier|from now|now)\b")
_HABIT_OR_OPINION = re.compile(
    r"(?: (?:also|still|often|already|just|simply|today))? "
    r"(?:may|might|would|will|do not|don't|prefer|want|need|like|find|think|believe|feel|expect|assume|opt"
    r"|choose|struggle|wonder|know|tend|consider|are (?:familiar|used|open|unaware|surprised|confused))\b"
)

# These match the text before a phrase.
_PERIOD_OF_STORY = re.compile(
    r"\b(?:past|last|next|coming|recent|first|spent|spend|spending|wait(?: for)?) $"
)
_UNIT_OF_SETTING = re.compile(r"\b(?:is|be|to|as|accepts|specify) $")
_HOW_OR_AS = re.compile(r"\b(?:how|as|too|so|that|this) $")
_DENIED_OR_SIZED = re.compile(r"\b(?:no|not|without|tens of|hundreds of) $")
_HEDGED = re.compile(r"\b(?:can|could|may|might|should|helps?)\b[^,;:]*$")
_SUPPOSED = re.compile(r"\b(?:if|when|whenever|unless|in case|suppose|imagine|where)\b[^,;:]*$")
_TAKES_OBJECT = re.compile(
    r"\b(?:with|have|has|having|manage|add|create|across|between|supports?|serve|to|for) $"
)
_WORDS_BEFORE = 150

_LIST_INTRODUCTION = re.compile(r"\b(?:there (?:are|is)|here are)\b.*:$")
_LONGEST_INTRODUCTION = 300


class VaguePhrase(NamedTuple):
    """Where a phrase is in its sentence, and the question that it leaves open."""

    start: int
    end: int
    question: str


def find_vague_claims(sentence: Sentence) -> Iterator[VaguePhrase]:
    """Yield the vague phrases of a sentence for which no figure is given nearby."""
    text = lowercase(sentence.masked_text)
    claims = [match for match in _VAGUE.finditer(text) if _is_claim(match)]
    if not claims or text.endswith("?") or _LIST_INTRODUCTION.search(text[-_LONGEST_INTRODUCTION:]):
        return
    answered = _answered_questions(sentence.text, _ANSWERS)
    nearby = _nearby_text(sentence)
    answered |= _answered_questions(nearby, _ANSWERS_NEARBY)
    if _RANGE_OF_UNITS.search(text) or _DEPENDS_ON_READER.search(text):
        answered |= {"how long", "by how much"}
    if any(map(_THANKS.search, [text, *sentence.page.headings_above(sentence.block)[-1:]])):
        answered.add("how many")
    for claim in claims:
        question = _QUESTIONS[str(claim.lastgroup)]
        if question not in answered and not _has_figure_in_same_unit(claim, nearby):
            yield VaguePhrase(claim.start(), claim.end(), question)


def find_many_and_few(sentence: Sentence) -> Iterator[VaguePhrase]:
    """Yield every "many" and "few", for the strict mode."""
    for match in _MANY_OR_FEW.finditer(lowercase(sentence.masked_text)):
        yield VaguePhrase(match.start(), match.end(), "how many")


def _nearby_text(sentence: Sentence) -> str:
    """Return the words around a sentence in its block, and the start of a list, table or sample below."""
    page, block = sentence.page, sentence.block
    end = block.prose_end
    below = page.block_after(block.end)
    if below and below.kind in ("list", "table") and below.depth == block.depth:
        end = below.prose_end
    prose = page.layout.prose
    before = prose[max(block.prose_start, sentence.prose_start - _NEARBY_CHARACTERS) : sentence.prose_start]
    after = prose[sentence.prose_end : min(end, sentence.prose_end + _NEARBY_CHARACTERS)]
    if below and below.kind == "code" and sentence.text.endswith(":"):
        after = page.source[below.start : min(below.end, below.start + _NEARBY_CHARACTERS)]
    return f"{before} {after}"


def _has_figure_in_same_unit(claim: re.Match[str], text: str) -> bool:
    """Whether a text has a figure in a vague duration's unit, such as "3 days" for "a few days"."""
    if claim.lastgroup != "duration":
        return False
    unit = claim[0].split()[-1].removesuffix("s")
    return re.search(rf"{_FIGURE}[ -]{unit}", text.lower()) is not None


def _answered_questions(text: str, answers: dict[str, re.Pattern[str]]) -> set[str]:
    without_versions = _NAMED_VERSION.sub("", text).lower()
    return {question for question, answer in answers.items() if answer.search(without_versions)}


def _is_claim(match: re.Match[str]) -> bool:
    """Return whether the phrase asserts a quantity. A condition, a denial or a quotation does not."""
    phrase = match[0]
    before = match.string[max(match.start() - _WORDS_BEFORE, 0) : match.start()]
    if _SUPPOSED.search(before) or _DENIED_OR_SIZED.search(before) or _has_open_quote(before):
        return False
    if phrase.startswith(("many", "few", "much")) and _HOW_OR_AS.search(before):
        return False
    if phrase.startswith(("much", "far")) and _HEDGED.search(before):
        return False
    after = match.string[match.end() : match.end() + _MEASURABLE_AFTER]
    if match.lastgroup == "change":
        return _MEASURABLE.search(before[-_MEASURABLE_BEFORE:] + phrase + after) is not None
    if match.lastgroup == "people":
        return not _TAKES_OBJECT.search(before) and not _HABIT_OR_OPINION.match(after)
    if match.lastgroup == "duration":
        return _is_measurable_duration(phrase, before, after)
    return True


def _is_measurable_duration(phrase: str, before: str, after: str) -> bool:
    """Return whether it says how long something takes. "A few years ago" only sets the scene."""
    if _PERIOD_OF_STORY.search(before) or _TIME_OF_STORY.match(after):
        return False
    if before.endswith(("for ", "over ")) and phrase.endswith(("years", "decades")):
        return False
    # "Set it to a number of seconds" names a unit.
    return not (phrase.startswith("a number of") and _UNIT_OF_SETTING.search(before))


def _has_open_quote(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”")
