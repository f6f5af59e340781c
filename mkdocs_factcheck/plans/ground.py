"""The two sides of a diff, ready to be searched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from mkdocs_factcheck import limits
from mkdocs_factcheck.plans.content import Content
from mkdocs_factcheck.plans.paths import extension, is_prose
from mkdocs_factcheck.plans.tokens import Phrase
from mkdocs_factcheck.plans.words import WORD, WordRun, stems_of, words_in
from mkdocs_factcheck.sources.git.diff import Diff, Snapshot

_KEPT_CHARACTERS = 24 * limits.MEGABYTE
_PARSED_FILES = 24


class _Side:
    """Reads files in bulk, and keeps as many as is cheap."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._texts: dict[str, str] = {}
        self._room = _KEPT_CHARACTERS
        self.content = lru_cache(_PARSED_FILES)(self._content)

    def _keep(self, path: str, text: str) -> None:
        if path not in self._texts and len(text) < self._room:
            self._texts[path], self._room = text, self._room - len(text)

    def preload(self, paths: Iterable[str]) -> None:
        for path, text in self._snapshot.texts(path for path in paths if path not in self._texts):
            self._keep(path, text)

    def index(self, paths: Iterable[str], words: frozenset[str]) -> dict[str, list[str]]:
        """The files that hold each of the words."""
        holders = defaultdict(list)
        for path, text in self._snapshot.texts(paths):
            self._keep(path, text)
            for word in words.intersection(words_in(text)):
                holders[word].append(path)
        return holders

    def _content(self, path: str) -> Content:
        text = self._texts[path] if path in self._texts else dict(self._snapshot.texts([path])).get(path, "")
        return Content(text, is_prose=is_prose(path), extension=extension(path))


class Ground:
    """`words` are all that will be searched for. `plans` quote the work, so they are no evidence of it."""

    def __init__(self, diff: Diff, words: frozenset[str], plans: Collection[str] = ()) -> None:
        self.diff, self._words, self._plans = diff, words, plans
        self._before, self._after = _Side(diff.before), _Side(diff.after)
        self.added_lines = lru_cache(_PARSED_FILES)(self._added_lines)
        self.added_words = lru_cache(_PARSED_FILES)(self._added_words)
        self.changed_stems = lru_cache(_PARSED_FILES)(self._changed_stems)

    @property
    def has_range(self) -> bool:
        """Without one, as in a related repository that lacks the base, only HEAD can be looked at."""
        return self.diff.start is not None

    def shown(self, path: str) -> str:
        name = self.diff.repository.name
        return f"{name}:{path}" if name else path

    def now(self, path: str) -> Content:
        return self._after.content(path)

    def then(self, path: str) -> Content:
        """The file as it was at the base, wherever it was."""
        return self._before.content(
            path if path in self.diff.before.files else self.diff.origins.get(path, path)
        )

    def is_readable(self, path: str) -> bool:
        """Whether each side that has the file has it as text."""
        sides = ((self.diff.after, self._after), (self.diff.before, self._before))
        blobs = ((snapshot.files.get(path), side) for snapshot, side in sides)
        return all(blob is None or blob.size == 0 or side.content(path).text for blob, side in blobs)

    def preload(self, paths: Collection[str]) -> None:
        self._before.preload(paths)
        self._after.preload(paths)

    def _added_lines(self, path: str) -> list[tuple[int, str]]:
        return self.now(path).lines_beyond(self.then(path))

    def _added_words(self, path: str) -> WordRun:
        return WordRun(text for _, text in self.added_lines(path))

    def _changed_stems(self, path: str, *, is_lost: bool) -> dict[str, int]:
        """The stems of the lines that a file gained or lost, each with the first line that has it."""
        now = self.now(path)
        if is_lost:
            lines = self.then(path).lines_beyond(now)
        else:
            lines = [(number, text) for number, text in self.added_lines(path) if not now.is_stub(number)]
        return {stem: number for number, text in reversed(lines) for stem in stems_of(text)}

    @cached_property
    def changed(self) -> list[str]:
        """The changed files that may be evidence."""
        return [path for path in self.diff.changed if path not in self._plans]

    @cached_property
    def added_by_name(self) -> dict[str, list[str]]:
        """The new files, by their name without its extension, and by that of their folder if it is new."""
        files = defaultdict(list)
        for path in self.changed:
            if path in self.diff.after.files and path not in self.diff.before.files:
                folder, _, name = path.rpartition("/")
                files[name.partition(".")[0]].append(path)
                if not self.diff.before.under(folder):
                    files[folder.rpartition("/")[2]].append(path)
        return dict(files)

    @cached_property
    def _holders_now(self) -> dict[str, list[str]]:
        return self._after.index(self.changed, self._words)

    @cached_property
    def _holders_then(self) -> dict[str, list[str]]:
        return self._before.index(self.changed, self._words)

    @cached_property
    def _holders_unchanged(self) -> dict[str, list[str]]:
        paths = (path for path in self.diff.after.files if path not in self.diff.changed)
        return self._after.index((path for path in paths if path not in self._plans), self._words)

    def changed_with(self, phrase: Phrase, *, at_base: bool = False) -> list[File]:
        """The changed files that have every word of the phrase."""
        return self._with_all(self._holders_then if at_base else self._holders_now, phrase)

    def unchanged_with(self, phrase: Phrase) -> list[File]:
        return self._with_all(self._holders_unchanged, phrase)

    def _with_all(self, holders: dict[str, list[str]], phrase: Phrase) -> list[File]:
        words = {word for token in phrase for word in WORD.findall(token)}
        lists = sorted((holders.get(word, []) for word in words), key=len)
        paths = set(lists[0]).intersection(*lists[1:]) if lists and lists[0] else ()
        return [File(self, path) for path in sorted(paths)]

    def changed_like(self, words: Iterable[str], count: int) -> list[str]:
        """The changed files that have most of the words; a rare word counts for more."""
        scores: dict[str, float] = defaultdict(float)
        for holders in sorted((self._holders_now.get(word, []) for word in sorted(set(words))), key=len):
            if len(holders) > 100 and scores:
                break
            for path in holders:
                scores[path] += 1 / len(holders)
        return sorted(scores, key=lambda path: -scores[path])[:count]


@dataclass(frozen=True, slots=True)
class File:
    """One file, on both sides of a diff."""

    ground: Ground
    path: str

    def __str__(self) -> str:
        return self.ground.shown(self.path)

    def at(self, line: int | None) -> str:
        return f"{self}:{line}" if line else str(self)

    @property
    def now(self) -> Content:
        return self.ground.now(self.path)

    @property
    def then(self) -> Content:
        return self.ground.then(self.path)

    @property
    def added_lines(self) -> list[tuple[int, str]]:
        return self.ground.added_lines(self.path)
