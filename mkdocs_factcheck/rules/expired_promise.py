"""`expired-promise`: a future that was promised for a date which has passed."""

from collections.abc import Iterator, Sequence

from ..findings import Finding
from ..pages import Page
from ..project import Project
from ..statements import genre, promises, quiet
from ..statements.subjects import Subjects


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    findings = (
        Finding(
            "expired-promise",
            promise.span,
            f"this is promised for {promise.when}, which has passed",
            "say what happened, or give the new date",
        )
        for promise in quiet.gather(Subjects(project), pages, promises.find)
        if promise.deadline < project.today
    )
    return genre.authored(project, pages, findings)
