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
from mkdocs_factcheck.values.expected import Expected

CONFIG_ONLY = ("render", "extract", "headers", "citation_files", "citation_globs", "doc_slug", "patterns")


@dataclass(frozen=True, eq=False)
class Fact:
    """A declared fact and the markers that cite it.

    `config` is the file that declares it. A fact declared in a page has none, and is not trusted.
    """

    id: str
    spec: FactSpec
    config: Path | None = None
    is_named: bool = True
    markers: list[tuple[Page, FactMarker]] = field(default_factory=list, repr=False)

    @property
    def label(self) -> str:
        """The fact's name in messages."""
        if self.is_named:
            return self.id
        return self.spec.selected_name or self.spec.git or "the value"

    @property
    def title(self) -> str:
        """The fact's name in reports, which is more descriptive than a generated id."""
        if self.spec.name or self.is_named:
            return self.spec.name
        return f"{self.label} in {self.source}" if self.spec.selected_name else self.source

    @property
    def source(self) -> str:
        """A description of the source, without credentials."""
        spec = self.spec
        if spec.url:
            place = redact_url(spec.url)
        elif spec.git:
            place = f"git {spec.git}"
        else:
            place = spec.file or "the code"
        return f"{spec.repo}: {place}" if spec.repo else place

    @property
    def scope(self) -> tuple[str, ...]:
        """The files, globs or slug of its citation scope."""
        spec = self.spec
        slugs = (spec.doc_slug,) if spec.doc_slug else ()
        return spec.citation_files or spec.citation_globs or slugs

    @property
    def is_private(self) -> bool:
        """Whether the source is one that the site's readers may not be able to see."""
        has_login = self.spec.url is not None and self.spec.url != self.source
        return has_login or bool(self.spec.repo or self.spec.headers)

    def expects(self, value: str, items: tuple[str, ...] | None = None) -> Expected:
        """Return a value of this fact in the form in which pages are compared with it."""
        spec = self.spec
        name = "" if spec.count else spec.selected_name
        return Expected(value, spec.kind, spec.compare, spec.tolerance, spec.unit, name, items, spec.choices)

    def declared_at(self, project: Project) -> Span:
        """Return the place of the declaration: in the config, or else the first marker."""
        if self.config:
            return locate(project.text(self.config), [self.id])
        page, marker = self.markers[0]
        return page.span(marker.comment.start, marker.comment.end)


def gather_facts(project: Project, pages: Sequence[Page]) -> tuple[dict[str, Fact], list[Finding]]:
    """Return every fact with the markers that cite it, and a finding for each marker that cannot be used."""
    facts = configured_facts(project)
    declaring: list[tuple[Page, FactMarker]] = []
    naming: list[tuple[Page, FactMarker]] = []
    for page in pages:
        for marker in fact_markers(page):
            if marker.name:
                naming.append((page, marker))
            else:
                declaring.append((page, marker))
    if project.is_partial and any(marker.name not in facts for _, marker in naming):
        facts = _declared_in_all_pages(project) | facts

    problems = []
    # A name may refer to a fact that a later page declares.
    for page, marker in declaring + naming:
        try:
            _fact_cited_by(marker, facts).markers.append((page, marker))
        except FactcheckError as error:
            advice = ""
            if marker.name and not project.site.config_file:
                advice = "there is no mkdocs.yml here, so give one with -f"
            span = page.span(marker.comment.start, marker.comment.end)
            problems.append(Finding("bad-marker", span, str(error), advice))
    return facts, problems


def fact_markers(page: Page) -> list[FactMarker]:
    return [marker for marker in page.markers if isinstance(marker, FactMarker)]


def _fact_cited_by(marker: FactMarker, facts: dict[str, Fact]) -> Fact:
    """Return the fact that a marker names, or add the one that it declares to `facts`."""
    name = marker.name
    if not name and marker.keys.keys() == {"id"}:
        name = marker.keys["id"]
    if name:
        if name not in facts:
            raise FactcheckError(f"unknown fact `{name}`{did_you_mean(name, facts)}")
        return facts[name]
    for key in CONFIG_ONLY:
        if key in marker.keys:
            raise FactcheckError(f"`{key}` is allowed only in the config; declare the fact there")
    fact = fact_in_place(marker.keys)
    if fact.spec.url and not fact.is_named:
        raise FactcheckError("a fact with a `url` needs an `id`, which names its baseline")
    known = facts.setdefault(fact.id, fact)
    if known.spec != fact.spec:
        raise FactcheckError(f"the id `{fact.id}` already belongs to another fact")
    return known


def fact_in_place(keys: Mapping[str, str]) -> Fact:
    """Return the fact that a marker's keys declare."""
    given: dict[str, object] = {key: value for key, value in keys.items() if key != "id"}
    if "paths" in keys:
        given["paths"] = re.split(r"\s*,\s*", keys["paths"])
    spec = validate(FactSpec, given, "")
    if "id" in keys:
        return Fact(check_fact_id(keys["id"]), spec)
    return Fact(_id_from_keys(keys, spec), spec, is_named=False)


def _id_from_keys(keys: Mapping[str, str], spec: FactSpec) -> str:
    """Return the id of a fact that has none. Baselines are stored under it, so it must never change."""
    if spec.file:
        source = Path(spec.file).name
    else:
        source = spec.git or ("web" if spec.url else "code")
    slug = re.sub(r"[^\w.]+", "-", f"{source} {spec.selected_name}").strip(".-")[:80]
    pairs = [f"{key}={value}" for key, value in sorted(keys.items())]
    return f"{slug or 'fact'}-{digest(*pairs)[:8]}"


def _declared_in_all_pages(project: Project) -> dict[str, Fact]:
    """Return the facts with an `id` that any page of the site declares, checked in this run or not."""
    facts: dict[str, Fact] = {}
    if not project.site.config_file:
        return facts
    for file in project.site.page_files():
        try:
            for marker in fact_markers(project.page(file)):
                if "id" in marker.keys:
                    _fact_cited_by(marker, facts)
        except FactcheckError:
            continue  # It is reported when that page is checked.
    return facts


def configured_facts(project: Project) -> dict[str, Fact]:
    """Return the facts of the config and of the facts file."""
    facts = {name: Fact(name, spec, project.site.config_file) for name, spec in project.options.facts.items()}
    file = absolute(project.root / project.options.facts_file)
    project.watched.add(file)
    if file.exists() or project.options.facts_file != Options().facts_file:
        for fact in _read_facts_file(file):
            if fact.id in facts:
                raise FactcheckError(f"{relative(file)}: the fact `{fact.id}` is declared twice")
            facts[fact.id] = fact
    return facts


def _read_facts_file(file: Path) -> Iterator[Fact]:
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
        try:
            name = check_fact_id(str(target["id"]).strip())
        except FactcheckError as error:
            raise FactcheckError(f"{where}: {error}") from None
        keys = {key: value for key, value in target.items() if not _is_custom_key(key, target)}
        yield Fact(name, validate(FactSpec, keys, where), file)


def _is_custom_key(key: str, target: Mapping[str, object]) -> bool:
    """Whether a key is the user's own, and should be ignored.

    fact-drift allows any key in a target, so only a known key, or a typo of one, is validated.
    """
    known = set(FactSpec.names())
    # Beside a `url`, a key such as `env` cannot select a declaration.
    if "url" in target or "git" in target:
        known -= {"env", "option", "setting", "choices"}
    return key.startswith(("$", "_")) or not did_you_mean(key, known, cutoff=0.8)
