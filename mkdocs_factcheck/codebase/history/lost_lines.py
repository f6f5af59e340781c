"""Find the old files that may have declared a name, without parsing any.

Removing a declaration removes a line that has the name in some spelling: `--dry-run` may have been
`dry_run` or `DryRun`. So the removed lines are indexed by their words, ignoring case and separators.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.history.commit_tree import CommitTree
from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.git.process import BlobReader

# A table for `bytes.translate`: letters become lower case, digits stay, and any other byte becomes a space.
_TO_WORDS = bytes(ord(chr(byte).lower()) if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_MAX_CHARACTERS_BEFORE = 200
# The text that precedes a name in its declaration, but not in a comment, a message or most uses.
_BEFORE_DECLARED_NAME = re.compile(
    r"""
    (?: ^ \s* (?: (?:\w+|\([^()]*\)) \s+ ){0,3} (?:self\.)?   # the line's start, then keywords or a receiver
      | ["'`] -{0,2} (?:[\w./-]+[./])?                        # a string's start, then dashes or a path
      | \$\{                                                  # a shell variable
      | ^ \s* (?:async\ )? def\ .* [(,] \s*                   # a parameter
      | \benv\.
    ) \Z
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class OldFile:
    """A version of a file, at a commit that had it."""

    commit: str
    path: str


class LostLines:
    """The lines that old versions of files had, and that the work tree's versions lack."""

    def __init__(self, blobs: BlobReader, work_tree: SourceTree) -> None:
        self._blobs = blobs
        self._work_tree = work_tree
        self._seen_blobs: set[str] = set()
        # For each path, today's lines and the old ones that are indexed already.
        self._seen_lines: dict[str, set[bytes]] = {}
        self._text_by_file: dict[OldFile, str] = {}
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

        if path not in self._seen_lines:
            today = self._work_tree.file(path)
            text = today.text if today else ""
            self._seen_lines[path] = set(text.encode(errors="replace").splitlines())
        lost_lines = set(content.splitlines()) - self._seen_lines[path]
        self._seen_lines[path] |= lost_lines
        self.bytes_read += len(content)

        old_file = OldFile(commit, path)
        lost_text = b"\n".join(lost_lines)
        self._text_by_file[old_file] = lost_text.decode(errors="replace")
        for word in set(_words_in(lost_text)):
            self._files_by_word[word].append(old_file)

    def files_that_may_declare(self, kind: DeclarationKind, name: str) -> Iterator[OldFile]:
        """Yield the old files that lost a line which looks like the name's declaration."""
        last_part = _last_part(name)
        is_spelled_exactly = kind in (DeclarationKind.ENV, DeclarationKind.SYMBOL)
        spelling = re.escape(last_part) if is_spelled_exactly else f"(?i:{_any_spelling(last_part)})"
        yield from self._files_with(last_part, spelling)

        field = _without_env_prefix(kind, name)
        if field:
            annotated = self._files_with(field, f"(?i:{re.escape(field)})(?=:)")
            yield from (file for file in annotated if file.path.endswith(".py"))

    def _files_with(self, word: str, spelling: str) -> Iterator[OldFile]:
        key = b"".join(_words_in(word.encode(errors="replace")))
        for old_file in self._files_by_word.get(key, []):
            text = self._text_by_file[old_file]
            for match in re.finditer(rf"{spelling}(?![\w-])", text):
                before = text[max(match.start() - _MAX_CHARACTERS_BEFORE, 0) : match.start()]
                if _BEFORE_DECLARED_NAME.search(before.rpartition("\n")[2]):
                    yield old_file
                    break


def spelling_pattern(kind: DeclarationKind, name: str) -> str:
    """Return a regular expression for the ways in which code spells a name, if case is ignored."""
    return _any_spelling(_without_env_prefix(kind, name) or _last_part(name))


def _last_part(name: str) -> str:
    """Return `ttl` for `cache.ttl`, `dry-run` for `--dry-run` and `http2` for the extra `acme[http2]`."""
    parts = re.findall(r"\w[\w-]*", name)
    return parts[-1] if parts else name


def _without_env_prefix(kind: DeclarationKind, name: str) -> str:
    """Return `PAGE_SIZE` for the variable `ACME_PAGE_SIZE`, and an empty string for other kinds.

    A settings class derives such a variable from a prefix and the name of a field.
    """
    return _last_part(name).partition("_")[2] if kind is DeclarationKind.ENV else ""


def _any_spelling(word: str) -> str:
    """Return a regular expression for the word with or without separators between its letters."""
    letters = [letter for letter in word if letter.isalnum()]
    return "[-_]?".join(letters)


def _words_in(text: bytes) -> list[bytes]:
    return text.translate(_TO_WORDS, b"-_").split()
