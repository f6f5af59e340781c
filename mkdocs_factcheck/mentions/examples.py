"""The code blocks of the pages, with the files that they include in place of the directives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import CodeBlock, Page


@dataclass(frozen=True, slots=True)
class Example:
    """A block of code that a page shows. Its text may be in another file."""

    page: Page
    code: CodeBlock


def find_examples(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Example]:
    """Yield the examples that are about today's code, in reading order."""
    project = subjects.project
    resolver = IncludeResolver(project)
    for page in pages:
        for code in page.code_blocks:
            if not page_kinds.describes_past(project, page, code.block):
                yield Example(page, resolver.expand(code, page.file))
