"""Pages that a server sends in place of the real one. A value read from them would look like a change."""

import re

from mkdocs_factcheck.errors import Outage, SourceError
from mkdocs_factcheck.sources.html import Html

# Holding pages are short. A longer page counts only if its title is little more than a holding phrase.
_SHORT_PAGE = 600
_MAX_EXTRA_TITLE_CHARACTERS = 8

_HOLDING_PHRASES = (
    # Checks for robots.
    "just a moment",
    "checking (?:if|your) (?:browser|the site)",
    "attention required",
    "are you a robot",
    "verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)",
    "unusual traffic",
    "complete the (?:captcha|security check)",
    # Maintenance.
    r"(?:down|closed|offline) for (?:\w+ )?maintenance",
    r"(?:under|undergoing) (?:\w+ )?(?:maintenance|construction)",
    "be (?:right )?back (?:soon|shortly)",
    "be right back",
    "(?:is|are) temporarily unavailable",
    "domain (?:is|may be) for sale",
    # Manuals mention these too, so they count only at the start of a line.
    r"^(?:error )?(?:\d{3}\W+)?(?:access denied|too many requests|rate limit exceeded)",
    r"^(?:error )?(?:\d{3}\W+)?(?:service |temporarily )+unavailable",
)
_LOGIN_PHRASES = (
    "(?:log|sign)[ -]?in to (?:continue|view|see|access|read)",
    "(?:login|authentication) required",
    "must be (?:logged|signed) in",
)
_SCRIPT_PHRASES = (
    "(?:enable|turn on|requires?|needs?) javascript",
    "javascript (?:is |must be )?(?:required|disabled|enabled)",
    r"^\W*loading\W*$",
)

_HOLDING = re.compile("|".join(_HOLDING_PHRASES), re.IGNORECASE | re.MULTILINE)
_LOGIN_TEXT = re.compile("|".join(_LOGIN_PHRASES), re.IGNORECASE)
_NEEDS_SCRIPTS = re.compile("|".join(_SCRIPT_PHRASES), re.IGNORECASE)
_NOT_FOUND_TITLE = re.compile(r"(?:error )?(?:404\b|(?:page )?not found)", re.IGNORECASE)
_LOGIN_TITLE = re.compile(r"(?:please )?(?:log|sign)[ -]?in\b", re.IGNORECASE)
_LOGIN_PATH = re.compile(r"/(?:log|sign)[-_]?in\b")
_TITLE_SEPARATOR = re.compile(r" [-–—|·] ")


def refuse_text(text: str) -> None:
    """Raise Outage if a plain text is a holding page."""
    if len(text) <= _SHORT_PAGE:
        _refuse_holding_phrase(text)


def refuse_html(html: Html, url: str) -> None:
    """Raise SourceError if the page is a holding page, a login wall or a shell that scripts fill."""
    titles = _title_parts(html)
    is_short = len(html.text) <= _SHORT_PAGE
    if is_short:
        _refuse_holding_phrase("\n".join([*titles, html.text]))
    for title in titles:
        phrase = _HOLDING.search(title)
        if phrase and len(title) - len(phrase[0]) <= _MAX_EXTRA_TITLE_CHARACTERS:
            _refuse_holding_phrase(title)

    if is_short and any(_NOT_FOUND_TITLE.match(title) for title in titles):
        raise SourceError("the server says that the page was not found; update the `url`")
    if _is_login_page(html, url, titles, is_short):
        raise SourceError("the server sent a login page; give a token in `headers`, or cite a public page")
    if is_short and (_NEEDS_SCRIPTS.search(html.text) or html.is_empty_app()):
        raise SourceError(
            "the page is an empty shell that JavaScript fills; set `render: true` in the config"
        )


def _title_parts(html: Html) -> list[str]:
    """Return the headlines, split where they add the site's name, as in "Sign in | Acme"."""
    parts = []
    for headline in html.headlines():
        parts += [part.strip() for part in _TITLE_SEPARATOR.split(headline)]
    return parts


def _refuse_holding_phrase(text: str) -> None:
    phrase = _HOLDING.search(text)
    if phrase:
        advice = "try later, or cite an API or a plainer page"
        raise Outage(f'the server sent a holding page ("{phrase[0]}"); {advice}')


def _is_login_page(html: Html, url: str, titles: list[str], is_short: bool) -> bool:
    """Whether the page is a login wall. A login form alone is not enough: many real pages have one."""
    if is_short and _LOGIN_TEXT.search(html.text):
        return True
    is_named_login = any(_LOGIN_TITLE.match(title) for title in titles) or bool(_LOGIN_PATH.search(url))
    signs = [is_named_login, html.has("input[type=password]"), is_short]
    return signs.count(True) >= 2
