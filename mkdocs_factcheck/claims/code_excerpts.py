"""Choose the code that a pass starts from: what a statement names, and what shares its words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.readable_repository import ReadableRepository
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.code_tools import CodeExcerpt, read_excerpt
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.text.ranking import TermIndex
from mkdocs_factcheck.text.words import split_camel_case, stems

_LINES_PER_CHUNK = 40
_CHUNKS_PER_STATEMENT = 10
# A name with more declarations than this is too ambiguous to locate anything.
_MAX_DECLARATIONS = 3

# `--max-retries`, `client.timeout`
_NAME = re.compile(r"-{0,2}[^\W\d][\w-]*(?:\.[^\W\d][\w-]*)*")
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*")
# Data, translations and bundles share many words with the docs, but are not evidence.
_NOT_WORTH_RANKING = re.compile(
    r"(?:\.(?:lock|sum|svg|css|scss|map|po|pot|xlf|csv|txt|rst|snap|ipynb|min\.js)|-lock\.\w+)$"
)
_MAX_AVERAGE_LINE_LENGTH = 200


class FileLine(NamedTuple):
    path: str
    line: int


class _Chunk(NamedTuple):
    """A fixed-length run of a file's lines. Chunks are numbered from 0."""

    path: str
    number: int

    @classmethod
    def containing(cls, path: str, line: int) -> "_Chunk":
        return cls(path, (line - 1) // _LINES_PER_CHUNK)


class ExcerptFinder:
    """Ranks chunks of the repository's code by their relevance to a statement."""

    def __init__(self, project: Project, repository: ReadableRepository) -> None:
        self._project = project
        self._repository = repository

    def excerpts_for(
        self, page_claims: PageClaims, statement: Statement, changed_lines: Iterable[FileLine] = ()
    ) -> tuple[CodeExcerpt, ...]:
        """Return the code most relevant to a statement. The chunks with `changed_lines` rank first."""
        before = page_claims.prose_before(statement)
        headings = page_claims.sendable_section(statement)
        lead_in = before.text if before and statement.is_code else ""
        own_terms = _terms_of_prose(statement.text)
        topic_terms = _terms_of_prose(f"{statement.page.file.stem} > {headings} > {lead_in}")
        names = _names_in(statement) + _NAME.findall(headings.rpartition(" > ")[2])

        rankings = [
            [_Chunk.containing(path, line) for path, line in changed_lines],
            list(self._declaring_chunks(names)),
            self._index.search(own_terms | topic_terms, limit=_CHUNKS_PER_STATEMENT),
            self._index.search(own_terms, limit=_CHUNKS_PER_STATEMENT),
        ]
        excerpts = []
        for chunk in _interleave(rankings)[:_CHUNKS_PER_STATEMENT]:
            with suppress(SourceError):  # The file is deleted, or withheld.
                excerpts.append(self._excerpt(chunk))
        return tuple(excerpt for excerpt in excerpts if excerpt.text)

    def _excerpt(self, chunk: _Chunk) -> CodeExcerpt:
        first_line = chunk.number * _LINES_PER_CHUNK + 1
        return read_excerpt(self._repository, chunk.path, first_line, first_line + _LINES_PER_CHUNK - 1)

    def _declaring_chunks(self, names: Sequence[str]) -> Iterator[_Chunk]:
        """Yield the chunks that declare the names or define their defaults."""
        for name in dict.fromkeys(names):
            declarations: list[Declaration] = []
            for kind in DeclarationKind:
                declarations += self._project.code.lookup(kind, name).found
            if len(declarations) > _MAX_DECLARATIONS:
                continue
            locations = [declaration.location for declaration in declarations]
            locations += [found.default.location for found in declarations if found.default]
            for location in locations:
                if location.repo is None:
                    yield _Chunk.containing(location.path, location.line)

    @cached_property
    def _index(self) -> TermIndex[_Chunk]:
        code_paths = self._project.code.trees[0].paths
        paths = [path for path in self._repository.paths if path in code_paths]
        return TermIndex(entry for path in paths for entry in self._index_entries(path))

    def _index_entries(self, path: str) -> Iterator[tuple[set[str], _Chunk]]:
        try:
            if _NOT_WORTH_RANKING.search(path) or self._repository.is_generated(path):
                return
            lines = self._repository.lines(path)
        except SourceError:
            return
        if sum(map(len, lines)) > _MAX_AVERAGE_LINE_LENGTH * len(lines):
            return
        path_terms = _terms_of_code(path)
        for start in range(0, len(lines), _LINES_PER_CHUNK):
            text = "\n".join(lines[start : start + _LINES_PER_CHUNK])
            yield _terms_of_code(text) | path_terms, _Chunk.containing(path, start + 1)


def _names_in(statement: Statement) -> list[str]:
    """Return the names in a statement's code spans, or in all of it if it is code."""
    if statement.is_code:
        return _NAME.findall(statement.text)
    page = statement.page
    names = []
    for sentence in statement.sentences:
        for span in page.code_spans_between(sentence.prose_start, sentence.prose_end):
            names += _NAME.findall(page.text_of(span))
    return names


def _terms_of_code(text: str) -> set[str]:
    terms: set[str] = set()
    for identifier in set(_IDENTIFIER.findall(text)):
        terms.update(_terms_of_identifier(identifier))
    return terms


@lru_cache(maxsize=100_000)
def _terms_of_identifier(identifier: str) -> frozenset[str]:
    return frozenset(_terms_of_prose(identifier))


def _terms_of_prose(text: str) -> set[str]:
    """Return the stems of the words and of each pair, so that `maxRetries` matches "max retries" best."""
    words = stems(split_camel_case(text))
    return {*words, *(f"{first} {second}" for first, second in pairwise(words))}


def _interleave(rankings: Sequence[Sequence[_Chunk]]) -> list[_Chunk]:
    """Return the first of each ranking, then the second of each, and so on, without repeats."""
    chunks = [chunk for same_rank in zip_longest(*rankings) for chunk in same_rank if chunk]
    return list(dict.fromkeys(chunks))
