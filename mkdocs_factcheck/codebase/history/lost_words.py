"""Find the old files that may have declared a name, without parsing any.

A declaration that is gone left a line that is gone, and that line spells the name in some way: `--dry-run`
may have been `dry_run` or `DryRun`. So the words of such lines are indexed, ignoring case and separators.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.history.commit_tree import CommitTree
from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.git.process import BlobReader

# Lower case for letters and digits, and a space for every other byte.
_TO_WORDS = bytes(ord(chr(byte).lower()) if bytes([byte]).isalnum() else ord(" ") for byte in range(256))


@dataclass(frozen=True, slots=True)
class OldFile:
    """A version of a file, at a commit that had it."""

    commit: str
    path: str


class LostWords:
    """The words of the lines that old versions of files had, and that the work tree's versions lack."""

    def __init__(self, blobs: BlobReader, work_tree: SourceTree) -> None:
        self._blobs = blobs
        self._work_tree = work_tree
        self._seen_blobs: set[str] = set()
        # For each path, today's lines and the old ones that are indexed already.
        self._seen_lines: dict[str, set[bytes]] = {}
        self._files_by_word: defaultdict[bytes, list[OldFile]] = defaultdict(list)
        self.bytes_read = 0

    def add(self, commit: str, tree: CommitTree, path: str) -> None:
        """Index the version of a file at a commit."""
        blob = tree.changed_blobs[path]
        if blob in self._seen_blobs:
            return
        self._seen_blobs.add(blob)
        try:
            content = self._blobs.read(blob, limits.CODE_BYTES)
        except SourceError:
            return
        self.bytes_read += len(content)

        if path not in self._seen_lines:
            today = self._work_tree.file(path)
            text = today.text if today else ""
            self._seen_lines[path] = set(text.encode(errors="replace").splitlines())
        lost_lines = set(content.splitlines()) - self._seen_lines[path]
        self._seen_lines[path] |= lost_lines
        old_file = OldFile(commit, path)
        for word in set(_words_in(b"\n".join(lost_lines))):
            self._files_by_word[word].append(old_file)

    def files_with(self, words: Iterable[bytes]) -> list[OldFile]:
        """Return the old files that lost a line with one of these words, in the order of adding."""
        files = []
        for word in words:
            files += self._files_by_word.get(word, [])
        return list(dict.fromkeys(files))


def words_for(kind: DeclarationKind, name: str) -> list[bytes]:
    """Return the words of which one would stand in the declaration of a name."""
    spellings = [name]
    if kind is DeclarationKind.ENV:  # A settings class puts a prefix before the names of its fields.
        spellings.append(name.partition("_")[2])
    words = []
    for spelling in spellings:
        words += _words_in(spelling.encode(errors="replace"))[-1:]
    return words


def spelling_pattern(words: Iterable[bytes]) -> str:
    """Return a regular expression that matches these words with any separators, if case is ignored."""
    return "|".join("[-_]?".join(re.escape(letter) for letter in word.decode()) for word in words)


def _words_in(text: bytes) -> list[bytes]:
    return text.translate(_TO_WORDS, b"-_").split()
