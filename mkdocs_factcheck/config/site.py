"""What the checker needs to know of an MkDocs project: where its pages are, and its options."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from mkdocs_factcheck.config.config_file import (
    Settings,
    extension_settings,
    find_config_file,
    plugin_settings,
    read_settings,
    refuse_misplaced_options,
)
from mkdocs_factcheck.config.options import Options, Reference
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, work_tree
from mkdocs_factcheck.findings import relative

MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")

_README_OR_CHANGELOG = re.compile(
    r"(readme|changelog|changes|history|news|release[-_]?notes|releases)\.md", re.IGNORECASE
)
_NEVER_PAGES = ("node_modules", "site-packages")
# MkDocs puts these in front of `exclude_docs`, which may negate them.
_DEFAULT_EXCLUDE_DOCS = (".*", "/templates/")


@dataclass(frozen=True)
class Site:
    """A docs site and its options.

    Paths are absolute. With no config file, there is no `docs_dir`. `settings` is the whole config.
    """

    root: Path
    options: Options
    config_file: Path | None = None
    docs_dir: Path | None = None
    settings: Settings | None = None

    @property
    def name(self) -> str:
        return self._setting("site_name")

    def plugin(self, name: str) -> dict[str, Any] | None:
        """Return the options of another plugin, or None if the site does not use it."""
        options = plugin_settings(self.settings or {}, name)
        return options if isinstance(options, dict) else None

    def extension(self, name: str) -> dict[str, Any] | None:
        """Return the options of a Markdown extension, or None if the site does not use it."""
        options = extension_settings(self.settings or {}, name)
        return options if isinstance(options, dict) else None

    def with_flags(self, **flags: object) -> Site:
        """Return a copy of the site in which the given command-line flags override the options."""
        given = {option: value for option, value in flags.items() if value}
        return replace(self, options=self.options.model_copy(update=given))

    def matcher(self, globs: Iterable[str]) -> Callable[[Path], bool]:
        """Return a predicate for the files that match the globs, read as in a .gitignore file in `root`."""
        patterns = [re.sub(r"^\./", "/", pattern.strip().replace("\\", "/")) for pattern in globs]
        spec = _gitignore_spec(patterns)
        return lambda file: bool(patterns) and spec.match_file(relative(file, self.root))

    def glob(self, globs: Iterable[str]) -> list[Path]:
        """Return the files that match the globs. A folder matches everything in it."""
        found: set[Path] = set()
        for given in globs:
            pattern = given.replace("\\", "/")
            if (self.root / pattern).is_dir():
                pattern = glob.escape(pattern) + "/**"
            elif (self.root / pattern).exists():
                pattern = glob.escape(pattern)
            names = glob.iglob(pattern, root_dir=self.root, recursive=True)  # noqa: PTH207 - It allows `..`.
            found.update(absolute(self.root / name) for name in names)
        return sorted(file for file in found if file.is_file())

    def page_files(self) -> list[Path]:
        """Return every page of the site, and the files that are checked with them."""
        may_publish_hidden = "!" in self._setting("exclude_docs")
        files = markdown_files(self.docs_dir or self.root, hidden=may_publish_hidden)
        pages = [file for file in files if not self.is_unpublished(file)]
        return self.without_excluded([*pages, *self._files_beside_docs()])

    def reference_pages(self, reference: Reference) -> list[Path]:
        """Return the pages that an entry of the option `references` names."""
        return [
            self.link_target(file) for file in self.glob([reference.page]) if file.name.endswith(MARKDOWN)
        ]

    def is_unpublished(self, file: Path) -> bool:
        """Whether the file is in `docs_dir`, and MkDocs does not publish it."""
        if self.docs_dir is None:
            return False
        path, prefix = file.as_posix(), f"{self.docs_dir.as_posix()}/"
        if not path.startswith(prefix):
            return False
        return any(spec.match_file(path.removeprefix(prefix)) for spec in self._unpublished_specs)

    def without_excluded(self, files: Iterable[Path]) -> list[Path]:
        """Return the files that `exclude` does not name, each once. A link counts as its target."""
        is_excluded = self.matcher(self.options.exclude)
        return list(dict.fromkeys(self.link_target(file) for file in files if not is_excluded(file)))

    def link_target(self, file: Path) -> Path:
        """Return the file, or its target if it is a symlink. A symlink in `root` is left unresolved."""
        if not file.is_symlink():
            return file
        target, real_root = file.resolve(), self.root.resolve()
        if target.is_relative_to(real_root):
            return self.root / target.relative_to(real_root)
        return target

    def _files_beside_docs(self) -> list[Path]:
        if self.options.include is not None:
            return [file for file in self.glob(self.options.include) if file.suffix.lower() in MARKDOWN]
        files: list[Path] = []
        for folder in {self.root, work_tree(self.root) or self.root}:
            files += [file for file in folder.iterdir() if _README_OR_CHANGELOG.fullmatch(file.name)]
        return sorted(files)

    @cached_property
    def _unpublished_specs(self) -> list[GitIgnoreSpec]:
        """The patterns of `exclude_docs` and `draft_docs`. As in MkDocs, neither can negate the other."""
        excluded = [*_DEFAULT_EXCLUDE_DOCS, *self._setting("exclude_docs").splitlines()]
        drafts = self._setting("draft_docs").splitlines()
        return [_gitignore_spec(excluded), _gitignore_spec(drafts)]

    def _setting(self, key: str) -> str:
        return str((self.settings or {}).get(key) or "")


def markdown_files(folder: Path, *, hidden: bool = False) -> Iterator[Path]:
    """Yield the Markdown files below a folder. Names that start with a dot count only if `hidden` is set."""

    def is_wanted(name: str) -> bool:
        return name not in _NEVER_PAGES and (hidden or not name.startswith("."))

    visited: set[str] = set()
    for current, subfolders, names in os.walk(folder, followlinks=True):
        real_path = os.path.realpath(current)
        if real_path in visited:  # Links may form a loop.
            subfolders.clear()
            continue
        visited.add(real_path)
        subfolders[:] = sorted(filter(is_wanted, subfolders))
        for name in sorted(names):
            if is_wanted(name) and name.endswith(MARKDOWN):
                yield Path(current, name)


def _gitignore_spec(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise FactcheckError(f"invalid glob: {error}") from None


def load_site(config_file: Path | str | None = None) -> Site:
    """Return the site of the given config file, or of the one that is found; else a site with defaults."""
    if config_file is None:
        config_file = find_config_file(Path.cwd())
    if config_file is None:
        return Site(Path.cwd(), Options())
    file = absolute(config_file)
    settings = read_settings(file)
    docs_dir = absolute(file.parent / str(settings.get("docs_dir") or "docs"))
    if not docs_dir.is_dir():
        raise FactcheckError(f"{relative(file)}: the docs_dir {relative(docs_dir)} does not exist")
    refuse_misplaced_options(settings, file)
    options = read_options(plugin_settings(settings, "factcheck"), file)
    return Site(file.parent, options, file, docs_dir, settings)


def read_options(given: object, config_file: Path) -> Options:
    """Validate the plugin's options. An error names the config file."""
    return validate(Options, given or {}, f"{relative(config_file)}: factcheck")
