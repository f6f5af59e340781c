"""Read an entry's default and choices from the text that describes it."""

import re
from collections.abc import Iterable, Sequence

from mkdocs_factcheck.mentions.entries.choices import choices_in_sentence
from mkdocs_factcheck.mentions.entries.defaults import defaults_in_sentence
from mkdocs_factcheck.mentions.entries.model import ReferenceEntry, StatedChoices, StatedDefault, StatedText
from mkdocs_factcheck.pages import Block, Page

# A block with none of these words is not split into sentences.
_MAY_STATE_VALUES = re.compile(
    r"efault|ne of|alues|ptions|hoices|modes|ither|ccepts|\b(?:[Cc]an|[Mm]ust|[Mm]ay) be"
)
_RETIRED = re.compile(
    r"[Dd]eprecated|DEPRECATED|[Oo]bsolete|has no effect\b(?! (?:if|when|unless|on))|no longer"
)


def describe_entry(page: Page, names: Sequence[StatedText], blocks: Iterable[Block]) -> ReferenceEntry:
    """Return the entry of these names, with what its blocks state."""
    own_names = [name.text for name in names]
    defaults: list[StatedDefault] = []
    choices: StatedChoices | None = None
    is_retired = False
    for block in blocks:
        if _RETIRED.search(page.source, block.start, block.end):
            is_retired = True
        if not _MAY_STATE_VALUES.search(page.masked_prose, block.prose_start, block.prose_end):
            continue
        for sentence in page.sentences_in(block):
            defaults += defaults_in_sentence(sentence, own_names)
            choices = choices or choices_in_sentence(sentence)
    return ReferenceEntry(tuple(names), tuple(defaults), choices, is_retired)
