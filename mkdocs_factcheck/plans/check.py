"""The plans of the option `plans`, audited with no model as part of a check."""

from collections.abc import Iterator, Sequence

from ..findings import Outcome
from ..pages import Page
from ..project import Project
from ..site import absolute


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    for options in project.options.plans:
        file = absolute(project.root / options.path)
        if not project.is_partial or any(page.file == file for page in pages):
            from .progress import outcomes  # Most sites have no plan, and should not pay for the import.

            yield from outcomes(project, file, options)
