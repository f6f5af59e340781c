"""`vague`: a duration, a change or a crowd that is claimed without a figure.

Words such as "many" and "significantly" are mostly harmless. What stands beside them decides.
"""

import re
from collections.abc import Iterator

from mkdocs_factcheck.config.options import VagueOptions
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import HumanInput, Sentence
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.text.characters import lowercase
from mkdocs_factcheck.values.phrases import find_phrase

_SOME = r"(?:quite )?a few|several|a couple(?: of)?|a handful of|a number of|numerous|countless|many|few"
_MANY = r"many|(?<!a )few|numerous|countless|a lot of|lots of|tons of|plenty of"
_MANY += r"|(?:dozens|hundreds|thousands|millions) of"
_TIME = r"(?:milli|micro)?seconds|minutes|hours|days|weeks|months|years|decades"
_CROWD = (
    r"users|customers|people|developers|companies|organi[sz]ations|teams|businesses|enterprises|contributors"
    r"|sponsors|subscribers|adopters|readers|authors|engineers|researchers|experts|studies|maintainers"
)
_TALLY = r"errors|bugs|issues|problems|failures|crashes|incidents|outages|complaints|regressions|downloads"
_GREATLY = (
    r"significantly|dramatically|drastically|substantially|considerably|vastly|massively|hugely|greatly"
    r"|markedly|noticeably|tremendously|enormously|sharply|radically"
)
_GREAT = r"significant|dramatic|drastic|substantial|considerable|massive|huge|tremendous|enormous|noticeable"
_FASTER = r"faster|slower|quicker|cheaper|(?:more|less) (?:efficient|performant|expensive|costly)"
_SMALLER = r"smaller|larger|bigger|higher|lower|shorter|longer|lighter|better|worse|fewer|less|more"
_CHANGED = (
    r"(?:improv|reduc|increas|decreas|declin|degrad)(?:e[sd]?|ing)|drop(?:s|ped)?|cuts?|lower(?:s|ed)?|boost(?:s|ed)?"
    r"|gr[oe]w[ns]?|r[io]se[ns]?|f[ae]ll(?:s|en)?|shr[iau]nks?|(?:gone|went|goes) (?:up|down)"
)
_SPED = r"(?:speed(?:s|ing)?|sped) up|slow(?:s|ed)? down|accelerate[sd]?|outperform(?:s|ed)?"
_GAIN = (
    r"improvements?|speed-?ups?|reductions?|increases?|decreases?|drops?|gains?|boosts?|savings|slowdowns?"
)

_KINDS = {
    "duration": rf"(?:{_SOME}) (?:more |extra |short |long |business |working )?(?:{_TIME})",
    "speed": (
        rf"(?:{_GREATLY}|much|far|a lot|way|orders? of magnitude|(?:many|several) times) (?:{_FASTER})"
        rf"|(?:{_GREATLY}) (?:{_SPED})|(?:{_SPED})(?: [\w\ufffc-]+){{0,3}} (?:{_GREATLY})"
    ),
    # These count only beside something that can be measured: "greatly improves readability" has no figure.
    "change": (
        rf"(?:{_GREATLY}) (?:{_CHANGED}|{_SMALLER})|(?:{_CHANGED})(?: [\w\ufffc-]+){{0,3}} (?:{_GREATLY})"
        rf"|(?:{_GREAT})(?: \w+)? (?:{_GAIN})"
    ),
    "crowd": rf"(?:{_MANY}) (?:of (?:our|the) )?(?:(?!of |to |for |and |that |other )[\w-]+ )?(?:{_CROWD})",
    "tally": rf"(?:{_MANY}) (?:{_TALLY})(?= (?:remain|were|have been|had been|occurred))",
}
_QUESTIONS = {
    "duration": "how long",
    "speed": "by how much",
    "change": "by how much",
    "crowd": "how many",
    "tally": "how many",
}
_CUES = (
    *("few", "several", "couple", "handful", "a number of", "numerous", "countless", "many", "plenty"),
    *("dozens of", "hundreds of", "thousands of", "millions of", "lots of", "tons of", "lot of"),
    *("faster", "slower", "quicker", "cheaper", "efficient", "performant", "expensive", "costly"),
    *("significant", "dramatic", "drastic", "substantial", "considerabl", "vastly", "massive", "huge"),
    *("greatly", "markedly", "noticeabl", "tremendous", "enormous", "sharply", "radically"),
)
_VAGUE = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'(?P<{kind}>{form})' for kind, form in _KINDS.items())})(?![\w-])"
)
_EVERY = re.compile(r"(?<![\w-])(?:many|(?:a )?few)(?![\w-])")

