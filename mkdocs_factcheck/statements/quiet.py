"""Most pages make no statement of a given kind. Remembering which spares the next run from reading them."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ..pages import Page
from ..sources.cache import derived_key
from .subjects import Subjects

T = TypeVar("T")


def gather(
    subjects: Subjects, pages: Sequence[Page], find: Callable[[Page, Subjects], Iterable[T]]
) -> list[T]:
    """All that `find` finds. It may depend on a page's text and place and on the subjects, and on no more."""
    project = subjects.project
    key = derived_key("quiet", find.__module__, find.__name__, *subjects.identity)
    known = set(project.cache.get(key) or ())
    quiet: set[str] = set()
    found: list[T] = []
    for page in pages:
        fingerprint = f"{page.fingerprint[:20]} {page.file}"
        if fingerprint not in known and (more := list(find(page, subjects))):
            found += more
        elif fingerprint in known or subjects.is_own(page):
            quiet.add(fingerprint)
    # A check of the whole site drops the pages that are gone; a check of a few keeps the rest.
    if not quiet <= known:
        project.cache.set(key, sorted(quiet | known if project.is_partial else quiet))
    return found
