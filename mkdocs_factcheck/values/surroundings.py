"""What the text on either side of a value adds to it: an operator, a name, a noun or a period."""

import re
from dataclasses import dataclass

from mkdocs_factcheck.values.units import period_of

_REACH = 80

# Words that may follow a number without saying what it counts.
_NOT_NOUNS = frozenset(
    """
    a about after again all also an and any apiece applies are as at be because before between both but by can
    currently default depending disables during each else enables even every except extra for free from gives
    has have here however if in included instead into is it its keeps long makes max maximum may means min
    minimum more must no not now of on once only or otherwise out over per plus rather regardless respectively
    should since so than that the then there this through to today too total under unless until up was when
    whenever where whereas which while will with within without works would
    hourly daily weekly monthly yearly annually billed
    """.split()  # noqa: SIM905
)
# Words that may precede a value without saying which product it belongs to.
_NOT_NAMES = _NOT_NOUNS | frozenset(
    """
    build current download get install just last latest limit need new pin price release released run see set
    stable starting tag try upgrade use using version
    """.split()  # noqa: SIM905
)

_PREFIX = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:/@+=-]*$")
_TAIL = re.compile(r"(?:[-+_/:.@][A-Za-z0-9]+)+")
_SIGN_OF_OPERATOR = re.compile(r"(===?|[<>!~]=|[<>^~≥≤]) ?$")
_OPERATOR_WORDS_BEFORE = {
    ">=": re.compile(r"(?i)\bat least (?:\S+ )?$"),
    "<=": re.compile(r"(?i)\b(?:at most|up to) (?:\S+ )?$"),
    "<": re.compile(r"(?i:\b(?:below|prior to|(?:older|earlier|lower|less) than) (?:\S+ )?$)|\bbefore $"),
    ">": re.compile(r"(?i)\b(?:above|(?:newer|later|higher|greater) than) (?:\S+ )?$"),
}
_OPERATOR_WORDS_AFTER = {
    ">=": re.compile(r"\+(?!\w)| (?:or|and) (?:later|newer|higher|above|greater|up)\b"),
    "<=": re.compile(r" (?:or|and) (?:earlier|older|lower|below)\b"),
}
_WORD_BEFORE = re.compile(r"([^\W\d_][\w.+#]*) $")
_WORD_AFTER = re.compile(r"\+?[ -]?([^\W\d_]+|°)")
_FLAG_BEFORE = re.compile(r"--[\w-]+[ =]$")
_PER_WORD = re.compile(r"(?:/| per )([^\W\d_]+)")
# "For a year" and "and a second" are not rates, so only a plural may precede the article.
_RATE = re.compile(
    r"""
    (?: [ ]\w+ )? (?P<per> (?: (?:[ ]?/[ ]? | [ ]per[ ]) [^\W\d_]+ )+ )
    | (?: [ ]\w+s )? [ ](?:an?|each|every)[ ] (?P<every> [^\W\d_]+ )
    | (?: [ ]\w+s )? [ ] (?P<adverb> hourly|daily|weekly|monthly|yearly|annually ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADVERBS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annually": "year",
}


@dataclass(frozen=True, slots=True)
class Rate:
    """`100 requests per user per minute` has the period `minute`, and is `per` user."""

    text: str = ""
    period: str | None = None
    per: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The text just before and just after a value, on its line."""

    before: str = ""
    after: str = ""

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Surroundings":
        before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
        after = text[end : end + _REACH].partition("\n")[0]
        return cls(before, after)

    @property
    def prefix(self) -> str:
        """The text attached before the value, such as `python:` in `python:3.12-slim`."""
        match = _PREFIX.search(self.before)
        return match[0] if match else ""

    @property
    def tail(self) -> str:
        """The text attached after the value, such as `-slim` in `python:3.12-slim`."""
        match = _TAIL.match(self.after)
        return match[0] if match else ""

    @property
    def is_in_name(self) -> bool:
        """Whether the value is a part of a name, such as a file's or an image's."""
        return any(map(str.isalpha, self.prefix))

    @property
    def operator_sign(self) -> str:
        match = _SIGN_OF_OPERATOR.search(self.before)
        if not match:
            return ""
        return match[1].replace("≥", ">=").replace("≤", "<=")

    @property
    def operator_in_words(self) -> str:
        """The operator that words such as "or later" express."""
        for operator, pattern in _OPERATOR_WORDS_AFTER.items():
            if pattern.match(self.after):
                return operator
        for operator, pattern in _OPERATOR_WORDS_BEFORE.items():
            if pattern.search(self.before):
                return operator
        return ""

    @property
    def word_before(self) -> str:
        match = _WORD_BEFORE.search(self.before)
        return match[1] if match else ""

    @property
    def product(self) -> str:
        """The name of a product right before the value, such as `Node` in `Node 22`."""
        word = self.word_before
        if word == word.lower() or word.lower() in _NOT_NAMES or word.endswith("."):
            return ""
        is_opening_verb = self.before.strip() == word and word.istitle() and word.endswith(("s", "ed"))
        return "" if is_opening_verb else word

    @property
    def suggests_version(self) -> bool:
        """Whether a number here reads as a version: `version 22`, `acme==22`, `Node 22`, `22 or later`."""
        if self.word_before.lower() in ("version", "release") or self.prefix.endswith((":", "=", "@")):
            return True
        if self.operator_sign or _OPERATOR_WORDS_AFTER[">="].match(self.after):
            return True
        return bool(self.product)

    @property
    def noun(self) -> str:
        """The word that says what a number counts, such as `users`."""
        match = _WORD_AFTER.match(self.after)
        if not match or match[1].lower() in _NOT_NOUNS or _FLAG_BEFORE.search(self.before):
            return ""
        return match[1]

    @property
    def next_words(self) -> list[str]:
        return re.findall(r"[^\W\d_]+", self.after.lower())[:3]

    @property
    def rate(self) -> Rate:
        match = _RATE.match(self.after)
        if not match:
            return Rate()
        if match["adverb"]:
            return Rate(match[0], _ADVERBS[match["adverb"].lower()])
        if match["every"]:
            return Rate(match[0], period_of(match["every"]))
        words = _PER_WORD.findall(match["per"].lower().replace("/ ", "/"))
        periods = [period for period in map(period_of, words) if period]
        others = frozenset(word for word in words if not period_of(word))
        return Rate(match[0], periods[0] if periods else None, others)
