"""The difference between the merge base with a ref and the work tree."""

import re
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.source_tree import SourceFile
from mkdocs_factcheck.codebase.work_tree import is_code
from mkdocs_factcheck.engine.since.base_project import BaseProject
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute, decode
from mkdocs_factcheck.findings import Evidence, relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.code_search import OWN_RECORDS, PROSE_SUFFIXES
from mkdocs_factcheck.sources.git.diff import merge_base
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.git.past import PastRepository
from mkdocs_factcheck.sources.git.repository import Repository

_MAX_QUOTE = 160
_HEADER_LINES = 40
_LOCK_FILE_OR_ASSET = re.compile(r"(?:[.-]lock(?:\.json|\.ya?ml)?|\.(?:sum|svg|map|snap|pot?|min\.js|css))$")


@dataclass(frozen=True, slots=True)
class ChangedLine:
    """An added or removed line. A removed line has its old number."""

    path: str
    number: int
    text: str
    is_removed: bool


@dataclass(frozen=True)
class ChangedFile:
    """A file's lines before and after. A version that is absent, binary or too large has no lines."""

    path: str
    old_lines: list[str]
    new_lines: list[str]

    @property
    def is_prose(self) -> bool:
        return self.path.endswith(PROSE_SUFFIXES)

    @property
    def is_generated(self) -> bool:
        lines = self.new_lines or self.old_lines
        header = SourceFile(self.path, "\n".join(lines[:_HEADER_LINES]))
        return header.is_generated or _LOCK_FILE_OR_ASSET.search(self.path) is not None

    @cached_property
    def changed_lines(self) -> list[ChangedLine]:
        """The removed lines, then the added ones. One that only moved or was indented is neither."""
        removed = _surplus(self.old_lines, self.new_lines)
        added = _surplus(self.new_lines, self.old_lines)
        lines = [ChangedLine(self.path, number, text, is_removed=True) for number, text in removed]
        lines += [ChangedLine(self.path, number, text, is_removed=False) for number, text in added]
        return lines

    @cached_property
    def added_by_number(self) -> dict[int, ChangedLine]:
        return {line.number: line for line in self.changed_lines if not line.is_removed}

    @cached_property
    def removed_texts(self) -> set[str]:
        return {line.text for line in self.changed_lines if line.is_removed}


class Change:
    """What has changed since HEAD left a ref, committed or not.

    Raises SourceError if the clone lacks that commit or its files.
    """

    def __init__(self, project: Project, ref: str) -> None:
        self.project = project
        self.ref = ref
        repository = project.repository
        History(repository, project.root).require_clone()
        self.base_commit = merge_base(repository, ref)
        self._past = PastRepository(repository, self.base_commit)
        self.base_project = BaseProject(project, self._past)
        if repository.is_partial:
            self._require_old_files()

    @cached_property
    def files(self) -> dict[str, ChangedFile]:
        """The text files that differ, by their path from the top of the repository."""
        files = {}
        for path in self._past.old_blobs:
            file = self.root / path
            if file.is_symlink():  # It may lead out of the repository.
                continue
            old_content = _content(self._past, file)
            new_content = _content(self.project.repository, file)
            if old_content == new_content:
                continue
            changed = ChangedFile(path, _lines(old_content), _lines(new_content))
            if changed.old_lines != changed.new_lines:
                files[path] = changed
        return files

    @cached_property
    def code_files(self) -> list[ChangedFile]:
        """The changed files of the product: no prose, tests, lock files or generated code."""
        docs_dir = self.project.site.docs_dir
        docs_folder = relative(docs_dir, self.root) if docs_dir else None
        files = []
        for changed in self.files.values():
            is_product = is_code(changed.path, docs_folder) and not changed.is_prose
            if is_product and not changed.is_generated and not self._is_about_site(changed.path):
                files.append(changed)
        return files

    def _is_about_site(self, path: str) -> bool:
        """Whether a file is the site's config, the built site, or a record that this package keeps."""
        site = self.project.site
        site_dir = site.root / str((site.settings or {}).get("site_dir") or "site")
        file = self.root / path
        if file == site.config_file or file.is_relative_to(absolute(site_dir)):
            return True
        return any(fnmatchcase(path, pattern) for pattern in OWN_RECORDS)

    @cached_property
    def removed_prose(self) -> set[str]:
        """The text of each line that a page lost."""
        texts: set[str] = set()
        for changed in self.files.values():
            if changed.is_prose:
                texts |= changed.removed_texts
        return texts

    def quote(self, line: ChangedLine) -> Evidence:
        """Return a changed line as evidence."""
        source = f"{line.path}:{line.number}"
        text = line.text[:_MAX_QUOTE]
        if line.is_removed:
            return Evidence(f"{source} at {self.base_commit[:8]}", text, "removed")
        return Evidence(source, text, "code", file=self.root / line.path, line=line.number)

    @property
    def root(self) -> Path:
        return self.project.repository.root

    def file_at(self, file: Path) -> ChangedFile | None:
        """Return the changes to a file, or None if it has none."""
        return self.files.get(relative(file, self.root))

    @property
    def touches_only_prose(self) -> bool:
        return all(path.endswith(PROSE_SUFFIXES) for path in self._past.old_blobs)

    def _require_old_files(self) -> None:
        """Raise SourceError if a partial clone lacks an old file. Old findings would then look new."""
        for blob in self._past.old_blobs.values():
            if blob and not self._past.blobs.has(blob):
                advice = f"run `git diff --stat {self.base_commit[:8]}` once, which fetches them"
                raise SourceError(f"the clone is partial and lacks files of the base; {advice}")


def _content(repository: Repository, file: Path) -> bytes:
    try:
        return repository.read_file(file, limits.CODE_BYTES)
    except SourceError:
        return b""


def _lines(content: bytes) -> list[str]:
    try:
        text = decode(content).text
    except SourceError:
        return []
    if not text:
        return []
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _surplus(lines: list[str], other_lines: list[str]) -> list[tuple[int, str]]:
    """Return the number and stripped text of each line that the other version lacks, or has fewer of."""
    available = Counter(line.strip() for line in other_lines)
    surplus = []
    for number, line in enumerate(lines, start=1):
        text = line.strip()
        available[text] -= 1
        if text and available[text] < 0:
            surplus.append((number, text))
    return surplus
