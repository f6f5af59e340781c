"""The sources that may support a statement: `evidence` files, commits and linked pages."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.evidence import passages
from mkdocs_factcheck.evidence.passages import EvidencePassage
from mkdocs_factcheck.evidence.statements import DateStatement, NumberStatement, StatementToSupport
from mkdocs_factcheck.findings import Evidence, relative
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.sources import documents
from mkdocs_factcheck.sources.git.repository import SPARSE
from mkdocs_factcheck.sources.web.messages import WebRequest
from mkdocs_factcheck.text.ranking import TermIndex
from mkdocs_factcheck.wording import describe_error

_MEDIA_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".mp4", ".mov", ".zip", ".gz")
_DIGITS = re.compile(r"\d[\d,]*+")
_MAX_CANDIDATES = 100
_MAX_TITLE_LENGTH = 200


class PassageIndex:
    """Passages, indexed by their words, their digits and when they were written."""

    def __init__(self, found: Iterable[EvidencePassage]) -> None:
        self._index = TermIndex((_passage_terms(passage), passage) for passage in found)

    def candidates(self, statement: StatementToSupport) -> list[EvidencePassage]:
        """Return the passages that have most in common with the statement, best first."""
        return self._index.search(_statement_terms(statement), limit=_MAX_CANDIDATES)


def _passage_terms(passage: EvidencePassage) -> set[str]:
    terms = {*passage.topic.all_stems, *passage.context_topic.all_stems, *_digit_runs(passage.text)}
    for day in passage.written_on:
        terms |= {_period_term(day.year, None), _period_term(day.year, day.month)}
    return terms


def _statement_terms(statement: StatementToSupport) -> set[str]:
    terms = set(statement.topic.search_terms)
    if isinstance(statement, NumberStatement):
        terms |= _digit_runs(statement.number.figure)
    elif isinstance(statement, DateStatement):
        terms |= {str(statement.date.year), _period_term(statement.date.year, statement.date.month)}
    return terms


def _digit_runs(text: str) -> set[str]:
    return {digits.replace(",", "") for digits in _DIGITS.findall(text)}


def _period_term(year: int | None, month: int | None) -> str:
    """Return the index term for what was written in a month, or in a year. It cannot equal a word."""
    return f"written in {year}-{month}"


class EvidenceCorpus:
    """The evidence of a site, read on first use.

    Attributes:
        link_errors: Why a linked page could not be read, by its URL.
        gaps: Why a log or a part of the checkout could not be searched.
        unread_files: Why an evidence file could not be read.
    """

    def __init__(self, subjects: Subjects, checked_files: Collection[Path]) -> None:
        """`checked_files` are the pages that need evidence. They cannot serve as evidence."""
        self._subjects = subjects
        self._project = subjects.project
        self._checked_files = checked_files
        self._web_pages: dict[str, PassageIndex] = {}
        self.link_errors: dict[str, str] = {}
        self.gaps: list[str] = []
        self.unread_files: list[str] = []

    @cached_property
    def files(self) -> PassageIndex:
        return PassageIndex(self._file_passages())

    @cached_property
    def commits(self) -> PassageIndex:
        return PassageIndex(self._commit_passages())

    def web_page(self, url: str) -> PassageIndex | None:
        """Return the passages of a web page. If it cannot be read, `link_errors` says why."""
        if url not in self._web_pages and url not in self.link_errors:
            self._fetch(url)
        return self._web_pages.get(url)

    def _fetch(self, url: str) -> None:
        request = WebRequest(url)
        try:
            text = documents.from_response(self._project.web.get(request)).text
        except NotChecked as error:
            self.link_errors[url] = f"they link to web pages, and {error}"
        except SourceError as error:
            self._project.web.forget(request)
            self.link_errors[url] = describe_error(request.url, error)
        else:
            title = text.partition("\n")[0][:_MAX_TITLE_LENGTH]
            self._web_pages[url] = PassageIndex(passages.from_text(text, Evidence(url, ""), title))

    def _commit_passages(self) -> Iterator[EvidencePassage]:
        for subject in self._subjects.all:
            try:
                yield from passages.from_commits(self._subjects.history(subject))
            except SourceError as error:
                self.gaps.append(str(error))

    def _file_passages(self) -> Iterator[EvidencePassage]:
        if self._checkout_lacks_evidence():
            self.gaps.append(SPARSE)
        requires_evidence = self._project.site.matcher(self._project.options.require_evidence)
        for file in self._evidence_files():
            needs_evidence = file in self._checked_files or requires_evidence(file)
            if needs_evidence or file.suffix.lower() in _MEDIA_SUFFIXES:
                continue
            self._project.watched.add(file)
            try:
                yield from self._read(file)
            except SourceError as error:
                cause = describe_error(relative(file), error)
                self.unread_files.append(f"an evidence file was left out: {cause}")

    def _evidence_files(self) -> list[Path]:
        files: set[Path] = set()
        for glob in self._project.options.evidence:
            matched = self._project.site.glob([glob])
            if not matched:
                self.unread_files.append(f"`evidence` names no file with `{glob}`")
            files.update(matched)
        return sorted(files)

    def _checkout_lacks_evidence(self) -> bool:
        """Return whether a sparse checkout leaves out some of the evidence files."""
        globs = self._project.options.evidence
        if not globs:
            return False
        is_evidence = self._project.site.matcher(globs)
        try:
            return any(is_evidence(file) for file in self._subjects.history(OWN).left_out)
        except SourceError:
            return False

    def _read(self, file: Path) -> Iterator[EvidencePassage]:
        name = relative(file, self._project.root)
        if file.suffix.lower() in MARKDOWN:
            page = self._project.page(file)
            if not page.options.require_evidence:
                yield from passages.from_page(page, name)
            return
        day = page_kinds.date_in_name(file.stem)
        origin = Evidence(name, "", "passage", private=True, file=file)
        yield from passages.from_plain_text(documents.from_file(file).text, origin, (day,) if day else ())
