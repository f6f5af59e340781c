"""Whether one value in a page agrees with the source, and if not, what can be said and done about it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from mkdocs_factcheck.facts import mends
from mkdocs_factcheck.facts.passages import Passage
from mkdocs_factcheck.findings import Fix, Span
from mkdocs_factcheck.values import Date, Number, Value, Version, as_kind
from mkdocs_factcheck.values.old_expected import Expected
from mkdocs_factcheck.values.old_units import in_smaller_units, whole_duration
from mkdocs_factcheck.wording import join_some

_BEFORE_A_YEAR = re.compile(r"(?:\b\d\d?\S{0,2} (?:de )?[^\W\d]{3,}\.? (?:de )?|\bQ[1-4] )$")


@dataclass(frozen=True, slots=True)
class Citation:
    """`complaint` ends the sentence "The source says X, but…". A citation without one agrees."""

    span: Span
    complaint: str = ""
    fix: Fix | None = None

    def unsure(self) -> "Citation":
        return replace(self, fix=self.fix and replace(self.fix, safe=False))


def of_value(passage: Passage, said: Value, expected: Expected, old: Expected | None = None) -> Citation:
    """`old` is the baseline, if the source has drifted from it."""
    span, source = passage.span(said.start, said.end), expected.value_beside(said)
    if source is None:
        return Citation(span)
    if objection := _objection(passage, said, source, expected):
        return Citation(span, objection)
    outdated = expected.outdated_words(old.text, _words_after(passage, said)) if old else []
    whole = whole_duration(passage.text, passage.values, said)
    if expected.accepts(said) or (whole and expected.accepts(whole)):
        is_stale = outdated and old and old.accepts(said)
        return Citation(span, f"the page still says {join_some(outdated)}" if is_stale else "")
    if whole and whole.unit:
        return Citation(span, f"the page says {passage.text[whole.start : whole.unit.end]}")
    edges = [said, said.unit] if isinstance(said, Number) and said.unit else [said]
    words = passage.text[min(each.start for each in edges) : max(each.end for each in edges)]
    if doubt := _ambiguity(said, source) or _ambiguity(source, said):
        return Citation(span, f"the page says {words}, and {doubt}")
    citation = Citation(span, f"the page says {words}", mends.for_value(passage, said, source))
    # A unit that only the fact's name gives is a guess.
    is_sure = source == expected.value and _is_like_for_like(said, source) and not outdated
    return citation if is_sure else citation.unsure()


def of_stale_phrase(passage: Passage, start: int, end: int, expected: Expected) -> Citation:
    said = passage.text[start:end]
    new = expected.series.joined_like(said) if expected.series else expected.text
    mend = mends.for_phrase(passage, start, end, new)
    return Citation(passage.span(start, end), f"the page says {said}", mend)


def _objection(passage: Passage, said: Value, source: Value, expected: Expected) -> str | None:
    """What is wrong even if the values are equal."""
    if name := _other_name(passage, said, expected):
        return f"the page says {name}"
    if not isinstance(said, Number):
        return None
    before = passage.text[max(said.start - 30, 0) : said.start]
    if isinstance(source, Date) and (rest := _BEFORE_A_YEAR.search(before)):
        return f"{rest[0]}{said.text} cannot be read as a date: write it as 2026-03-14"
    if period := expected.other_period(passage.text, said):
        return f"the page says {said.text}{period}"
    if said.text == f"{source.text}.000" and 0 < said.amount < 1000 and not said.is_measure:
        return f"{said.text} is ambiguous: it may be read as thousands"
    return None


def _words_after(passage: Passage, said: Value) -> str:
    """The few words that say what the value counts."""
    return " ".join(passage.text[said.end : said.end + 100].split()[:3])


def _other_name(passage: Passage, said: Value, expected: Expected) -> str | None:
    """`MPL-2.0` is not `Apache-2.0`. A full version is the same whatever it is attached to."""
    if " " in expected.text or isinstance(said, Date) or (isinstance(said, Version) and said.parts[2:]):
        return None
    before = re.split(r"[\s(\"“]", passage.text[max(said.start - 100, 0) : said.start])[-1]
    after = re.split(r"[\s),;\"”]", passage.text[said.end : said.end + 100])[0].rstrip(".")
    name = before + said.text + after
    return name if before.isascii() and before and expected.names_another(name) else None


def _ambiguity(value: Value, other: Value) -> str | None:
    if isinstance(value, Date) and value.is_ambiguous:
        return f"{value.text} is ambiguous: name the month, or write the year first"
    if re.fullmatch(r"\d+\.\d{3}", value.text) and value.text.replace(".", "") == other.text.replace(",", ""):
        return f"{value.text} is ambiguous: a point is read as a decimal point"
    return None


def _is_like_for_like(said: Value, source: Value) -> bool:
    """False where the source may count in another unit or base, or has less of a date than the page."""
    match said, as_kind(source, said.kind):
        case Number() as ours, Number() as theirs if ours.is_decimal != theirs.is_decimal:
            return False
        case Number() as ours, Number(unit=None) as theirs if ours.unit:
            factor = _factor(ours.amount, theirs.amount)
            return factor < 50 and all(
                factor <= _factor(each, theirs.amount) for each in in_smaller_units(ours)
            )
        case Date(), None:
            return False
        case Date() as ours, Date() as theirs:
            return set(ours.fields) <= set(theirs.fields)
    return True


def _factor(one: Decimal, other: Decimal) -> Decimal:
    """How many times the one is of the other. Zero is the same in any unit."""
    smaller, larger = sorted((abs(one), abs(other)))
    return larger / smaller if smaller else Decimal(1)
