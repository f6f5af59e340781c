"""Find the pages that cite a source file, so that a change to it can be checked."""

from collections.abc import Collection, Sequence
from pathlib import Path

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.facts.declared import Fact, gather_facts
from mkdocs_factcheck.facts.reading import FactReader, source_file
from mkdocs_factcheck.facts.scopes import CitationScopes
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project


def pages_citing(project: Project, pages: Sequence[Page], files: Collection[Path]) -> list[Path]:
    """Return those of the pages that cite a fact whose value may depend on one of the files."""
    facts, _ = gather_facts(project, pages)
    scopes = CitationScopes(project)
    cited: set[Path] = set()
    for fact in _facts_depending_on(project, list(facts.values()), set(files)):
        cited.update(page.file for page, _ in fact.markers)
        cited.update(scopes.files_of(fact))
    return [page.file for page in pages if page.file in cited]


def _facts_depending_on(project: Project, facts: list[Fact], files: set[Path]) -> list[Fact]:
    local = [fact for fact in facts if fact.spec.repo is None or fact.spec.repo in project.related]
    direct = [fact for fact in local if source_file(project, fact) in files]
    in_code = [fact for fact in local if fact.spec.given("symbol", "env", "option", "setting")]

    # Code reaches other files through imports. Reading the facts adds those to `project.watched`.
    reader = FactReader(project, in_code)
    unreadable = []
    for fact in in_code:
        try:
            reader.read(fact)
        except FactcheckError:
            unreadable.append(fact)  # The change may have removed its declaration.
    indirect = unreadable if project.watched.isdisjoint(files) else in_code
    return direct + indirect
