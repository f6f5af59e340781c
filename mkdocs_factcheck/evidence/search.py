"""The work of `unsupported`: find each statement's evidence, or else the nearest miss."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mkdocs_factcheck.evidence import needs
from mkdocs_factcheck.evidence.corpus import Dossier
from mkdocs_factcheck.evidence.needs import Need
from mkdocs_factcheck.evidence.passages import Library, Passage, supports
from mkdocs_factcheck.findings import Finding, Span, Support, skipped
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.web.client import WebRequest
from mkdocs_factcheck.values import Number


def search(
    subjects: Subjects, pages: Sequence[Page], settled: Iterable[Finding | Support]
) -> Iterator[Finding | Support]:
    """What another rule has `settled` is not searched for: it has its evidence, or is reported already."""
    project = subjects.project
    dossier = Dossier(subjects, {page.file for page in pages})
    verdicts = {_end(verdict.span): verdict for verdict in settled}
    left = []
    for need in (need for page in pages for need in needs.find(page, subjects)):
        if verdict := verdicts.get(_end(need.span)):
            yield from [verdict] if isinstance(verdict, Support) else []
        elif found := _support(need, dossier.files) or _support(need, dossier.commits):
            yield Support(need.span, (found.evidence,))
        else:
            left.append(need)
    urls = {sentence: sentence.urls for sentence in dict.fromkeys(need.sentence for need in left)}
    project.web.prefetch(WebRequest(url) for each in urls.values() for url in each)
    yield from (_by_link(need, urls[need.sentence], dossier) for need in left)
    yield from (Finding("cannot-check", project.config_span("evidence"), cause) for cause in dossier.unread)


def _end(span: Span) -> object:
    return span.file, span.end


def _support(need: Need, library: Library, *, is_cited: bool = False) -> Passage | None:
    return next((each for each in library.candidates(need) if supports(each, need, is_cited=is_cited)), None)


def _by_link(need: Need, urls: list[str], dossier: Dossier) -> Finding | Support:
    linked = [dossier.linked(url) for url in urls]
    read = [each for each in linked if isinstance(each, Library)]
    for library in read:
        if found := _support(need, library, is_cited=True):
            return Support(need.span, (found.evidence,))
    # The evidence may well be in what could not be read.
    if gaps := [*(each for each in linked if isinstance(each, str)), *dossier.gaps]:
        return skipped(need.span, gaps[0])
    nearest = [
        each for library in (*read, dossier.files, dossier.commits) for each in library.candidates(need)[:1]
    ]
    miss = max(nearest, key=lambda each: len(need.topic.shared_with(each.topic)), default=None)
    return Finding(
        "unsupported",
        need.span,
        f"no {'linked page, ' if read else ''}commit or evidence file supports {_named(need)}",
        "cite a fact, link to a source, add it to the `evidence` files, or mark it HUMAN_INPUT",
        evidence=(replace(miss.evidence, label="nearest"),) if miss else (),
    )


def _named(need: Need) -> str:
    if need.value is None:
        return "this appeal to experience"
    unit = need.value.unit if isinstance(need.value, Number) else None
    parts = [need.value, unit] if unit else [need.value]
    return f'"{need.sentence.text[min(part.start for part in parts) : max(part.end for part in parts)]}" here'
