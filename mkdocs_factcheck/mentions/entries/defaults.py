"""Read the default that a cell or a sentence states."""

import re
from collections.abc import Collection, Iterator

from mkdocs_factcheck.mentions.entries.model import StatedDefault, StatedText
from mkdocs_factcheck.mentions.entries.names import is_distinctive, names_in_synopsis
from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.pages.layout import MASK

# What a name may be called, as in "the `--port` option".
NOUN = (
    r"(?:(?:environment|env|config\w*|command.line)[ ])?(?:option|setting|flag|variable|parameter|field|key)"
)
_NAME = rf"(?:the[ ])?{MASK}++(?:[ ]{NOUN})?"

# The words before a default. Patterns here read prose in which each character of code is a MASK.
DEFAULT_CUE = re.compile(
    rf"""
    (?<![\w-])
    (?: defaults? \ to \b :?
      | defaults? (?:\ (?:value|setting))? (?: \ ?[:=] (?:\ is\b)? | \ (?:is|being) \b (?:\ set\ to\b)? :? )
      | default (?:\ value)? \ (?:(?:of|for)\ )? {_NAME} (?:\ value)? \ is \b (?:\ set\ to\b)?
      | by\ default,? \ {_NAME} \ is \b (?:\ set\ to\b)? (?= \ (?:{MASK}|["'\d]|true|false|(?:en|dis)abled) )
      | (?<=[(\[]) default (?=\ )
      | default (?=\ (?:{MASK}|["']))
      | by\ default,? \ (?:it|this|the\ value|this\ (?:option|setting|value)) (?:\ is|'s) (?:\ set\ to)? \b
    )
    \ *
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SWITCH_BY_DEFAULT = re.compile(
    r"(?:^|\b(?:it|this|this (?:option|setting|feature|flag)) is )(enabled|disabled|true|false) by default\b",
    re.IGNORECASE,
)
# "It is set to 30 seconds by default", "(`text` by default)"
_BEFORE_BY_DEFAULT = re.compile(
    rf"""
    (?: \( | (?: {MASK} (?:\ {NOUN})? | \b[Ii]t | \b[Tt]his(?:\ {NOUN})? ) \ is\ (?:set\ to\ )? )
    ( {MASK}++ | "[^"]*+" | \d[\w.]*+ (?:\ [a-z]+s)? | true | false | (?<!\()(?:en|dis)abled ) \ by\ default\b
    """,
    re.VERBOSE,
)
_MARKED_AS_DEFAULT = re.compile(rf"""(?<!{MASK})({MASK}++|"[^"]*+"|'[^']*+') \((?:the )?default\)""")
_TIME_UNIT = r"(?:milli|micro|nano)?sec(?:ond)?s?|ms|min(?:ute)?s?|hours?|days?|weeks?|months?|years?"
_UNIT = rf"{_TIME_UNIT}|[kmgt]i?b|bytes?"
_NUMBER = r"-?\d[\d,.]*(?<![,.])|one|two|three|four|five|six|seven|eight|nine|ten"
_VALUE = re.compile(
    rf"""
      (?P<code> {MASK}++ (?:\ (?:{_UNIT})\b)? )
    | (?P<quoted> "[^"]*+" | “[^”]*+” | '[^']*+' | \[[^\]]*+\] | \{{\}} )
    | port\ (?P<port> \d++ )
    | (?P<amount> (?:{_NUMBER}) \ (?:{_UNIT})\b )
    | (?:an?\ |the\ )? (?P<nothing> empty(?:\ (?:string|list|dict(?:ionary)?|array|map))? ) \b
    | (?P<word> [^\s,;(){MASK}]+ (?:,[^\s,;(){MASK}]+)* (?<![.:]) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_KEYWORD = re.compile(
    r"true|false|none|null|nil|unset|enabled|disabled|on|off|yes|no|-?[\d.,]+[a-z%]{0,3}", re.I
)
_NO_DEFAULT = re.compile(r"[-–—]*|n/?a|required|see .*", re.IGNORECASE)
# What may follow a value without putting a condition on it.
_UNCONDITIONAL = re.compile(r"\ ?(?:$|[.;)\]]|[(\[]|[-–—]\ |,?\ ?(?:which|meaning|i\.e\.|so|\w+ing)\b)")
_CONDITION = re.compile(
    r"\b(?:if|when|unless|otherwise|except|but|previously|was|since|before|depending)\b", re.I
)
_WHEN_NOT_SET = re.compile(
    r"\b(?:if|when|unless) (?:[\w\ufffc]+ ){0,3}?(?:not |un)?"
    r"(?:set|specified|supplied|provided|given|defined|omitted)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"<[^<>]+>|\$\{?\w|\.\.\.|…|%\w+%")


def default_in_cell(cell: StatedText) -> StatedDefault | None:
    """Return the default in a table's column of defaults."""
    if not cell.is_code and _NO_DEFAULT.fullmatch(cell.text):
        return None
    return _read_value(cell)


def defaults_in_sentence(sentence: Sentence, names: Collection[str]) -> Iterator[StatedDefault]:
    """Yield the defaults that a sentence gives for the entry with these names."""
    text = sentence.masked_text
    whole = StatedText(sentence.page, sentence.prose_start, sentence.prose_end)
    switch = _SWITCH_BY_DEFAULT.search(text)
    if switch:
        yield StatedDefault(whole.part(*switch.span(1)), is_certain=not _has_condition(text))
    before_cue = None if switch else _BEFORE_BY_DEFAULT.search(text)
    if before_cue and not _names_another(whole.part(0, before_cue.start(1)), names):
        yield StatedDefault(whole.part(*before_cue.span(1)), is_certain=not _has_condition(text))
    for marked in _MARKED_AS_DEFAULT.finditer(text):
        is_sure = not _names_another(whole.part(0, marked.start()), names)
        yield StatedDefault(whole.part(*marked.span(1)), is_sure)
    for cue in DEFAULT_CUE.finditer(text):
        rest = whole.part(cue.end(), len(text))
        is_aside = text[cue.start() - 1 : cue.start()] in ("(", "[")
        subject = whole.part(*cue.span()) if MASK in cue[0] else whole.part(0, cue.start())
        if not is_aside and _names_another(subject, names):
            continue
        if not rest.text:  # The value is in a block below.
            yield StatedDefault(whole.part(*cue.span()), is_certain=False)
            continue
        default = _read_value(rest)
        clause = text[cue.start() :].partition(")")[0] if is_aside else text.partition(", which")[0]
        yield StatedDefault(default.value, default.is_certain and not _has_condition(clause))


def _read_value(excerpt: StatedText) -> StatedDefault:
    """Return the value at the start of some prose. If there is none, return all of it as uncertain."""
    text = excerpt.page.masked_prose[excerpt.prose_start : excerpt.prose_end]
    match = _VALUE.match(text)
    if not match or not match.lastgroup:
        return StatedDefault(excerpt, is_certain=False)
    value = excerpt.part(*match.span(match.lastgroup))
    rest = text[match.end() :]
    is_certain = _UNCONDITIONAL.match(rest) is not None and not _PLACEHOLDER.search(value.text)
    if match.lastgroup == "word" and not is_certain and not _KEYWORD.fullmatch(value.text):
        return StatedDefault(excerpt, is_certain=False)
    return StatedDefault(value, is_certain)


def _has_condition(text: str) -> bool:
    return _CONDITION.search(_WHEN_NOT_SET.sub("", text)) is not None


def _names_another(before: StatedText, names: Collection[str]) -> bool:
    """Whether the words before a default show that it belongs to another option."""
    for code in before.page.code_spans_between(before.prose_start, before.prose_end):
        for name in names_in_synopsis(StatedText(before.page, *code)):
            is_subject = before.prose_end - code.prose_end <= len(" is set to ")
            if name.text not in names and (is_subject or is_distinctive(name.text)):
                return True
    return False
