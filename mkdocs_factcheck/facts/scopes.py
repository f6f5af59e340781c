"""The files of a fact's citation scope."""

from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.pages import TextFile
from mkdocs_factcheck.project import Project


class CitationScopes:
    """Resolves citation scopes to files. Many facts may share a scope, so each glob is expanded once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._glob = cache(project.site.glob)

    def files_of(self, fact: Fact) -> list[Path]:
        spec = fact.spec
        if spec.citation_files or spec.citation_globs or not spec.doc_slug:
            return self._glob(fact.scope)
        return self._files_with_slug(spec.doc_slug.replace("\\", "/").removeprefix("./").strip("/"))

    def read(self, fact: Fact) -> tuple[list[TextFile], list[str]]:
        """Return the files of the scope, and a reason for each that cannot be read."""
        texts, gaps = [], []
        for file in self.files_of(fact):
            self._project.watched.add(file)
            try:
                texts.append(self._project.text(file))
            except SourceError as error:
                gaps.append(str(error))
        if texts:
            gaps += [
                f"there is no file {name}" for name in fact.spec.citation_files if not self._glob((name,))
            ]
        return texts, gaps

    def _files_with_slug(self, slug: str) -> list[Path]:
        """Return the files that match a slug, which is a path or a file name without its extension."""
        pages = [file for file in self._page_files if file.with_suffix("").as_posix().endswith(f"/{slug}")]
        others = self._glob((f"{slug}.*", f"{slug}/index.*", slug))
        return sorted({*pages, *others}) or self._tracked_with_slug(slug)

    @cached_property
    def _page_files(self) -> list[Path]:
        return self._project.site.page_files()

    def _tracked_with_slug(self, slug: str) -> list[Path]:
        """Return the files of that name that git tracks, such as an `.mdx` page outside the site."""
        with suppress(SourceError):
            repository = self._project.repository
            names = repository.run("ls-files", "-z", "--", f":(glob)**/{slug}.*").split("\0")
            return [repository.root / PurePosixPath(name) for name in names if name]
        return []
