"""Find a page's entries in each of their forms. A block of text describes only the innermost entry."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mkdocs_factcheck.mentions.entries.descriptions import describe_entry
from mkdocs_factcheck.mentions.entries.in_passing import entries_in_passing
from mkdocs_factcheck.mentions.entries.model import EntryGroup, ReferenceEntry, StatedText
from mkdocs_factcheck.mentions.entries.names import is_distinctive, leading_names
from mkdocs_factcheck.mentions.entries.tables import property_cells, table_groups, with_cells
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.pages.layout import MASK, TEXT_KINDS

# After a name in a heading or a definition's term: nothing, or a remark such as its type.
_END_OF_TERM = re.compile(r" ?(?:$|[():=<\[¶])")
# A title in words, which the name follows.
_TITLE_BEFORE_NAME = re.compile(rf"[^{MASK}(:]+(?:\(|: | [-–—] )(?={MASK})")


def find_entry_groups(page: Page) -> list[EntryGroup]:
    """Return the page's entries, grouped with their siblings."""
    finder = _EntryFinder(page)
    groups = [
        *finder.tables(),
        *finder.lists(),
        finder.definitions(),
        finder.sections(),
        *finder.sentences(),
    ]
    return [group for group in groups if group.entries]


class _EntryFinder:
    """Each method finds one form, in the blocks that no earlier one has taken."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._taken: set[Block] = set()

    def tables(self) -> Iterator[EntryGroup]:
        for table in self._page.tables:
            self._taken.update(self._page.blocks_within(table.block))
            if not property_cells(self._page, table):
                yield from table_groups(self._page, table)

    def lists(self) -> Iterator[EntryGroup]:
        lists = [block for block in self._page.layout.blocks if block.kind == "list"]
        for outer in reversed(lists):  # Inner lists come first.
            items = [block for block in self._page.blocks_within(outer) if block.kind == "item"]
            entries = [self._list_entry(item) for item in items if item.depth == outer.depth + 1]
            yield EntryGroup(self._page, "list", tuple(entry for entry in entries if entry))

    def definitions(self) -> EntryGroup:
        entries = []
        for term, definition in pairwise(self._page.layout.blocks):
            if term.kind == "paragraph" and definition.kind == "box" and definition.label == ":":
                names = self._names_in_term(term)
                if names:
                    entries.append(self._take(names, [term, *self._page.blocks_within(definition)]))
        return EntryGroup(self._page, "definitions", tuple(entries))

    def sections(self) -> EntryGroup:
        headings = [block for block in self._page.layout.blocks if block.kind == "heading"]
        ends = [heading.start for heading in headings[1:]] + [len(self._page.source)]
        entries = []
        for heading, end in zip(headings, ends, strict=False):
            names = self._names_in_term(heading)
            if names:
                entry = self._take(names, self._page.blocks_between(heading.start, end))
                tables = [table for table in self._page.tables if heading.start < table.block.start < end]
                entries.append(with_cells(entry, property_cells(self._page, tables[0])) if tables else entry)
        return EntryGroup(self._page, "sections", tuple(entries))

    def sentences(self) -> Iterator[EntryGroup]:
        """Yield the sentences that give a name's default or choices, each as a group of its own."""
        for sentence, entry in entries_in_passing(self._page):
            if sentence.block not in self._taken:
                yield EntryGroup(self._page, "sentence", (entry,))

    def _list_entry(self, item: Block) -> ReferenceEntry | None:
        blocks = self._page.blocks_within(item)
        first = next((block for block in blocks if block.kind in TEXT_KINDS), None)
        if not first or first in self._taken:
            return None
        names, _ = leading_names(self._page, first.prose_start, first.prose_end)
        return self._take(names, blocks) if _are_names(names) else None

    def _names_in_term(self, term: Block) -> list[StatedText]:
        title = _TITLE_BEFORE_NAME.match(self._page.masked_prose, term.prose_start, term.prose_end)
        start = title.end() if title and term.kind == "heading" else term.prose_start
        names, end = leading_names(self._page, term.prose_start, term.prose_end)
        if not _are_names(names):
            names, end = leading_names(self._page, start, term.prose_end)
        is_whole_term = _END_OF_TERM.match(self._page.masked_prose, end, term.prose_end)
        return names if is_whole_term and _are_names(names) else []

    def _take(self, names: list[StatedText], blocks: list[Block]) -> ReferenceEntry:
        own = [block for block in blocks if not block.is_container and block not in self._taken]
        self._taken.update(own)
        return describe_entry(self._page, names, own)


def _are_names(names: list[StatedText]) -> bool:
    """Whether the words are written as code, or could not be ordinary words such as "Default" or "Note"."""
    return any(
        name.is_code or is_distinctive(name.text) or name.text.isupper() or name.text.islower()
        for name in names
    )
