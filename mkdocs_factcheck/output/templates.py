"""HTML from the templates in `assets`. Every value is escaped, and only a web address becomes a link."""

import re
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from mkdocs_factcheck.findings import Level, Status
from mkdocs_factcheck.output.links import mark_id
from mkdocs_factcheck.output.text import visible
from mkdocs_factcheck.output.view import SiteView
from mkdocs_factcheck.wording import pluralize

_ASSETS = Path(__file__).with_name("assets")
_BACKTICKS_OR_MARKER = re.compile(r"`([^`]{1,200})`|(&lt;!--.{1,200}?--&gt;)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


class Badge(NamedTuple):
    """A word with an icon. `tone` names the icon and its colour in the style sheets."""

    tone: str
    word: str


LEVEL_BADGES = {
    Level.ERROR: Badge("bad", "Error"),
    Level.WARN: Badge("warn", "Warning"),
    Level.INFO: Badge("info", "Advice"),
}
STATUS_BADGES = {
    Status.ERROR: Badge("bad", "Error"),
    Status.DRIFT: Badge("warn", "Drift"),
    Status.CONTENT_MISMATCH: Badge("differs", "Mismatch"),
    Status.NEW: Badge("info", "New"),
    Status.UNCHECKED: Badge("none", "Unchecked"),
    Status.OK: Badge("ok", "OK"),
}


def render(template: str, view: SiteView, **values: object) -> str:
    """Render a template of the `assets` folder."""
    return _environment().get_template(template).render(view=view, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_sanitize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        message=_format_message, pluralize=pluralize, timestamp=_format_time, upper_first=_upper_first
    )
    environment.tests.update(web_address=_WEB_ADDRESS.fullmatch)
    environment.globals.update(
        asset=_read_asset,
        mark_id=mark_id,
        Badge=Badge,
        LEVEL_BADGES=LEVEL_BADGES,
        STATUS_BADGES=STATUS_BADGES,
    )
    return environment


@pass_context
def _sanitize(context: Context, value: object) -> object:
    """Prepare any value that a template prints: text loses credentials, local paths and control codes."""
    if value is None:
        return ""
    if isinstance(value, str) and not isinstance(value, Markup):
        return visible(context["view"].redact(value))
    return value


@pass_context
def _format_message(context: Context, text: str) -> Markup:
    """Return a message as HTML, in which markers and words in backticks are code."""
    escaped = str(escape(_sanitize(context, text)))
    return Markup(_BACKTICKS_OR_MARKER.sub(r"<code>\1\2</code>", escaped))


def _upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def _format_time(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


@cache
def _read_asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))
