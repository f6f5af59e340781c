"""Run the check that the `claim-*` rules share. Without a ledger, it costs one file system look-up."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.claims import LEDGER_FOLDER
from mkdocs_factcheck.findings import Outcome
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project


def has_ledger(project: Project) -> bool:
    return (project.root / LEDGER_FOLDER / "claims").is_dir()


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    """Yield the findings about the pages' stored claims and their sign-off."""
    project.watched.add(project.root / LEDGER_FOLDER / "claims")
    if has_ledger(project) or any(page.options.publication_ready for page in pages):
        # Most sites have no ledger, and importing its models would slow down each of their checks.
        from mkdocs_factcheck.claims.page_findings import find_claim_problems

        yield from find_claim_problems(project, pages)
