"""Find the values in a text, each as a whole token."""

import re
from collections.abc import Iterator
from decimal import Decimal

from mkdocs_factcheck.values.dates import find_dates
from mkdocs_factcheck.values.model import Boolean, Number, Unit, Value, Version
from mkdocs_factcheck.values.spelled import BELOW_HUNDRED, amount_of, read_spelled
from mkdocs_factcheck.values.spelling import CURRENCIES, LETTER, SCALES, UNITS, narrow

_STAGE = r"[-.]?(?:alpha|beta|rc|dev|post|pre|preview)(?:[-.]?\d++)?|[ab]\d++"
_TOKEN = re.compile(
    rf"""
    (?: (?<!{LETTER}) | (?<=[a-z_])(?=\d++\.\d) ) (?<!\d\.) (?:
        (?P<radix> 0 (?:x[0-9a-f]{{1,16}} | o[0-7]{{1,21}} | b[01]{{1,64}}) ) (?!{LETTER})
      | (?P<figure>
            [1-9]\d{{0,2}} (?: (?:,\d\d){{0,4}} (?:,\d{{3}}){{1,9}} | (?:['_ ]\d{{3}}){{1,9}} )
                (?:\.\d++)? (?![.,]?\d)
          | [1-9]\d{{0,2}} (?: (?:[. ]\d{{3}}){{1,9}} ,\d\d? | (?:\.\d{{3}}){{1,9}} \.0\d\d ) (?!\.?\d)
          | (?<!\d,) \d++,\d\d? (?!,?\d)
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
_SPELLINGS = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_UNIT = re.compile(rf"\+?[ -]?({_SPELLINGS})(?!(?<={LETTER}){LETTER})", re.IGNORECASE)
_CURRENCY = re.compile(r"(US\$|[$€£¥₩₹]|\b(?:USD|EUR|GBP|JPY|CNY|KRW|INR|CHF|CAD|AUD)) ?$")
# Letters that may touch a number without making a name of it, as in `3rd` or `10x`.
_SUFFIX = re.compile(rf"(?:st|nd|rd|th|x)(?!{LETTER})")
_GLUED = re.compile(rf"{LETTER}++")
_LONGEST = 100


def find_values(text: str) -> list[Value]:
    """Every number, version, date and boolean, in order."""
    plain = narrow(text)
    values: list[Value] = []
    position = 0
    for date in find_dates(text):
        values += *_between(text, plain, position, date.start), date
        position = date.end
    return [*values, *_between(text, plain, position, len(text))]


def without_values(text: str) -> str:
    """The text with its values and their units blanked."""
    signs = list(text)
    for value in find_values(text):
        for token in (value, value.unit) if isinstance(value, Number) and value.unit else (value,):
            signs[token.start : token.end] = " " * len(token.text)
    return "".join(signs)


def _between(text: str, plain: str, position: int, end: int) -> Iterator[Value]:
    while token := _TOKEN.search(plain, position, end):
        (start, position), written = token.span(), text[token.start() : token.end()]
        if len(written) > _LONGEST:
            continue
        if token["boolean"]:
            yield Boolean(start, position, written, written.lower() == "true")
        elif token["radix"]:
            yield Number(start, position, written, str(int(token["radix"], 0)))
        elif token["version"]:
            parts = tuple(map(int, token["version"].split(".")))
            stage = re.sub("[-.]|(?<=a)lpha|(?<=b)eta", "", (token["stage"] or "").lower())
            yield Version(start, position, written, parts, stage, bool(token["open"]))
        elif number := _number(text, plain, token):
            yield number
            position = number.end


def _figure(token: re.Match[str]) -> str:
    if token["words"]:
        return str(amount_of(token["words"]))
    figure = token["figure"].lower()
    if re.search(r",\d\d?$", figure) or figure.count(".") > 1:
        figure = figure.replace(".", "").replace(",", ".")
    figure = re.sub("[,'_ ]", "", figure)
    return f"{Decimal(figure):f}"


def _number(text: str, plain: str, token: re.Match[str]) -> Number | None:
    start, end = token.span()
    if token["words"] and not token["words"].isascii():  # Case folding lets a dotless i pass for an i.
        return None
    figure, unit, scale = _figure(token), None, 1
    if currency := _CURRENCY.search(plain, max(start - 4, 0), start):
        unit = Unit(*currency.span(1), text[slice(*currency.span(1))], UNITS[currency[1].lower()])
    elif (
        plain[start - 1 : start] == "-"
        and plain[max(start - 2, 0) : start - 1] in " (=:\n"
        and token["figure"]
    ):
        start, figure = start - 1, f"-{figure}"
    # `512B` is bytes and `5m` minutes, unless they are money.
    if (word := _SCALE.match(plain, end)) and (currency or word[0] not in "Bm"):
        scale, end = SCALES[word[0].strip(" -").lower()], word.end()
        if token["words"] and (spelled := read_spelled(plain, start))[1] > end:
            figure, scale, end = str(spelled[0]), 1, spelled[1]
    if (after := _UNIT.match(plain, end)) and (name := UNITS.get(after[1].lower())):
        # A lone letter is a unit only where it touches the number, or is the `s` of seconds.
        is_unit = not (
            len(after[1]) == 1 and after[1].isascii() and after[1] not in "s%$€" and after[0][0] in " -"
        )
        if is_unit and (unit is None or name in CURRENCIES):
            unit = Unit(*after.span(1), text[slice(*after.span(1))], name)
    elif (glued := _GLUED.match(plain, end)) and not _SUFFIX.match(plain, end):
        if not glued[0].isalpha() or len(glued[0]) > 4:
            return None
        unit = Unit(*glued.span(), glued[0], "minute" if glued[0] == "m" else glued[0].lower())
    return Number(start, end, text[start:end], figure, scale, unit)
