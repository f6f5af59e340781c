"""Both sides of a diff, ready to be searched."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.text_search.blocks import is_stub
from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText
from mkdocs_factcheck.plans.paths import is_prose
from mkdocs_factcheck.plans.words import stems_of
from mkdocs_factcheck.sources.git.diff import CommitFiles, Diff

_KEPT_CHARACTERS = 24 * limits.MEGABYTE
_PARSED_FILES = 48
_COMMON_WORD_FILES = 100


class _CommitTexts:
    """Reads a commit's files in bulk, and caches their texts up to a size limit."""

    def __init__(self, commit: CommitFiles) -> None:
        self._commit = commit
        self._texts: dict[str, str] = {}
        self._budget = _KEPT_CHARACTERS

    def load(self, paths: Iterable[str], words: frozenset[str] = frozenset()) -> dict[str, list[str]]:
        """Read the files, and return for each of the words the paths that contain it."""
        paths_by_word = defaultdict(list)
        for path, text in self._commit.texts(paths):
            if path not in self._texts and len(text) < self._budget:
                self._texts[path] = text
                self._budget -= len(text)
            for word in words.intersection(WORD.findall(text)):
                paths_by_word[word].append(path)
        return paths_by_word

    def read(self, path: str) -> SourceText:
        """Return the file's text, which is empty if the file is missing or binary."""
        texts = self._texts if path in self._texts else dict(self._commit.texts([path]))
        return SourceText(path, texts.get(path, ""), is_prose(path))


class DiffIndex:
    """A word index of a diff. Only `words` are indexed. The `plans` quote the work, so they are skipped."""

    def __init__(self, diff: Diff, words: frozenset[str], plans: Collection[str] = ()) -> None:
        self.diff = diff
        self.changed = [path for path in diff.changed if path not in plans]
        # A related repository may lack the base. Then only its HEAD is looked at.
        self.has_base = diff.start is not None
        self.versions = lru_cache(_PARSED_FILES)(self._read_versions)
        self._words = words
        self._plans = plans
        self._before = _CommitTexts(diff.before)
        self._after = _CommitTexts(diff.after)

    def display(self, path: str) -> str:
        name = self.diff.repository.name
        return f"{name}:{path}" if name else path

    def preload(self, paths: Collection[str]) -> None:
        self._before.load(paths)
        self._after.load(paths)

    def changed_with(self, words: Iterable[str], *, at_base: bool = False) -> list[DiffFile]:
        """Return the changed files that have all the words."""
        return self._with_all(self._words_before if at_base else self._words_after, words)

    def unchanged_with(self, words: Iterable[str]) -> list[DiffFile]:
        return self._with_all(self._words_unchanged, words)

    def changed_like(self, words: Iterable[str], count: int) -> list[str]:
        """Return the changed files that have most of the words. A rare word counts for more."""
        scores: defaultdict[str, float] = defaultdict(float)
        for paths in sorted((self._words_after.get(word, []) for word in sorted(set(words))), key=len):
            if scores and len(paths) > _COMMON_WORD_FILES:
                break
            for path in paths:
                scores[path] += 1 / len(paths)
        return [path for path, _ in Counter(scores).most_common(count)]

    @cached_property
    def added_by_name(self) -> dict[str, list[DiffFile]]:
        """The new files, by their name without its extension, and by that of their folder if it is new."""
        files = defaultdict(list)
        for path in self.changed:
            if path in self.diff.after.files and path not in self.diff.before.files:
                folder, _, name = path.rpartition("/")
                files[name.partition(".")[0]].append(DiffFile(self, path))
                if not self.diff.before.under(folder):
                    files[folder.rpartition("/")[2]].append(DiffFile(self, path))
        return dict(files)

    def _read_versions(self, path: str, with_comments: bool) -> FileVersions:
        old_path = path if path in self.diff.before.files else self.diff.origins.get(path, path)
        before, after = self._before.read(old_path), self._after.read(path)
        if with_comments:
            return FileVersions(before.with_comments, after.with_comments)
        return FileVersions(before, after)

    def _with_all(self, paths_by_word: dict[str, list[str]], words: Iterable[str]) -> list[DiffFile]:
        rarest_first = sorted((paths_by_word.get(word, []) for word in words), key=len)
        paths = set(rarest_first[0]).intersection(*rarest_first[1:]) if rarest_first else set()
        return [DiffFile(self, path) for path in sorted(paths)]

    @cached_property
    def _words_before(self) -> dict[str, list[str]]:
        return self._before.load(self.changed, self._words)

    @cached_property
    def _words_after(self) -> dict[str, list[str]]:
        return self._after.load(self.changed, self._words)

    @cached_property
    def _words_unchanged(self) -> dict[str, list[str]]:
        skipped = {*self.diff.changed, *self._plans}
        paths = [path for path in self.diff.after.files if path not in skipped]
        return self._after.load(paths, self._words)


@dataclass(frozen=True)
class FileVersions:
    before: SourceText
    after: SourceText

    @cached_property
    def added_lines(self) -> dict[int, str]:
        return self.after.lines_not_in(self.before)

    @cached_property
    def added_stems(self) -> dict[str, int]:
        """The stems of the new lines that are not stubs, each with the first line that has it."""
        stems: dict[str, int] = {}
        for number, text in reversed(self.added_lines.items()):
            if not is_stub(self.after, number):
                stems |= dict.fromkeys(stems_of(text), number)
        return stems

    @cached_property
    def removed_stems(self) -> set[str]:
        return stems_of("\n".join(self.before.lines_not_in(self.after).values()))


@dataclass(frozen=True, slots=True)
class DiffFile:
    """One file on both sides of a diff. Its text is read on use."""

    index: DiffIndex
    path: str
    with_comments: bool = False

    def __str__(self) -> str:
        return self.index.display(self.path)

    def at(self, line: int | None) -> str:
        return f"{self}:{line}" if line else str(self)

    @property
    def versions(self) -> FileVersions:
        return self.index.versions(self.path, self.with_comments)

    @property
    def before(self) -> SourceText:
        return self.versions.before

    @property
    def after(self) -> SourceText:
        return self.versions.after

    @property
    def is_readable(self) -> bool:
        """Whether each side that has the file has it as text."""
        old_blob = self.index.diff.before.files.get(self.path)
        new_blob = self.index.diff.after.files.get(self.path)
        sides = ((old_blob, self.before), (new_blob, self.after))
        return all(blob is None or blob.size == 0 or source.text for blob, source in sides)
