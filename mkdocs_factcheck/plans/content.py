"""What a file holds: its phrases, its definitions, and which of those are only stubs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from mkdocs_factcheck.plans.comments import without_comments
from mkdocs_factcheck.plans.tokens import Phrase, TokenRun
from mkdocs_factcheck.plans.words import WORD, lower_words, stems_of

_PROMISE = re.compile(r"\s*+<!--|\W*+(?:TODO|TBD|FIXME)\b")
_UNFINISHED = re.compile(
    r"\b(?:NotImplemented\w*|[Nn]ot (?:yet )?implemented|todo!|unimplemented!|pytest\.skip\(|t\.Skip\w*\()"
    r"|^(?:throw|raise|panic)\b.*\b(?i:todo)\b|^assert True$"
)
_TO_WRITE = re.compile(r"\s*(?:it|test)(?:\.todo\(|\(.*=> *\{\s*\}\);?$)")
_SKIPPED = re.compile(r"\s*+(?:@(?:pytest\.mark\.skip|unittest\.skip|Disabled|Ignore)\b|#\[ignore)")
_EMPTY = re.compile(r"pass|\.\.\.|return(?: None| null| nil)?;?|[{}\s;]*")
_BODY_LINES = 300
_DEFINING = ("def", "class", "function", "fn", "func", "const", "type", "struct", "interface")


class Content:
    """A file's text. Comments are no part of code; prose has none."""

    def __init__(self, text: str, *, is_prose: bool, extension: str = "") -> None:
        self.text, self.is_prose, self.extension = text, is_prose, extension

    @cached_property
    def lines(self) -> Sequence[str]:
        lines = self.text.split("\n")
        return lines if self.is_prose else without_comments(lines, self.extension)

    @cached_property
    def with_comments(self) -> Content:
        return self if self.is_prose else Content(self.text, is_prose=True)

    @cached_property
    def _tokens(self) -> TokenRun:
        return TokenRun(self.lines)

    def find(self, phrase: Phrase) -> list[int]:
        """The number of the line at which each occurrence starts."""
        return self._tokens.lines_with(phrase) if phrase and self.text else []

    def matching(self, numbers: Sequence[int], pattern: str) -> list[int]:
        """Those of the lines that have the pattern. A long line may be among them many times."""
        hits = {number for number in set(numbers) if re.search(pattern, self.lines[number - 1])}
        return [number for number in numbers if number in hits]

    @cached_property
    def _lowered(self) -> tuple[str, list[int]]:
        """The text in lower case, and where each line starts in it."""
        lines = [line.lower() for line in self.lines]
        return "\n".join(lines), list(accumulate((len(line) + 1 for line in lines), initial=0))

    def lines_with(self, text: str) -> Iterator[int]:
        """The numbers of the lines that hold the text in any case, also within a word."""
        (whole, starts), number = self._lowered, 0
        while (offset := whole.find(text.lower(), starts[number])) >= 0:
            yield (number := bisect_right(starts, offset))

    def lines_beyond(self, other: Content) -> list[tuple[int, str]]:
        """The lines that the other does not have, or not as often, with their numbers."""
        spare = Counter(line.strip() for line in other.lines)
        beyond = []
        for number, line in enumerate(self.lines, 1):
            spare[text := line.strip()] -= 1
            if text and spare[text] < 0:
                beyond.append((number, text))
        return beyond

    @cached_property
    def words(self) -> set[str]:
        return set(lower_words(self.lines))

    @cached_property
    def stems(self) -> set[str]:
        return stems_of("\n".join(self.lines))

    def defines(self, name: str) -> bool:
        return any(self.find((keyword, name)) for keyword in _DEFINING)

    def _end(self, number: int, longest: int) -> int:
        """The last line of the definition or section that starts at a line."""
        line, last = self.lines[number - 1], min(number + longest, len(self.lines))
        indent = len(line) - len(line.lstrip())
        for index in range(number, last):
            text = self.lines[index].lstrip()
            if self.is_prose:
                ends = re.match(r"#+ ", text) and len(text.split()[0]) <= len(line.split()[0])
            else:
                ends = len(self.lines[index]) - len(text) <= indent and not text.startswith((")", "{"))
            if text and ends:
                return index
        return last

    def _body(self, number: int) -> list[str]:
        """The lines of the definition or section that starts at a line, without that one."""
        return [
            text for line in self.lines[number : self._end(number, _BODY_LINES)] if (text := line.strip())
        ]

    def extent(self, number: int) -> int:
        """How many lines with words the definition or section at a line has."""
        if self.is_prose and not self.lines[number - 1].lstrip().startswith("#"):
            return 0
        return 1 + sum(bool(WORD.search(text)) for text in self._body(number))

    def definition_of(self, name: str) -> set[int]:
        """The numbers of the lines that define a function or class, its methods elsewhere included."""
        starts = [number for keyword in _DEFINING for number in self.find((keyword, name))]
        starts += self.matching(self.find((name,)), rf"^(?:func \([^()]*|impl\b.*)\b{name}\b|^{name}\.")
        decorators = self.matching([start - 1 for start in starts if start > 1], r"^\s*+@")
        return self._blocks(starts).union(decorators)

    def entry_of(self, name: str) -> set[int]:
        """The numbers of the lines under a key, as in YAML or JSON."""
        return self._blocks(self.matching(self.find((name, ":")), rf"^\W*{name}\W*$"))

    def _blocks(self, starts: list[int]) -> set[int]:
        return _covered(starts, lambda start: self._end(start, len(self.lines)))

    def table_of(self, name: str) -> set[int]:
        """The numbers of the lines of SQL that create or alter a table."""
        statement = rf"(?i)(?:create|alter) table [\w ]{{0,20}}?[\w.\"`]*?\b{name}\b"
        return _covered(self.matching(self.find((name,)), statement), self._statement_end)

    def _statement_end(self, start: int) -> int:
        last = len(self.lines)
        return next((number for number in range(start, last) if ";" in self.lines[number - 1]), last)

    def is_under(self, number: int, key: str) -> bool:
        """Whether the key is on the line, on one that it is nested in, or in the `[table]` above it."""
        depth = len(self.lines[number - 1]) + 1
        for line in reversed(self.lines[max(number - _BODY_LINES, 0) : number]):
            indent, is_table = len(line) - len(line.lstrip()), line.startswith("[")
            if is_table or (line.strip() and indent < depth):
                if is_table or key.lower() in line.lower():
                    return key.lower() in line.lower()
                depth = indent
        return False

    @property
    def is_scaffold(self) -> bool:
        """Whether it defines functions, and none of them does anything yet."""
        numbers = [
            number
            for number, line in enumerate(self.lines, 1)
            if re.match(r"\s*+(?:\w+ ){0,3}(?:def|function|func|fn) |\s*+(?:it|test)[.(]", line)
        ]
        # An interface is whole without bodies.
        is_abstract = re.search(r"\b(?:Protocol|abstractmethod|overload)\b|: \.\.\.", self.text)
        is_small = sum(bool(line.strip()) for line in self.lines) <= 4 * len(numbers) + 2
        return bool(numbers) and is_small and not is_abstract and all(map(self.is_stub, numbers))

    def is_stub(self, number: int) -> bool:
        """Whether the line defines a function or class that does nothing yet, or only promises some text."""
        line = self.lines[number - 1].rstrip()
        if (_PROMISE if self.is_prose else _TO_WRITE).match(line):
            return True
        if number > 1 and _SKIPPED.match(self.lines[number - 2]):
            return True
        if self.is_prose or not (kind := re.search(r"\b(def|function|func|fn|class) ", line)):
            return False
        # A class that only inherits, such as an exception, is whole.
        if kind[1] == "class" and re.search(r"\(|\bextends\b", line):
            return False
        if not line.endswith((":", "{", "}", "pass", "...")):
            return False
        opener = ":" if kind[1] in ("def", "class") and "{" not in line else "{"
        rest = line.rpartition(")")[2].partition(opener)[2]
        statements = [text for text in (rest.strip(), *self._body(number)) if not _EMPTY.fullmatch(text)]
        return all(map(_UNFINISHED.search, statements))


def _covered(starts: list[int], end_of: Callable[[int], int]) -> set[int]:
    """The lines of the blocks at these starts. One that starts within another ends within it."""
    numbers: set[int] = set()
    for start in sorted(starts):
        if start not in numbers:
            numbers.update(range(start, end_of(start) + 1))
    return numbers
