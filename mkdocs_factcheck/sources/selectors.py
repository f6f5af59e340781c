"""Pick a value, with its quote, out of a document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from mkdocs_factcheck import limits
from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.documents import Document
from mkdocs_factcheck.text.characters import normalize_spaces
from mkdocs_factcheck.values import fold, quote_around
from mkdocs_factcheck.wording import join_some

_LONGEST_VALUE = 300
_ASSIGNS = re.compile(r"""(["']?)\s*+[:=]\s*+(["']?)""")


@dataclass(frozen=True, slots=True)
class Match:
    """`quote` is the source's own words around the value."""

    value: str
    quote: str


def select(document: Document, spec: FactSpec) -> list[Match]:
    """What `css` or `key` selects; with neither, the whole text."""
    if spec.css:
        if document.html is None:
            raise SourceError("`css` needs an HTML page, and this is none")
        return [Match(text, _quote(line, text)) for text, line in document.html.select(spec.css) if text]
    if spec.key:
        from mkdocs_factcheck.sources.structured import as_text

        found = document.structured.select(spec.key)
        if (spec.count or spec.nth) and len(found) == 1 and isinstance(found[0], list | dict):
            found = list(found[0])
        if spec.count and not spec.regex:
            found = ["…" if isinstance(each, dict | list) else each for each in found]
        name = re.findall(r"[^\W\d][\w-]*|$", spec.key)[-2:][0]
        return [
            Match(value, _entry(document.text, name, value) if index < 20 else value)
            for index, value in enumerate(map(as_text, found))
        ]
    return [Match(document.text.strip(), "")]


def narrow(matches: Sequence[Match], pattern: str) -> list[Match]:
    """The pattern's first group, or its whole match, wherever it is found in the values."""
    import regex  # Unlike `re`, it can be stopped.

    found: list[Match] = []
    try:
        compiled = regex.compile(_affordable(pattern), regex.MULTILINE)
        for outer in matches:
            text = normalize_spaces(outer.value)
            hits = compiled.finditer(text, timeout=limits.PATTERN_SECONDS)
            for hit in list(islice(hits, limits.MATCHES + 1)):
                group = next((n for n in range(1, compiled.groups + 1) if hit[n] is not None), 0)
                if hit[group].strip():
                    found.append(
                        Match(hit[group].strip(), outer.quote or quote_around(text, *hit.span(group)))
                    )
            if len(found) > limits.MATCHES:
                raise SourceError(f"the pattern has more than the limit of {limits.MATCHES:,} matches")
    except (regex.error, RecursionError, OverflowError) as error:
        raise SourceError(f"`{pattern}` is not a valid pattern: {error}") from None
    except (TimeoutError, MemoryError):
        raise SourceError(
            f"the pattern ran past the limit of {limits.PATTERN_SECONDS} s; simplify it"
        ) from None
    return found


def _affordable(pattern: str) -> str:
    """Counted repeats are written out when a pattern is compiled, before any time limit applies."""
    if re.search(r"(?<!\\)\(\?(?:R|[-+]?\d|&|P[>&])", pattern):
        raise SourceError("a pattern may not call itself, since that takes memory without limit")
    copies = 1
    for count in re.findall(r"(?<=[)}])\s*\{\s*(\d+)|\{\s*(\d{5,})", pattern):
        copies *= max(int(max(count)[:9]), 1)
    if copies > limits.PATTERN_REPEATS:
        raise SourceError(f"the pattern repeats more than the limit of {limits.PATTERN_REPEATS:,} times")
    return pattern


def choose(matches: Sequence[Match], spec: FactSpec) -> Match:
    """The one value that the fact means. Several different ones are never guessed between."""
    if spec.count:
        return Match(str(len(matches)), f"{len(matches)} matches: {_listing(matches)}".rstrip(": "))
    selectors = " ".join(
        f"{key} `{getattr(spec, key)}`" for key in spec.given("css", "key", "symbol", "regex")
    )
    if not any(match.value for match in matches):
        outcome = "gives an empty text" if matches else "matches nothing"
        raise SourceError(f"{selectors} {outcome}" if selectors else "it is empty")
    if spec.nth and spec.nth > len(matches):
        raise SourceError(f"`nth` is {spec.nth}, but the matches are only {_listing(matches)}")
    if not spec.nth and len({fold(match.value) for match in matches}) > 1:
        raise SourceError(
            f"{selectors} matches different values ({_listing(matches)}); narrow it, or set `nth`"
        )
    match = matches[(spec.nth or 1) - 1]
    if len(match.value) > _LONGEST_VALUE or (not selectors and "\n" in match.value):
        raise SourceError(
            "that is a whole text, not a value; narrow it with `css`, `key`, `symbol` or `regex`"
            + ("" if selectors else " (in YAML, one that starts with # needs quotes)")
        )
    value = " ".join(match.value.split())
    return Match(value, match.quote or value)


def _listing(matches: Sequence[Match]) -> str:
    return join_some((" ".join(match.value[:40].split()) for match in matches), most=8)


def _quote(line: str, value: str) -> str:
    start = line.find(value)
    return quote_around(line, start, start + len(value)) if start >= 0 and len(value) < _LONGEST_VALUE else ""


def _entry(text: str, name: str, value: str) -> str:
    """The entry as the file has it, and no more: its neighbours on the line may be nobody's business."""
    if len(value) > _LONGEST_VALUE:
        return ""
    start = text.find(name) if name else -1
    while start >= 0:
        if (sign := _ASSIGNS.match(text, start + len(name))) and text.startswith(value, sign.end()):
            end = sign.end() + len(value)
            if not text[end : end + 1].isalnum():
                # The name may be only the end of a quoted key, as in "lodash.get".
                opening = text.rfind(sign[1], max(start - 100, 0), start) if sign[1] else -1
                return " ".join(text[start if opening < 0 else opening : end + len(sign[2])].split())
        start = text.find(name, start + 1)
    return value
