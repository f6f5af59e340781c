"""Write a new value the way that the old one was written."""

import re
from decimal import Decimal

from mkdocs_factcheck.values.dates import DATE_FIELD
from mkdocs_factcheck.values.model import Boolean, Date, Number, Value, Version, as_kind
from mkdocs_factcheck.values.spelling import MONTHS, ONES, narrow

_WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")
_FIGURE = re.compile(r"-?[\d.](?:[\d.,'_ ]*\d)?")
_ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")
# Two different numbers up to 12 and a year, as in `04/03/2026`.
_AMBIGUOUS_DATE = re.compile(r"(0?\d|1[012])([/-])(?!\1\2)(0?\d|1[012])\2\d{4}")


def respell(old: Value, new: Value) -> str:
    """Return what to put in place of `old.text`: `1,000` becomes `2,500`, and a date keeps its style."""
    match as_kind(old, new.kind) or old, new:
        case Number() as was, Number() as now:
            text = _respell_number(was, now)
        case Version() as was, Version() as now:
            text = _respell_version(was, now)
        case Date() as was, Date() as now:
            text = _respell_date(was, now)
        case Boolean(), Boolean() as now:
            text = in_case_of(old.text, str(now.truth))
        case Version() as was, Number():
            text = _version_prefix(was) + new.text
        case _:
            text = new.text
    if re.search("[０-９]", old.text):
        return text.translate(_WIDE_DIGITS)
    return text


def in_case_of(model: str, word: str) -> str:
    """Return the word in capitals, capitalized or in lower case, as `model` is."""
    if model.isupper():
        return word.upper()
    if model[0].isupper():
        return word.capitalize()
    return word.lower()


def ordinal_suffix(number: int) -> str:
    if 11 <= number % 100 <= 13:
        return "th"
    return {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _respell_number(old: Number, new: Number) -> str:
    written = narrow(old.text)
    if not old.is_decimal:
        return _in_base_of(written, new)
    if new.text.startswith("0o"):  # A file's mode.
        return new.text[2:].zfill(len(written))
    figure = _FIGURE.match(written)
    if not figure:
        return _in_words(old, new)
    if re.fullmatch(r"0\d+", written) and new.figure.isdigit():
        return new.figure.zfill(len(written))
    scale_word = old.text[figure.end() :]
    amount = new.amount / old.scale
    if scale_word:
        has_two_decimals_at_most = amount * 100 == int(amount * 100)
        if abs(amount) < 1 or not has_two_decimals_at_most:
            return f"{new.amount.normalize():,f}"
        amount = amount.normalize()
    whole, _, decimals = f"{amount:f}".partition(".")
    decimals = _padded_decimals(decimals, old, is_scaled=bool(scale_word))
    grouping, point = _separators(old, old.text[: figure.end()], new)
    if grouping:
        whole = f"{Decimal(whole):,}".replace(",", grouping)
    if decimals:
        return whole + point + decimals + scale_word
    return whole + scale_word


def _in_words(old: Number, new: Number) -> str:
    if old.scale == 1 and new.amount in range(len(ONES)):
        return in_case_of(old.text, ONES[int(new.amount)])
    return f"{new.amount:,f}"


def _padded_decimals(decimals: str, old: Number, *, is_scaled: bool) -> str:
    """Pad the decimals to as many as the old number had.

    Those of a bare `3.10` are left alone, since it may be a version.
    """
    if not old.is_measure and decimals.strip("0"):
        return decimals
    decimals = decimals.rstrip("0")
    if is_scaled:
        return decimals
    _, _, old_decimals = old.figure.partition(".")
    decimals = decimals.ljust(len(old_decimals), "0")
    is_money = old.unit is not None and old.unit.name in ("$", "€", "£")
    if decimals and is_money:
        return decimals.ljust(2, "0")
    return decimals


def _separators(old: Number, old_figure: str, new: Number) -> tuple[str, str]:
    """Return the thousands separator, if any, and the decimal point."""
    signs = re.findall(r"[^\d−-]", old_figure)
    if "." in old.figure and signs:
        point = signs.pop()
    elif signs[:1] == ["."]:
        point = ","
    else:
        point = "."
    if signs:
        return signs[0], point
    # A small number shows no style of its own, so the source's is kept.
    if abs(old.amount) < 1000 and "," in new.text and point == ".":
        return ",", point
    return "", point


def _in_base_of(written: str, new: Number) -> str:
    if not new.figure.isdigit():
        return new.text
    prefix, digits = written[:2], written[2:]
    base = "X" if re.search("[A-F]", digits) else prefix[1].lower()
    is_mode = base == "o" and re.fullmatch("0[0-7]+", new.text)
    amount = int(new.text, 8) if is_mode else int(new.amount)
    return f"{prefix}{amount:0{len(digits)}{base}}"


def _version_prefix(version: Version) -> str:
    return version.text[0] if version.text.startswith(("v", "V")) else ""


def _respell_version(old: Version, new: Version) -> str:
    if old.is_open and not new.is_open:
        fixed_parts = new.padded_parts[: len(old.parts)]
        return _version_prefix(old) + ".".join(map(str, fixed_parts)) + old.text[-2:]
    bare = narrow(new.text).lstrip("vV")
    while bare.endswith(".0") and not new.suffix and bare.count(".") >= len(old.parts):
        bare = bare.removesuffix(".0")
    return _version_prefix(old) + bare


def _respell_date(old: Date, new: Date) -> str:
    numbers = {"Y": new.year, "M": new.month, "D": new.day}
    if old.is_ambiguous or new.is_ambiguous or not all(numbers[letter] for letter in old.fields):
        return new.text
    written = narrow(old.text)
    fields = dict(zip(old.fields, DATE_FIELD.finditer(written), strict=False))
    width = 2 if _is_padded(fields, written) else 1
    text = ""
    copied = 0
    for letter, field in fields.items():
        number = numbers[letter] or 0
        text += old.text[copied : field.start()]
        copied = field.end()
        if not field[0].isdigit():
            text += _month_like(field[0], number)
            if MONTHS[number - 1] == "may" and written.startswith(".", copied):  # "May" takes no period.
                copied += 1
        elif written.startswith(_ORDINAL_SUFFIXES, copied):
            text += f"{number}{ordinal_suffix(number)}"
            copied += 2
        else:
            text += str(number).zfill(width)
    text += old.text[copied:]
    # `14/03/2026` must not become `04/03/2026`, which nobody could read for sure.
    if _AMBIGUOUS_DATE.fullmatch(text):
        return f"{new.year}-{new.month:02}-{new.day:02}"
    return text


def _is_padded(fields: dict[str, re.Match[str]], written: str) -> bool:
    """Whether the date writes its day and month with two digits each."""
    day_and_month = [field[0] for letter, field in fields.items() if letter != "Y"]
    if any(field.startswith("0") for field in day_and_month):
        return True
    return written.isascii() and all(field.isdigit() and len(field) == 2 for field in day_and_month)


def _month_like(written: str, month: int) -> str:
    name = MONTHS[month - 1]
    is_in_full = written.lower() in MONTHS
    return in_case_of(written, name if is_in_full else name[:3])
