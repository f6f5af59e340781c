"""The plans of the option `plans`, audited with no model as part of a check."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Outcome
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    for options in project.options.plans:
        file = absolute(project.root / options.path)
        if not project.is_partial or any(page.file == file for page in pages):
            from mkdocs_factcheck.plans.progress import (
                outcomes,  # Most sites have no plan, and should not pay for the import.
            )

            yield from outcomes(project, file, options)
