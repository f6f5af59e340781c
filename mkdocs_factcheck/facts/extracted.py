"""Read a fact with `extract`. The model is the last resort, and is never asked the same thing twice."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.facts.baselines import Baseline
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.llm.claude import KEY, has_key
from mkdocs_factcheck.llm.extraction import Extraction, extract, require_support
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.values import Value, find_values, fold, quote_around, respell, same
from mkdocs_factcheck.values.find import without_values
from mkdocs_factcheck.values.phrases import phrase_pattern


@dataclass(frozen=True, slots=True)
class ExtractedValue:
    value: str
    quote: str
    provenance: str
    page_hash: str | None = None
    caveat: str = ""


def read_extracted(
    project: Project, instruction: str, text: str, baseline: Baseline | None
) -> ExtractedValue:
    """Return the value from the baseline if the page is unchanged, else from the cache, else from Claude."""
    page_hash = digest(_one_line(text), instruction)
    if baseline and baseline.page_hash == page_hash and baseline.quote:
        with suppress(SourceError):  # A baseline that was edited by hand proves nothing.
            require_support(baseline.value, baseline.quote, text)
            return ExtractedValue(baseline.value, baseline.quote, baseline.provenance or "", page_hash)

    key = f"extraction-1:{page_hash}"
    cached = project.cache.get(key)
    if cached and (cached["status"] == "FOUND" or project.mode != "refresh"):
        answer = Extraction(**cached)
    elif project.mode in ("offline", "cached"):
        return _read_by_quote(text, baseline, f"this run asks no model; a build with {KEY} set does")
    elif not has_key():
        return _read_by_quote(text, baseline, f"`extract` needs {KEY} to read a new or changed page")
    else:
        answer = extract(project.claude, instruction, text)
        project.cache.set(key, answer.model_dump())

    if answer.status != "FOUND":
        raise SourceError("Claude found no such value in the page; check the `url` and the instruction")
    require_support(answer.value, answer.quote, text)
    return ExtractedValue(_one_line(answer.value), _one_line(answer.quote), answer.provenance, page_hash)


def _read_by_quote(text: str, baseline: Baseline | None, why_no_model: str) -> ExtractedValue:
    """Return the new value that appears within the wording of the baseline's quote, without a model.

    Raises NotChecked if the quote is unchanged, since the page may now contradict it elsewhere.
    """
    if not baseline or not baseline.quote:
        raise NotChecked(why_no_model)
    if find_values(baseline.value) and find_values(baseline.quote):
        quotes_by_value = dict(_requote_figures(_one_line(text), baseline.value, baseline.quote))
    else:
        quotes_by_value = dict(_requote_words(_one_line(text), baseline.value, _one_line(baseline.quote)))
    if baseline.value in quotes_by_value:
        raise NotChecked(why_no_model)
    if len(quotes_by_value) != 1:
        raise SourceError(f"the baseline's quote is no longer in the page, and {why_no_model}")
    value, quote = quotes_by_value.popitem()
    caveat = f"inferred from the baseline's quote, since {why_no_model}"
    return ExtractedValue(value, quote, baseline.provenance or "", caveat=caveat)


def _requote_figures(text: str, value: str, quote: str) -> Iterator[tuple[str, str]]:
    """Yield the value and its quote for each place that has the quote's words, with any figures."""
    old_figures, figures = find_values(quote), find_values(text)
    lead, *between, trail = _words_around(quote, old_figures)
    words = _words_around(text, figures)
    has_words = any(map(str.isalpha, without_values(quote)))
    for first in range(len(figures) - len(old_figures) + 1):
        last = first + len(old_figures)
        if words[first + 1 : last] != between:
            continue
        if not (words[first].endswith(lead) and words[last].startswith(trail)):
            continue
        new_figures = figures[first:last]
        if all(map(same, old_figures, new_figures)):
            yield value, quote
            continue
        updated = _with_new_figures(value, old_figures, new_figures)
        if has_words and updated != value:
            yield updated, quote_around(text, new_figures[0].start, new_figures[-1].end, max(len(quote), 40))


def _words_around(text: str, figures: Sequence[Value]) -> list[str]:
    """Return the words before, between and after the figures, without spacing or a table's rules."""
    starts = [0, *(figure.end for figure in figures)]
    ends = [*(figure.start for figure in figures), len(text)]
    return [re.sub(r"[ |*]", "", fold(text[start:end])) for start, end in zip(starts, ends, strict=True)]


def _with_new_figures(value: str, old_figures: Sequence[Value], new_figures: Sequence[Value]) -> str:
    """Return the value with each old figure replaced by its successor.

    A figure that the quote has twice is replaced only if it changed in the same way in both places.
    """
    for figure in reversed(find_values(value)):
        successors = [new for old, new in zip(old_figures, new_figures, strict=True) if same(figure, old)]
        if not successors or same(figure, successors[0]):
            continue
        if all(same(successors[0], successor) for successor in successors):
            value = value[: figure.start] + respell(figure, successors[0]) + value[figure.end :]
    return value


def _requote_words(text: str, value: str, quote: str) -> Iterator[tuple[str, str]]:
    """Yield the value and its quote for each place that has the quote's words around some other words."""
    before, found, after = quote.partition(value)
    if not (found and before.strip()):
        if fold(quote) in fold(text):
            yield value, quote
        return
    if after.strip():
        gap = r"(.{1,80}?)"
    else:
        # With no words after it, the value is taken to be as many words long as it was.
        gap = rf"((?:\S+ ){{{value.count(' ')}}}\S*\w)"
    pattern = rf"{phrase_pattern(before)} ?{gap} ?{phrase_pattern(after)}"
    for match in re.finditer(pattern, text, re.IGNORECASE):
        is_unchanged = fold(match[1]) == fold(value)
        yield (value if is_unchanged else match[1]), match[0]


def _one_line(text: str) -> str:
    return " ".join(text.split())
