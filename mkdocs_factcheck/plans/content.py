"""Text as a run of tokens, so that layout, quotes and comments do not decide whether code arrived."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

Phrase = tuple[str, ...]

WORD = re.compile(r"\w+")
_SPACED = {code: code if WORD.match(chr(code)) else ord(" ") for code in range(128)}
_TOKEN = re.compile(r"""\d+(?:\.\d+)+|\w+|[^\w\s'"`‘’“”,;\\*]""")
_COMMENT = re.compile(
    r"(?:^|(?<=\s))(?:#(?:\s|$)|//|/\*(?:\s|\*|$)|<!--)|^\s*+(?:\*(?:\s|/|$)|-- |#[A-Z]{4})"
)
_BLOCK = re.compile(r"\s*+(?:\{?(/\*)(?=\s|\*|$)|(<!--)|r?(\"{3}|'{3}))")
_BLOCK_ENDS = {"/*": "*/", "<!--": "-->"}
_PROMISE = re.compile(r"\s*+<!--|\W*+(?:TODO|TBD|FIXME)\b")
# A version or a status code says as much as a word.
_FIGURE = re.compile(r"\d++(?>(?:\.\d++)+)|\d{3,}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_ENDING = re.compile(r"(?:ations?|ating|ated|ates?|ings?|ions?|ers?|ies|ied|ed|es|ly|(?<!s)s|e|y)$")
_UNFINISHED = re.compile(
    r"\b(?:NotImplemented\w*|[Nn]ot (?:yet )?implemented|todo!|unimplemented!|pytest\.skip\(|t\.Skip\w*\()"
    r"|^(?:throw|raise|panic)\b.*\b(?i:todo)\b|^assert True$"
)
_TO_WRITE = re.compile(r"\s*(?:it|test)(?:\.todo\(|\(.*=> *\{\s*\}\);?$)")
_EMPTY = re.compile(r"pass|\.\.\.|return(?: None| null| nil)?;?|[{}\s;]*")
_BODY_LINES = 300
_DEFINING = ("def", "class", "function", "fn", "func", "const", "type", "struct", "interface")
# Words that any item may hold, and that say nothing of what it is about.
_COMMON = frozenset(
    """
    a all also an and any are as be been behavior behaviour block both bottom but can case change class code
    constant content correct coverage current directory do doc docs documentation each end entries entry every
    exactly existing fail failing field file files first flag folder following function functions green has
    have helper helpers implementation is it its line lines list logic method minimal module more must need
    needed new now old one only option other our
    package page parameter proper red regression regressions same
    script section sections should some step support task test tests text them these they this those three
    top two unit up version was we will work
    """.split()  # noqa: SIM905
)


def phrase_of(text: str) -> Phrase:
    return tuple(_TOKEN.findall(text))


def words_in(text: str) -> list[str]:
    """As `WORD.findall`, and for most files several times quicker."""
    return text.translate(_SPACED).split() if text.isascii() else WORD.findall(text)


def without_comments(lines: Sequence[str]) -> list[str]:
    """A docstring is a comment too. A block that is never closed is none."""
    kept: list[str] = []
    end, opened, above = "", 0, ":"
    for number, line in enumerate(lines):
        code, start = line, 0
        if not end and (block := _BLOCK.match(line)) and (not block[3] or above.endswith(":")):
            mark = block[block.lastindex or 0]
            end, opened, start = _BLOCK_ENDS.get(mark, mark), number, block.end()
        if end and end in line[start:]:
            kept[opened:] = [""] * (number - opened)
            end, code = "", line[start:].partition(end)[2]
        kept.append(code[: found.start()] if (found := _COMMENT.search(code)) else code)
        above = above if line.startswith("#!") else kept[-1].rstrip() or above
    return kept


def stems_of(text: str) -> set[str]:
    """The words of a text and of its identifiers, without their endings."""
    parts = {part.lower() for word in set(WORD.findall(text)) for part in _PART.findall(word)}
    return {_stem(part) for part in parts}.union(_FIGURE.findall(text))


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    return word if len(stem) < 3 else stem[:-1] if stem[-1] == stem[-2] else stem


def keywords_of(words: Iterable[str]) -> tuple[str, ...]:
    parts = (part for word in words for part in re.findall(rf"[^\W\d_]{{2,}}|^(?:{_FIGURE.pattern})$", word))
    return tuple(part for part in parts if part.lower() not in _COMMON)


class Content:
    """A file's text. Comments are no part of code; prose has none."""

    def __init__(self, text: str, *, is_prose: bool) -> None:
        self.text, self.is_prose = text, is_prose

    @cached_property
    def lines(self) -> Sequence[str]:
        lines = self.text.split("\n")
        return lines if self.is_prose else without_comments(lines)

    @cached_property
    def with_comments(self) -> Content:
        return self if self.is_prose else Content(self.text, is_prose=True)

    @cached_property
    def _run(self) -> tuple[list[str], list[int], dict[str, list[int]]]:
        """The tokens, the one that each line starts with, and the places of each."""
        tokens: list[str] = []
        starts = []
        for line in self.lines:
            starts.append(len(tokens))
            tokens += _TOKEN.findall(line)
        places = defaultdict(list)
        for place, token in enumerate(tokens):
            places[token].append(place)
        return tokens, starts, places

    def find(self, phrase: Phrase) -> list[int]:
        """The number of the line at which each occurrence starts."""
        if not phrase or not self.text:
            return []
        tokens, starts, places = self._run
        rarest = min(range(len(phrase)), key=lambda index: len(places.get(phrase[index], ())))
        wanted = list(phrase)
        firsts = (place - rarest for place in places.get(phrase[rarest], ()) if place >= rarest)
        return [
            bisect_right(starts, first) for first in firsts if tokens[first : first + len(wanted)] == wanted
        ]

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
    def stems(self) -> set[str]:
        return stems_of("\n".join(self.lines))

    def defines(self, name: str) -> bool:
        return any(self.find((keyword, name)) for keyword in _DEFINING)

    def _body(self, number: int) -> list[str]:
        """The lines of the definition or section that starts at a line, without that one."""
        line, body = self.lines[number - 1], []
        indent = len(line) - len(line.lstrip())
        for later in self.lines[number : number + _BODY_LINES]:
            text = later.lstrip()
            if self.is_prose:
                ends = re.match(r"#+ ", text) and len(text.split()[0]) <= len(line.split()[0])
            else:
                ends = len(later) - len(text) <= indent and not text.startswith(")")
            if text and ends:
                break
            body += [text.rstrip()] if text else []
        return body

    def extent(self, number: int) -> int:
        """How many lines with words the definition or section at a line has."""
        if self.is_prose and not self.lines[number - 1].lstrip().startswith("#"):
            return 0
        return 1 + sum(bool(WORD.search(text)) for text in self._body(number))

    def definition_of(self, name: str) -> set[int]:
        """The numbers of the lines that define a function or class."""
        numbers: set[int] = set()
        for start in (number for keyword in _DEFINING for number in self.find((keyword, name))):
            filled = (
                number for number in range(start, len(self.lines) + 1) if self.lines[number - 1].strip()
            )
            numbers.update(islice(filled, len(self._body(start)) + 1))
        return numbers

    def table_of(self, name: str) -> set[int]:
        """The numbers of the lines of SQL that create or alter a table."""
        start = re.compile(rf"(?:create|alter) table [\w ]{{0,20}}?[\w.\"`]*?\b{name}\b", re.IGNORECASE)
        numbers, is_within = set(), False
        for number, line in enumerate(self.lines, 1):
            if is_within or start.search(line):
                numbers.add(number)
                is_within = ";" not in line
        return numbers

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
        if self.is_prose or not (kind := re.search(r"\b(def|function|func|fn|class) ", line)):
            return False
        # A class that only inherits, such as an exception, is whole.
        if (kind[1] == "class" and re.search(r"\(|\bextends\b", line)) or not line.endswith(
            (":", "{", "}", "pass", "...")
        ):
            return False
        rest = line.rpartition(")")[2].partition(
            ":" if kind[1] in ("def", "class") and "{" not in line else "{"
        )[2]
        statements = [text for text in (rest.strip(), *self._body(number)) if not _EMPTY.fullmatch(text)]
        return all(map(_UNFINISHED.search, statements))
