"""Decide whether a text asserts a figure or denies it, as "we did not reach 9,000 customers" does."""

import re

from mkdocs_factcheck.values import Value

_CLAUSE_BOUNDARY = re.compile(
    r"[;()—|]|[,:] |\b(?:and|but|while|because|so|although|which|when|if|unless|until|after)\b", re.IGNORECASE
)
# "Not more than 5" is a bound, and "not only" denies nothing.
_NOT = r"(?:\bnot|n['’]t|\bcannot)\b(?! (?:only|just|exceed|(?:\w+ ){0,2}(?:more|less|fewer|longer) than))"
_DENIAL = re.compile(
    rf"{_NOT}|\b(?:never|neither|nor|nobody|no one|no longer(?! than)|no evidence|untrue|myth)\b"
    r"|\b(?:failed|unable|yet) to\b|\bmissed (?:the|our|its) (?:goal|target)\b"
    r"|\b(?:is|was|are|were|proved|turned out(?: to be)?) (?:false|wrong|incorrect|mistaken)\b",
    re.IGNORECASE,
)
_DENIAL_RIGHT_BEFORE = re.compile(
    r"\b(?:instead of|rather than|nowhere near|far from|short of|without \w+ing) [$€£]?$", re.IGNORECASE
)
# "85 customers who never pay" and "85 not 90" do not deny the 85.
_END_OF_STATEMENT = re.compile(r"\b(?:that|who|to|not(?= [$€£]?\d))\b", re.IGNORECASE)
_MAX_CLAUSE_LENGTH = 150


def is_denied(figure: Value, text: str) -> bool:
    """Return whether the clause of a figure is negated. `text` is the text in which it was found."""
    before = _CLAUSE_BOUNDARY.split(text[max(figure.start - _MAX_CLAUSE_LENGTH, 0) : figure.start])[-1]
    after = _CLAUSE_BOUNDARY.split(text[figure.end : figure.end + _MAX_CLAUSE_LENGTH])[0]
    after = _END_OF_STATEMENT.split(after)[0]
    return bool(_DENIAL.search(before) or _DENIAL_RIGHT_BEFORE.search(before) or _DENIAL.search(after))
