"""The text that a reader sees in an HTML page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from mkdocs_factcheck.errors import SourceError

_TEXT_NODE = "-text"
_INVISIBLE_TAGS = frozenset({"head", "script", "style", "noscript", "template", "svg", "iframe", "-comment"})
_STRUCK_TAGS = ("del", "s", "strike")
_BLOCK_TAGS = frozenset(
    {
        *("address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl", "dt"),
        *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
        *("hr", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "tr", "ul"),
    }
)
_LINE_THROUGH = re.compile(r"(?<![\w-])text-decoration(?:-line)?\s*:[^;]{0,100}line-through")
# Where JavaScript frameworks put their page.
_APP_ROOTS = "#root, #app, #__next, #__nuxt, app-root"
# With this many matches, skip their quotes: they are slow to find, and nobody reads them.
_MAX_QUOTED = 100

# A superscript that continues the number before it: `$12<sup>.99</sup>`, `21<sup>st</sup>`.
_NUMBER_ENDING = re.compile(r"[.,]\d\d|st|nd|rd|th")
_WHOLE_PRICE = re.compile(r"[$€£] ?\d[\d,]*$")
_CENTS = re.compile(r"\d\d")


@dataclass(frozen=True, slots=True)
class SelectedText:
    """An element's text, with that of the block around it, and its line in the source if that is known."""

    text: str
    context: str
    line: int | None = None


def select_nodes(tree: LexborHTMLParser, css: str) -> list[LexborNode]:
    """Return the elements that match. Raises SourceError if the selector is invalid."""
    try:
        return tree.css(css)
    except SelectolaxError:
        raise SourceError(f"`{css}` is not a valid CSS selector") from None


class Html:
    """A parsed page. Its `text` has a line for each block."""

    def __init__(self, source: str) -> None:
        self._tree = LexborHTMLParser(source)
        self.text = _visible_text(self._tree.body) if self._tree.body else ""

    def select(self, css: str) -> list[SelectedText]:
        """Return the text of the elements that match, except those that are struck through."""
        nodes = select_nodes(self._tree, css)
        current = [node for node in nodes if not any(map(_is_struck, _with_ancestors(node)))]
        if nodes and not current:
            raise SourceError(f"`{css}` matches only text that is struck through; select what replaced it")

        # A hidden element, such as a closed tab, counts only if no visible one matches.
        visible = [node for node in current if not any(map(_is_hidden, _with_ancestors(node)))]
        chosen = visible or current
        if len(chosen) >= _MAX_QUOTED:
            return [SelectedText(_own_text(node), "") for node in chosen]
        return [SelectedText(_own_text(node), _visible_text(_block_around(node))) for node in chosen]

    def headlines(self) -> list[str]:
        """Return the title and the first top-level headings."""
        return [node.text(strip=True) for node in self._tree.css("head > title, h1")[:3]]

    def has(self, css: str) -> bool:
        return self._tree.css_first(css) is not None

    def is_empty_app(self) -> bool:
        """Whether it has scripts, and an empty place for them to fill."""
        if not self.has("script:not([type*=json])"):
            return False
        places = _APP_ROOTS
        if self.has("noscript"):
            places += ", div[id], main"
        return not self.text or any(not _visible_text(place) for place in self._tree.css(places))


def _own_text(node: LexborNode) -> str:
    """Return the text of a selected element. For a script or a `meta` element, that is its content."""
    if node.tag == "meta":
        return node.attributes.get("content") or ""
    if node.tag in _INVISIBLE_TAGS:
        return node.text().strip()
    return _visible_text(node)


def _block_around(node: LexborNode) -> LexborNode:
    while node.tag not in _BLOCK_TAGS and node.parent and node.parent.tag not in ("body", "head", "html"):
        node = node.parent
    return node


def _is_struck(node: LexborNode) -> bool:
    style = node.attributes.get("style") or ""
    return node.tag in _STRUCK_TAGS or _LINE_THROUGH.search(style) is not None


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    style = attributes.get("style") or ""
    return "hidden" in attributes or "display:none" in style.replace(" ", "") or _is_struck(node)


def _with_ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _visible_text(top: LexborNode) -> str:
    """Return the text within an element, with single spaces and a line for each block."""
    lines = "".join(_text_pieces(top)).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _text_pieces(top: LexborNode) -> list[str]:
    """Return the visible texts and the gaps between them. A page may be nested too deeply for recursion."""
    pieces: list[str] = []
    # A stack. Each entry is a gap, or a node and whether it is within a `pre`.
    pending: list[str | tuple[LexborNode, bool]] = [(top, False)]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        node, is_preformatted = item
        if node.tag == _TEXT_NODE:
            text = node.text_content or ""
            pieces.append(text if is_preformatted else text.replace("\n", " "))
        elif node is top or (node.tag not in _INVISIBLE_TAGS and not _is_hidden(node)):
            before, after = _gaps_around(node, pieces)
            pieces.append(before)
            pending.append(after)
            for child in reversed(list(node.iter(include_text=True))):
                pending.append((child, is_preformatted or node.tag == "pre"))
    return pieces


def _gaps_around(node: LexborNode, pieces_before: list[str]) -> tuple[str, str]:
    """Return what separates an element's text from the text before it and after it."""
    if node.tag in _BLOCK_TAGS:
        return "\n", "\n"
    if node.tag in ("td", "th"):
        return " ", " "
    if node.tag != "sup":
        return "", ""

    # Most superscripts are footnotes or exponents, which must not become digits of the number before them.
    text_before = "".join(piece[-20:] for piece in pieces_before[-8:])
    if not text_before[-1:].isdigit():
        return " ", " "
    own_text = node.text(deep=False)
    if _NUMBER_ENDING.fullmatch(own_text):
        return "", ""
    if _CENTS.fullmatch(own_text) and _WHOLE_PRICE.search(text_before):
        return ".", ""
    return " ", " "
