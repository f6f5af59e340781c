"""Numbers that take several words: "two hundred and five", "three million four hundred thousand"."""

import math
import re

from mkdocs_factcheck.values.spelling import NUMBER_WORDS, ONES, SCALES, TENS

BELOW_HUNDRED = rf"(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(ONES[1:10])})\b)?|{'|'.join(ONES)}"

# In "ten thousand one-time codes", the "one" belongs to what is counted.
_ONWARD = rf" (?:and |(?!(?>(?:{BELOW_HUNDRED})\b)-(?!hundred)[a-z]))"
# In "one hundred and two hundred", the second number is no part of the first.
_GROUP = re.compile(
    rf"(?P<lead>{BELOW_HUNDRED}|a)\b"
    rf"(?P<hundred>[ -]hundred\b(?:{_ONWARD}(?P<rest>(?>(?:{BELOW_HUNDRED})\b))(?![ -]hundred))?)?"
    r"(?: (?P<scale>thousand|million|billion|trillion)\b)?",
    re.IGNORECASE | re.ASCII,
)
_JOINT = re.compile(rf"{_ONWARD}(?!a\b)", re.IGNORECASE)


def amount_of(words: str) -> int:
    """Of a number below a hundred, or of the "a" in "a hundred and five"."""
    return sum(NUMBER_WORDS.get(word, 1) for word in re.split("[ -]", words.lower()))


def read_spelled(text: str, start: int) -> tuple[int, int]:
    """The amount of the longest number that starts here, and where it ends."""
    total, end = _longest(text, start, len(text))
    # "Between one hundred and two thousand" needs its "and" for the range.
    is_range = text.endswith(("between ", "Between "), 0, start) and not text.startswith(" and ", end)
    if is_range and (joint := text.rfind(" and ", start, end)) >= 0:
        return _longest(text, start, joint)
    return total, end


def _longest(text: str, start: int, limit: int) -> tuple[int, int]:
    total, end, ceiling = 0, start, math.inf
    while group := _GROUP.match(text, start, limit):
        if (scale := SCALES[group["scale"].lower()] if group["scale"] else 1) >= ceiling:
            break
        rest = amount_of(group["rest"]) if group["rest"] else 0
        total += (amount_of(group["lead"]) * (100 if group["hundred"] else 1) + rest) * scale
        end, ceiling = group.end(), scale
        if not (joint := _JOINT.match(text, end)):
            break
        start = joint.end()
    return total, end
