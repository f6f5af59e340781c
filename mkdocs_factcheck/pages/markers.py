"""Markers: the HTML comments that are addressed to the checker."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.pages.layout import Comment
from mkdocs_factcheck.rule_ids import RULE_IDS, unknown_rule_message
from mkdocs_factcheck.text.characters import normalize_spaces

# What a marker starts with, after `<!--`. Near misses match too, so that they are reported.
OPENING = re.compile(
    r"""
    -*+ \s*+
    (?:
        (?P<human> human[_-]input(?:[_-]\w+)? | (?-i:HUMAN\ INPUT) | human\ input(?=\s*:) ) \b \s* :?
      | (?P<mislabelled>  # A fact's keys, after a label that is mistyped or missing.
            fact[-_\ ]?check \s* : (?=\s*\w+=)
          | (?: (?!facts?\b) f[\w-]{2,9} \s* : \s* )?
            (?= (?:id=\S++\s++)? (?:file|url)=\S++ \s++ (?:key|symbol|css|regex)= )
        )
      | (?P<directive> factcheck\s*[:：] | fact[-_\ ]?check (?:\s*[:：])? (?=\s*\b(?:ignore|off|on)\b) )
      | (?P<fact> fact\s*[:：] | facts? (?:\s*[:：]|(?=\s)) (?=\s*(?:\w+=|[\w.+-]+\s*-->)) )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_KEY_AND_VALUE = re.compile(
    r"""
    \s*+ (\w++) \s*+ = \s*+
    (?: "([^"]*)" | '([^']*)' | [“„](.*?)[”“] | ‘(.*?)’ | ([^\s"'“„‘]\S*+) )
    (?!\S)
    """,
    re.VERBOSE,
)
_FACT_NAME = re.compile(r"""["'“‘]?([\w.+-]+)["'”’]?""")
_LINE_BREAK_WITH_MARGIN = re.compile(r"\n[ \t]*+(?>(?:>[ \t]*+)*)")


@dataclass(frozen=True, slots=True)
class HumanInput:
    """A placeholder for a value that a person still has to fill in."""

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
    """Switches rules off for a part of the page, or on again."""

    comment: Comment
    action: Literal["ignore", "off", "on"]
    rules: frozenset[str]


@dataclass(frozen=True, slots=True)
class Malformed:
    """A comment that was meant as a marker, and cannot be read."""

    comment: Comment
    problem: str
    is_directive: bool = False


Marker = HumanInput | FactMarker | Directive | Malformed


def may_hold_markers(text: str) -> bool:
    """Whether the text has anything like a marker, even in a code block. This needs no parsing."""
    return any(OPENING.match(text, comment.end()) for comment in re.finditer("<!--", text))


def read_marker(comment: Comment, source: str) -> Marker | None:
    """Parse a comment as a marker. Return None for an ordinary comment."""
    text = normalize_spaces(source[comment.start + len("<!--") : comment.end])
    opening = OPENING.match(text)
    if not opening:
        return None
    if not text.endswith("-->"):
        return Malformed(comment, "the marker is not closed with `-->`")
    if opening["mislabelled"] is not None:
        return Malformed(comment, "a marker that cites a fact starts with `fact:`")

    body = text[opening.end() :].removesuffix(">").rstrip("-")
    body = _LINE_BREAK_WITH_MARGIN.sub(" ", body).strip()
    if opening["human"]:
        return HumanInput(comment, " ".join(body.split()))
    is_directive = bool(opening["directive"])
    read_body = _read_directive if is_directive else _read_fact_marker
    try:
        return read_body(comment, body)
    except FactcheckError as error:
        return Malformed(comment, str(error), is_directive)


def read_keys(text: str) -> dict[str, str]:
    """Read `key=value` pairs. Values are bare or quoted, and backslashes are literal."""
    text = text.strip()
    keys: dict[str, str] = {}
    position = 0
    while position < len(text):
        pair = _KEY_AND_VALUE.match(text, position)
        if not pair:
            rest = text[position : position + 40].strip()
            raise FactcheckError(f"expected key=value at `{rest}` (a value with spaces needs quotes)")
        key, value = (group for group in pair.groups() if group is not None)
        if key in keys:
            raise FactcheckError(f"`{key}` is given twice")
        keys[key] = value
        position = pair.end()
    return keys


def _read_fact_marker(comment: Comment, body: str) -> Marker:
    if not body:
        raise FactcheckError("the marker names no fact")
    name = _FACT_NAME.fullmatch(body)
    if name:
        return FactMarker(comment, name[1], {})
    return FactMarker(comment, None, read_keys(body))


def _read_directive(comment: Comment, body: str) -> Marker:
    instruction, _, _reason = body.partition(" -- ")
    action, *rules = re.split(r"[\s,]+", instruction.lower().strip(" ,"))
    for rule in rules:
        if rule not in RULE_IDS:
            raise FactcheckError(unknown_rule_message(rule))
    match action:
        case "ignore" | "off" | "on":
            return Directive(comment, action, frozenset(rules or RULE_IDS))
    raise FactcheckError(f"expected `ignore`, `off` or `on` after `factcheck:`, not `{action}`")
