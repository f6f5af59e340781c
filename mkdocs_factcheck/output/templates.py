"""HTML from the templates in `assets`. Every value is escaped, and only a web address becomes a link."""

import re
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Level, Span, Status
from mkdocs_factcheck.output.text import visible
from mkdocs_factcheck.output.view import View
from mkdocs_factcheck.wording import pluralize

_ASSETS = Path(__file__).with_name("assets")
_CODE = re.compile(r"`([^`]{1,200})`|(&lt;!--.{1,200}?--&gt;)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


class Look(NamedTuple):
    """A tone has a colour and a shape of its own, and stands beside a word."""

    tone: str
    word: str


LEVELS = {
    Level.ERROR: Look("bad", "Error"),
    Level.WARN: Look("warn", "Warning"),
    Level.INFO: Look("info", "Advice"),
}
_STATUSES = {
    Status.ERROR: Look("bad", "Error"),
    Status.DRIFT: Look("warn", "Drift"),
    Status.CONTENT_MISMATCH: Look("differs", "Mismatch"),
    Status.NEW: Look("info", "New"),
    Status.UNCHECKED: Look("none", "Unchecked"),
    Status.OK: Look("ok", "OK"),
}


def anchor(span: Span, view: View) -> str:
    """The id of the mark on a span."""
    return f"fc-{digest(view.name(span.file))[:4]}-{span.line}-{span.column}-{span.end - span.start}"


@pass_context
def _shown(context: Context, value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return "" if value is None else value
    return visible(context["view"].public(value))


@pass_context
def _message(context: Context, text: str) -> Markup:
    """A message, with a marker, or what stands in backticks, as code."""
    return Markup(_CODE.sub(r"<code>\1\2</code>", str(escape(_shown(context, text)))))


def _moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # A build compiles the report to fill it once.
    )
    environment.filters |= {"message": _message, "counted": pluralize, "moment": _moment}
    environment.tests["web_address"] = _WEB_ADDRESS.fullmatch
    environment.globals |= {"asset": _asset, "anchor": anchor}
    environment.globals |= {"Look": Look, "LEVELS": LEVELS, "STATUSES": _STATUSES}
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((_ASSETS / name).read_text(encoding="utf-8"))


def fill(template: str, view: View, **values: object) -> str:
    return _environment().get_template(template).render(view=view, **values)
