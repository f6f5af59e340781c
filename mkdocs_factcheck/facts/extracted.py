"""A fact with `extract`: the model is the last resort, and is never asked the same thing twice."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.llm.claude import KEY, has_key
from mkdocs_factcheck.llm.extraction import Extraction, extract, refuse_unfounded
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.values import Value, find_values, fold, quote_around, respell, same
from mkdocs_factcheck.values.find import without_values
from mkdocs_factcheck.values.phrases import phrase_pattern


@dataclass(frozen=True, slots=True)
class Answer:
    value: str
    quote: str
    provenance: str
    page_hash: str | None = None
    caveat: str = ""


def read(project: Project, instruction: str, text: str, baseline: Baseline | None) -> Answer:
    page_hash = digest(" ".join(text.split()), instruction)
    if baseline and baseline.page_hash == page_hash and baseline.quote:
        with suppress(SourceError):  # A baseline that was edited by hand vouches for nothing.
            refuse_unfounded(baseline.value, baseline.quote, text)
            return Answer(baseline.value, baseline.quote, baseline.provenance or "", page_hash)
    known = project.cache.get(key := f"extraction-1:{page_hash}")
    if known and (known["status"] == "FOUND" or project.mode != "refresh"):
        answer = Extraction(**known)
    elif project.mode in ("offline", "cached"):
        return by_quote(text, baseline, f"this run asks no model; a build with {KEY} set does")
    elif not has_key():
        return by_quote(text, baseline, f"`extract` needs {KEY} to read a new or changed page")
    else:
        answer = extract(project.claude, instruction, text)
        project.cache.set(key, answer.model_dump())
    if answer.status != "FOUND":
        raise SourceError("Claude found no such value in the page; check the `url` and the instruction")
    refuse_unfounded(answer.value, answer.quote, text)
    return Answer(
        " ".join(answer.value.split()), " ".join(answer.quote.split()), answer.provenance, page_hash
    )


def by_quote(text: str, baseline: Baseline | None, no_model: str) -> Answer:
    """Another value in the words of the baseline's quote.

    The same quote proves nothing, since the page may now say otherwise elsewhere, so it is NotChecked.
    """
    if not baseline or not baseline.quote:
        raise NotChecked(no_model)
    find = _by_values if find_values(baseline.value) and find_values(baseline.quote) else _by_words
    found = dict(find(text, baseline.value, baseline.quote))
    if baseline.value in found:
        raise NotChecked(no_model)
    if len(found) != 1:
        raise SourceError(f"the baseline's quote is no longer in the page, and {no_model}")
    [(value, quote)] = found.items()
    return Answer(
        value, quote, baseline.provenance or "", caveat=f"told by the baseline's quote, since {no_model}"
    )


def _frame(text: str, values: Sequence[Value]) -> list[str]:
    """The words before, between and after the values, without spacing or a table's rules."""
    edges = [0, *(edge for value in values for edge in (value.start, value.end)), len(text)]
    return [re.sub(r"[ |*]", "", fold(text[a:b])) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def _by_values(text: str, value: str, quote: str) -> Iterator[tuple[str, str]]:
    """For each place where the quote's words stand again: what the value has become there, and the quote."""
    text = " ".join(text.split())
    old, present = find_values(quote), find_values(text)
    wanted, frame = _frame(quote, old), _frame(text, present)
    has_words = any(map(str.isalpha, without_values(quote)))
    for index in range(len(present) - len(old) + 1):
        *inner, after = frame[index + 1 : index + len(old) + 1]
        if inner == wanted[1:-1] and frame[index].endswith(wanted[0]) and after.startswith(wanted[-1]):
            new = present[index : index + len(old)]
            if all(map(same, old, new)):
                yield value, quote
            elif has_words and (updated := _updated(value, old, new)) != value:
                yield updated, quote_around(text, new[0].start, new[-1].end, max(len(quote), 40))


def _updated(value: str, old: Sequence[Value], new: Sequence[Value]) -> str:
    """A value that the quote has twice has changed only if it has in both places, and alike."""
    for part in reversed(find_values(value)):
        became = [now for was, now in zip(old, new, strict=True) if same(part, was)]
        if became and not same(part, became[0]) and all(same(became[0], other) for other in became):
            value = value[: part.start] + respell(part, became[0]) + value[part.end :]
    return value


def _by_words(text: str, value: str, quote: str) -> Iterator[tuple[str, str]]:
    text, quote = " ".join(text.split()), " ".join(quote.split())
    before, found, after = quote.partition(value)
    if found and before.strip():
        # With no words after it, the value is taken to be as many words long as it was.
        gap = r"(.{1,80}?)" if after.strip() else rf"((?:\S+ ){{{value.count(' ')}}}\S*\w)"
        for match in re.finditer(
            rf"{phrase_pattern(before)} ?{gap} ?{phrase_pattern(after)}", text, re.IGNORECASE
        ):
            yield value if fold(match[1]) == fold(value) else match[1], match[0]
    elif fold(quote) in fold(text):
        yield value, quote
