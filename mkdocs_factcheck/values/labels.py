"""Compare what is attached to two values that are otherwise the same: operators, names, nouns and rates."""

import re

from mkdocs_factcheck.values.agreement import AGREES, DIFFERS, Comparison, agrees_if, unknown
from mkdocs_factcheck.values.units import measure_of
from mkdocs_factcheck.values.whole import Quantity, VersionValue, WholeValue, version_of

# "3.10 or later" is a fair reading of each of these.
_LOWER_BOUNDS = (">=", "^", "~", "~=")
# The version after one of these is not itself allowed.
_EXCLUDING = ("<", ">", "!=")
_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">"}
# " is not", " or older are unsupported", "+ doesn't"
_DENIAL_AFTER = re.compile(
    r"\+?(?: (?:or|and) \w+)? (?:is|are|do|does|will)(?: not|n't| no longer| unsupported)\b"
)
_SPEAKS_OF_EXCLUSION = re.compile(r"(?i)n't|\b(?:not?|but|after|until|bound|exc\w+|unsupported)\b")
# What makes a number only a part of an amount: `2 * CPUS`, `n + 1`, "two and a half", "two thirds".
_REST_AFTER = re.compile(r" ?[*×] ?\w+| ?[¼-¾⅐-⅞]| and a (?:half|quarter)\b|[ -](?:thirds|fifths|tenths)\b")
_REST_BEFORE = re.compile(r"[\w()]{1,20}(?: ?\* ?| \+ )$")
# Words that multiply a figure, and that are not read because they vary between languages.
_MULTIPLIER = re.compile(
    r"""
    (?:mill|bill|trill)[ií]?[aoóõ]\w+ | mili[oa]\w+ | mio | mrd | mln | mld | mil | mille | mila | tausend
    | duizend | thousands | hundreds | dozens? | lakhs? | crores? | тыс\w* | млн | млрд
    | миллион\w* | [千百兆].*
    """,
    re.VERBOSE | re.IGNORECASE,
)


def compare_operators(said: WholeValue, source: WholeValue) -> Comparison:
    """Compare the operators of two values: `>=3.13` is not `<3.13`.

    A side with no operator states only the bound.
    """
    theirs = source.around.operator_sign
    if not theirs:
        return AGREES
    if said.around.operator_sign:
        return agrees_if(said.around.operator_sign == theirs)
    ours = said.around.operator_in_words
    if ours and _DENIAL_AFTER.match(said.around.after):  # "Versions before 3.9 are not supported."
        ours = _OPPOSITES[ours]
    is_excluded = theirs in _EXCLUDING and _is_dotted(source)
    if is_excluded and not ours and not _SPEAKS_OF_EXCLUSION.search(said.around.before + said.around.after):
        return unknown(f"the source's `{theirs}` excludes {source.text}, and the page is not seen to say so")
    return agrees_if(ours in ("", theirs) or (ours == ">=" and theirs in _LOWER_BOUNDS))


def compare_labels(said: WholeValue, source: WholeValue) -> Comparison:
    """Compare the names around the values: `MPL-2.0` is not `Apache-2.0`, nor `3.12-slim` `3.12-alpine`."""
    ours, theirs = said.around, source.around
    our_tail, their_tail = _tail(said), _tail(source)
    if our_tail != their_tail:
        is_same_name = theirs.is_in_name and ours.prefix.lower() == theirs.prefix.lower()
        if is_same_name or (our_tail and their_tail):
            return DIFFERS
        tail = our_tail or their_tail
        if tail.startswith("-") and _is_dotted(source) and not (ours.is_in_name or theirs.is_in_name):
            return unknown(f"the suffix `{tail}` is not understood")
    return _compare_products(said, source)


def _tail(value: WholeValue) -> str:
    """Return what is attached after the value, unless that is a rate or the end of a range."""
    tail = value.around.tail.lower()
    is_range = re.fullmatch(r"[-/]v?\d+(\.\d+)+", tail)
    is_rate = isinstance(value, Quantity) and tail.startswith("/") and not value.around.is_in_name
    return "" if is_range or is_rate else tail


def _is_dotted(value: WholeValue) -> bool:
    return isinstance(value, VersionValue) or (isinstance(value, Quantity) and value.is_dotted)


