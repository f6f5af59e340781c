"""`unsupported`: a number, a date or an appeal to experience with no evidence, on a page that requires it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..findings import Finding, Level, Support
from ..pages import Page
from ..project import Project

if TYPE_CHECKING:
    from ..statements.subjects import Subjects


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    is_listed = project.site.matcher(project.options.require_evidence)
    strict = [page for page in pages if page.options.require_evidence or is_listed(page.file)]
    if not strict:  # Most sites require no evidence, and need none of these imports.
        return
    from ..statements import genre
    from ..statements.evidence_search import search
    from ..statements.subjects import Subjects

    if strict := [page for page in strict if not genre.is_generated(project, page)]:
        subjects = Subjects(project)
        yield from search(subjects, strict, _settled(subjects, strict))


def _settled(subjects: "Subjects", pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """What the log, the tags or a manifest bears out, and what the report shows them to refute."""
    from . import release_date, runtime_version, timeline

    level = subjects.project.options.level
    return (
        verdict
        for rule in (release_date, timeline, runtime_version)
        for verdict in rule.judge(subjects, pages)
        if isinstance(verdict, Support)
        or (verdict.rule != "cannot-check" and level(verdict.rule) is not Level.IGNORE)
    )
