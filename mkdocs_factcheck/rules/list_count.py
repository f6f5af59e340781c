"""`list-count`: "there are three ways:" above a list of four."""

from collections.abc import Iterator, Sequence

from ..findings import Finding
from ..pages import Page
from ..project import Project
from ..statements import genre, lists, quiet
from ..statements.lists import Miscount
from ..statements.subjects import Subjects
from ..values import Number, respell


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    return genre.authored(project, pages, map(_finding, quiet.gather(Subjects(project), pages, lists.find)))


def _finding(miscount: Miscount) -> Finding:
    said, listed = miscount.said, str(miscount.listed)
    right = respell(said, Number(0, 0, listed, listed))
    return Finding(
        "list-count",
        miscount.span,
        f"the text says {said.text}, but the list below has {listed}",
        f"write {right}, or complete the list" if miscount.listed < said.amount else f"write {right}",
        expected=listed,
    )
