"""The build's door to the ledger. A site that has none pays for one look at the disk."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.claims import FOLDER
from mkdocs_factcheck.findings import Outcome
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project


def has_ledger(project: Project) -> bool:
    return (project.root / FOLDER / "claims").is_dir()


def wants_sign_off(page: Page) -> bool:
    return "publication_ready" in page.source and page.options.publication_ready


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    project.watched.add(project.root / FOLDER / "claims")
    if has_ledger(project) or any(map(wants_sign_off, pages)):
        from mkdocs_factcheck.claims.standing import check_pages

        yield from check_pages(project, pages)
