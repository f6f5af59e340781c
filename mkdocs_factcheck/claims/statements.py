"""The units of a page that claims are tied to: sentences, and the rows of tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values import find_phrase


@dataclass(frozen=True, eq=False)
class Statement:
    """`text` is what readers see, so new line breaks, emphasis or comments are no edit.

    `parts` is one sentence, or the cells of a row, which say little one by one. `header` is then the
    table's first row.
    """

    text: str
    parts: tuple[Sentence, ...] = field(repr=False)
    header: str = ""

    @property
    def page(self) -> Page:
        return self.parts[0].page

    @property
    def span(self) -> Span:
        return self.page.prose_span(self.parts[0].prose_start, self.parts[-1].prose_end)

    @cached_property
    def section(self) -> str:
        return " > ".join(self.page.headings_above(self.parts[0].block))

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(url for part in self.parts for url in part.urls))

    @property
    def links(self) -> tuple[str, ...]:
        """The URLs as they may be sent and stored."""
        return tuple(map(redact_url, self.urls))

    @property
    def is_heading(self) -> bool:
        return self.parts[0].block.kind in ("heading", "title") or self.text == self.header

    def spelling_of(self, words: str) -> str | None:
        """The words as the statement has them, if it does. All but its full stop is all of it."""
        for start, end in find_phrase(self.text, words):
            return self.text if start == 0 and not self.text[end:].strip(".!?。") else self.text[start:end]
        return None


def read_statements(page: Page) -> list[Statement]:
    return [statement for statement in _statements(page) if statement.text]


def _statements(page: Page) -> Iterator[Statement]:
    rows: defaultdict[int, list[Sentence]] = defaultdict(list)
    for block in page.layout.blocks:
        if block.kind == "cell":
            rows[page.line_range(block.start)[0]].append(
                Sentence(page, block, block.prose_start, block.prose_end)
            )
    header = ""
    for block in page.layout.blocks:
        if block.kind == "table":
            header = ""
        elif block.kind in ("paragraph", "heading", "title"):
            yield from (Statement(_wording(sentence), (sentence,)) for sentence in page.sentences_in(block))
        elif block.kind == "cell":
            cells = rows.pop(page.line_range(block.start)[0], [])
            if filled := tuple(cell for cell in cells if cell.text):
                text = " ".join(" | ".join(map(_wording, cells)).split())
                header = header or text
                yield Statement(text, filled, header)


def _wording(sentence: Sentence) -> str:
    text, page = sentence.text, sentence.page
    if MASK in text:  # A changed formula is an edit too.

        def written(offset: int) -> str:
            end = (
                page.source_offset(offset + 1)
                if offset + 1 < sentence.block.prose_end
                else sentence.block.end
            )
            return page.source[page.source_offset(offset) : end]

        text = "".join(
            written(at) if sign == MASK else sign for at, sign in enumerate(text, sentence.prose_start)
        )
    return " ".join(text.split())


def fingerprint(*words: str) -> str:
    return digest(*words)[:10]
