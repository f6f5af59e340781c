"""Pages that a server sends in place of the real one. A value read from them would pass for a change."""

import re
from typing import TYPE_CHECKING

from mkdocs_factcheck.errors import Outage, SourceError

if TYPE_CHECKING:
    from mkdocs_factcheck.sources.documents import Document

# A stand-in says little. A long page is one only if its title says so, and nothing else.
_SHORT = 600
_HOLDING = re.compile(
    r"just a moment|checking (?:if|your) (?:browser|the site)|attention required|are you a robot"
    r"|verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)|unusual traffic"
    r"|(?:down|closed|offline) for (?:\w+ )?maintenance|be (?:right )?back (?:soon|shortly)|be right back"
    r"|(?:under|undergoing) (?:\w+ )?(?:maintenance|construction)|(?:is|are) temporarily unavailable"
    r"|complete the (?:captcha|security check)|domain (?:is|may be) for sale"
    # Manuals speak of these too, so they count only where they open a line.
    r"|^(?:error )?(?:\d{3}\W+)?(?:access denied|too many requests|rate limit exceeded"
    r"|(?:service |temporarily )+unavailable)",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_FOUND = re.compile(r"(?:error )?(?:404\b|(?:page )?not found)", re.IGNORECASE)
_LOGIN_TITLE = re.compile(r"(?:please )?(?:log|sign)[ -]?in\b", re.IGNORECASE)
_LOGIN_TEXT = re.compile(
    r"(?:log|sign)[ -]?in to (?:continue|view|see|access|read)"
    r"|(?:login|authentication) required|must be (?:logged|signed) in",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|needs?) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled)|^\W*loading\W*$",
    re.IGNORECASE,
)


def refuse(document: "Document", url: str) -> None:
    """Raise if the page is a holding page, a login wall or a shell that scripts fill."""
    text, html = document.text, document.html
    is_short = not document.format and len(text) <= _SHORT
    titles = [
        part.strip() for line in (html.headlines() if html else ()) for part in re.split(r" [-–—|·] ", line)
    ]
    signs = [sign for title in titles if (sign := _HOLDING.search(title)) and len(title) <= len(sign[0]) + 8]
    if sign := _HOLDING.search("\n".join([*titles, text])) if is_short else next(iter(signs), None):
        raise Outage(
            f'the server sent a holding page ("{sign[0]}"); try later, or cite an API or a plainer page'
        )
    if html is None:
        return
    if is_short and any(map(_NOT_FOUND.match, titles)):
        raise SourceError("the server says that the page was not found; update the `url`")
    is_titled_login = any(map(_LOGIN_TITLE.match, titles)) or bool(re.search(r"/(?:log|sign)[-_]?in\b", url))
    signs_of_login = is_titled_login + html.has("input[type=password]") + is_short
    if signs_of_login >= 2 or (is_short and _LOGIN_TEXT.search(text)):
        raise SourceError("the server sent a login page; give a token in `headers`, or cite a public page")
    if is_short and (_NEEDS_SCRIPTS.search(text) or html.is_empty_app()):
        raise SourceError(
            "the page is an empty shell that JavaScript fills; set `render: true` in the config"
        )
