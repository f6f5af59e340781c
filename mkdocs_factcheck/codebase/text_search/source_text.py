"""A file's text, searchable whatever its layout and quotes. Line numbers count from 1."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from mkdocs_factcheck.codebase.text_search.comments import without_comment_marks, without_comments

Tokens = tuple[str, ...]

WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"""\d+(?:\.\d+)+|\w+|[^\w\s'"`‘’“”,;\\*]""")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def tokenize(text: str) -> Tokens:
    """Return the words and symbols of a text, without the quotes and separators that formatters change."""
    return tuple(_TOKEN.findall(text))


def word_parts(text: str) -> set[str]:
    """Return the words of a text in lower case, with `maxSize` and `max_size` split into their parts."""
    return {part.lower() for part in _WORD_PART.findall(text)}


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def extension(path: str) -> str:
    """Return a path's extension in lower case, without the dot."""
    return posixpath.splitext(path)[1][1:].lower()


class _JoinedLines:
    """Lines joined into one string, so that a search can run across them."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._text = "".join(lines)
        self._starts = list(accumulate(map(len, lines), initial=0))

    def find(self, needle: str) -> list[int]:
        numbers = []
        offset = self._text.find(needle)
        while offset >= 0:
            numbers.append(bisect_right(self._starts, offset))
            offset = self._text.find(needle, offset + len(needle))
        return numbers


def _delimited(tokens: Iterable[str]) -> str:
    return "".join(f" {token}\n" for token in tokens)


@dataclass(frozen=True, eq=False)
class SourceText:
    """One version of a file. Unless it is prose, searches skip its comments."""

    path: str
    text: str
    is_prose: bool = False

    @cached_property
    def lines(self) -> list[str]:
        """The lines, with comments blanked unless the file is prose."""
        lines = self.text.split("\n")
        return lines if self.is_prose else without_comments(lines, extension(self.path))

    @cached_property
    def written_lines(self) -> list[str]:
        """The lines with their comments."""
        return self.text.split("\n")

    @cached_property
    def with_comments(self) -> SourceText:
        """The same file as prose, so that searches include its comments."""
        if self.is_prose:
            return self
        return SourceText(self.path, without_comment_marks(self.text), is_prose=True)

    def line(self, number: int) -> str:
        return self.lines[number - 1]

    def find(self, *tokens: str) -> list[int]:
        """Return the line at which each occurrence of the tokens starts. Occurrences do not overlap."""
        return self._tokens.find(_delimited(tokens)) if tokens else []

    def find_name(self, name: str) -> list[int]:
        """Return the lines with the whole name: `--dry` is not in `--dry-run`, nor `/a` in `/a/b`."""
        found = self.find(*tokenize(name))
        if WORD.fullmatch(name):
            return self.matching(found, rf"(?<![a-z]-)\b{name}\b(?!-[a-z])")
        if re.fullmatch(r"\w*+[/-][\w/-]*[\w-]", name):
            return self.matching(found, re.escape(name) + r"(?![\w-]|/[\w:{<])")
        return found

    def find_substring(self, text: str) -> list[int]:
        """Return the lines that contain the text, ignoring case and word boundaries."""
        return self._lowercase.find(text.lower()) if text else []

    def matching(self, numbers: Sequence[int], pattern: str) -> list[int]:
        """Return the line numbers whose line matches the pattern, keeping their order and repeats."""
        hits = {number for number in set(numbers) if re.search(pattern, self.line(number))}
        return [number for number in numbers if number in hits]

    def lines_not_in(self, other: SourceText) -> dict[int, str]:
        """Return, by number, the lines that the other text does not have, or not as often."""
        available = Counter(line.strip() for line in other.lines)
        extra = {}
        for number, line in enumerate(self.lines, 1):
            text = line.strip()
            available[text] -= 1
            if text and available[text] < 0:
                extra[number] = text
        return extra

    @cached_property
    def words(self) -> set[str]:
        """The file's words in lower case."""
        return set(WORD.findall("\n".join(self.lines).lower()))

    @cached_property
    def _tokens(self) -> _JoinedLines:
        return _JoinedLines([_delimited(_TOKEN.findall(line)) for line in self.lines])

    @cached_property
    def _lowercase(self) -> _JoinedLines:
        return _JoinedLines([f"{line.lower()}\n" for line in self.lines])
