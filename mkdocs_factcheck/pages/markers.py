"""The comments that speak to the checker."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mkdocs_factcheck.errors import FactcheckError, did_you_mean
from mkdocs_factcheck.pages.layout import Comment
from mkdocs_factcheck.rule_ids import RULE_IDS
from mkdocs_factcheck.text.characters import normalize_spaces

# What a marker starts with, behind `<!--`. The plugin strips published comments by it.
OPENING = re.compile(
    r"-*+\s*+(?:(?P<human>human[_-]input(?:[_-]\w+)?|(?-i:HUMAN INPUT)|human input(?=\s*:))\b\s*:?"
    # A fact's keys, behind a label that is mistyped or missing.
    r"|(?P<stray>fact[-_ ]?check\s*:(?=\s*\w+=)|(?:(?!facts?\b)f[\w-]{2,9}\s*:\s*)?"
    r"(?=(?:id=\S++\s++)?(?:file|url)=\S++\s++(?:key|symbol|css|regex)=))"
    r"|(?P<directive>factcheck\s*[:：]|fact[-_ ]?check(?:\s*[:：])?(?=\s*\b(?:ignore|off|on)\b))"
    r"|(?P<fact>fact\s*[:：]|facts?(?:\s*[:：]|(?=\s))(?=\s*(?:\w+=|[\w.+-]+\s*-->))))",
    re.IGNORECASE,
)
_KEY = re.compile(
    r"""\s*+(\w++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|[“„](.*?)[”“]|‘(.*?)’|([^\s"'“„‘]\S*+))(?!\S)"""
)
_QUOTE_SIGNS = re.compile(r"\n[ \t]*+(?>(?:>[ \t]*+)*)")


@dataclass(frozen=True, slots=True)
class HumanInput:
    comment: Comment
    note: str


@dataclass(frozen=True, slots=True)
class FactMarker:
    """Cites the fact `name`, or the one that `keys` declare in place."""

    comment: Comment
    name: str | None
    keys: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Directive:
    comment: Comment
    action: Literal["ignore", "off", "on"]
    rules: frozenset[str]


@dataclass(frozen=True, slots=True)
class Malformed:
    comment: Comment
    problem: str
    is_directive: bool = False


Marker = HumanInput | FactMarker | Directive | Malformed


def may_hold_markers(text: str) -> bool:
    """A quick look, which does not know code from prose."""
    return any(OPENING.match(text, comment.end()) for comment in re.finditer("<!--", text))


def read_marker(comment: Comment, source: str) -> Marker | None:
    """The marker that this comment is; None for an ordinary comment."""
    text = normalize_spaces(source[comment.start + 4 : comment.end])
    if not (opening := OPENING.match(text)):
        return None
    if not text.endswith("-->"):
        return Malformed(comment, "the marker is not closed with `-->`")
    if opening["stray"] is not None:
        return Malformed(comment, "a marker that cites a fact starts with `fact:`")
    body = _QUOTE_SIGNS.sub(" ", text[opening.end() : -1].rstrip("-")).strip()
    try:
        if opening["human"]:
            return HumanInput(comment, " ".join(body.split()))
        return _directive(comment, body) if opening["directive"] else _fact(comment, body)
    except FactcheckError as error:
        return Malformed(comment, str(error), bool(opening["directive"]))


def read_keys(text: str) -> dict[str, str]:
    """Read `key=value` pairs. Values are bare or quoted, and backslashes are literal."""
    keys: dict[str, str] = {}
    position, text = 0, text.strip()
    while position < len(text):
        if not (pair := _KEY.match(text, position)):
            rest = text[position : position + 40].strip()
            raise FactcheckError(f"expected key=value at `{rest}` (a value with spaces needs quotes)")
        if pair[1] in keys:
            raise FactcheckError(f"`{pair[1]}` is given twice")
        keys[pair[1]], position = pair[pair.lastindex or 0], pair.end()
    return keys


def _fact(comment: Comment, body: str) -> FactMarker:
    if not body:
        raise FactcheckError("the marker names no fact")
    if name := re.fullmatch(r"""["'“‘]?([\w.+-]+)["'”’]?""", body):
        return FactMarker(comment, name[1], {})
    return FactMarker(comment, None, read_keys(body))


def _directive(comment: Comment, body: str) -> Directive:
    """What follows ` -- ` is the author's reason."""
    action, *rules = re.split(r"[\s,]+", body.partition(" -- ")[0].lower().strip(" ,"))
    for rule in rules:
        if rule not in RULE_IDS:
            raise FactcheckError(f"unknown rule `{rule}`{did_you_mean(rule, RULE_IDS)}")
    match action:
        case "ignore" | "off" | "on":
            return Directive(comment, action, frozenset(rules or RULE_IDS))
    raise FactcheckError(f"expected `ignore`, `off` or `on` after `factcheck:`, not `{action}`")
