"""Numbers that take several words: "two hundred and five", "three million four hundred thousand"."""

import math
import re

from mkdocs_factcheck.values.spelling import NUMBER_WORDS, ONES, SCALES, TENS

BELOW_HUNDRED = rf"(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(ONES[1:10])})\b)?|{'|'.join(ONES)}"

# In "ten thousand one-time codes", the "one" belongs to what is counted.
_CONTINUATION = rf" (?:and |(?!(?>(?:{BELOW_HUNDRED})\b)-(?!hundred)[a-z]))"
# In "one hundred and two hundred", the second number is not part of the first.
_GROUP = re.compile(
    rf"(?P<lead>{BELOW_HUNDRED}|a)\b"
    rf"(?P<hundred>[ -]hundred\b(?:{_CONTINUATION}(?P<rest>(?>(?:{BELOW_HUNDRED})\b))(?![ -]hundred))?)?"
    r"(?: (?P<scale>thousand|million|billion|trillion)\b)?",
    re.IGNORECASE | re.ASCII,
)
_JOINT = re.compile(rf"{_CONTINUATION}(?!a\b)", re.IGNORECASE)


def amount_of(words: str) -> int:
    """Return the amount of a number below a hundred, or 1 for the "a" in "a hundred and five"."""
    return sum(NUMBER_WORDS.get(word, 1) for word in re.split("[ -]", words.lower()))


def read_spelled(text: str, start: int) -> tuple[int, int]:
    """Return the amount of the longest number that starts here, and where it ends."""
    total, end = _read_longest(text, start, len(text))
    # "Between one hundred and two thousand" needs its "and" for the range.
    is_range = text.endswith(("between ", "Between "), 0, start) and not text.startswith(" and ", end)
    last_and = text.rfind(" and ", start, end)
    if is_range and last_and >= 0:
        return _read_longest(text, start, last_and)
    return total, end


def _read_longest(text: str, start: int, limit: int) -> tuple[int, int]:
    """Add up groups such as "three million" and "four hundred thousand", while their scales decrease."""
    total = 0
    end = start
    previous_scale = math.inf
    while group := _GROUP.match(text, start, limit):
        scale = SCALES[group["scale"].lower()] if group["scale"] else 1
        if scale >= previous_scale:
            break
        total += _amount_below_thousand(group) * scale
        end = group.end()
        previous_scale = scale
        joint = _JOINT.match(text, end)
        if not joint:
            break
        start = joint.end()
    return total, end


def _amount_below_thousand(group: re.Match[str]) -> int:
    amount = amount_of(group["lead"])
    if group["hundred"]:
        amount *= 100
    if group["rest"]:
        amount += amount_of(group["rest"])
    return amount
