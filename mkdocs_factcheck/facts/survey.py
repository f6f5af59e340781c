"""Bring each fact's reading, baseline and citations together."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from ..errors import FactcheckError, NotChecked, SourceError, did_you_mean
from ..pages import Page
from ..pages.silence import Silence
from ..project import Project
from ..values.expected import Expected
from . import baselines
from .assessment import Assessment, has_drifted
from .citations import Citations
from .comparison import Citation
from .declared import Fact
from .reading import Reader


class Survey:
    def __init__(self, project: Project, pages: Sequence[Page]) -> None:
        self._project = project
        self._checked = {page.file for page in pages}
        self._citations = Citations()
        self._silence = cache(Silence)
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

    def _is_silenced(self, page: Page, offset: int) -> bool:
        return all(self._silence(page).covers(rule, offset) for rule in ("fact-drift", "fact-mismatch"))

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
        citations = {each.span: each for each in self._by_scope(fact, expected, old)} if fact.scope else {}
        citations |= {each.span: each for each in self._by_marker(fact, expected, old)}
        uncited = f"no page cites it; put <!-- fact: {fact.id} --> after its value"
        found = tuple(citations.values()) or (Citation(fact.declared_at(self._project), uncited),)
        return Assessment(fact, reading, baseline, found, error)

    def _by_marker(self, fact: Fact, expected: Expected | None, old: Expected | None) -> Iterator[Citation]:
        for page, marker in fact.markers:
            if self._is_silenced(page, marker.comment.start):
                continue
            if expected:
                yield from self._citations.by_marker(page, marker.comment, expected, old)
            else:
                yield Citation(page.span(marker.comment.start, marker.comment.end))

    def _by_scope(self, fact: Fact, expected: Expected | None, old: Expected | None) -> Iterable[Citation]:
        project, scope = self._project, ", ".join(fact.scope)
        if expected is None:
            return [Citation(fact.declared_at(project))]
        files, unreadable = {}, []
        for file in self._scope(fact):
            project.watched.add(file)
            try:
                files[file] = project.text(file)
            except SourceError as error:
                unreadable.append(str(error))
        found = [
            citation
            for citation in self._citations.by_scope(list(files.values()), expected, old)
            if not citation.complaint
            or not (
                isinstance(page := files[citation.span.file], Page)
                and self._is_silenced(page, citation.span.start)
            )
        ]
        # While old values are left, they are all that there is to say.
        if found := [citation for citation in found if citation.complaint] or found:
            return found
        complaint = (
            f"that stands nowhere in {scope}" if files else f"its citation scope ({scope}) names no file"
        )
        return [Citation(fact.declared_at(project), "; ".join([complaint, *unreadable[:1]]))]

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
