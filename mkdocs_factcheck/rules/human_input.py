"""`human-input`: a value that a person still has to fill in."""

from collections.abc import Iterator, Sequence

from ..findings import Finding
from ..pages import HumanInput, Page
from ..project import Project


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    for page in pages:
        for marker in page.markers:
            if isinstance(marker, HumanInput):
                yield Finding(
                    "human-input",
                    page.span(marker.comment.start, marker.comment.end),
                    f"a person has to fill in: {marker.note or 'a value'}",
                    "write it in place of the marker",
                )
