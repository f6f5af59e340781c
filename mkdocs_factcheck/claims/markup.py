"""Find the markup that changes what a statement means, which a page's prose leaves out.

As prose, `~~not~~` is `not` and `10<sup>2</sup>` is `102`. Emphasis, links and comments change no meaning.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.excerpt import prose_offset
from mkdocs_factcheck.pages.layout import MASK

_TARGET = r"(?: \( (?:[^()\n]|\([^()\n]{0,200}\)){0,1000} \) | \[ [^\[\]\n]{0,200} \] )"
_MARKUP = re.compile(
    rf"""
      (?P<symbol>
          !\[ [^\[\]\n]{{0,500}} \] {_TARGET}?          # an image, such as a tick or a cross
        | <img\b [^<>]* >
        | :[a-z][\w+-]{{1,60}}:                         # an emoji or an icon
        | <(?P<drawn>math|svg)\b .{{0,2000}}? </(?P=drawn)>
        | \{{% [^{{}}]{{0,500}} %\}}                    # a template's condition
      )
    | < (?P<closing>/?) (?P<tag>[a-zA-Z][\w:-]*) (?P<attributes>[\s/][^<>]*)? >
    | (?P<attribute_list> \{{ [^{{}}\n]{{1,500}} \}} )
    | (?P<sign> ~+ | \^+ )
    | (?P<link> \] {_TARGET} | \[\^ )                   # a link's target, where ~ and ^ are literal
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SIGN = re.compile(r"[~^<{]|:\w")
_MEANINGFUL_TAGS = frozenset({"del", "s", "strike", "sup", "sub", "q", "bdo", "noscript"})
_MEANINGFUL_ATTRIBUTE = re.compile(
    r"""
    [\s{:]hidden\b | display\s*:\s*none | (?:opacity|font-size)\s*:\s*0(?![.\d])
    | line-through | vertical-align\s*:\s*(?:super|sub)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STRIKETHROUGH = "~~"
_UNDERLINE = "^^"
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class MarkupToken:
    """A piece of markup as it is written.

    Attributes:
        start: Its offset in the source.
        prose_offset: The offset of the prose that follows it.
        open_tags: The meaningful tags that are open after it.
    """

    text: str
    start: int
    prose_offset: int
    open_tags: str


class MeaningfulMarkup:
    """The markup of one page that strikes out, raises, lowers or hides words, or that replaces a word."""

    def __init__(self, page: Page) -> None:
        self._tokens = list(_read_tokens(page))
        self._strikethroughs = [token for token in self._tokens if token.text == _STRIKETHROUGH]

    def between(self, start: int, end: int) -> list[MarkupToken]:
        """Return the tokens that start between two offsets in the source."""
        first = bisect_left(self._tokens, start, key=_START)
        return self._tokens[first : bisect_left(self._tokens, end, key=_START)]

    def open_at(self, offset: int, block_start: int) -> str:
        """Return the markup that was opened before an offset in the source, and still applies there."""
        index = bisect_left(self._tokens, offset, key=_START)
        open_tags = self._tokens[index - 1].open_tags if index else ""
        first_in_block = bisect_left(self._strikethroughs, block_start, key=_START)
        is_struck = (bisect_left(self._strikethroughs, offset, key=_START) - first_in_block) % 2 == 1
        return open_tags + _STRIKETHROUGH if is_struck else open_tags


class _OpenTags:
    """Tracks which meaningful HTML tags are open. A `</span>` is meaningful only if its `<span>` was."""

    def __init__(self) -> None:
        self._stack_by_name: defaultdict[str, list[bool]] = defaultdict(list)
        self._meaningful_depth: dict[str, int] = {}

    def __str__(self) -> str:
        return "".join(f"<{name}>" for name in self._meaningful_depth)

    def update(self, tag: re.Match[str]) -> bool:
        """Record an opening or closing tag, and return whether it is meaningful."""
        name = tag["tag"].lower()
        stack = self._stack_by_name[name]
        if tag["closing"]:
            is_meaningful = bool(stack) and stack.pop()
            step = -1
        else:
            attributes = tag["attributes"] or ""
            is_meaningful = name in _MEANINGFUL_TAGS or bool(_MEANINGFUL_ATTRIBUTE.search(attributes))
            stack.append(is_meaningful)
            step = 1
        if is_meaningful:
            self._meaningful_depth[name] = self._meaningful_depth.get(name, 0) + step
            if self._meaningful_depth[name] == 0:
                del self._meaningful_depth[name]
        return is_meaningful


def _read_tokens(page: Page) -> Iterator[MarkupToken]:
    open_tags = _OpenTags()
    for match, offset in _markup_outside_prose(page):
        if match["symbol"]:
            text = f" {match[0]} "
        elif match["tag"]:
            text = match[0] if open_tags.update(match) else ""
        elif match["attribute_list"]:
            text = match[0] if _MEANINGFUL_ATTRIBUTE.search(match[0]) else ""
        else:
            text = match["sign"]
        if text and text != _UNDERLINE:
            yield MarkupToken(text, match.start(), offset, str(open_tags))


def _markup_outside_prose(page: Page) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each piece of markup that the parser removed, with the offset of the prose that follows it."""
    position = 0
    while match := _MARKUP.search(page.source, position):
        position = match.start() + 1
        is_plain_link = match["link"] and not _SIGN.search(match[0])
        if is_plain_link or _is_in_comment_or_code(page, match.start()):
            continue
        offset = prose_offset(page, match.start())
        if not _is_shown(page, match, offset):
            position = match.end()
            yield match, offset


def _is_shown(page: Page, match: re.Match[str], offset: int) -> bool:
    """Whether what looks like markup is text, or part of a formula. `offset` is its place in the prose."""
    prose = page.layout.prose
    if prose[offset - 1 : offset] == MASK:
        return True
    return prose[offset : offset + 1] in (match[0][0], MASK) and page.source_offset(offset) == match.start()


def _is_in_comment_or_code(page: Page, offset: int) -> bool:
    comments = page.layout.comments
    index = bisect_right(comments, offset, key=_START)
    if index and offset < comments[index - 1].end:
        return True
    block = page.block_at(offset)
    return block is not None and block.kind in ("code", "embed") and offset < block.end
