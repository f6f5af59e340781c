"""Units of measure: how they are spelled, and how they convert."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest

from mkdocs_factcheck.values.spelling import UNITS


@dataclass(frozen=True, slots=True)
class Measure:
    """A unit, whatever its spelling.

    `sizes` gives its size on each scale that it belongs to, the usual scale first. Two units convert if they
    share a scale. A KB is on two: it is 1,000 bytes, or 1,024 to those who never write KiB.
    """

    name: str
    sizes: Mapping[str, Fraction] = field(compare=False)

    @property
    def scale(self) -> str:
        return next(iter(self.sizes))


SECONDS = {
    "ns": Fraction(1, 10**9),
    "µs": Fraction(1, 10**6),
    "ms": Fraction(1, 10**3),
    "second": Fraction(1),
    "minute": Fraction(60),
    "hour": Fraction(3600),
    "day": Fraction(86400),
    "week": Fraction(604800),
}
# Months and years vary in length, so they convert only to each other.
MONTHS_IN = {"month": Fraction(1), "year": Fraction(12)}
SPELLED_OUT = ("second", "minute", "hour", "day", "week", "month", "year", "byte")

_PREFIXES = {"k": "kilo", "m": "mega", "g": "giga", "t": "tera", "p": "peta"}


def byte_sizes(prefix: str) -> dict[str, Fraction]:
    """Return the sizes of a KB, an MB and so on, given the first letter."""
    power = list(_PREFIXES).index(prefix.lower()) + 1
    return {"bytes": Fraction(1000**power), "bytes by 1,024": Fraction(1024**power)}


def _all_sizes() -> dict[str, dict[str, Fraction]]:
    sizes = {name: {name: Fraction(1)} for name in (*UNITS.values(), "am", "pm")}
    sizes |= {name: {"time": length} for name, length in SECONDS.items()}
    sizes |= {name: {"calendar": length} for name, length in MONTHS_IN.items()}
    sizes["byte"] = {"bytes": Fraction(1), "bytes by 1,024": Fraction(1)}
    sizes["bit"] = {"bits": Fraction(1)}
    for power, prefix in enumerate(_PREFIXES, 1):
        sizes[f"{prefix}b"] = byte_sizes(prefix)
        sizes[f"{prefix}ib"] = {"bytes": Fraction(1024**power)}
        sizes[f"{prefix}bit"] = {"bits": Fraction(1000**power)}
        sizes[f"{prefix}bps"] = {"bits": Fraction(1000**power)}
    sizes["fraction"] = {"share": Fraction(1)}
    sizes["%"] = {"share": Fraction(1, 100)}
    sizes["‰"] = {"share": Fraction(1, 1000)}
    sizes["cent"] = dict.fromkeys(("$", "€", "cad", "aud"), Fraction(1, 100))
    return sizes


MEASURES = {name: Measure(name, sizes) for name, sizes in _all_sizes().items()}


def _all_spellings() -> dict[str, str]:
    spellings = UNITS | {name: name for name in ("‰", "am", "pm", "fraction")}
    spellings |= {"millis": "ms", "msecs": "ms", "micros": "µs", "nanos": "ns", "wks": "week"}
    spellings |= {"millisec": "ms", "millisecs": "ms", "usec": "µs", "nsec": "ns"}
    for letter, prefix in _PREFIXES.items():
        for spelling in (f"{letter}bit", f"{letter}bits", f"{prefix}bit", f"{prefix}bits"):
            spellings[spelling] = f"{letter}bit"
        spellings[f"{prefix[:2]}bibyte"] = spellings[f"{prefix[:2]}bibytes"] = f"{letter}ib"
    return spellings


_SPELLINGS = _all_spellings()
# A small `b` after a capital means bits. Every other spelling may be in any case.
_BIT_SPELLINGS = {f"{letter.upper()}b": f"{letter}bit" for letter in _PREFIXES}
# These are units only where they touch the number, as in `2w` or `1G`.
_TOUCHING_ONLY = {
    "m": Measure("minute", {"time": SECONDS["minute"], **byte_sizes("m")}),
    "w": MEASURES["week"],
    "y": MEASURES["year"],
    "us": MEASURES["µs"],
    "g": MEASURES["gb"],
    "G": MEASURES["gb"],
    "T": MEASURES["tb"],
}


def measure_of(spelling: str, *, touches_number: bool = False) -> Measure | None:
    """Return the unit that is spelled this way, if it is a known one."""
    if touches_number and spelling in _TOUCHING_ONLY:
        return _TOUCHING_ONLY[spelling]
    name = _BIT_SPELLINGS.get(spelling) or _SPELLINGS.get(spelling.lower())
    return MEASURES[name] if name else None


def period_of(spelling: str) -> str | None:
    """Return the unit of time that a word names, such as `second` for the `s` of `requests/s`."""
    name = _SPELLINGS.get(spelling.lower())
    return name if name in SECONDS or name in MONTHS_IN else None


# Not `min`, `day`, `us` or `ns`, which end many names that are not durations.
_UNIT_IN_NAME = re.compile(
    r"""
    (?:micro|milli|nano)?seconds | (?:m|milli)?secs? | [un]sec | s | ms | millis | micros | nanos
    | mins | minutes | hrs | hours | days | weeks | months | years
    | \w*bytes | [kmgt]i?b | \w*bits | [kmg]bps | [kmg]?hz | px
    | percent | pct | fraction | cents | usd | eur | gbp
    """,
    re.VERBOSE,
)
# A unit may come before these, as in `days_to_keep`, `mb_per_file` and `timeout_ms_default`.
_AFTER_UNIT = ("per", "to", "before", "after", "until", "between", "default", "max", "min", "limit")


def words_in_name(name: str) -> list[str]:
    """Split a name such as `RETENTION_DAYS`, `timeoutMs` or `limits.size-mb` into lower-case words."""
    return [word.lower() for word in re.findall(r"[A-Z]{2,}s\b|[A-Z]?[a-z]+|[A-Z]+", name)]


def unit_in_name(name: str) -> Measure | None:
    """Return the unit in a name such as `RETENTION_DAYS` or `days_to_keep`."""
    words = words_in_name(name)
    if "per" in words:
        words = words[: words.index("per")]
    for word, next_word in reversed(list(zip_longest(words, words[1:]))):
        is_in_place = next_word is None or (next_word in _AFTER_UNIT and word != "s")
        if is_in_place and _UNIT_IN_NAME.fullmatch(word):
            return measure_of(word)
    return None


def period_in_name(name: str) -> str | None:
    """Return the period that ends the name of a rate, such as `requests_per_minute` or `max_rps`."""
    words = words_in_name(name)
    if len(words) > 1 and words[-2] == "per":
        return period_of(words[-1])
    return "second" if words and words[-1] in ("rps", "qps") else None
