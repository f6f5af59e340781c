"""The visible text of an HTML page."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from mkdocs_factcheck.errors import SourceError

_UNSEEN = frozenset({"head", "script", "style", "noscript", "template", "svg", "iframe", "-comment"})
_STRUCK = ("del", "s", "strike")
_LINE_THROUGH = re.compile(r"(?<![\w-])text-decoration(?:-line)?\s*:[^;]{0,100}line-through")
_BLOCKS = frozenset(
    {
        *("address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl", "dt"),
        *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
        *("hr", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "tr", "ul"),
    }
)


class Html:
    def __init__(self, source: str) -> None:
        self._tree = LexborHTMLParser(source)
        self.text = _visible(self._tree.body) if self._tree.body else ""

    def select(self, css: str) -> list[tuple[str, str]]:
        """The text of each element that matches, with that of the line which it is part of."""
        try:
            nodes = self._tree.css(css)
        except SelectolaxError:
            raise SourceError(f"`{css}` is not a valid CSS selector") from None
        current = [node for node in nodes if not any(map(_is_struck, _outwards(node)))]
        if nodes and not current:
            raise SourceError(f"`{css}` matches only text that is struck through; select what replaced it")
        # A hidden element, such as a closed tab, counts only if no visible one matches.
        nodes = [node for node in current if not any(map(_is_hidden, _outwards(node)))] or current
        return [(_own_text(node), _line_of(node) if len(nodes) < 100 else "") for node in nodes]

    def headlines(self) -> list[str]:
        return [node.text(strip=True) for node in self._tree.css("head > title, h1")[:3]]

    def has(self, css: str) -> bool:
        return self._tree.css_first(css) is not None

    def is_empty_app(self) -> bool:
        """Whether it has scripts, and an empty place for them to fill."""
        if not self.has("script:not([type*=json])"):
            return False
        mounts = "#root, #app, #__next, #__nuxt, app-root" + (
            ", div[id], main" if self.has("noscript") else ""
        )
        return not self.text or any(not _visible(mount) for mount in self._tree.css(mounts))


def _own_text(node: LexborNode) -> str:
    """Chosen by name, even a script or a `meta` element gives its content."""
    if node.tag == "meta":
        return node.attributes.get("content") or ""
    return node.text().strip() if node.tag in _UNSEEN else _visible(node)


def _line_of(node: LexborNode) -> str:
    while node.tag not in _BLOCKS and node.parent and node.parent.tag not in ("body", "head", "html"):
        node = node.parent
    return _visible(node)


def _is_struck(node: LexborNode) -> bool:
    return node.tag in _STRUCK or bool(_LINE_THROUGH.search(node.attributes.get("style") or ""))


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    style = (attributes.get("style") or "").replace(" ", "")
    return "hidden" in attributes or "display:none" in style or _is_struck(node)


def _outwards(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element, and those around it."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _visible(top: LexborNode) -> str:
    lines = (" ".join(line.split()) for line in "".join(_pieces(top)).split("\n"))
    return "\n".join(filter(None, lines))


def _pieces(top: LexborNode) -> Iterator[str]:
    pending: list[tuple[LexborNode, bool] | str] = [(top, False)]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
            continue
        node, keeps_lines = item
        if (tag := node.tag) == "-text":
            text = node.text_content or ""
            yield text if keeps_lines else text.replace("\n", " ")
        elif node is top or (tag not in _UNSEEN and not _is_hidden(node)):
            gap = "\n" if tag in _BLOCKS else " " if tag in ("td", "th", "sup") else ""
            children = [(child, keeps_lines or tag == "pre") for child in node.iter(include_text=True)]
            pending += gap, *reversed(children), gap
