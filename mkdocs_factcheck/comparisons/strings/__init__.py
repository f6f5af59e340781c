"""Words in code spans, compared with the strings of the code. This needs no knowledge of its libraries."""

from collections.abc import Sequence

from mkdocs_factcheck.comparisons.strings.lists import compare_list
from mkdocs_factcheck.comparisons.strings.misspellings import Misspellings
from mkdocs_factcheck.findings import Confirmation, Finding, Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.off_topic import is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.word_lists import find_word_lists
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Report misspelt words, and lists that differ from the code's lists of strings."""
    misspellings = Misspellings(subjects.project)
    by_span: dict[Span, Finding] = {}
    for page in pages:
        findings = list(misspellings.find(page))
        for word_list in find_word_lists(page):
            findings += compare_list(subjects.project, word_list)
        by_span |= {finding.span: finding for finding in findings if _is_on_topic(subjects, page, finding)}
    return list(by_span.values())


def _is_on_topic(subjects: Subjects, page: Page, finding: Finding) -> bool:
    block = page.block_at(finding.span.start)
    if block is None or page_kinds.describes_past(subjects.project, page, block):
        return False
    return not is_placeholder_name(finding.text) and not why_off_topic(subjects, page, finding.span.start)
