"""Entries of tables, lists and sections, compared with the code."""

from collections.abc import Sequence

from mkdocs_factcheck.findings import Confirmation, Finding
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    return []
