"""One run's site, pages and sources."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mkdocs_factcheck.codebase.history import DeclarationHistory
from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.codebase.work_tree import open_work_tree
from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.site import MARKDOWN, Site
from mkdocs_factcheck.errors import FactcheckError, SourceError, did_you_mean
from mkdocs_factcheck.files import absolute, read_json, read_text
from mkdocs_factcheck.findings import Evidence, Span, relative
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.sources.cache import Cache
from mkdocs_factcheck.sources.git.repository import Repository
from mkdocs_factcheck.sources.guard import PathGuard
from mkdocs_factcheck.sources.page_cache import PageCache
from mkdocs_factcheck.sources.web.client import Mode, Web

if TYPE_CHECKING:
    from mkdocs_factcheck.llm.claude import Claude


@dataclass(eq=False)
class Project:
    """A site with its pages, repositories and other sources.

    Everything is opened on first use and read once, so an instance serves for one run.

    `is_partial` says that only some pages are checked, and `targets` that only those facts are.
    `watched` gathers the files besides pages that the result depends on.
    """

    site: Site
    mode: Mode = "live"
    is_partial: bool = False
    targets: frozenset[str] = frozenset()
    progress: Callable[[int, int], None] | None = None
    watched: set[Path] = field(default_factory=set)
    _texts: dict[Path, TextFile] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.options.offline:
            self.mode = "offline"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cache.close()
        self.repository.close()

    @property
    def root(self) -> Path:
        return self.site.root

    @property
    def options(self) -> Options:
        return self.site.options

    @cached_property
    def now(self) -> datetime:
        """The time of the run, or `SOURCE_DATE_EPOCH` if that is set."""
        epoch = os.environ.get("SOURCE_DATE_EPOCH")
        if not epoch:
            return datetime.now(UTC).replace(microsecond=0)
        try:
            return datetime.fromtimestamp(int(epoch), UTC)
        except (ValueError, OverflowError, OSError):
            raise FactcheckError(f"SOURCE_DATE_EPOCH is `{epoch}`, not a number of seconds") from None

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def cache(self) -> Cache:
        # Outside a site there is no folder that is ours to write to.
        return Cache(self.root / self.options.cache_dir if self.site.config_file else None)

    @cached_property
    def page_cache(self) -> PageCache:
        return PageCache(self.cache)

    @cached_property
    def web(self) -> Web:
        return Web(self.options, self.cache, self.mode, self.progress)

    @cached_property
    def claude(self) -> Claude:
        from mkdocs_factcheck.llm.claude import Claude  # Most runs ask no model.

        return Claude(self.options)

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.root, self.cache)

    @cached_property
    def related(self) -> dict[str, Path]:
        """The folders of the related repositories, by name."""
        repos = self.options.repos
        if isinstance(repos, str):
            file = absolute(self.root / repos)
            self.watched.add(file)
            return _resolve_folders(_read_repos_file(file), file.parent)
        return _resolve_folders(repos, self.root)

    @cached_property
    def _related_repositories(self) -> dict[str, Repository]:
        return {name: Repository(folder, self.cache, name) for name, folder in self.related.items()}

    def repository_named(self, name: str | None) -> Repository:
        """Return a related repository, or the project's own for None. Raises SourceError if it is absent."""
        if name is None:
            return self.repository
        if name not in self.related:
            raise SourceError(f"`repos` has no repository `{name}`{did_you_mean(name, self.related)}")
        if not self.related[name].is_dir():
            raise SourceError(
                f"the repository `{name}` is not at {relative(self.related[name])}; clone it there"
            )
        return self._related_repositories[name]

    @cached_property
    def guard(self) -> PathGuard:
        return PathGuard([self.repository, *self._related_repositories.values()])

    @cached_property
    def code(self) -> CodeIndex:
        """What the code declares, in this repository and in the related ones that are on this machine."""
        related = [
            repository for repository in self._related_repositories.values() if repository.root.is_dir()
        ]
        trees = [
            open_work_tree(repository, self.guard, self.site.docs_dir)
            for repository in (self.repository, *related)
        ]
        return CodeIndex(trees, self.cache)

    @cached_property
    def code_history(self) -> DeclarationHistory:
        """What this repository's code once declared."""
        return DeclarationHistory(self.repository, self.code.trees[0], self.site.docs_dir)

    def code_evidence(self, location: CodeLocation) -> Evidence:
        """Return a line of code as evidence. It is private if it is from a related repository."""
        source = f"{location.path}:{location.line}"
        return Evidence(
            f"{location.repo}: {source}" if location.repo else source,
            location.quote,
            label="code",
            private=location.repo is not None,
            file=self.repository_named(location.repo).root / location.path,
            line=location.line,
        )

    def page(self, file: Path) -> Page:
        """Return the parsed page. Raises SourceError if it cannot be read."""
        return self.page_cache.page(file)

    def text(self, file: Path) -> TextFile:
        """Return a text file as it was when this run first read it. A Markdown file is a Page."""
        if file in self.page_cache or file.suffix.lower() in MARKDOWN:
            return self.page(file)
        if file not in self._texts:
            self._texts[file] = TextFile(file, read_text(file))
        return self._texts[file]

    def config_span(self, *words: str) -> Span:
        """Return where the config names the first of the words, for a finding that belongs to no page."""
        file = self.site.config_file
        config = self.text(file) if file else TextFile(self.root / "mkdocs.yml", "")
        return locate(config, words)


def _read_repos_file(file: Path) -> dict[str, str]:
    """Return the path of each repository in a `related-repos.json`."""
    try:
        return {name: os.fspath(repo["path"]) for name, repo in read_json(file)["repos"].items()}
    except (KeyError, TypeError, AttributeError):
        shape = '{"repos": {"NAME": {"path": "…"}}}'
        raise FactcheckError(f"{relative(file)}: expected {shape}") from None
    except SourceError as error:
        raise FactcheckError(str(error)) from None


def _resolve_folders(paths: dict[str, str], base: Path) -> dict[str, Path]:
    return {name: absolute(base / Path(path).expanduser()) for name, path in paths.items()}


def locate(config: TextFile, words: Iterable[str]) -> Span:
    """Return where a config names the first of the words that it has: as an id, a key, or anywhere."""
    patterns = []
    for word in (*words, "factcheck"):
        name = re.escape(word)
        patterns += [
            rf'"id"\s*:\s*"({name})"',
            rf"""(?<![\w.-])({name})["']?\s*:""",
            rf"(?<![\w.-])({name})(?![\w.-])",
        ]
    return config.locate(*patterns)
