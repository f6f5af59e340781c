"""Decide whether a value can be replaced on its own, or the words around it depend on it.

Either the page may be right as it is, as with "about 100", or more than the value would have to change.
"""

import re
from fractions import Fraction
from http import HTTPStatus
from itertools import pairwise

from mkdocs_factcheck.values.compare import amounts_in_unit_of
from mkdocs_factcheck.values.scan import RANGE_JOINTS, scan_values
from mkdocs_factcheck.values.whole import Quantity, Switch, WholeValue, as_figure, version_of

# "Up to" and "at most" are not among these, since they name a limit exactly.
_INEXACT_BEFORE = re.compile(
    r"""
    (?: \b (?: about | around | roughly | approx\w*\.? | nearly | almost | circa | ca\. | close[ ]to
             | over | under | above | below | at[ ]least | (?:more|less|\w+er)[ ]than ) [ ]
      | [~≈<>] [ ]?
    ) $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_INEXACT_AFTER = re.compile(r"\+|-ish\b|(?: \w+)? or (?:so|more)\b")
# " seconds (1 hour)", ", that is, an hour", or a code comment such as "  # one hour"
_REMARK_AFTER = re.compile(
    r"""
    (?: [ ][^\W\d]+ )? (?: [ ]\( | ,?[ ](?:i\.e\.|that[ ]is|which[ ]is),?[ ] ) (?P<remark> [^()]* )
    | ["',;]* \s+ (?:\#|//) (?P<comment> .* )
    """,
    re.VERBOSE,
)
# "1 hour (" or "an hour (", where the value in parentheses is the restatement
_VALUE_BEFORE_REMARK = re.compile(r"(?:\d ?[^\W\d]*%?|\b(?:an?|one) (?:minute|hour|day|week|month|year)) \($")
_NAME_OR_AMOUNT = re.compile(r"(?!Default)[A-Z][a-z]|(?:an?|half) ")
_CONSEQUENCE = re.compile(r",? (?:to|so|which|meaning|means|will|disables|enables|turns)\b")
_VERB_BEFORE = re.compile(r"(?i)\bthere (?:is|are|was|were) (?:\w+ ){0,2}$")
_VERB_AFTER = re.compile(r" (?:is|are|was|were|has|have)\b")
_STATUS_PHRASES = {str(status.value): status.phrase.lower() for status in HTTPStatus}


def may_be_right(said: Quantity, source: Quantity) -> bool:
    """Whether the page gives a bound, an estimate or a rounded figure, and not the exact value."""
    is_inexact = _INEXACT_BEFORE.search(said.around.before) or _INEXACT_AFTER.match(said.around.after)
    if is_inexact or "+" in said.text:
        return True
    decimals = said.number.figure.partition(".")[2]
    last_digit = Fraction(said.number.scale, 10 ** len(decimals))
    return any(abs(amount - said.amount) < last_digit / 2 for amount in amounts_in_unit_of(source, said))


def is_explained(said: WholeValue) -> bool:
    """Whether nearby words restate the value: "3600 (1 hour)", "403 Forbidden", "`false`, so it is quiet"."""
    before, after = said.around.before, said.around.after
    match = _REMARK_AFTER.match(after)
    remark = (match["remark"] or match["comment"] or "") if match else ""
    if scan_values(remark) or _NAME_OR_AMOUNT.match(remark):
        return True
    if _VALUE_BEFORE_REMARK.search(before):
        return True
    if isinstance(said, Switch):
        return _CONSEQUENCE.match(after) is not None
    phrase = _STATUS_PHRASES.get(said.text)
    return phrase is not None and after.lower().lstrip(" :-").startswith(phrase)


def changes_grammar(said: Quantity, source: Quantity) -> bool:
    """Whether a word beside the number would have to change: "3 items" to "1 item", "a 5" to "an 8"."""
    around = said.around
    article = around.word_before.lower()
    # Eight, eighty, eleven, eighteen thousand and so on.
    starts_with_vowel = re.match(r"8|1[18](?:\d{3})*$", as_figure(source.amount)) is not None
    if article in ("a", "an") and starts_with_vowel != (article == "an"):
        return True
    counts_things = said.end == said.number.end and bool(around.noun)
    # Nobody has -1 files: that means something else, such as no limit.
    if counts_things and source.amount < 0 <= said.amount:
        return True
    has_verb = bool(_VERB_BEFORE.search(around.before) or _VERB_AFTER.match(around.after))
    return (counts_things or has_verb) and (said.amount == 1) != (source.amount == 1)


def count_rising_ranges(text: str) -> int:
    """Return how many ranges of a text run from low to high. An edit must not reverse one."""
    count = 0
    for low, high in pairwise(scan_values(text)):
        joint = text[low.end : high.start]
        is_range = joint in RANGE_JOINTS or (joint == " and " and "between" in low.around.before.lower())
        if is_range and _is_rising(low, high):
            count += 1
    return count


def _is_rising(low: WholeValue, high: WholeValue) -> bool:
    low_version, high_version = version_of(low), version_of(high)
    if isinstance(low, Quantity) and isinstance(high, Quantity):
        are_versions = low.is_dotted and high.is_dotted and int(low.amount) == int(high.amount) > 0
        if not are_versions:
            return any(amount < high.amount for amount in amounts_in_unit_of(low, high))
    if low_version and high_version:
        return low_version.padded_parts < high_version.padded_parts
    return False
