"""`unsupported`: a number, a date or an appeal to experience with no evidence, on a page that requires it."""

from collections.abc import Iterator, Sequence

from ..findings import Finding, Support
from ..pages import Page
from ..project import Project
from ..statements import genre


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    is_listed = project.site.matcher(project.options.require_evidence)
    strict = [page for page in pages if page.options.require_evidence or is_listed(page.file)]
    if strict := [page for page in strict if not genre.is_generated(project, page)]:
        from .evidence_search import search  # Most sites require no evidence, and need none of it.

        yield from search(project, strict)
