"""Find the numbers, versions, dates and booleans in a text.

Stored verdicts are keyed by what this finds, so a new spelling belongs in `scan.py`.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from mkdocs_factcheck.values.dates import find_dates
from mkdocs_factcheck.values.model import Boolean, Number, Unit, Value, Version
from mkdocs_factcheck.values.spelled import BELOW_HUNDRED, amount_of, read_spelled
from mkdocs_factcheck.values.spelling import CURRENCIES, LETTER, SCALES, UNITS, narrow

# `-beta.1`, `rc2`, `.dev0`, `a1`
_STAGE = r"[-.]?(?:alpha|beta|rc|dev|post|pre|preview)(?:[-.]?\d++)?|[ab]\d++"
_TOKEN = re.compile(
    rf"""
    # Not inside a word, though a dotted figure may follow a name, as in python3.12.
    (?: (?<!{LETTER}) | (?<=[a-z_])(?=\d++\.\d) ) (?<!\d\.) (?:
        (?P<radix> 0 (?:x[0-9a-f]{{1,16}} | o[0-7]{{1,21}} | b[01]{{1,64}}) ) (?!{LETTER})
      | (?P<figure>
            # 1,000.5 and 1,00,000 and 1 000
            [1-9]\d{{0,2}} (?: (?:,\d\d){{0,4}} (?:,\d{{3}}){{1,9}} | (?:['_ ]\d{{3}}){{1,9}} )
                (?:\.\d++)? (?![.,]?\d)
            # 1.000,5 and 1.000.000
          | [1-9]\d{{0,2}} (?: (?:[. ]\d{{3}}){{1,9}} ,\d\d? | (?:\.\d{{3}}){{1,9}} \.0\d\d ) (?!\.?\d)
            # 1,5
          | (?<!\d,) \d++,\d\d? (?!,?\d)
            # 15 and 1.5 and .5 and 1e5, unless a version goes on from there
          | (?:\d++(?:\.\d++)? | (?<![^\s(=$])\.\d++) (?:e[-+]?\d\d?\b)?
                (?!\.[\d*] | \.x\b | (?:{_STAGE})\b)
        )
      | v? (?P<version>\d++(?>(?:\.\d++)*)) (?: (?P<open>\.[x*]) | (?P<stage>{_STAGE}) )? (?!(?!_){LETTER})
      | (?<!-) (?P<words>{BELOW_HUNDRED} | a(?=[ ](?:hundred|thousand)[ ]and[ ])) \b
      | (?P<boolean>true|false) (?!{LETTER})
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SCALE = re.compile(
    rf"(?:[ -]?(?i:hundred|thousand|million|billion|trillion|bn)|[kKMBm])(?!{LETTER})"
    "|[천万萬만億亿억]"
)
_UNIT_SPELLINGS = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_UNIT = re.compile(rf"\+?[ -]?({_UNIT_SPELLINGS})(?!(?<={LETTER}){LETTER})", re.IGNORECASE)
_CURRENCY = re.compile(r"(US\$|[$€£¥₩₹]|\b(?:USD|EUR|GBP|JPY|CNY|KRW|INR|CHF|CAD|AUD)) ?$")
# Letters that may touch a number without turning it into a name, as in `3rd` or `10x`.
_SUFFIX = re.compile(rf"(?:st|nd|rd|th|x)(?!{LETTER})")
_LETTERS = re.compile(rf"{LETTER}++")
_LONGEST_TOKEN = 100
_LONGEST_UNKNOWN_UNIT = 4


def find_values(text: str) -> list[Value]:
    """Return every number, version, date and boolean, in order."""
    plain = narrow(text)
    values: list[Value] = []
    position = 0
    for date in find_dates(text):
        values += _values_between(text, plain, position, date.start)
        values.append(date)
        position = date.end
    values += _values_between(text, plain, position, len(text))
    return values


def without_values(text: str) -> str:
    """Return the text with its values and their units blanked."""
    characters = list(text)
    for value in find_values(text):
        characters[value.start : value.end] = " " * len(value.text)
        if isinstance(value, Number) and value.unit:
            characters[value.unit.start : value.unit.end] = " " * len(value.unit.text)
    return "".join(characters)


def normalize_stage(stage: str) -> str:
    """Return the end of a pre-release in one spelling: `-beta.1` becomes `b1`."""
    return re.sub("[-.]|(?<=a)lpha|(?<=b)eta", "", stage.lower())


def _values_between(text: str, plain: str, position: int, end: int) -> Iterator[Value]:
    """Yield the values between two dates. `plain` is the text with ASCII digits and signs."""
    while token := _TOKEN.search(plain, position, end):
        position = token.end()
        value = _read_token(text, plain, token)
        if value:
            yield value
            position = value.end


def _read_token(text: str, plain: str, token: re.Match[str]) -> Value | None:
    start, end = token.span()
    written = text[start:end]
    if len(written) > _LONGEST_TOKEN:
        return None
    if token["boolean"]:
        return Boolean(start, end, written, written.lower() == "true")
    if token["radix"]:
        return Number(start, end, written, str(int(token["radix"], 0)))
    if token["version"]:
        parts = tuple(map(int, token["version"].split(".")))
        return Version(start, end, written, parts, normalize_stage(token["stage"] or ""), bool(token["open"]))
    if token["words"] and not token["words"].isascii():  # Case folding lets a dotless i pass for an i.
        return None
    return _read_number(text, plain, token)


def _read_number(text: str, plain: str, token: re.Match[str]) -> Number | None:
    """Return the number with its sign, scale word and unit, or None if the figure is part of a name."""
    start, end = token.span()
    figure = _plain_figure(token)
    currency = _currency_before(text, plain, start)
    if token["figure"] and not currency and _has_minus_sign(plain, start):
        start, figure = start - 1, f"-{figure}"

    scale = 1
    scale_word = _SCALE.match(plain, end)
    # `512B` is bytes and `5m` minutes, unless they are money.
    if scale_word and (currency or scale_word[0] not in ("B", "m")):
        scale, end = SCALES[scale_word[0].strip(" -").lower()], scale_word.end()
        if token["words"]:
            spelled_amount, spelled_end = read_spelled(plain, start)
            if spelled_end > end:
                figure, scale, end = str(spelled_amount), 1, spelled_end

    unit = currency
    known = _UNIT.match(plain, end)
    letters = _LETTERS.match(plain, end)
    if known and known[1].lower() in UNITS:
        name = UNITS[known[1].lower()]
        if not _is_lone_letter(known) and (currency is None or name in CURRENCIES):
            unit = _unit(text, known.span(1), name)
    elif letters and not _SUFFIX.match(plain, end):
        if not letters[0].isalpha() or len(letters[0]) > _LONGEST_UNKNOWN_UNIT:
            return None
        name = "minute" if letters[0] == "m" else letters[0].lower()
        unit = _unit(plain, letters.span(), name)
    return Number(start, end, text[start:end], figure, scale, unit)


def _plain_figure(token: re.Match[str]) -> str:
    """Return the digits without grouping, and with a point for a decimal comma."""
    if token["words"]:
        return str(amount_of(token["words"]))
    figure = token["figure"].lower()
    if re.search(r",\d\d?$", figure) or figure.count(".") > 1:
        figure = figure.replace(".", "").replace(",", ".")
    figure = re.sub("[,'_ ]", "", figure)
    return f"{Decimal(figure):f}"


def _currency_before(text: str, plain: str, start: int) -> Unit | None:
    match = _CURRENCY.search(plain, max(start - len("USD "), 0), start)
    return _unit(text, match.span(1), UNITS[match[1].lower()]) if match else None


def _has_minus_sign(plain: str, start: int) -> bool:
    if not plain.endswith("-", 0, start):
        return False
    return start == 1 or plain[start - 2] in " (=:\n"


def _is_lone_letter(unit: re.Match[str]) -> bool:
    """Whether the match is a single letter set apart from the number, and so is not a unit.

    The `s` of seconds is an exception.
    """
    is_letter = len(unit[1]) == 1 and unit[1].isascii() and unit[1] not in "s%$"
    return is_letter and unit[0].startswith((" ", "-"))


def _unit(text: str, span: tuple[int, int], name: str) -> Unit:
    start, end = span
    return Unit(start, end, text[start:end], name)
