"""Notice a sentence that denies its cited value, as "the timeout is not 30" does.

Only a denial directly before the value counts. One that is further away, or a bound such as "more than 30",
usually belongs to a true statement: "it does not index `.git`", "sessions idle for over 30 minutes expire".
"""

import re
from dataclasses import replace

from mkdocs_factcheck.facts.citations.citation import Citation
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import is_in_code, prose_offset
from mkdocs_factcheck.values.agreement import unknown
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.values.spelling import narrow

_REACH = 120
_CLAUSE_BREAK = re.compile(r"[,;:] |[()—]| [-–] | (?:and|but|so|because) ")
_DENIAL = re.compile(r"\b(?:(?:is|are) (?:not|never|no longer)|cannot be) $")
# "If it is not 30" and "values that are not 30" deny nothing.
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless|until|whose|(?:that|which) (?:is|are|cannot))\b")


def check_denial(page: Page, citation: Citation, expected: Expected) -> Citation:
    """Return the citation, as UNKNOWN if it agrees but its sentence denies the value.

    If it differs, its fix becomes unsafe, since the sentence may be right as it is.
    """
    if not _is_in_prose(page, citation.span) or _excludes_its_value(expected):
        return citation
    before = _clause_before(page, citation.span)
    denial = _DENIAL.search(before)
    if not denial or _CONDITION.search(before):
        return citation
    if citation.comparison.agrees:
        reason = f"`{denial[0].strip()}` may deny {citation.span.text}"
        return replace(citation, comparison=unknown(reason))
    return citation.needing_confirmation()


def _is_in_prose(page: Page, span: Span) -> bool:
    return not span.text.startswith("<!--") and not is_in_code(page, span)


def _excludes_its_value(expected: Expected) -> bool:
    """Whether the source denies the value too, as `!=3.9` and `<3.13` do."""
    return expected.value is not None and expected.value.around.operator_sign in ("<", ">", "!=")


def _clause_before(page: Page, span: Span) -> str:
    """Return the clause up to the span, in lower case and with code masked."""
    start = prose_offset(page, span.start)
    sentence = page.sentence_at(start)
    before = page.masked_prose[max(sentence.prose_start, start - _REACH) : start]
    clause = _CLAUSE_BREAK.split(narrow(before).lower())[-1]
    # Drop what is attached to the value, such as `$`, a quote or the start of its code span.
    return re.sub(r"\S+$", "", clause)
