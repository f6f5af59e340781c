"""Entries: the rows, list items, definitions, sections and sentences that document one name each."""

from mkdocs_factcheck.mentions.entries.forms import find_entry_groups
from mkdocs_factcheck.mentions.entries.model import (
    EntryGroup,
    ReferenceEntry,
    StatedChoices,
    StatedDefault,
    StatedText,
)

__all__ = [
    "EntryGroup",
    "ReferenceEntry",
    "StatedChoices",
    "StatedDefault",
    "StatedText",
    "find_entry_groups",
]
