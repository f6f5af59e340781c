"""Read facts from their sources."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import lru_cache, partial
from pathlib import Path

from mkdocs_factcheck.codebase.python.selector import PythonSymbols
from mkdocs_factcheck.errors import NotChecked, Outage, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.facts.declarations import DeclarationReader
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.facts.extracted import read_extracted
from mkdocs_factcheck.files import absolute, digest
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources import documents, selectors
from mkdocs_factcheck.sources.git import queries
from mkdocs_factcheck.sources.git.repository import Repository
from mkdocs_factcheck.sources.selectors import Match
from mkdocs_factcheck.sources.web.messages import WebRequest
from mkdocs_factcheck.values.lists import read_list

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# A `symbol` in a file with any other extension is read as Python, which covers scripts and `.pyi` stubs.
_OTHER_LANGUAGES = (".go", ".rs", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


@dataclass(frozen=True, slots=True)
class Reading:
    """What a source says now.

    Attributes:
        items: The items, if the value is a list.
        page_hash: The hash of the page and instruction from which a model read the value.
        caveat: How far a reading that was made without the model can be trusted.
        file: The file that holds the quote, if it is on this machine.
    """

    value: str
    quote: str
    checked_at: datetime
    provenance: str
    items: tuple[str, ...] | None = None
    page_hash: str | None = None
    caveat: str = ""
    is_private: bool = False
    file: Path | None = None
    line: int | None = None

    def as_baseline(self, fact: Fact, today: date) -> Baseline:
        return Baseline(
            value=self.value,
            source_url=fact.source,
            captured_at=today.isoformat(),
            quote=self.quote,
            provenance=self.provenance,
            page_hash=self.page_hash,
        )


class FactReader:
    """Reads facts, and prefetches their web pages together.

    Only the last parsed document is cached, so read the facts in order of their source.
    """

    def __init__(self, project: Project, facts: Iterable[Fact]) -> None:
        self._project = project
        self._parse_response = lru_cache(1)(documents.from_response)
        self._parse_file = lru_cache(1)(_parse_file)
        self._declarations = DeclarationReader(project)
        self._python: dict[tuple[Path, bool], PythonSymbols] = {}
        self._admitted: dict[Path, bool] = {}
        project.web.prefetch(_request(fact) for fact in facts if fact.spec.url and not _unset_header(fact))

    def read(self, fact: Fact, baseline: Baseline | None = None) -> Reading:
        """Return what the fact's source says now.

        Raises SourceError if the source has no value, and NotChecked if this run may not query it.
        """
        try:
            if fact.spec.url:
                reading = self._from_web(fact, baseline)
            else:
                reading = self._from_repository(fact, baseline)
        except Outage as outage:
            if self._is_in_grace(fact, baseline):
                raise NotChecked(f"{outage}, which `grace_days` allows for now") from None
            raise
        if fact.spec.kind not in (None, "text") and fact.expects(reading.value).value is None:
            raise SourceError(f"`{reading.value}` is not one {fact.spec.kind}; narrow it with `regex`")
        if fact.spec.url and self._project.options.grace_days:
            self._project.cache.set(_last_good_key(fact), self._project.today.isoformat())
        return reading

    def _from_web(self, fact: Fact, baseline: Baseline | None) -> Reading:
        header = _unset_header(fact)
        if header and self._project.mode != "offline":
            raise SourceError(f"the header {header} has no value; set its variable in the environment")
        request = _request(fact)
        response = self._project.web.get(request)
        try:
            matches = selectors.select(self._parse_response(response), fact.spec)
            return self._choose(fact, matches, baseline, response.fetched_at)
        except SourceError:
            self._project.web.forget(request)
            raise

    def _from_repository(self, fact: Fact, baseline: Baseline | None) -> Reading:
        project, spec = self._project, fact.spec
        repository = project.repository_named(spec.repo)
        if spec.git:
            match = queries.answer(repository, _folder_of(project, fact), spec)
            return self._choose(fact, [match], baseline, project.now)
        file = source_file(project, fact)
        if file is None or not _is_read_directly(fact, file):
            return self._from_code_index(fact, file, baseline)
        is_trusted = fact.config is not None
        if spec.symbol:
            matches = self._python_symbols(repository.root, is_trusted).select(file, spec.symbol)
        else:
            matches = selectors.select(self._parse_file(repository, self._admit(is_trusted, file)), spec)
        reading = self._choose(fact, matches, baseline, project.now)
        if file not in self._admitted:
            self._admitted[file] = project.guard.admits(file)
        return replace(reading, is_private=not self._admitted[file], file=file)

    def _from_code_index(self, fact: Fact, file: Path | None, baseline: Baseline | None) -> Reading:
        # The index has only the files that a page may read, whoever declares the fact.
        if file and not self._admit(False, file).exists():
            raise SourceError(f"there is no file {relative(file)}")
        declared = self._declarations.read(fact.spec, file)
        evidence = self._project.code_evidence(declared.location)
        reading = self._choose(fact, [declared.match], baseline, self._project.now)
        return replace(reading, is_private=evidence.private, file=evidence.file, line=evidence.line)

    def _python_symbols(self, root: Path, is_trusted: bool) -> PythonSymbols:
        if (root, is_trusted) not in self._python:
            self._python[root, is_trusted] = PythonSymbols(root, partial(self._admit, is_trusted))
        return self._python[root, is_trusted]

    def _admit(self, is_trusted: bool, file: Path) -> Path:
        """Watch a file that is about to be read. Raises SourceError if a page may not read it."""
        admitted = file if is_trusted else self._project.guard.admit(file)
        self._project.watched.add(admitted)
        return admitted

    def _choose(self, fact: Fact, matches: list[Match], baseline: Baseline | None, at: datetime) -> Reading:
        """Narrow the matches to the one value that the fact means."""
        spec = fact.spec
        if spec.count and not spec.given("css", "key", "regex"):
            matches = [replace(match, items=_items_of(match)) for match in matches]
        if spec.regex:
            matches = selectors.narrow(matches, spec.regex)
        if spec.extract and matches:
            text = "\n".join(match.value for match in matches)
            found = read_extracted(self._project, spec.extract, text, baseline)
            return Reading(
                found.value, found.quote, at, found.provenance, page_hash=found.page_hash, caveat=found.caveat
            )
        match = selectors.choose(matches, spec)
        used = spec.given("git", "css", "key", "symbol", "env", "option", "setting", "regex")
        provenance = ", ".join(f"{key}: {getattr(spec, key)}" for key in used)
        return Reading(match.value, match.quote, at, provenance, match.items, line=match.line)

    def _is_in_grace(self, fact: Fact, baseline: Baseline | None) -> bool:
        """Whether the source was last read within `grace_days`."""
        project = self._project
        if not project.options.grace_days:
            return False
        days = []
        last_good = project.cache.get(_last_good_key(fact))
        if last_good:
            days.append(date.fromisoformat(last_good))
        if baseline and baseline.captured:
            days.append(baseline.captured)
        return any((project.today - day).days <= project.options.grace_days for day in days)


def source_file(project: Project, fact: Fact) -> Path | None:
    """Return the file that the fact names, if it names one."""
    if fact.spec.file is None:
        return None
    return absolute(_folder_of(project, fact) / fact.spec.file.replace("\\", "/"))


def _folder_of(project: Project, fact: Fact) -> Path:
    return project.related[fact.spec.repo] if fact.spec.repo else project.root


def _is_read_directly(fact: Fact, file: Path) -> bool:
    """Whether the fact is read from its file, and not from the code index."""
    spec = fact.spec
    if spec.given("env", "option", "setting", "choices"):
        return False
    return not spec.symbol or not (file.suffix.lower() in _OTHER_LANGUAGES or file.is_dir())


def _items_of(match: Match) -> tuple[str, ...] | None:
    """Return the items of a list from code, which may be known only by its text."""
    return read_list(match.value) if match.items is None else match.items


def _parse_file(repository: Repository, file: Path) -> documents.Document:
    return documents.from_bytes(repository.read_file(file), name=file.name)


def _request(fact: Fact) -> WebRequest:
    headers = []
    for name, value in sorted(fact.spec.headers.items()):
        expanded = _VARIABLE.sub(lambda variable: os.environ.get(variable[1], ""), value or "")
        headers.append((name, expanded.strip()))
    return WebRequest(fact.spec.url or "", fact.config is not None, fact.spec.render, tuple(headers))


def _unset_header(fact: Fact) -> str | None:
    """Return the name of a header whose value was to come from the environment, and is not there."""
    for name, value in fact.spec.headers.items():
        if not value or not all(os.environ.get(variable) for variable in _VARIABLE.findall(value)):
            return name
    return None


def _last_good_key(fact: Fact) -> str:
    return "last-good:" + digest(fact.id, fact.source)
