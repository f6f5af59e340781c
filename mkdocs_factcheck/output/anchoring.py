"""Find a stretch of a page's source in its rendered HTML.

Nothing is put into the Markdown to find the way, since that would change headings, links and code. Source
and HTML are both reduced to their letters and digits, and the stretch is known by those around it.
"""

import html
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.pages.excerpt import prose_offset
from mkdocs_factcheck.pages.layout import TEXT_KINDS

Stretch = tuple[int, int]

_SIGNS = re.compile(r"[\W_]+")
_CHARACTER = re.compile(r"&#?\w{1,32};|.", re.DOTALL)
# A comment; an element whose text is not the page's, or that a script will read; any other tag.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(script|style|svg|textarea|select)\b .*? (?:</\1>|\Z)
      | <(td|span|sup|pre|div|a)\ (?=[^<>]*?(?:class="(?:linenos|mermaid|arithmatex|headerlink)|id="fnref))
            .*? (?:</\2>|\Z)
      | </?[a-z] (?>(?:[^<>"']|"[^"]*"|'[^']*')*) >""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SEEN = TEXT_KINDS | {"code"}
_FAR, _NEAR = 60, 12


def _letters(text: str) -> str:
    return _SIGNS.sub("", text)


def _letter_count(character: str) -> int:
    return character.isalnum() if len(character) == 1 else len(_letters(html.unescape(character)))


class Rendering:
    """A page's HTML. `runs` has its stretches of text, and `comments` where each comment stands."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.runs: list[Stretch] = []
        self.comments: defaultdict[str, list[int]] = defaultdict(list)
        done = 0
        for markup in _MARKUP.finditer(content):
            if markup.start() > done:
                self.runs.append((done, markup.start()))
            done = markup.end()
            if markup[0].startswith("<!--"):
                self.comments[markup[0]].append(markup.start())
        self.runs.append((done, len(content)))
        pieces = [_letters(html.unescape(content[start:end])) for start, end in self.runs]
        self.letters = "".join(pieces)
        self._offsets = [0, *accumulate(map(len, pieces))]
        self._characters: dict[int, tuple[list[re.Match[str]], list[int]]] = {}

    def edge(self, letter: int, signs: str, step: int) -> int:
        """The offset before (`step` -1) or after (1) a letter, and past the `signs` if they stand there."""
        run = bisect_right(self._offsets, letter) - 1
        if run not in self._characters:
            found = list(_CHARACTER.finditer(self.content, *self.runs[run]))
            self._characters[run] = found, list(accumulate(_letter_count(each[0]) for each in found))
        characters, counts = self._characters[run]
        index = min(bisect_right(counts, letter - self._offsets[run]), len(characters) - 1)
        for sign in signs:
            if 0 <= index + step < len(characters) and html.unescape(characters[index + step][0]) == sign:
                index += step
        return characters[index].start() if step < 0 else characters[index].end()


class Original:
    """A page's source: its prose and its code, in reading order."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._blocks = [block for block in page.layout.blocks if block.kind in _SEEN]
        self._places: dict[Block, Stretch] = {}
        pieces, length = [], 0
        for block in _as_rendered(page):
            pieces.append(_letters(self._text(block, block.start, block.end)))
            self._places[block] = length, length + len(pieces[-1])
            length += len(pieces[-1])
        self._letters = "".join(pieces)

    def _text(self, block: Block, start: int, end: int) -> str:
        """What a reader sees of a block between two offsets in the source."""
        page = self._page
        if block.kind != "code":
            first = (
                block.prose_start
                if start <= block.start
                else max(prose_offset(page, start), block.prose_start)
            )
            last = block.prose_end if end >= block.end else min(prose_offset(page, end), block.prose_end)
            return page.layout.prose[first:last]
        return page.source[max(start, page.code_start(block)) : min(end, block.end)]

    def find(self, span: Span, rendering: Rendering, *, is_whole: bool) -> Stretch | None:
        """Where the HTML has the span. Unless the page `is_whole` there, a near match proves nothing."""
        key = attrgetter("start")
        opening = bisect_right(self._blocks, span.start, key=key) - 1
        blocks = self._blocks[max(opening, 0) : bisect_left(self._blocks, span.end, key=key)]
        words = "".join(self._text(block, span.start, span.end) for block in blocks).strip()
        if not (length := len(_letters(words))):
            return None
        own = len(_letters(self._text(blocks[0], blocks[0].start, span.start)))
        start = self._places[blocks[0]][0] + own
        rest = max(self._places[blocks[-1]][1] - start - length, 0)
        # Plugins add and move whole blocks, and macros or emoji change words within one.
        contexts = [(_FAR, _FAR), (min(own, _FAR), min(rest, _FAR)), (_FAR, 0), (0, _FAR)]
        contexts += [(_NEAR, _NEAR), (_NEAR, 0), (0, _NEAR), (0, 0)] if is_whole else []
        if (found := self._same_place(start, length, contexts, rendering.letters)) is None:
            return None
        before, after = (_SIGNS.match(text) for text in (words, words[::-1]))
        return (
            rendering.edge(found, before[0][::-1] if before else "", -1),
            rendering.edge(found + length - 1, after[0][::-1] if after else "", 1),
        )

    def _same_place(self, start: int, length: int, contexts: list[Stretch], rendered: str) -> int | None:
        """If a passage stands as often in the HTML as in the source, the nth there is the nth here."""
        guess = None
        for before, after in contexts:
            first = max(start - before, 0)
            passage = self._letters[first : start + length + after]
            if not (theirs := list(_occurrences(passage, rendered))):
                continue
            ours = list(_occurrences(passage, self._letters))
            place = theirs[min(bisect_left(ours, first), len(theirs) - 1)] + start - first
            if len(ours) == len(theirs):
                return place
            if guess is None and len(passage) >= 2 * _NEAR:
                guess = place
        return guess


def _as_rendered(page: Page) -> list[Block]:
    """The blocks with text in the order of the HTML: the titles of tabs above their set, footnotes last."""
    positions: dict[Block, tuple[bool, int]] = {}
    set_starts: dict[int, int] = {}  # For each depth, where the set of tabs that is open there starts.
    tab_start, footnote_end = None, 0
    for block in page.layout.blocks:
        if block.kind in _SEEN:
            position = tab_start if tab_start is not None and block.kind == "title" else block.start
            is_in_footnote = block.start < footnote_end
            positions[block] = is_in_footnote, position
        set_starts.pop(block.depth + 1, None)
        if block.kind == "box" and block.label.startswith("==="):
            tab_start = set_starts.setdefault(block.depth, block.start)
        else:
            tab_start = None
            set_starts.pop(block.depth, None)
        if block.kind == "footnote":
            footnote_end = max(footnote_end, block.end)
    return sorted(positions, key=positions.__getitem__)


def _occurrences(passage: str, text: str) -> Iterator[int]:
    offset = -1
    while (offset := text.find(passage, offset + 1)) >= 0:
        yield offset