def _compare_products(said: WholeValue, source: WholeValue) -> Comparison:
    """Compare the products that two versions belong to, such as `Node` in `Node 22`."""
    version = version_of(source)
    if version is None:  # A quantity belongs to no product.
        return AGREES
    ours, theirs = said.around, source.around
    if len(version.parts) > 2:
        return _compare_names_of_release(ours.prefix.lower(), theirs.prefix.lower())
    their_name = theirs.prefix or theirs.product
    their_words = _words(their_name)
    if not their_words:
        return AGREES
    if ours.prefix:
        our_words = _words(ours.prefix)
        return agrees_if(bool(our_words) and (their_words <= our_words or our_words <= their_words))
    if not ours.product or any(word in ours.before.lower() for word in their_words):
        return AGREES
    if any(word in their_name.lower() for word in _words(ours.product)):
        return AGREES
    return unknown(f"`{ours.product}` is not known to be `{their_name.rstrip('-:=@')}`")


def _compare_names_of_release(ours: str, theirs: str) -> Comparison:
    """Compare the prefixes of two versions.

    One release may have many names, such as a tag and an image, but `redis:7.2.1` is not `valkey:7.2.1`.
    """
    shorter, longer = sorted((ours, theirs), key=len)
    names_product = theirs[:-1] not in ("release", "version")
    is_same_form = names_product and bool(shorter) and shorter[-1] == longer[-1]
    if is_same_form and not re.search(rf"(?<!\w){re.escape(shorter)}$", longer):
        return unknown(f"`{ours}` is not known to be `{theirs}`")
    return AGREES


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


def compare_rates(said: Quantity, source: Quantity) -> Comparison:
    """Compare rates: `100 per minute` is not `100 per second`, nor `$10 per user` `$10 per team`."""
    our_period, their_period = _period(said), _period(source)
    if our_period and their_period and our_period != their_period:
        return DIFFERS
    ours, theirs = said.around.rate.per, source.around.rate.per
    return agrees_if(ours <= theirs or theirs <= ours)


def _period(quantity: Quantity) -> str | None:
    return quantity.around.rate.period or quantity.period


def compare_unit_words(said: Quantity, source: Quantity) -> Comparison:
    """Return UNKNOWN if one side has a possible unit or multiplier that the other does not account for."""
    for value, other in ((said, source), (source, said)):
        expression = _expression_around(value)
        if expression and expression != _expression_around(other):
            return unknown(f"`{expression}` is not evaluated")
        word = value.around.noun
        if not word or word.lower() == other.around.noun.lower():
            continue
        if _MULTIPLIER.fullmatch(word):
            return unknown(f"`{word}` after {value.text} is not understood")
        if value.measure is None and other.measure and not _names_unit_of(value, other):
            return unknown(f"the unit `{word}` is not understood")
    is_percentage = said.measure is not None and said.measure.name == "%"
    if is_percentage and source.measure is None and 0 < said.amount == source.amount < 1:
        return unknown(f"the source does not say whether {source.text} is a percentage; set `unit`")
    return _compare_nouns(said, source)


def _expression_around(value: Quantity) -> str:
    """Return the amount of which the number is only a part, if there is one."""
    after = _REST_AFTER.match(value.around.after)
    if after:
        return value.text + after[0]
    before = _REST_BEFORE.search(value.around.before)
    return before[0] + value.text if before and not value.unit else ""


def _names_unit_of(value: Quantity, other: Quantity) -> bool:
    """Whether the other's unit follows the value after all, as in `30 calendar days` or `100 m`."""
    words = value.around.next_words[:2]
    if other.unit and other.unit.text.lower() in words:
        return True
    return other.measure in map(measure_of, words)


def _compare_nouns(said: Quantity, source: Quantity) -> Comparison:
    ours, theirs = said.around, source.around
    if said.measure or source.measure or not (ours.noun and theirs.noun):
        return AGREES
    if _singulars(ours.next_words) & _singulars([theirs.noun]):
        return AGREES
    if _singulars(theirs.next_words) & _singulars([ours.noun]):
        return AGREES
    if ours.rate.period and ours.rate.period == theirs.rate.period:
        return AGREES
    return unknown(f"`{ours.noun}` is not known to be `{theirs.noun}`")


def _singulars(words: list[str]) -> set[str]:
    return {re.sub(r"(?:ies|es|s|e|y)$", "", word.lower()) or word for word in words}
