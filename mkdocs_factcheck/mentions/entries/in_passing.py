"""Sentences outside any entry that give the default or the choices of a name."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.mentions.entries.choices import choices_in_sentence
from mkdocs_factcheck.mentions.entries.defaults import NOUN, defaults_in_sentence
from mkdocs_factcheck.mentions.entries.model import ReferenceEntry, StatedText
from mkdocs_factcheck.mentions.entries.names import is_distinctive, leading_names
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.pages.layout import MASK

# These patterns read prose in which each character of code is a MASK.
_BEFORE_OPENING_NAME = re.compile(r"(?:The (?:\w+ )?)?")
# The words from a name to a value that can only be that name's.
_FROM_NAME_TO_VALUE = re.compile(
    rf"""
    (?:\ {NOUN})?
    (?: ,?\ \(? (?: (?:which|that|it|and)\ )?
        (?: defaults? | is | are | can | must | may | accepts | takes ) \b [^,;(]*
      | \ is\ (?:not\ \w+|unset|omitted),\ it\ defaults\ to\ .*
      | \ to\ [^,;(]* \( defaults? \b [^,;(]*
      | \ \(
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"(?:(?:The|Its|It|This) )?(?:defaults?(?: value)?(?: to| is|:)|(?:allowed|valid|possible) values)",
    re.IGNORECASE,
)
_CUES = ("default", "one of", "values", "can be", "must be", "accepts", "takes", "supported", "either")


def entries_in_passing(page: Page) -> Iterator[tuple[Sentence, ReferenceEntry]]:
    """Yield each sentence that gives a name's default or choices, with the entry that it states."""
    for sentence in page.sentences_with(*_CUES):
        for names in _names_in(sentence) or _names_referred_to(sentence):
            defaults = tuple(
                default
                for default in defaults_in_sentence(sentence, [name.text for name in names])
                if _is_subject(names, default.value, sentence)
            )
            choices = choices_in_sentence(sentence)
            if choices and not _is_subject(names, choices.values[0], sentence):
                choices = None
            if defaults or choices:
                yield sentence, ReferenceEntry(tuple(names), defaults, choices)


def _names_in(sentence: Sentence) -> list[list[StatedText]]:
    """Return the spellings of each thing that a sentence names; none if it refers to the sentence before."""
    if _REFERS_BACK.match(sentence.masked_text) and not re.search(" (?:of|for) ", sentence.masked_text):
        return []
    found = []
    end = sentence.prose_start
    for code in sentence.page.code_spans_between(sentence.prose_start, sentence.prose_end):
        if code.prose_start >= end:
            names, end = leading_names(sentence.page, code.prose_start, sentence.prose_end)
            if any(is_distinctive(name.text) for name in names):
                found.append(names)
    return found


def _names_referred_to(sentence: Sentence) -> list[list[StatedText]]:
    """For a sentence such as "Defaults to 5.", return the only name of the paragraph so far."""
    page, block = sentence.page, sentence.block
    if not _REFERS_BACK.match(sentence.masked_text) or sentence.prose_start == block.prose_start:
        return []
    previous = page.sentence_at(sentence.prose_start - 1)
    in_paragraph = _names_in(Sentence(page, block, block.prose_start, previous.prose_end))
    if len(in_paragraph) == 1 and in_paragraph[0][0].prose_start >= previous.prose_start:
        return in_paragraph
    return []


def _is_subject(names: list[StatedText], value: StatedText, sentence: Sentence) -> bool:
    """Whether the sentence gives the value for these names."""
    page = sentence.page
    if names[0].prose_start < sentence.prose_start:
        return True
    if value.prose_start < names[-1].prose_end:
        return False
    before = page.masked_prose[sentence.prose_start : names[0].prose_start].rstrip(MASK)
    between = page.masked_prose[names[-1].prose_end : min(value.prose_start, sentence.prose_end)].lstrip(MASK)
    if _BEFORE_OPENING_NAME.fullmatch(before):
        return True
    return MASK not in between and _FROM_NAME_TO_VALUE.fullmatch(between) is not None
