"""Find the evidence for each statement of the pages that require it, or else the nearest miss."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mkdocs_factcheck.evidence.corpus import EvidenceCorpus, PassageIndex
from mkdocs_factcheck.evidence.matching import supports
from mkdocs_factcheck.evidence.own_commits import wrote_statement
from mkdocs_factcheck.evidence.passages import EvidencePassage
from mkdocs_factcheck.evidence.statements import (
    DateStatement,
    ExperienceStatement,
    StatementToSupport,
    find_statements,
)
from mkdocs_factcheck.findings import Evidence, Finding, Support, skipped
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.messages import WebRequest


def find_support(
    subjects: Subjects, pages: Sequence[Page], settled: Iterable[Finding | Support]
) -> Iterator[Finding | Support]:
    """Yield the support for each statement, or a finding.

    Args:
        settled: What other rules found. A statement that they already support or report is skipped.
    """
    project = subjects.project
    corpus = EvidenceCorpus(subjects, {page.file for page in pages})
    # Another rule's span may start earlier, as in "Stage 3".
    settled_by_end = {(outcome.span.file, outcome.span.end): outcome for outcome in settled}
    remaining = []
    for statement in subjects.find_in(pages, find_statements):
        outcome = settled_by_end.get((statement.span.file, statement.span.end))
        outcome = outcome or _local_support(statement, corpus, project)
        if outcome is None:
            remaining.append(statement)
        elif isinstance(outcome, Support):
            yield outcome

    # Only the links of statements that have no support on this machine are fetched.
    sentences = dict.fromkeys(statement.sentence for statement in remaining)
    urls_by_sentence = {sentence: sentence.urls for sentence in sentences}
    requests = []
    for urls in urls_by_sentence.values():
        requests += [WebRequest(url) for url in urls]
    project.web.prefetch(requests)
    for statement in remaining:
        yield _search_links(statement, urls_by_sentence[statement.sentence], corpus)

    for cause in corpus.unread_files:
        yield Finding("cannot-check", project.config_span("evidence"), cause)


def _local_support(statement: StatementToSupport, corpus: EvidenceCorpus, project: Project) -> Support | None:
    """Return the support in an evidence file, or else in a commit that did not itself write the statement."""
    for passage in _supporting(corpus.files, statement):
        return Support(statement.span, (passage.evidence,))
    for passage in _supporting(corpus.commits, statement):
        # Only the commits of related repositories are private.
        own_commit = None if passage.evidence.private else passage.commit
        if own_commit is None or not wrote_statement(own_commit, statement, project):
            return Support(statement.span, (passage.evidence,))
    return None


def _supporting(
    index: PassageIndex, statement: StatementToSupport, *, is_linked: bool = False
) -> Iterator[EvidencePassage]:
    for passage in index.candidates(statement):
        if supports(passage, statement, is_linked=is_linked):
            yield passage


def _search_links(
    statement: StatementToSupport, urls: list[str], corpus: EvidenceCorpus
) -> Finding | Support:
    """Return the support in a linked page, or else the finding that the statement has none anywhere."""
    fetched = [corpus.web_page(url) for url in urls]
    web_pages = [web_page for web_page in fetched if web_page]
    for web_page in web_pages:
        for passage in _supporting(web_page, statement, is_linked=True):
            return Support(statement.span, (passage.evidence,))

    # The evidence may be in a source that could not be read.
    gaps = [corpus.link_errors[url] for url in urls if url in corpus.link_errors] + corpus.gaps
    if gaps:
        return skipped(statement.span, gaps[0])
    searched = "linked page, commit or evidence file" if web_pages else "commit or evidence file"
    return Finding(
        "unsupported",
        statement.span,
        f"no {searched} supports {_describe(statement)}",
        "cite a fact, link to a source, add it to the `evidence` files, or mark it HUMAN_INPUT",
        evidence=_nearest_miss(statement, [*web_pages, corpus.files, corpus.commits]),
    )


def _nearest_miss(statement: StatementToSupport, indexes: list[PassageIndex]) -> tuple[Evidence, ...]:
    """Return the passage that shares most words with the statement, to show in the finding."""
    best_of_each = []
    for index in indexes:
        best_of_each += index.candidates(statement)[:1]
    if not best_of_each:
        return ()
    nearest = max(best_of_each, key=lambda passage: len(statement.topic.shared_with(passage.topic)))
    return (replace(nearest.evidence, label="nearest"),)


def _describe(statement: StatementToSupport) -> str:
    if isinstance(statement, ExperienceStatement):
        return "this appeal to experience"
    if isinstance(statement, DateStatement):
        start, end = statement.date.start, statement.date.end
    else:
        number = statement.number
        unit = number.unit or number
        start, end = min(number.start, unit.start), max(number.end, unit.end)
    return f'"{statement.sentence.text[start:end]}" here'
