"""The facts that a site declares: in its config, in a facts file, or in place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_factcheck.config.fact_spec import FactSpec, check_fact_id
from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError, did_you_mean
from mkdocs_factcheck.files import absolute, digest, read_json
from mkdocs_factcheck.findings import Finding, Span, relative
from mkdocs_factcheck.pages import FactMarker, Page
from mkdocs_factcheck.project import Project, locate
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values.old_expected import Expected
from mkdocs_factcheck.values.old_units import unit_in_name

CONFIG_ONLY = ("render", "extract", "headers", "citation_files", "citation_globs", "doc_slug")


@dataclass(frozen=True, eq=False)
class Fact:
    """`config` is the file that declares it. A fact declared in a page has none, and is not trusted."""

    id: str
    spec: FactSpec
    config: Path | None = None
    is_named: bool = True
    markers: list[tuple[Page, FactMarker]] = field(default_factory=list, repr=False)

    @property
    def label(self) -> str:
        """What messages call it."""
        return self.id if self.is_named else self.spec.symbol or self.spec.key or self.spec.git or "the value"

    @property
    def source(self) -> str:
        spec = self.spec
        place = redact_url(spec.url) if spec.url else spec.file or f"git {spec.git}"
        return f"{spec.repo}: {place}" if spec.repo else place

    @property
    def scope(self) -> tuple[str, ...]:
        spec = self.spec
        return spec.citation_files or spec.citation_globs or ((spec.doc_slug,) if spec.doc_slug else ())

    @property
    def is_private(self) -> bool:
        """Whether the source is one that the site's readers may not be able to see."""
        has_login = self.spec.url is not None and self.spec.url != self.source
        return has_login or bool(self.spec.repo or self.spec.headers)

    def expects(self, value: str) -> Expected:
        spec = self.spec
        unit = spec.unit or unit_in_name(spec.symbol or spec.key or "")
        return Expected(value, spec.kind, spec.compare, spec.tolerance, unit)

    def declared_at(self, project: Project) -> Span:
        if self.config:
            return locate(project.text(self.config), [self.id])
        page, marker = self.markers[0]
        return page.span(marker.comment.start, marker.comment.end)


def gather(project: Project, pages: Sequence[Page]) -> tuple[dict[str, Fact], list[Finding]]:
    """Every fact with the markers that cite it, and a finding for each marker that cannot be used."""
    facts = configured(project)
    markers = [(page, each) for page in pages for each in page.markers if isinstance(each, FactMarker)]
    if project.is_partial and any(marker.name and marker.name not in facts for _, marker in markers):
        facts = _declared_in_pages(project) | facts
    problems = []
    # A name may stand for a fact that a later page declares.
    for page, marker in sorted(markers, key=lambda pair: pair[1].name is not None):
        try:
            _cited(marker, facts).markers.append((page, marker))
        except FactcheckError as error:
            span = page.span(marker.comment.start, marker.comment.end)
            is_adrift = not project.site.config_file
            advice = "there is no mkdocs.yml here, so give one with -f" if marker.name and is_adrift else ""
            problems.append(Finding("bad-marker", span, str(error), advice))
    return facts, problems


def _cited(marker: FactMarker, facts: dict[str, Fact]) -> Fact:
    if name := marker.name or (marker.keys.get("id") if len(marker.keys) == 1 else None):
        if name not in facts:
            raise FactcheckError(f"unknown fact `{name}`{did_you_mean(name, facts)}")
        return facts[name]
    if forbidden := [key for key in CONFIG_ONLY if key in marker.keys]:
        raise FactcheckError(f"`{forbidden[0]}` is allowed only in the config; declare the fact there")
    fact = in_place(marker.keys)
    if fact.spec.url and not fact.is_named:
        raise FactcheckError("a fact with a `url` needs an `id`, which names its baseline")
    if facts.setdefault(fact.id, fact).spec != fact.spec:
        raise FactcheckError(f"the id `{fact.id}` already belongs to another fact")
    return facts[fact.id]


def in_place(keys: Mapping[str, str]) -> Fact:
    given: dict[str, object] = {key: value for key, value in keys.items() if key != "id"}
    if "paths" in keys:
        given["paths"] = re.split(r"\s*,\s*", keys["paths"])
    spec = validate(FactSpec, given, "")
    if "id" in keys:
        return Fact(check_fact_id(keys["id"]), spec)
    words = (Path(spec.file).name if spec.file else spec.git or "web", spec.symbol or spec.key or "")
    slug = re.sub(r"[^\w.]+", "-", " ".join(words)).strip(".-")[:80]
    identity = digest(*(f"{key}={value}" for key, value in sorted(keys.items())))[:8]
    return Fact(f"{slug or 'fact'}-{identity}", spec, is_named=False)


def _declared_in_pages(project: Project) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for file in project.site.page_files() if project.site.config_file else ():
        try:
            for marker in project.page(file).markers:
                if isinstance(marker, FactMarker) and "id" in marker.keys:
                    _cited(marker, facts)
        except FactcheckError:
            continue  # It is reported when that page is checked.
    return facts


def configured(project: Project) -> dict[str, Fact]:
    facts = {name: Fact(name, spec, project.site.config_file) for name, spec in project.options.facts.items()}
    file = absolute(project.root / project.options.facts_file)
    project.watched.add(file)
    if file.exists() or project.options.facts_file != Options().facts_file:
        for fact in _targets(file):
            if facts.setdefault(fact.id, fact) is not fact:
                raise FactcheckError(f"{relative(file)}: the fact `{fact.id}` is declared twice")
    return facts


def _targets(file: Path) -> Iterator[Fact]:
    try:
        content = read_json(file, parse_float=str)
    except SourceError as error:
        raise FactcheckError(str(error)) from None
    targets = content.get("targets") if isinstance(content, dict) else content
    if not isinstance(targets, list):
        raise FactcheckError(f'{relative(file)}: expected {{"targets": […]}}, or the bare list')
    for number, target in enumerate(targets, 1):
        if not isinstance(target, dict) or not target.get("id"):
            raise FactcheckError(f"{relative(file)}: target {number} has no `id`")
        where = f"{relative(file)}: {target['id']}"
        keys = {key: value for key, value in target.items() if not _is_users_own(key)}
        try:
            name = check_fact_id(str(target["id"]).strip())
        except FactcheckError as error:
            raise FactcheckError(f"{where}: {error}") from None
        yield Fact(name, validate(FactSpec, keys, where), file)


def _is_users_own(key: str) -> bool:
    """fact-drift lets a target carry any key, so only one that looks like a slip for ours is an error."""
    return key.startswith(("$", "_")) or not did_you_mean(key, FactSpec.names(), cutoff=0.8)
