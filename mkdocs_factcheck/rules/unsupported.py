"""Not built yet."""

from collections.abc import Iterator, Sequence

from ..findings import Outcome
from ..pages import Page
from ..project import Project


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    yield from ()
