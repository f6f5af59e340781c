"""Compare a list of words on a page with the place in the code that has most of them as strings."""

from collections import Counter
from collections.abc import Iterator

from mkdocs_factcheck.codebase.source_tree import SourceFile
from mkdocs_factcheck.codebase.source_words import StringSeries
from mkdocs_factcheck.comparisons.suggestions import suggesting
from mkdocs_factcheck.comparisons.typos import typo_corrections
from mkdocs_factcheck.findings import Finding
from mkdocs_factcheck.mentions.entries import StatedText
from mkdocs_factcheck.mentions.word_lists import WordList
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import join_some

# A list matches a file or a series that has at least this many of its words, and this share of them.
_MIN_SHARED = 3
_MIN_SHARE = 0.75
# With this much overlap, the two are expected to have exactly the same words.
_MIN_SHARED_TO_BE_SAME = 5
_MIN_SHARE_TO_BE_SAME = 0.8
_MOST_SHOWN = 12


def compare_list(project: Project, word_list: WordList) -> Iterator[Finding]:
    """Report the listed words that the code lacks, and the values that a complete list omits."""
    source_words = project.code.words
    listed = {word.text for word in word_list.words}
    shared = Counter(file for text in sorted(listed) for file in source_words.files_by_string.get(text, ()))
    files = [file for file, count in shared.most_common() if count >= _fewest_shared(listed)]
    if not files:
        return
    series = _closest_series(project, files, listed)
    is_same = series is not None and _are_meant_to_be_same(listed, series)
    if word_list.is_open and not is_same:  # Its examples may come from anywhere.
        return
    unquoted = [word for word in word_list.words if word.text not in source_words.files_by_string]
    for word in unquoted:
        if word.text.rpartition(".")[0] in listed:  # The code may add the last part, as in `date.RFC3339`.
            continue
        is_absent = not source_words.has_in_any_spelling(word.text)
        if series and (is_same or is_absent):
            yield _not_in_series(project, word, series, listed)
        elif is_absent:
            yield _not_in_file(project, word, files[0], listed)
    if series and is_same and word_list.is_complete and listed <= set(series.values):
        yield from _left_out(project, word_list, series)


def _fewest_shared(listed: set[str]) -> float:
    return max(_MIN_SHARED, _MIN_SHARE * len(listed))


def _closest_series(project: Project, files: list[SourceFile], listed: set[str]) -> StringSeries | None:
    candidates = [
        series
        for file in files
        for series in project.code.words.series_in(file)
        if len(listed.intersection(series.values)) >= _fewest_shared(listed)
    ]
    return min(candidates, key=lambda series: len(listed.symmetric_difference(series.values)), default=None)


def _are_meant_to_be_same(listed: set[str], series: StringSeries) -> bool:
    shared = len(listed.intersection(series.values))
    longer = max(len(listed), len(set(series.values)))
    return shared >= _MIN_SHARED_TO_BE_SAME and shared >= _MIN_SHARE_TO_BE_SAME * longer


def _not_in_series(project: Project, word: StatedText, series: StringSeries, listed: set[str]) -> Finding:
    others = [value for value in dict.fromkeys(series.values) if value not in listed]
    advice = "drop it"
    if others:
        advice = "it also has " + join_some([f"`{value}`" for value in others], most=_MOST_SHOWN)
    problem = f"the code's list of these names has no `{word.text}`"
    evidence = (project.code_evidence(series.location),)
    finding = Finding("unknown-name", word.span, problem, advice, evidence=evidence)
    return suggesting(finding, typo_corrections(word.text, others))


def _not_in_file(project: Project, word: StatedText, file: SourceFile, listed: set[str]) -> Finding:
    files_by_string = project.code.words.files_by_string
    sibling = min(text for text in listed if file in files_by_string.get(text, ()))
    return Finding(
        "unknown-name",
        word.span,
        f"the code has no `{word.text}`, though it has the names beside it",
        "check its spelling, or drop it",
        evidence=(project.code_evidence(project.code.words.location(sibling, file)),),
    )


def _left_out(project: Project, word_list: WordList, series: StringSeries) -> Iterator[Finding]:
    """Report the values that the page does not mention anywhere."""
    first = word_list.words[0]
    missing = [f"`{value}`" for value in dict.fromkeys(series.values) if value not in first.page.source]
    if missing:
        yield Finding(
            "wrong-choices",
            first.page.prose_span(first.prose_start, word_list.words[-1].prose_end),
            f"the code's list also has {join_some(missing, most=_MOST_SHOWN)}",
            "complete the list",
            evidence=(project.code_evidence(series.location),),
        )
