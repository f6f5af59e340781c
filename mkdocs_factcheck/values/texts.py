"""Compare a default that a page states with the one in the code, both as plain text.

No author has said which unit or spelling is meant here, so a reading that might reconcile the two makes the
answer UNKNOWN, where a cited fact would be a mismatch.
"""

import re
from dataclasses import dataclass
from fractions import Fraction

from mkdocs_factcheck.values.agreement import AGREES, Comparison, differs, unknown
from mkdocs_factcheck.values.expected import Expected, read_whole
from mkdocs_factcheck.values.lists import is_bracketed, join_like, split_items
from mkdocs_factcheck.values.phrases import plain_text, unquote
from mkdocs_factcheck.values.rewrite import rewrite_value
from mkdocs_factcheck.values.scan import scan_values
from mkdocs_factcheck.values.units import MEASURES
from mkdocs_factcheck.values.whole import Formula, NoValue, Quantity, Switch, WholeValue

_DAYS_IN = {"month": (28, 31), "year": (360, 366)}


@dataclass(frozen=True, slots=True)
class RewrittenText:
    """What to write in place of a stated value. Unless it `is_safe`, a person has to confirm it."""

    text: str
    is_safe: bool


def compare_texts(stated: str, actual: str, *, name: str = "") -> Comparison:
    """Compare one whole value as a page wrote it with the value in the code.

    `name` is what the code calls the value. It may end in a unit, as `KEEP_SECONDS` does.
    """
    expected = Expected(actual or '""', name=name, is_set=True)
    if plain_text(stated) == plain_text(expected.text):
        return AGREES
    said = _read_stated(stated)
    if expected.items or (said is None and is_bracketed(stated)):
        comparison = expected.compare_list(split_items(unquote(stated)))
    elif said and expected.value:
        comparison = expected.compare_value(said)
    else:
        comparison = expected.compare_text(stated)
    if not comparison.differs:
        return comparison
    doubt = _doubt(stated, said, expected)
    return unknown(doubt) if doubt else differs(comparison.reason or f"{stated} is not {expected.text}")


def rewrite_text(stated: str, actual: str, *, name: str = "") -> RewrittenText:
    """Return the code's value in the spelling of the stated one, with the same quotes."""
    expected = Expected(actual or '""', name=name, is_set=True)
    bare = unquote(stated)
    said = _read_stated(stated)
    rewrite = rewrite_value(said, expected, is_code=" " not in bare) if said else None
    if said and rewrite and bare.startswith(said.text):
        return RewrittenText(stated.replace(bare, rewrite.applied_to(bare), 1), rewrite.is_safe)
    if expected.items:
        return RewrittenText(join_like(expected.items, stated.strip()), is_safe=False)
    if not actual or not bare:
        return RewrittenText(expected.text, is_safe=False)
    are_words = all(re.fullmatch(r"[\w.-]+", text) for text in (bare, actual))
    is_safe = are_words and said is None and expected.value is None
    return RewrittenText(stated.replace(bare, actual, 1), is_safe)


def _read_stated(stated: str) -> WholeValue | None:
    """Return the value of a text such as `30s`, "an hour" or "5 retries"."""
    bare = re.sub(r"^an? (?=[a-z]+$)", "1 ", unquote(stated))
    whole = read_whole(bare)
    if whole:
        return whole
    values = scan_values(bare)
    if len(values) != 1 or isinstance(values[0], Switch | NoValue):
        return None
    is_counted = values[0].start == 0 and re.fullmatch(r"[ /\w]*", values[0].around.after)
    return values[0] if is_counted or " " not in bare else None


def _doubt(stated: str, said: WholeValue | None, expected: Expected) -> str | None:
    """Return a reason why two values that are written differently may still be the same."""
    source = expected.value
    bare = unquote(stated)
    is_quoted = bare != stated.strip()
    if said is None and not is_quoted and any(" " in item for item in split_items(bare)):
        return f"`{stated}` is not understood as one value"
    if isinstance(said, Formula) or (said is None and isinstance(source, Quantity | Switch | NoValue)):
        return f"`{stated}` is not understood as a value like {expected.text}"
    if _is_empty(said) and _is_empty(source):
        return f"`{stated}` may mean {expected.text}"
    if isinstance(said, Quantity) and isinstance(source, Quantity) and _could_be_equal(said, source):
        return f"the unit is not certain: {stated} may be {expected.text}"
    return None


def _is_empty(value: WholeValue | None) -> bool:
    match value:
        case Switch():
            return not value.is_on
        case Quantity():
            return value.amount == 0
    return isinstance(value, NoValue)


def _could_be_equal(said: Quantity, source: Quantity) -> bool:
    """Whether the two are equal in some unit that one of them leaves out, or by a loose use of units."""
    if not (said.sizes and source.unit):
        for bare, other in ((said, source), (source, said)):
            if bare.unit is None and bare.is_plain and bare.amount in _amounts_in_any_unit(other):
                return True
    if said.measure is None or source.measure is None:
        return said.amount == source.amount
    if {said.measure.scale, source.measure.scale} <= {"bytes", "bits"}:
        return bool(_loose_bytes(said) & _loose_bytes(source))
    return _is_about(said, source) or _is_about(source, said)


def _amounts_in_any_unit(quantity: Quantity) -> set[Fraction]:
    amounts = set()
    for measure in MEASURES.values():
        for scale in quantity.sizes.keys() & measure.sizes.keys():
            amounts.add(quantity.amount * quantity.sizes[scale] / measure.sizes[scale])
    if quantity.measure and quantity.measure.name in _DAYS_IN:
        days = quantity.amount * (30 if quantity.measure.name == "month" else 365)
        amounts |= {days, days * 24, days * 86400}
    return amounts


def _loose_bytes(quantity: Quantity) -> set[Fraction]:
    """Return the bytes that a size may be, if `Mb`, `MB` and `MiB` are written for one another."""
    letter = quantity.measure.name[0] if quantity.measure else "b"
    power = "bkmgtp".index(letter)
    return {quantity.amount * 1000**power, quantity.amount * 1024**power}


def _is_about(calendar: Quantity, time: Quantity) -> bool:
    """Whether a number of months or years is roughly equal to a time in days or hours."""
    if calendar.measure is None or calendar.measure.name not in _DAYS_IN or "time" not in time.sizes:
        return False
    fewest, most = _DAYS_IN[calendar.measure.name]
    days = time.amount * time.sizes["time"] / 86400
    return calendar.amount * fewest <= days <= calendar.amount * most
