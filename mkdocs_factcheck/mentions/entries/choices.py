"""Read the allowed values that a cell, a sentence or the list below a sentence states."""

import re

from mkdocs_factcheck.mentions.entries.model import StatedChoices, StatedText
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.pages.layout import MASK

# The words before a list of values. Patterns here read prose in which each character of code is a MASK.
CHOICES_CUE = re.compile(
    rf"""
    \b (?: one\ of (?:\ (?:the\ following|these)(?:\ \w+)?)?
         | (?:allowed|accepted|acceptable|valid|possible|supported|available|permitted)
           \ (?: values | options | choices | modes | \w+s (?=\ (?:for|of)\ (?:the\ )?{MASK}) )
           (?:\ (?:for|of)\ (?:the\ )? {MASK}++ (?:\ (?!are|is)\w+)? )?
           (?:\ (?:are|is|includes?))? (?:\ the\ following)?
         | (?:choices|options|values) (?=:) | (?:choices|options)\ are
         | (?:accepts|takes) (?=\ {MASK})
         | (?:can|must|may)\ be (?:\ set\ to)? (?:\ either)? (?!\ one\ of) | (?:is\ )?either
       ) \b :? \ * [(\[{{]?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OPEN_LIST = re.compile(
    r"\b(?:includes?|including|such as|e\.g|for example|etc|can|may|common)\b|\.\.\.|…", re.I
)
_LITERAL = re.compile(rf"""["“']?({MASK}++)["”']?|["“']([^"”']*+)["”']""")
_BARE_WORD = re.compile(r"([\w-]++(?>(?:\.[\w-]++)*))")
_SEPARATOR = re.compile(r"(?: \([^()]*\))?(?:,? (?:or|and) | ?[,|/] ?)")
_END_OF_LIST = re.compile(r"(?: \([^()]*\))? ?(?:$|[.;)\]}])")
_ONE_VALUE = re.compile(r"[\w.:/+-]*")


def choices_in_cell(cell: StatedText) -> StatedChoices | None:
    """Return the values in a table's column of allowed values."""
    return _read_list(cell, is_complete=not _OPEN_LIST.search(cell.text))


def choices_in_sentence(sentence: Sentence) -> StatedChoices | None:
    """Return the values after a cue such as "one of", in the sentence or in the list below it."""
    text = sentence.masked_text
    whole = StatedText(sentence.page, sentence.prose_start, sentence.prose_end)
    is_complete = not _OPEN_LIST.search(text)
    for cue in CHOICES_CUE.finditer(text):
        if cue.end() == len(text):
            choices = _read_list_below(sentence, is_complete)
        else:
            choices = _read_list(whole.part(cue.end(), len(text)), is_complete)
        if choices:
            return choices
    return None


def _read_list(excerpt: StatedText, is_complete: bool) -> StatedChoices | None:
    """Return the values at the start of an excerpt: all in code or quotes, or all bare words."""
    text = excerpt.page.masked_prose[excerpt.prose_start : excerpt.prose_end]
    item = _LITERAL if _LITERAL.match(text) else _BARE_WORD
    values = []
    position = end = 0
    while match := item.match(text, position):
        values.append(_without_quotes(excerpt.part(*match.span(match.lastindex or 0))))
        end = match.end()
        separator = _SEPARATOR.match(text, end)
        if not separator:
            break
        position = separator.end()
    ends_cleanly = _END_OF_LIST.match(text, end) is not None
    if item is _BARE_WORD and not ends_cleanly:
        return None
    return _as_choices(values, is_complete and ends_cleanly)


def _read_list_below(sentence: Sentence, is_complete: bool) -> StatedChoices | None:
    page = sentence.page
    below = page.block_after(sentence.block.end)
    if not below or below.kind != "list":
        return None
    items = [
        block
        for block in page.blocks_within(below)
        if block.kind == "item" and block.depth == below.depth + 1
    ]
    values = [_leading_code(page, item) for item in items]
    return _as_choices([value for value in values if value], is_complete and all(values))


def _leading_code(page: Page, item: Block) -> StatedText | None:
    codes = page.code_spans_between(item.prose_start, item.prose_start + 1)
    return _without_quotes(StatedText(page, *codes[0])) if codes else None


def _without_quotes(value: StatedText) -> StatedText:
    text = value.text
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return value.part(1, len(text) - 1)
    return value


def _as_choices(values: list[StatedText], is_complete: bool) -> StatedChoices | None:
    if len(values) < 2 or not all(_ONE_VALUE.fullmatch(value.text) for value in values):
        return None
    return StatedChoices(tuple(values), is_complete)
