"""Write a new value the way that the old one was written."""

import re
from decimal import Decimal

from mkdocs_factcheck.values.dates import FIELD
from mkdocs_factcheck.values.model import Boolean, Date, Number, Value, Version, as_kind
from mkdocs_factcheck.values.spelling import MONTHS, ONES, narrow

_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def respell(old: Value, new: Value) -> str:
    """What to put in place of `old.text`: `1,000` becomes `2,500`, and a date keeps its style."""
    match as_kind(old, new.kind) or old, new:
        case Number() as was, Number() as now:
            text = _number(was, now)
        case Version() as was, Version() as now:
            text = _version(was, now)
        case Date() as was, Date() as now:
            text = _date(was, now)
        case Boolean(), Boolean() as now:
            text = _cased(str(now.truth), old.text)
        case Version(), Number():
            text = old.text[: old.text.lower().startswith("v")] + new.text
        case _:
            text = new.text
    return text.translate(_WIDE) if re.search("[０-９]", old.text) else text


def _cased(word: str, like: str) -> str:
    return word.upper() if like.isupper() else word.capitalize() if like[0].isupper() else word.lower()


def _number(old: Number, new: Number) -> str:
    written = narrow(old.text)
    if not old.is_decimal:
        return _in_its_base(written, new)
    if new.text.startswith("0o"):  # A file's mode.
        return new.text[2:].zfill(len(written))
    digits = re.match(r"-?[\d.](?:[\d.,'_ ]*\d)?", written)
    amount = new.amount / old.scale
    if not digits:
        if old.scale == 1 and amount in range(len(ONES)):
            return _cased(ONES[int(amount)], written)
        return f"{new.amount:,f}"
    if re.fullmatch(r"0\d+", written) and new.figure.isdigit():
        return new.figure.zfill(len(written))
    scale = old.text[digits.end() :]
    if scale and (abs(amount) < 1 or amount * 100 != int(amount * 100)):
        return f"{new.amount.normalize():,f}"
    places = len(old.figure.partition(".")[2])
    whole, _, decimals = f"{amount.normalize() if scale else amount:f}".partition(".")
    if old.is_measure or not decimals.strip("0"):
        decimals = decimals.rstrip("0").ljust(0 if scale else places, "0")
    is_money = old.unit is not None and old.unit.name in "$€£"
    decimals = decimals.ljust(2, "0") if decimals and is_money and not scale else decimals
    signs = re.findall(r"[^\d-]", old.text[: digits.end()])
    point = signs.pop() if places and signs else "," if signs[:1] == ["."] else "."
    if signs:
        whole = f"{Decimal(whole):,}".replace(",", signs[0])
    elif abs(old.amount) < 1000 and "," in new.text and point == ".":
        whole = f"{Decimal(whole):,}"
    return whole + (point + decimals if decimals else "") + scale


def _in_its_base(written: str, new: Number) -> str:
    if not new.figure.isdigit():
        return new.text
    prefix, digits = written[:2], written[2:]
    base = "X" if re.search("[A-F]", digits) else prefix[1].lower()
    amount = int(new.text, 8) if base == "o" and re.fullmatch("0[0-7]+", new.text) else int(new.amount)
    return f"{prefix}{amount:0{len(digits)}{base}}"


def _version(old: Version, new: Version) -> str:
    prefix = old.text[0] if old.text[0] in "vV" else ""
    if old.is_open and not new.is_open:
        return prefix + ".".join(map(str, new.order[0][: len(old.parts)])) + old.text[-2:]
    bare = narrow(new.text).lstrip("vV")
    while bare.endswith(".0") and not new.suffix and bare.count(".") >= len(old.parts):
        bare = bare.removesuffix(".0")
    return prefix + bare


def _date(old: Date, new: Date) -> str:
    values = {"Y": new.year, "M": new.month, "D": new.day}
    if old.is_ambiguous or new.is_ambiguous or not all(values[field] for field in old.fields):
        return new.text
    written = narrow(old.text)
    parts = list(zip(old.fields, FIELD.finditer(written), strict=False))
    short = [part[0] for field, part in parts if field != "Y" and part[0].isdigit()]
    is_numeric = len(short) == len(old.fields.replace("Y", "")) and written.isascii()
    padded = any(part[0] == "0" for part in short) or (is_numeric and all(len(part) == 2 for part in short))
    text, done = "", 0
    for field, part in parts:
        value = values[field] or 0
        text += old.text[done : part.start()]
        done = part.end()
        if not part[0].isdigit():
            name = MONTHS[value - 1]
            text += _cased(name if part[0].lower() in MONTHS else name[:3], part[0])
        elif written[done : done + 2] in ("st", "nd", "rd", "th"):
            text, done = f"{text}{value}{ordinal_suffix(value)}", done + 2
        else:
            text += f"{value:02}" if padded else str(value)
    text += old.text[done:]
    # `14/03/2026` must not become `04/03/2026`, which nobody could read for sure.
    would_be_ambiguous = re.fullmatch(r"(0?\d|1[012])([/-])(?!\1\2)(0?\d|1[012])\2\d{4}", text)
    return f"{new.year}-{new.month:02}-{new.day:02}" if would_be_ambiguous else text


def ordinal_suffix(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
