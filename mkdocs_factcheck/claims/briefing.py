"""What a pass is told besides the claim: the page's links, its own earlier verdicts, and `evidence` files."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from mkdocs_factcheck.claims.quotes import Source, file_source
from mkdocs_factcheck.claims.records import PASSES, Claim
from mkdocs_factcheck.claims.scope import confidential_files, readable_pages
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.passes import Passage, Precedent, Question
from mkdocs_factcheck.llm.terms import PassName
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.values import fold

T = TypeVar("T")

_PASSAGE = re.compile(r"\S(?:(?!\n\s*\n).){0,1199}", re.DOTALL)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_]{3,}|\d+")
# A word that is in more texts than this tells none of them apart.
_COMMON = 200


class _Index(Generic[T]):
    """Finds the items whose texts share the most telling words with a claim."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._items: list[T] = []
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        for text, item in entries:
            for word in _words(text):
                self._postings[word].append(len(self._items))
            self._items.append(item)

    def nearest(self, text: str, limit: int, share: float) -> tuple[T, ...]:
        """Those that have at least that share of the words, and two of them."""
        words, hits = _words(text), Counter[int]()
        scores: defaultdict[int, float] = defaultdict(float)
        for holders in (self._postings.get(word, []) for word in words):
            for index in holders if len(holders) <= _COMMON else ():
                hits[index] += 1
                scores[index] += math.log(1 + len(self._items) / len(holders))
        near = [index for index, count in hits.items() if count >= max(2, share * len(words))]
        return tuple(self._items[index] for index in sorted(near, key=lambda i: (-scores[i], i))[:limit])


def _words(text: str) -> list[str]:
    return sorted(set(_WORD.findall(fold(text))))


class Briefing:
    """It is made before any pass runs, and shows a pass only its own past, so that the two stay apart."""

    def __init__(self, project: Project, sheets: Sequence[Sheet]) -> None:
        self.files = {source.url: source for source in _evidence_files(project, sheets)}
        self._passages = _Index(
            (passage, Passage(url, passage))
            for url, source in self.files.items()
            for passage in _PASSAGE.findall(source.document.text)
        )
        claims = [claim for sheet in sheets for claim in sheet.claims.values()]
        self._precedents = {name: _Index(_precedents(claims, name)) for name in PASSES}

    def question(self, name: PassName, sheet: Sheet, statement: Statement, claim: Claim) -> Question:
        return Question(
            claim=claim.text,
            sentence=claim.sentence if claim.sentence != claim.text else "",
            section=sheet.section_of(statement),
            context=claim.context,
            speaker=claim.speaker,
            cited=statement.links,
            earlier=self._precedents[name].nearest(claim.text, limit=2, share=0.5),
            files=self._passages.nearest(f"{claim.text} {claim.context}", limit=3, share=0.1),
        )


def _precedents(claims: Iterable[Claim], name: PassName) -> Iterator[tuple[str, Precedent]]:
    for claim in claims:
        earlier = claim.passes.get(name)
        if earlier and not earlier.local and not earlier.private and earlier.evidence:
            passages = tuple(Passage(exhibit.url, exhibit.quote) for exhibit in earlier.evidence)
            yield claim.text, Precedent(claim.text, earlier.verdict, passages)


def _evidence_files(project: Project, sheets: Sequence[Sheet]) -> Iterator[Source]:
    if not project.options.verify.send_evidence:
        return
    files = project.site.glob(project.options.evidence)
    notes = readable_pages(project, (file for file in files if file.suffix.lower() in MARKDOWN))
    withheld = {sheet.page.file for sheet in sheets} | confidential_files(project, notes)
    for file in files:
        with suppress(SourceError):  # A folder of notes also holds pictures.
            if file not in withheld and (source := file_source(project, file)).document.text:
                yield source
