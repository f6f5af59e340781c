"""`bad-marker`: a marker or page option that cannot be read. Those about facts are judged with the facts."""

from collections.abc import Iterator, Sequence

from ..errors import FactcheckError
from ..findings import Finding
from ..pages import Malformed, Page
from ..project import Project


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    for page in pages:
        for marker in page.markers:
            if isinstance(marker, Malformed):
                yield Finding(
                    "bad-marker", page.span(marker.comment.start, marker.comment.end), marker.problem
                )
        try:
            page.read_options()
        except FactcheckError as error:
            yield Finding("bad-marker", page.locate("^factcheck"), str(error))
