"""Split a page into statements: the sentences, table rows and blocks of code that claims are tied to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from mkdocs_factcheck.claims.markup import MeaningfulMarkup
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, CodeBlock, Page, Row, Sentence
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values import find_phrase

# A longer block of code is several statements, so that an edit loses only the verdicts near it.
_MAX_CODE_LINES = 40


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, a table row, or a block of code.

    Attributes:
        text: What readers see, with the markup that changes its meaning. It is the key of the verdicts, so
            new line breaks, emphasis or comments do not count as edits. Code is fenced.
        plain_text: The same with no markup at all.
        block: Its first block.
        sentences: The sentence, or the cells of the row. Code has none.
        header: For a row, the text of the table's first row.
    """

    page: Page = field(repr=False)
    text: str
    plain_text: str
    span: Span
    block: Block
    sentences: tuple[Sentence, ...] = field(default=(), repr=False)
    header: str = ""

    @cached_property
    def section(self) -> str:
        return " > ".join(self.page.headings_above(self.block))

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(url for sentence in self.sentences for url in sentence.urls))

    @property
    def redacted_urls(self) -> tuple[str, ...]:
        """The URLs as they may be sent and stored."""
        return tuple(redact_url(url) for url in self.urls)

    @property
    def is_heading(self) -> bool:
        return self.block.kind in ("heading", "title") or self.text == self.header

    @property
    def is_code(self) -> bool:
        return self.block.kind == "code"

    def find_words(self, words: str) -> str | None:
        """Return the words as the statement spells them, or None if it lacks them.

        If the words differ from it only by the full stop or by markup, the whole statement is returned.
        """
        for start, end in find_phrase(self.text, words):
            is_whole = start == 0 and not self.text[end:].strip(".!?。")
            return self.text if is_whole else self.text[start:end]
        if self.plain_text != self.text and any(find_phrase(self.plain_text, words)):
            return self.text
        return None


def fingerprint(*texts: str) -> str:
    """Return a short hash of the texts, as used for claim ids and ledger keys."""
    return digest(*texts)[:10]


def read_statements(page: Page) -> list[Statement]:
    """Return the page's statements in reading order."""
    markup = MeaningfulMarkup(page)
    statements = [*_read_sentences(page, markup), *_read_rows(page, markup)]
    for code in page.code_blocks:
        statements += _split_code(page, code)
    return sorted(statements, key=lambda statement: statement.span.start)


def _read_sentences(page: Page, markup: MeaningfulMarkup) -> Iterator[Statement]:
    for block in page.text_blocks:
        if block.kind == "cell":
            continue
        for sentence in page.sentences_in(block):
            plain_text = _one_line("".join(_characters(sentence)))
            if plain_text:
                text = _text_with_markup(sentence, markup)
                yield Statement(page, text, plain_text, sentence.span(), block, (sentence,))


def _read_rows(page: Page, markup: MeaningfulMarkup) -> Iterator[Statement]:
    """Yield a statement for each row, since cells say little one by one."""
    header = ""
    row: Row | None = None
    for block in page.layout.blocks:
        if block.kind == "table":
            header = ""
        if block.kind != "cell" or (row and block.start < row.end):
            continue
        row = page.row_at(block.start)
        cells = [Sentence(page, cell, cell.prose_start, cell.prose_end) for cell in row.blocks]
        cells = [cell for cell in cells if cell.block.kind == "cell"]
        filled = tuple(cell for cell in cells if cell.text)
        if not filled:
            continue
        text = _row_text_with_markup(row, cells, markup)
        plain_text = _one_line(" | ".join("".join(_characters(cell)) for cell in cells))
        span = page.prose_span(filled[0].prose_start, filled[-1].prose_end)
        header = header or text
        yield Statement(page, text, plain_text, span, filled[0].block, filled, header)


def _row_text_with_markup(row: Row, cells: Sequence[Sentence], markup: MeaningfulMarkup) -> str:
    """Return the row's text, including cells that have only a symbol, such as `:white_check_mark:`."""
    text_by_start = {cell.block.start: _text_with_markup(cell, markup) for cell in cells}
    symbols = {token.start: token.text for token in markup.between(row.start, row.end)}
    for block in row.blocks:
        for token in markup.between(block.start, block.end):
            symbols.pop(token.start, None)
    in_order = sorted((text_by_start | symbols).items(), key=itemgetter(0))
    return _one_line(" | ".join(text for _, text in in_order))


def _text_with_markup(sentence: Sentence, markup: MeaningfulMarkup) -> str:
    """Return the sentence with the meaningful markup put back in, prefixed by any enclosing markup."""
    page, block = sentence.page, sentence.block
    # The range extends to the spaces around the sentence, so that it covers markup at the edges.
    start, end = block.start, block.end
    if sentence.prose_start > block.prose_start:
        start = page.source_offset(sentence.prose_start - 1) + 1
    if sentence.prose_end < block.prose_end:
        end = page.source_offset(sentence.prose_end)

    characters = _characters(sentence)
    for token in reversed(markup.between(start, end)):
        position = min(token.prose_offset, sentence.prose_end) - sentence.prose_start
        characters.insert(position, redact_url(token.text))
    return _one_line(markup.open_at(start, block.start) + "".join(characters))


def _characters(sentence: Sentence) -> list[str]:
    """Return the characters of a sentence. The prose masks a formula, which is put back as it is written."""
    characters = list(sentence.text)
    if MASK not in sentence.text:
        return characters
    page, block = sentence.page, sentence.block
    for offset, character in enumerate(sentence.text, sentence.prose_start):
        if character == MASK:
            is_last = offset + 1 >= block.prose_end
            end = block.end if is_last else page.source_offset(offset + 1)
            characters[offset - sentence.prose_start] = page.source[page.source_offset(offset) : end]
    return characters


def _split_code(page: Page, code: CodeBlock) -> Iterator[Statement]:
    lines = [line for line in code.lines if line.text.strip()]
    for first in range(0, len(lines), _MAX_CODE_LINES):
        part = lines[first : first + _MAX_CODE_LINES]
        text = "\n".join([f"```{code.language}", *(line.text.rstrip() for line in part), "```"])
        span = page.span(part[0].start, part[-1].start + len(part[-1].text))
        yield Statement(page, text, text, span, code.block)


def _one_line(text: str) -> str:
    return " ".join(text.split())