_MEASURABLE = re.compile(
    r"\b(?:performance|speed|latency|throughput|memory|cpu|ram|times?|size[sd]?|costs?|prices?|usage|load"
    r"|overhead|footprint|traffic|bandwidth|revenue|sales|rates?|accuracy|coverage|number of|consumption"
    r"|errors|downloads|users|adoption|start-?up|builds?|index|bundle|uptime|downtime|queries|requests"
    r"|speed-?ups?|savings|slowdowns?|conversions?|churn|engagement|productivity|efficiency|storage)\b"
)
_FIGURE = r"(?<![\w.#-])(?!\d+\.\d+\.\d|(?:19|20)\d\d\b)\d[\d,.]*+"
_ASIDE = rf"[(:—–] ?(?:about |around |roughly |over |up to |~)?{_FIGURE}"
# A figure in the sentence counts if it answers the question: a price says nothing of a duration.
_ANSWERS = {
    "how long": re.compile(rf"{_ASIDE}|{_FIGURE}[ -]?(?:m?s|h|(?:sec|min|hour|day|week|month|year)\w*)\b"),
    "how many": re.compile(rf"{_ASIDE}|{_FIGURE}(?: ?%|\w?\+? (?:\w+ )?(?:of|{_CROWD}|{_TALLY})\b)"),
    "by how much": re.compile(
        rf"{_FIGURE}|\b(?:twice|half|doubled?|tripled?|(?:two|three|four|five|ten)-?fold)\b"
    ),
}
_VERSION_OF = re.compile(r"\b(?:[A-Z]\w+|version|release) \d+(?:\.\d+)*\b(?! ?[%x×])")
_NO_QUANTITY = re.compile(r"\b(?:how|as|too|so|that|this) $")
_DENIED_OR_SIZED = re.compile(r"\b(?:no|not|without|tens of|hundreds of) $")
_HEDGED = re.compile(r"\b(?:can|could|may|might|should|helps?)\b[^,;:]*$")
# A condition or an instruction claims nothing, so no figure is owed.
_SUPPOSED = re.compile(r"\b(?:if|when|whenever|unless|in case|suppose|imagine|where)\b[^,;:]*$")
_OBJECT_OF = re.compile(
    r"\b(?:with|have|has|having|manage|add|create|across|between|support|supports|serve|to|for) $"
)
_LIST_INTRODUCTION = re.compile(r"\b(?:there (?:are|is)|here are)\b.*:$")


def check(context: Context) -> Iterator[Finding]:
    options = context.project.options.vague
    cues = (*_CUES, *(max(phrase.lower().split() or ["\0"], key=len) for phrase in options.phrases))
    for page in context.pages:
        # A sentence that waits for its figure has been flagged already.
        waiting = {
            page.sentence_before(marker.comment)
            for marker in page.markers
            if isinstance(marker, HumanInput) and not marker.comment.alone
        }
        for sentence in page.sentences_with(*cues):
            for start, end, question in () if sentence in waiting else _phrases(sentence, options):
                yield Finding(
                    "vague",
                    sentence.span(start, end),
                    f'"{sentence.text[start:end]}" does not say {question}',
                    f"give a number, or leave a <!-- HUMAN_INPUT: {question} --> marker",
                )


def _phrases(sentence: Sentence, options: VagueOptions) -> Iterator[tuple[int, int, str]]:
    words = sentence.masked_text
    lower = lowercase(words)
    found = [(*place, "how much") for phrase in options.phrases for place in find_phrase(words, phrase)]
    if matches := list(_VAGUE.finditer(lower)):
        figures = _VERSION_OF.sub("", sentence.text).lower()
        answered = {question for question, figure in _ANSWERS.items() if figure.search(figures)}
        if not _LIST_INTRODUCTION.search(lower[-300:]) and not words.endswith("?"):
            claims = ((*each.span(), _QUESTIONS[str(each.lastgroup)]) for each in matches if _is_claim(each))
            found += (claim for claim in claims if claim[2] not in answered)
    if options.strict:
        found += [(*each.span(), "how many") for each in _EVERY.finditer(lower)]
    allowed = [place for phrase in options.allow for place in find_phrase(words, phrase)]
    done = 0
    for start, end, question in sorted(found, key=lambda phrase: (phrase[0], -phrase[1])):
        if start >= done and not any(first < end and start < last for first, last in allowed):
            yield start, end, question
            done = end


def _is_claim(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 150, 0) : match.start()]
    after = match.string[match.end() : match.end() + 60]
    if _NO_QUANTITY.search(before) and match[0].startswith(("many", "few", "much")):
        return False
    if _DENIED_OR_SIZED.search(before) or (match[0].startswith(("much", "far")) and _HEDGED.search(before)):
        return False
    if _SUPPOSED.search(before) or before.count('"') % 2 or before.count("“") > before.count("”"):
        return False
    if match.lastgroup == "change":
        return bool(_MEASURABLE.search(f"{before[-40:]}{match[0]}{after[:45]}"))
    return match.lastgroup != "crowd" or not _OBJECT_OF.search(before)


RULE = Rule(
    id="vague",
    level=Level.INFO,
    summary="A duration, improvement or crowd is claimed without a figure",
    check=check,
    cacheable=True,
)
