"""The visible text of an HTML page, and whether it is the page that was asked for."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from ..errors import Outage, SourceError

_UNSEEN = frozenset({"head", "script", "style", "noscript", "template", "svg", "iframe", "-comment"})
_BLOCKS = frozenset(
    {
        *("address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl", "dt"),
        *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
        *("hr", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "tr", "ul"),
    }
)
# A page that stands in for another says little. A long one that has these words is about them.
_SHORT = 600
_HOLDING = re.compile(
    r"just a moment|checking (?:if|your) (?:browser|the site)|attention required|access denied"
    r"|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)|are you a robot"
    r"|(?:down|closed|offline) for (?:\w+ )?maintenance"
    r"|(?:under|undergoing) (?:\w+ )?(?:maintenance|construction)"
    r"|temporarily unavailable|service unavailable|be (?:right )?back (?:soon|shortly)|be right back"
    r"|unusual traffic|complete the (?:captcha|security check)|domain (?:is|may be) for sale",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(r"^\W*(?:error )?(?:404\b|(?:page )?not found)", re.IGNORECASE)
_LOGIN = re.compile(
    r"^\W*(?:please )?(?:log|sign)[ -]?in\b|(?:log|sign)[ -]?in to (?:continue|view|see|access|read)"
    r"|(?:login|authentication) required|must be (?:logged|signed) in",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|needs?) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled)"
    r"|^\W*loading\W*$",
    re.IGNORECASE,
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
        return [(_own_text(node), _line_of(node) if len(nodes) < 100 else "") for node in nodes]

    def refuse_stand_in(self, url: str) -> None:
        """Raise if this is not the page itself, since a value read from it would pass for a change."""
        if len(self.text) > _SHORT:
            return
        headline = "\n".join(node.text(strip=True) for node in self._tree.css("title, h1"))
        if sign := _HOLDING.search(f"{headline}\n{self.text}"):
            raise Outage(
                f'the server sent a holding page ("{sign[0]}"); try later, or cite an API or a plainer page'
            )
        if _NOT_FOUND.search(headline):
            raise SourceError("the server says that the page was not found; update the `url`")
        asks_login = _LOGIN.search(headline or self.text) or re.search(r"/(?:log|sign)[-_]?in\b", url)
        if asks_login or self._tree.css_first("input[type=password]"):
            raise SourceError(
                "the server sent a login page; give a token in `headers`, or cite a public page"
            )
        if _NEEDS_SCRIPTS.search(self.text) or self._is_empty_app():
            raise SourceError(
                "the page is an empty shell that JavaScript fills; set `render: true` in the config"
            )

    def _is_empty_app(self) -> bool:
        if not self._tree.css_first("script:not([type*=json])"):
            return False
        mounts = self._tree.css("#root, #app, #__next, #__nuxt, app-root")
        return not self.text or any(not _visible(mount) for mount in mounts)


def _own_text(node: LexborNode) -> str:
    """Chosen by name, even a script or a `meta` element gives its content."""
    if node.tag == "meta":
        return node.attributes.get("content") or ""
    return node.text().strip() if node.tag in _UNSEEN else _visible(node)


def _line_of(node: LexborNode) -> str:
    while node.tag not in _BLOCKS and node.parent and node.parent.tag not in ("body", "head", "html"):
        node = node.parent
    return _visible(node)


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(" ", "")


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
            gap = "\n" if tag in _BLOCKS else " " if tag in ("td", "th") else ""
            children = [(child, keeps_lines or tag == "pre") for child in node.iter(include_text=True)]
            pending += gap, *reversed(children), gap
