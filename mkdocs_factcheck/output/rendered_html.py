"""A page's HTML, reduced to the letters and digits that a reader sees, mapped back to the markup."""

import html
import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

# The start and the end of a piece of text. The end is exclusive.
Offsets = tuple[int, int]

_NOT_A_LETTER = re.compile(r"[\W_]+")
_CHARACTER_OR_ENTITY = re.compile(r"&#?\w{1,32};|.", re.DOTALL)
_MARKUP = re.compile(
    r"""
      <!--.*?(?:-->|\Z)
    # An element whose content is not text of the page.
    | <(script|style|svg|textarea|select)\b .*? (?:</\1>|\Z)
    # Line numbers, permalinks and footnote numbers, and diagrams and formulas that a script will read.
    | <(td|span|sup|pre|div|a)\ (?=[^<>]*?(?:class="(?:linenos|mermaid|arithmatex|headerlink)|id="fnref))
        .*? (?:</\2>|\Z)
    # Any other tag.
    | </?[a-z] (?>(?:[^<>"']|"[^"]*"|'[^']*')*) >
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_HEADING_ID = re.compile(r'<h[1-6]\b[^<>]*?\sid="([^"]+)"')


def letters_of(text: str) -> str:
    """Return only the letters and digits of the text."""
    return _NOT_A_LETTER.sub("", text)


class _Characters(NamedTuple):
    """The characters of a text run, an entity counting as one, and the number of letters up to each."""

    matches: list[re.Match[str]]
    letter_counts: list[int]


class RenderedHtml:
    """The HTML of a page's content.

    Attributes:
        text_runs: The pieces of text between the tags.
        comments: The offsets of each comment, by its text.
        letters: The letters and digits of all text runs.
    """

    def __init__(self, content: str) -> None:
        self.content = content
        self.text_runs: list[Offsets] = []
        self.comments: defaultdict[str, list[int]] = defaultdict(list)
        position = 0
        for markup in _MARKUP.finditer(content):
            if markup.start() > position:
                self.text_runs.append((position, markup.start()))
            position = markup.end()
            if markup[0].startswith("<!--"):
                self.comments[markup[0]].append(markup.start())
        self.text_runs.append((position, len(content)))

        run_letters = [letters_of(html.unescape(content[start:end])) for start, end in self.text_runs]
        self.letters = "".join(run_letters)
        self._first_letter_of_run = list(accumulate(map(len, run_letters), initial=0))
        self._characters_by_run: dict[int, _Characters] = {}

    def offset_before(self, letter: int, punctuation: str) -> int:
        """Return the offset before the nth letter, and before the punctuation if that precedes it."""
        characters, index = self._find_letter(letter)
        for sign in reversed(punctuation):
            if index > 0 and html.unescape(characters[index - 1][0]) == sign:
                index -= 1
        return characters[index].start()

    def offset_after(self, letter: int, punctuation: str) -> int:
        """Return the offset after the nth letter, and after the punctuation if it follows."""
        characters, index = self._find_letter(letter)
        for sign in punctuation:
            if index + 1 < len(characters) and html.unescape(characters[index + 1][0]) == sign:
                index += 1
        return characters[index].end()

    def heading_id_before(self, offset: int) -> str | None:
        """Return the id of the last heading that starts before the offset."""
        ids = _HEADING_ID.findall(self.content, 0, offset)
        return html.unescape(ids[-1]) if ids else None

    def _find_letter(self, letter: int) -> tuple[list[re.Match[str]], int]:
        """Return the characters of the text run that holds the nth letter, and its index among them."""
        run = bisect_right(self._first_letter_of_run, letter) - 1
        if run not in self._characters_by_run:
            self._characters_by_run[run] = self._split_run(run)
        matches, letter_counts = self._characters_by_run[run]
        index = bisect_right(letter_counts, letter - self._first_letter_of_run[run])
        return matches, min(index, len(matches) - 1)

    def _split_run(self, run: int) -> _Characters:
        start, end = self.text_runs[run]
        matches = list(_CHARACTER_OR_ENTITY.finditer(self.content, start, end))
        return _Characters(matches, list(accumulate(_count_letters(match[0]) for match in matches)))


def _count_letters(character_or_entity: str) -> int:
    if len(character_or_entity) == 1:
        return int(character_or_entity.isalnum())
    return len(letters_of(html.unescape(character_or_entity)))
