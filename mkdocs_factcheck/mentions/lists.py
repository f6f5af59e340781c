"""Where a sentence announces a list, with a count that no reading of the list bears out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.values import Number, find_values
from mkdocs_factcheck.values.spelling import ONES

_COUNT = rf"(?:{'|'.join(ONES[2:])}|twenty|[2-9]|1\d)"
_ANY_COUNT = re.compile(rf"(?i) {_COUNT} ")
# The count must be of what the sentence presents. "To join two clusters:" is above steps, not clusters.
_ANNOUNCEMENT = re.compile(
    r"(?i)(?:^|\b(?:are|has|have|offers?|provides?|supports?|includes?|contains?|defines?|exposes?|accepts?"
    r"|takes?|requires?|needs?|uses?|involves?|comprises?|does|ships|following|these|(?:one|any|either|consists?"
    r"|consisting|composed|up) of(?: the)?|(?:comes?|ships?) with|in|into|for|through|are the)"
    r"(?: currently| now| only| just| also| basically| mainly| exactly| essentially| generally)? )"
    rf"(?P<count>{_COUNT}) (?!of\b|or\b|to\b|and\b|more\b)(?:[\w\ufffc-]+,? ){{0,3}}?"
    r"(?P<noun>[a-z-]+[^\Wsu]s|criteria|people)\b(?P<rest>[^:]*)[:.]$"
)
_ANOTHER_TOPIC = re.compile(
    r"(?i)[,;(]|\b(?:following|these|and|but|each|both|with|which|where|including|such as|like|e\.g|example"
    r"|because|so|if|when)\b"
)
_HEDGE = re.compile(r"(?i)\b(?:if|when|example|e\.g|suppose|assum\w+|say|each|every|than|least|most)\b")
_JOINED_NAMES = re.compile(
    r"(?:\w+ )?[^\s,/]+(?:(?:,? (?:and|or|&) |, | ?/ ?)[^\s,/]+)+(?:$|:| [-–—(]| are\b)|\w+s \w and \w\b"
)


@dataclass(frozen=True, slots=True)
class Miscount:
    span: Span
    said: Number
    listed: int


def find(page: Page, _subjects: Subjects) -> Iterator[Miscount]:
    blocks = page.layout.blocks
    for index in [index for index, block in enumerate(blocks) if block.kind == "list" and index]:
        above = blocks[index - 1]
        if above.kind != "paragraph" or above.depth != blocks[index].depth:
            continue
        if not _ANY_COUNT.search(f" {page.layout.prose[above.prose_start : above.prose_end]}"):
            continue
        sentence = page.sentences_in(above)[-1]
        if not (count := _announced(sentence)):
            continue
        end = _end_of(blocks, index)
        items = [block for block in blocks[index:end] if block.kind == "item"]
        listed = [item for item in items if item.depth == above.depth + 1]
        if len(listed) == count.amount or _has_other_reading(page, int(count.amount), listed, items, end):
            continue
        yield Miscount(sentence.span(count.start, count.end), count, len(listed))


def _announced(sentence: Sentence) -> Number | None:
    text = sentence.masked_text
    if len(text) > 400 or not (match := _ANNOUNCEMENT.search(text)):
        return None
    if _ANOTHER_TOPIC.search(re.sub(r"(?i),? (?:which|they) are$|, namely$", "", match["rest"])):
        return None
    if re.search(r"(?i)\b(?:following|these) \D", text[: match.start("count")]):
        return None
    is_preposition = match[0].lower().startswith(("in ", "for ", "into ", "through "))
    if _HEDGE.search(text[: match.start("count")]) or (is_preposition and match["rest"].strip()):
        return None
    if text.endswith(".") and not re.search(r"(?i)\b(?:there are|following)\b", text):
        return None
    numbers = [value for value in find_values(text) if isinstance(value, Number) and value.amount != 1]
    counts = [number for number in numbers if text.startswith(" ", number.end) and "." not in number.text]
    is_alone = len(counts) == 1 and counts[0].start == match.start("count")
    return counts[0] if is_alone and not counts[0].is_measure else None


def _end_of(blocks: list[Block], index: int) -> int:
    later = range(index + 1, len(blocks))
    return next((each for each in later if blocks[each].depth <= blocks[index].depth), len(blocks))


def _has_other_reading(page: Page, count: int, listed: list[Block], items: list[Block], end: int) -> bool:
    """Whether the count is right once nested items, shared items or the rest of a broken list are counted."""
    texts = [
        page.layout.prose[item.prose_start : item.prose_end].strip().partition("\n")[0] for item in listed
    ]
    if count < len(listed):
        return (
            sum(not re.match(r"(?i)\W*(?:optional|note|bonus|or|and|etc)\b", text) for text in texts) == count
        )
    groups = sum(before.depth < after.depth for before, after in pairwise(items))
    if count in (len(items), len(items) - groups) or any(
        map(_JOINED_NAMES.match, (text[:200] for text in texts))
    ):
        return True
    return _goes_on(page, listed[0].depth - 1, end)


def _goes_on(page: Page, depth: int, end: int) -> bool:
    """Whether another list follows in the section with no introduction of its own, or a snippet does."""
    blocks = page.layout.blocks
    for before, block in zip(blocks[end - 1 : end + 20], blocks[end : end + 21], strict=False):
        if block.kind == "heading" or block.depth < depth:
            break
        if block.kind == "embed":
            return True
        if block.kind == "list" and block.depth == depth:
            is_introduced = before.depth == depth and page.layout.prose[
                before.prose_start : before.prose_end
            ].endswith(":")
            return not is_introduced
    return False
