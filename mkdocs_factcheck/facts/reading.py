"""Read facts from their sources."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

from mkdocs_factcheck.codebase.python.resolver import Python
from mkdocs_factcheck.errors import NotChecked, Outage, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.files import absolute, digest
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources import documents, selectors
from mkdocs_factcheck.sources.git import queries
from mkdocs_factcheck.sources.selectors import Match
from mkdocs_factcheck.sources.web.client import WebRequest


@dataclass(frozen=True, slots=True)
class Reading:
    """What a source says now. `caveat` says how far a reading made without the model can be trusted."""

    value: str
    quote: str
    checked_at: datetime
    provenance: str
    page_hash: str | None = None
    caveat: str = ""
    is_private: bool = False

    def as_baseline(self, fact: Fact, today: date) -> Baseline:
        return Baseline(
            value=self.value,
            source_url=fact.source,
            captured_at=today.isoformat(),
            quote=self.quote,
            provenance=self.provenance,
            page_hash=self.page_hash,
        )


class Reader:
    """Fetches the facts' web pages together. Read in order of their source, each is parsed once."""

    def __init__(self, project: Project, facts: Iterable[Fact]) -> None:
        self._project = project
        self._web_page = lru_cache(1)(documents.from_response)
        self._file = lru_cache(1)(documents.from_file)
        self._code: dict[tuple[Path, bool], Python] = {}
        project.web.prefetch(_request(fact) for fact in facts if fact.spec.url and not _unset_variable(fact))

    def read(self, fact: Fact, baseline: Baseline | None = None) -> Reading:
        """Raises SourceError if the source gives no value, and NotChecked if it was not asked."""
        try:
            reading = (
                self._from_web(fact, baseline) if fact.spec.url else self._from_repository(fact, baseline)
            )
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
        if (variable := _unset_variable(fact)) and self._project.mode != "offline":
            raise SourceError(f"the header {variable} has no value; set its variable in the environment")
        response = self._project.web.get(request := _request(fact))
        try:
            matches = selectors.select(self._web_page(response), fact.spec)
            return self._settle(fact, matches, baseline, response.fetched_at)
        except SourceError:
            self._project.web.forget(request)
            raise

    def _from_repository(self, fact: Fact, baseline: Baseline | None) -> Reading:
        project, spec = self._project, fact.spec
        repository = project.repository_named(spec.repo)
        folder = project.related[spec.repo] if spec.repo else project.root
        if spec.file is None:
            return self._settle(fact, [queries.answer(repository, folder, spec)], baseline, project.now)

        def admit(file: Path) -> Path:
            admitted = file if fact.config else project.guard.admit(file)
            project.watched.add(admitted)
            return admitted

        file = absolute(folder / spec.file.replace("\\", "/"))
        if spec.symbol:
            code = self._code.setdefault((repository.root, bool(fact.config)), Python(repository.root, admit))
            matches = code.select(file, spec.symbol)
        else:
            matches = selectors.select(self._file(admit(file)), spec)
        reading = self._settle(fact, matches, baseline, project.now)
        return replace(reading, is_private=not project.guard.admits(file))

    def _settle(self, fact: Fact, matches: list[Match], baseline: Baseline | None, at: datetime) -> Reading:
        spec = fact.spec
        if spec.regex:
            matches = selectors.narrow(matches, spec.regex)
        if spec.extract and matches:
            from mkdocs_factcheck.facts import (
                extracted,  # It brings the model's client, and pydantic with it.
            )

            text = "\n".join(match.value for match in matches)
            answer = extracted.read(self._project, spec.extract, text, baseline)
            return Reading(answer.value, answer.quote, at, answer.provenance, answer.page_hash, answer.caveat)
        match = selectors.choose(matches, spec)
        used = spec.given("git", "css", "key", "symbol", "regex")
        return Reading(
            match.value, match.quote, at, ", ".join(f"{key}: {getattr(spec, key)}" for key in used)
        )

    def _is_in_grace(self, fact: Fact, baseline: Baseline | None) -> bool:
        project = self._project
        if not project.options.grace_days:
            return False
        last_good = project.cache.get(_last_good_key(fact))
        days = [date.fromisoformat(last_good) if last_good else None, baseline.captured if baseline else None]
        return any(day and (project.today - day).days <= project.options.grace_days for day in days)


_VARIABLE = re.compile(r"\$\{(\w+)\}")


def _request(fact: Fact) -> WebRequest:
    headers = tuple(
        (name, _VARIABLE.sub(lambda variable: os.environ.get(variable[1], ""), value or "").strip())
        for name, value in sorted(fact.spec.headers.items())
    )
    return WebRequest(fact.spec.url or "", fact.config is not None, fact.spec.render, headers)


def _unset_variable(fact: Fact) -> str | None:
    """The name of a header whose value was to come from the environment, and is not there."""
    for name, value in fact.spec.headers.items():
        if not value or not all(os.environ.get(variable) for variable in _VARIABLE.findall(value)):
            return name
    return None


def _last_good_key(fact: Fact) -> str:
    return "last-good:" + digest(fact.id, fact.source)
