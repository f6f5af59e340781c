"""Bring each fact's reading, baseline and citations together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from mkdocs_factcheck.errors import FactcheckError, NotChecked, SourceError, did_you_mean
from mkdocs_factcheck.facts import baselines
from mkdocs_factcheck.facts.assessment import Assessment, has_drifted
from mkdocs_factcheck.facts.citations import Citations
from mkdocs_factcheck.facts.comparison import Citation
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.facts.reading import Reader
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.pages.suppressions import Suppressions
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.values.old_expected import Expected


class Survey:
    def __init__(self, project: Project, pages: Sequence[Page]) -> None:
        self._project = project
        self._checked = {page.file for page in pages}
        self._citations = Citations()
        self._silence = cache(Suppressions)
        self._glob = cache(project.site.glob)

    def assess(self, facts: dict[str, Fact]) -> list[Assessment]:
        if unknown := sorted(self._project.targets - facts.keys()):
            raise FactcheckError(f"there is no fact `{unknown[0]}`{did_you_mean(unknown[0], facts)}")
        wanted = [fact for fact in facts.values() if self._is_wanted(fact)]
        reader = Reader(self._project, wanted)
        by_source = sorted(wanted, key=lambda fact: fact.source)
        assessments = {fact: self._assess(fact, reader) for fact in by_source}
        return [assessments[fact] for fact in wanted]

    def _is_wanted(self, fact: Fact) -> bool:
        if self._project.targets and fact.id not in self._project.targets:
            return False
        if fact.markers and not fact.scope:
            return not all(self._is_silenced(page, marker.comment.start) for page, marker in fact.markers)
        is_cited_here = bool(fact.markers) or not self._checked.isdisjoint(self._scope(fact))
        return is_cited_here or not self._project.is_partial

    def _is_silenced(self, text: TextFile, offset: int) -> bool:
        rules = "fact-drift", "fact-mismatch"
        return isinstance(text, Page) and all(self._silence(text).covers(rule, offset) for rule in rules)

    def _assess(self, fact: Fact, reader: Reader) -> Assessment:
        reading = baseline = None
        error: SourceError | NotChecked | None = None
        try:
            baseline = baselines.load(self._project, fact)
        except SourceError as damaged:
            error = damaged
        try:
            reading = reader.read(fact, baseline)
        except (SourceError, NotChecked) as unread:
            error = error or unread
        known = reading or baseline
        expected = fact.expects(known.value) if known else None
        old = fact.expects(baseline.value) if baseline and has_drifted(fact, reading, baseline) else None
        texts, gaps = self._read_scope(fact)
        citations = {each.span: each for each in self._by_scope(fact, texts, gaps, expected, old)}
        citations |= {each.span: each for each in self._by_marker(fact, expected, old)}
        uncited = f"no page cites it; put <!-- fact: {fact.id} --> after its value"
        found = tuple(citations.values()) or (Citation(fact.declared_at(self._project), uncited),)
        return Assessment(fact, reading, baseline, found, error, tuple(gaps) if texts else ())

    def _by_marker(self, fact: Fact, expected: Expected | None, old: Expected | None) -> Iterator[Citation]:
        for page, marker in fact.markers:
            if self._is_silenced(page, marker.comment.start):
                continue
            if expected:
                yield from self._citations.by_marker(page, marker.comment, expected, old)
            else:
                yield Citation(page.span(marker.comment.start, marker.comment.end))

    def _read_scope(self, fact: Fact) -> tuple[list[TextFile], list[str]]:
        """The files of the fact's citation scope, and why any others cannot be had."""
        texts, gaps = [], []
        for file in self._scope(fact):
            self._project.watched.add(file)
            try:
                texts.append(self._project.text(file))
            except SourceError as error:
                gaps.append(str(error))
        missing = (name for name in fact.spec.citation_files if texts and not self._glob((name,)))
        return texts, [*gaps, *(f"there is no file {name}" for name in missing)]

    def _by_scope(
        self,
        fact: Fact,
        texts: list[TextFile],
        gaps: list[str],
        expected: Expected | None,
        old: Expected | None,
    ) -> list[Citation]:
        if not fact.scope:
            return []
        if expected is None:
            return [Citation(fact.declared_at(self._project))]
        found = self._citations.by_scope(texts, expected, old)
        stale = [
            each
            for each in found
            if each.complaint and not self._is_silenced(self._project.text(each.span.file), each.span.start)
        ]
        # While old values are left, they are all that there is to say.
        if found := stale or [each for each in found if not each.complaint]:
            return found
        scope = ", ".join(fact.scope)
        complaint = (
            f"that stands nowhere in {scope}" if texts else f"its citation scope ({scope}) names no file"
        )
        return [Citation(fact.declared_at(self._project), "; ".join([complaint, *gaps[:1]]))]

    def _scope(self, fact: Fact) -> list[Path]:
        spec = fact.spec
        if spec.citation_files or spec.citation_globs or not spec.doc_slug:
            return self._glob(fact.scope)
        # A slug is a path or a bare file name, with no extension.
        slug = "/" + spec.doc_slug.replace("\\", "/").removeprefix("./").strip("/")
        pages = [file for file in self._site_files if file.with_suffix("").as_posix().endswith(slug)]
        others = self._glob((f"{slug[1:]}.*", f"{slug[1:]}/index.*", slug[1:]))
        return sorted({*pages, *others}) or self._elsewhere(slug)

    @cached_property
    def _site_files(self) -> list[Path]:
        return self._project.site.page_files()

    def _elsewhere(self, slug: str) -> list[Path]:
        """The files of that name that git tracks, such as an `.mdx` page outside the site."""
        with suppress(SourceError):
            repository = self._project.repository
            names = repository.run("ls-files", "-z", "--", f":(glob)**{slug}.*").split("\0")
            return [repository.root / PurePosixPath(name) for name in names if name]
        return []
