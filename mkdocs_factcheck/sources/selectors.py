"""Pick a value, with its quote, out of a document: `select`, then `narrow`, then `choose`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from mkdocs_factcheck import limits
from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.documents import Document
from mkdocs_factcheck.sources.html import SelectedText
from mkdocs_factcheck.sources.structured import as_text
from mkdocs_factcheck.text.characters import normalize_spaces
from mkdocs_factcheck.values import fold, quote_around
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.wording import join_some

if TYPE_CHECKING:
    import regex

_MAX_VALUE_LENGTH = 300
# Each quote of a key takes a search through the file.
_MAX_QUOTED_KEYS = 20
_KEY_NAME = re.compile(r"[^\W\d][\w-]*")
_ASSIGNMENT = re.compile(r"""(?P<key_quote>["']?)\s*+[:=]\s*+(?P<value_quote>["']?)""")
_RECURSION = re.compile(r"(?<!\\)\(\?(?:R|[-+]?\d|&|P[>&])")
# A repeat count after a group or another count, or a very large one: `(ab){9}`, `a{2}{9}`, `a{10000}`.
_COSTLY_COUNT = re.compile(r"(?:(?<=[)}])\s*\{\s*|\{\s*(?=\d{5}))(?P<count>\d{1,9})")


@dataclass(frozen=True, slots=True)
class Match:
    """A value in a source.

    Attributes:
        value: The value as text. A list has its items joined by `, `.
        quote: The source's own words around the value.
        items: The items, if the value is a list.
        line: The value's line in its file, where that is known.
    """

    value: str
    quote: str
    items: tuple[str, ...] | None = None
    line: int | None = None


def select(document: Document, spec: FactSpec) -> list[Match]:
    """Return what `css` or `key` selects. With neither, return the whole text."""
    if spec.css:
        return [_match_element(element) for element in document.markup.select(spec.css) if element.text]
    if spec.key:
        return _select_key(document, spec, spec.key)
    text = document.text.strip()
    return [Match(text, "", line=_line_at(document, document.text.find(text[:1])))]


def _line_at(document: Document, offset: int) -> int | None:
    if not document.has_source_lines:
        return None
    return document.text.count("\n", 0, offset) + 1


def _match_element(element: SelectedText) -> Match:
    start = element.context.find(element.text)
    quote = ""
    if start >= 0 and len(element.text) < _MAX_VALUE_LENGTH:
        quote = quote_around(element.context, start, start + len(element.text))
    return Match(element.text, quote, line=element.line)


def _select_key(document: Document, spec: FactSpec, key: str) -> list[Match]:
    values = document.structured.select(key)
    # `count` and `nth` look into a single list, or at the keys of a single table.
    if (spec.count or spec.nth) and len(values) == 1 and isinstance(values[0], list | dict):
        values = list(values[0])
    if spec.count and not spec.regex:
        values = ["…" if isinstance(value, list | dict) else value for value in values]

    names = _KEY_NAME.findall(key)
    matches: list[Match] = []
    for value in values:
        text = as_text(value)
        items = tuple(as_text(item) for item in value) if isinstance(value, list) else None
        match = Match(text, text, items)
        if len(text) > _MAX_VALUE_LENGTH:
            match = replace(match, quote="")
        elif names and len(matches) < _MAX_QUOTED_KEYS:
            match = _with_entry_as_quote(match, document, names[-1])
        matches.append(match)
    return matches


def _with_entry_as_quote(match: Match, document: Document, name: str) -> Match:
    """Quote `name = value` as the file has it, and no more: the rest of the line may be private."""
    text = document.text
    for key in re.finditer(re.escape(name), text):
        assignment = _ASSIGNMENT.match(text, key.end())
        if not assignment or not text.startswith(match.value, assignment.end()):
            continue
        value_end = assignment.end() + len(match.value)
        if text[value_end : value_end + 1].isalnum():
            continue

        start = key.start()
        if assignment["key_quote"]:  # The name may be only the end of a quoted key, as in "lodash.get".
            opening = text.rfind(assignment["key_quote"], max(start - 100, 0), start)
            start = opening if opening >= 0 else start
        entry = text[start : value_end + len(assignment["value_quote"])]
        return replace(match, quote=" ".join(entry.split()), line=_line_at(document, start))
    return match


def narrow(matches: Sequence[Match], pattern: str) -> list[Match]:
    """Return the pattern's first group, or its whole match, wherever it is found in the values."""
    import regex  # Unlike `re`, it has a timeout. It is slow to import.

    _refuse_costly_pattern(pattern)
    found: list[Match] = []
    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
        for outer in matches:
            found += _matches_within(outer, compiled)
            if len(found) > limits.MATCHES:
                raise SourceError(f"the pattern has more than the limit of {limits.MATCHES:,} matches")
    except (regex.error, RecursionError, OverflowError) as error:
        raise SourceError(f"`{pattern}` is not a valid pattern: {error}") from None
    except (TimeoutError, MemoryError):
        raise SourceError(
            f"the pattern ran past the limit of {limits.PATTERN_SECONDS} s; simplify it"
        ) from None
    return found


def _matches_within(outer: Match, pattern: regex.Pattern[str]) -> Iterator[Match]:
    text = normalize_spaces(outer.value)
    # All are found before any is quoted, since the time limit runs from the first to the last.
    hits = list(islice(pattern.finditer(text, timeout=limits.PATTERN_SECONDS), limits.MATCHES + 1))
    line = outer.line
    counted_up_to = 0
    for hit in hits:
        start, end = hit.span(_first_group(hit))
        value = text[start:end].strip()
        if not value:
            continue
        if line is not None and not outer.quote:
            line += text.count("\n", counted_up_to, start)
            counted_up_to = max(start, counted_up_to)
        yield Match(value, outer.quote or quote_around(text, start, end), line=line)


def _first_group(hit: regex.Match[str]) -> int:
    """Return the number of the first group that took part, or 0 for the whole match."""
    for number, group in enumerate(hit.groups(), start=1):
        if group is not None:
            return number
    return 0


def _refuse_costly_pattern(pattern: str) -> None:
    """Raise SourceError for a pattern that recurses or has too many counted repeats.

    Counted repeats are expanded when a pattern is compiled, before any time limit applies.
    """
    if _RECURSION.search(pattern):
        raise SourceError("a pattern may not call itself, since that takes memory without limit")
    copies = 1
    for repeat in _COSTLY_COUNT.finditer(pattern):
        copies *= max(int(repeat["count"]), 1)
    if copies > limits.PATTERN_REPEATS:
        raise SourceError(f"the pattern repeats more than the limit of {limits.PATTERN_REPEATS:,} times")


def choose(matches: Sequence[Match], spec: FactSpec) -> Match:
    """Return the one value that the fact means. Raises SourceError rather than guess between several."""
    if spec.count:
        return _count(matches)
    if spec.key or spec.symbol:
        matches = [_spell_out_empty(match) for match in matches]

    given = spec.given("css", "key", "symbol", "regex")
    selectors = " ".join(f"{name} `{getattr(spec, name)}`" for name in given)
    if not any(match.value for match in matches):
        if not selectors:
            raise SourceError("it is empty")
        raise SourceError(f"{selectors} {'gives an empty text' if matches else 'matches nothing'}")
    if spec.nth and spec.nth > len(matches):
        raise SourceError(f"`nth` is {spec.nth}, but the matches are only {_listing(matches)}")
    if not spec.nth and not _are_one_value(matches, spec):
        raise SourceError(
            f"{selectors} matches different values ({_listing(matches)}); narrow it, or set `nth`"
        )

    match = matches[(spec.nth or 1) - 1]
    if len(match.value) > _MAX_VALUE_LENGTH or (not selectors and "\n" in match.value):
        message = "that is a whole text, not a value; narrow it with `css`, `key`, `symbol` or `regex`"
        if not selectors:
            message += " (in YAML, one that starts with # needs quotes)"
        raise SourceError(message)
    value = " ".join(match.value.split())
    return replace(match, value=value, quote=match.quote or value)


def _count(matches: Sequence[Match]) -> Match:
    """Return the number of matches, or the length of a single list."""
    if len(matches) == 1 and matches[0].items is not None:
        matches = [Match(item, "") for item in matches[0].items]
    return Match(str(len(matches)), f"{len(matches)} matches: {_listing(matches)}".rstrip(": "))


def _spell_out_empty(match: Match) -> Match:
    if match.value:
        return match
    return replace(match, value='""' if match.items is None else "[]")


def _are_one_value(matches: Sequence[Match], spec: FactSpec) -> bool:
    """Whether all matches are the same value, though perhaps spelled as `$1,349.50` and `$1349.5`."""
    first, *others = {fold(match.value): match.value for match in matches}.values()
    for other in others:
        # A page may add a unit to a source's bare number, but here `30` and `30 ms` are two values.
        if _letters_of(first) != _letters_of(other) or not Expected(first, spec.kind).equals(other):
            return False
    return True


def _letters_of(value: str) -> str:
    """Return a value's unit and currency, without its digits and punctuation."""
    return re.sub(r"[\d\s.,]", "", fold(value))


def _listing(matches: Sequence[Match]) -> str:
    shortened = (" ".join(match.value[:40].split()) for match in matches)
    return join_some(shortened, most=8)
