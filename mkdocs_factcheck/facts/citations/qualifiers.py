"""Notice words that deny or bound a cited value, such as "is not 30" and "more than 30".

The value itself may equal the source's, but the sentence no longer states it, so the citation is UNKNOWN.
A limit ("no more than 30") or a threshold ("files over 10 MB are rejected") does state its value.
"""

import re
from dataclasses import replace

from mkdocs_factcheck.facts.citations.citation import Citation
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import is_in_code, prose_offset
from mkdocs_factcheck.values.agreement import unknown
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.phrases import fold
from mkdocs_factcheck.values.spelling import narrow
from mkdocs_factcheck.values.whole import DateValue, Quantity, Switch, VersionValue

_REACH = 120
_CLAUSE_BREAK = re.compile(r"[,;:] |[()—]| [-–] | (?:and|but|so|because) ")

_NEGATION = r"(?:\b(?:not|cannot|never|neither|nor|no[ ]longer)|\b\w+n't)"
# A negation does not reach past these: "not until 2.0", "cannot exceed 30", "do not change the default 30".
_ENDS_NEGATION = r"""
    (?: after | before | until | since | within | beyond | past | exceed\w* | than | over | under | above
      | below | only | just | if | when | unless | it | is | are | defaults | the[ ]default ) \b
"""
# "not ", "cannot be ", "does not listen on port ", "instead of "
_DENIAL_BEFORE = re.compile(
    rf"""
    (?: {_NEGATION} (?: [ ] (?!{_ENDS_NEGATION}) \S+ ){{0,4}} | \b(?: no | instead[ ]of | rather[ ]than ) )
    [ ]$
    """,
    re.VERBOSE,
)
# " seconds is not the default"
_DENIAL_AFTER = re.compile(r"\S*(?: \w+)? (?P<words>(?:is not|isn't|is no longer) the default)\b")

_ABOVE = r"(?:more|greater|larger|bigger|higher|longer|newer|later)[ ]than | over | above | exceeds?"
_BELOW = r"(?:less|fewer|smaller|lower|shorter|earlier)[ ]than | under | below"
# "more than ", "under ", "> ". "Older than" is above for an age, and below for a version.
_BOUND_BEFORE = re.compile(
    rf"""
    (?<!\S)
    (?: (?P<above> (?:{_ABOVE})[ ] | >[ ]? )
      | (?P<below> (?:{_BELOW})[ ] | <[ ]? )
      | older[ ]than[ ]
    ) $
    """,
    re.VERBOSE,
)
# With a negation, a bound is a limit: "no more than 30", "never waits longer than 30 seconds".
_ANY_NEGATION = re.compile(rf"{_NEGATION}\b|\bno\b")
# Here "over" means "across".
_SPREAD_OVER = re.compile(
    r"\b(?:averag|spread|split|distribut|measur|comput|calculat)\w*(?: \S+){0,2} over $"
)

# A condition or a purpose: "if it is not 30", "jobs that take over 30", "to use 60 instead of 30".
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|unless|until|once|whose)\b"
    r"|\b(?:that|which) (?:is|are|do|does|has|have|takes?|runs?|lasts?|exceeds?)(?:n't)?\b"
    r"|^to "
)
# The clause says what is required, or what happens past the bound.
_RULE = re.compile(r"\b(?:must|should|(?:reject|refus|delet|remov|drop|skip|ignor|truncat|split|after)\w*)\b")
# The bound is part of the subject: "files over 10 MB are compressed".
_VERB_AFTER = re.compile(
    r"\S*(?: (?!that\b|which\b)\S+){0,2} (?:is|are|will|can|cannot|may|must|gets?|fails?|needs?)\b"
)


def check_qualifiers(page: Page, citation: Citation, expected: Expected) -> Citation:
    """Return the citation, as UNKNOWN if it agrees but its sentence denies or bounds the value.

    If it differs, its fix becomes unsafe, since the sentence may be right as it is.
    """
    if not (citation.comparison.agrees or citation.fix) or not _is_in_prose(page, citation.span):
        return citation
    before, after = _clause_around(page, citation.span)
    if _CONDITION.search(before):
        return citation
    words = _denial(before, after, expected) or _bound(before, after, expected)
    if not words or re.search(rf"(?<!\w){re.escape(words)}(?!\w)", fold(expected.text)):
        return citation
    if citation.comparison.agrees:
        reason = f"`{words}` may deny or bound {citation.span.text}"
        return replace(citation, comparison=unknown(reason))
    return citation.needing_confirmation()


def _is_in_prose(page: Page, span: Span) -> bool:
    return not span.text.startswith("<!--") and not is_in_code(page, span)


def _clause_around(page: Page, span: Span) -> tuple[str, str]:
    """Return the span's clause before and after it, in lower case and with code masked."""
    start, end = prose_offset(page, span.start), prose_offset(page, span.end)
    sentence = page.sentence_at(start)
    before = page.masked_prose[max(sentence.prose_start, start - _REACH) : start]
    after = page.masked_prose[end : min(sentence.prose_end, end + _REACH)]
    before = _CLAUSE_BREAK.split(narrow(before).lower())[-1]
    after = _CLAUSE_BREAK.split(narrow(after).lower())[0]
    # Drop what is attached to the value, such as `$`, a quote or the start of its code span.
    return re.sub(r"[^\s<>]+$", "", before), after


def _denial(before: str, after: str, expected: Expected) -> str | None:
    """Return the words that deny the value, if there are any."""
    if _source_operator(expected) in ("<", ">", "!="):
        return None  # The source excludes the value too.
    if isinstance(expected.value, Switch) and before.endswith("n't "):
        return None  # "Isn't enabled" has been read as one value.
    denial = _DENIAL_BEFORE.search(before)
    if denial:
        return denial[0].strip()
    denial = _DENIAL_AFTER.match(after)
    return denial["words"] if denial else None


def _bound(before: str, after: str, expected: Expected) -> str | None:
    """Return the words that make the value a strict bound, unless the fact or the sentence explains it."""
    bound = _BOUND_BEFORE.search(before)
    if not bound or not isinstance(expected.value, Quantity | VersionValue | DateValue):
        return None
    if expected.tolerance or _is_bound_expected(bound, expected):
        return None
    is_limit = _ANY_NEGATION.search(before)
    is_threshold = _RULE.search(before) or _VERB_AFTER.match(after)
    if is_limit or is_threshold or _SPREAD_OVER.search(before):
        return None
    return bound[0].strip()


def _is_bound_expected(bound: re.Match[str], expected: Expected) -> bool:
    """Whether the fact's `compare`, or the source's own operator, points the same way as the bound."""
    operator = _source_operator(expected)
    if expected.compare == "at-least" or operator == ">":
        return not bound["below"]
    if expected.compare == "at-most" or operator == "<":
        return not bound["above"]
    return False


def _source_operator(expected: Expected) -> str:
    return expected.value.around.operator_sign if expected.value else ""
