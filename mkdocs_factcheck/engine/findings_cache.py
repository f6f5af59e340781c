"""Keep the outcomes of the cacheable rules until anything changes that those rules can read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute, digest, file_stamp
from mkdocs_factcheck.findings import Confirmation, Finding, Outcome, relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.repository import Repository

# A smaller site is checked in about the time that it takes to ask git whether anything has changed.
_MIN_CHARACTERS = 200_000


class _Entry(BaseModel):
    """The cached outcomes. `watched` has a stamp for each file that was read, since git ignores some."""

    model_config = ConfigDict(defer_build=True)

    inputs: str
    watched: dict[str, str]
    findings: list[Finding]
    confirmations: list[Confirmation]


def cached_outcomes(
    project: Project, pages: Sequence[Page], compute: Callable[[], list[Outcome]]
) -> list[Outcome]:
    """Return the cached outcomes, or compute and store them."""
    if sum(len(page.source) for page in pages) < _MIN_CHARACTERS:
        return compute()
    try:
        inputs = _digest_of_inputs(project, pages)
    except SourceError:  # Without git, there is no quick way to know that no file has changed.
        return compute()

    key = cache_key("findings", str(project.is_partial), str(project.options.rules))
    stored = project.cache.get_json(key)
    if stored and inputs in stored:  # An outdated entry is not worth parsing.
        entry = _Entry.model_validate_json(stored)
        if entry.inputs == inputs and entry.watched == _stamps(entry.watched):
            project.watched.update(Path(file) for file in entry.watched)
            return [*entry.findings, *entry.confirmations]

    outcomes = compute()
    entry = _Entry(
        inputs=inputs,
        watched=_stamps(project.watched),
        findings=[outcome for outcome in outcomes if isinstance(outcome, Finding)],
        confirmations=[outcome for outcome in outcomes if isinstance(outcome, Confirmation)],
    )
    if not _may_succeed_next_time(project, entry.findings):
        with suppress(ValueError):  # A file's name may hold a lone surrogate, which JSON cannot.
            project.cache.set_json(key, entry.model_dump_json())
    return outcomes


def _may_succeed_next_time(project: Project, findings: Sequence[Finding]) -> bool:
    """Whether a check was skipped, so that the outcomes should not be cached.

    Skips on reference pages do not count, since they recur for the same input.
    """
    unchecked = {finding.span.file for finding in findings if finding.rule == "cannot-check"}
    for reference in project.options.references:
        unchecked.difference_update(project.site.reference_pages(reference))
    return bool(unchecked)


def _stamps(files: Iterable[Path | str]) -> dict[str, str]:
    return {str(file): file_stamp(file) for file in files}


def _digest_of_inputs(project: Project, pages: Sequence[Page]) -> str:
    settings = (Path.cwd(), project.today, project.root, project.site.settings, project.options)
    parts = [str(setting) for setting in settings]
    cache_dir = absolute(project.root / project.options.cache_dir)
    for name in (None, *project.related):
        parts += _state_of(project.repository_named(name), cache_dir)
    parts += [f"{page.file} {page.fingerprint}" for page in pages]
    return digest(*parts)


def _state_of(repository: Repository, cache_dir: Path) -> Iterator[str]:
    """Yield the repository's refs and settings, and each file that is not as it was committed."""
    yield repository.state
    yield str(repository.config)
    for file in repository.exclude_files:
        yield file_stamp(file)

    # The cache is not an input, and neither is an ignored folder that was made to hold it.
    cache_path = f"{relative(cache_dir, repository.root)}/"
    for path in repository.ignored:
        if not path.startswith(cache_path) and not cache_path.startswith(path):
            yield path
    for path, stamp in repository.changes.items():
        if not path.startswith(cache_path):
            yield f"{path} {stamp}"
