"""Find a page's entries in each of their forms. A block of text describes only the innermost entry."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mkdocs_factcheck.mentions.entries.defaults import DEFAULT_CUE, defaults_in_sentence
from mkdocs_factcheck.mentions.entries.descriptions import describe_entry
from mkdocs_factcheck.mentions.entries.model import EntryGroup, ReferenceEntry, StatedText
from mkdocs_factcheck.mentions.entries.names import is_distinctive, leading_names
from mkdocs_factcheck.mentions.entries.tables import table_groups
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.pages.layout import MASK, TEXT_KINDS

# After a name in a heading or a definition's term: nothing, or a remark such as its type.
_END_OF_TERM = re.compile(r" ?(?:$|[(:=<\[¶])")
_SUBJECT_OF_SENTENCE = re.compile(rf"(?:The (?:\w+ )?)?(?={MASK})")


def find_entry_groups(page: Page) -> list[EntryGroup]:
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
                entries.append(self._take(names, self._page.blocks_between(heading.start, end)))
        return EntryGroup(self._page, "sections", tuple(entries))

    def sentences(self) -> Iterator[EntryGroup]:
        """Yield the sentences that give a name's default in passing, each as a group of its own."""
        for sentence in self._page.sentences_with("default"):
            names = [] if sentence.block in self._taken else self._subject_of_default(sentence)
            defaults = tuple(defaults_in_sentence(sentence, [name.text for name in names])) if names else ()
            if defaults:
                yield EntryGroup(self._page, "sentence", (ReferenceEntry(tuple(names), defaults),))

    def _list_entry(self, item: Block) -> ReferenceEntry | None:
        blocks = self._page.blocks_within(item)
        first = next((block for block in blocks if block.kind in TEXT_KINDS), None)
        if not first or first in self._taken:
            return None
        names, _ = leading_names(self._page, first.prose_start, first.prose_end)
        return self._take(names, blocks) if _are_names(names) else None

    def _names_in_term(self, term: Block) -> list[StatedText]:
        names, end = leading_names(self._page, term.prose_start, term.prose_end)
        is_whole_term = _END_OF_TERM.match(self._page.masked_prose, end, term.prose_end)
        return names if is_whole_term and _are_names(names) else []

    def _subject_of_default(self, sentence: Sentence) -> list[StatedText]:
        """Return the names right before the word "default", or else those that start the sentence."""
        cue = DEFAULT_CUE.search(sentence.masked_text)
        if not cue:
            return []
        before = sentence.masked_text[: cue.start()]
        subject = re.search(rf"{MASK}+(?: option| setting| flag| variable)? \(?$", before)
        opening = _SUBJECT_OF_SENTENCE.match(before)
        if subject:
            start = subject.start()
        elif opening:
            start = opening.end()
        else:
            return []
        names, _ = leading_names(self._page, sentence.prose_start + start, sentence.prose_end)
        return names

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
