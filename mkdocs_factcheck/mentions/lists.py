"""Find sentences that announce a list with the wrong count, such as "There are three modes:" above two."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Page, Sentence
from mkdocs_factcheck.values import Number, find_values
from mkdocs_factcheck.values.spelling import ONES

_COUNT = rf"(?:{'|'.join(ONES[2:])}|twenty|[2-9]|1\d)"
_ANY_COUNT = re.compile(rf"(?:^| ){_COUNT} ", re.IGNORECASE)
# The count must be of what the sentence presents. "To join two clusters:" is above steps, not clusters.
_PRESENTS = (
    r"are|has|have|offers?|provides?|supports?|includes?|contains?|defines?|exposes?|accepts?|takes?"
    r"|requires?|needs?|uses?|involves?|comprises?|does|ships|following|these"
    r"|(?:one|any|either|consists?|consisting|composed|up) of(?: the)?|(?:comes?|ships?) with"
    r"|in|into|for|through|are the"
)
_ADVERB = r"currently|now|only|just|also|basically|mainly|exactly|essentially|generally"
_ADJECTIVES = r"(?!of\b|or\b|to\b|and\b|more\b)(?:[\w\ufffc-]+,? ){0,3}?"
_PLURAL_NOUN = r"[a-z-]+[^\Wsu]s|criteria|people"
# "There are three modes:", "Acme supports only two output formats:"
_ANNOUNCEMENT = re.compile(
    rf"(?:^|\b(?:{_PRESENTS})(?: (?:{_ADVERB}))? )"
    rf"(?P<count>{_COUNT}) {_ADJECTIVES}(?:{_PLURAL_NOUN})\b(?P<rest>[^:]*)[:.]$",
    re.IGNORECASE,
)
_NAMELY = re.compile(r",? (?:which|they) are$|, namely$", re.IGNORECASE)
_CHANGE_OF_TOPIC = re.compile(
    r"[,;(]|\b(?:following|these|and|but|each|both|with|which|where|including|such as|like|e\.g|example"
    r"|because|so|if|when)\b",
    re.IGNORECASE,
)
_OTHER_ANNOUNCEMENT = re.compile(r"\b(?:following|these) \D", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:if|when|example|e\.g|suppose|assum\w+|say|each|every|than|least|most)\b", re.IGNORECASE
)
_PREPOSITIONS = ("in ", "for ", "into ", "through ")
_POINTS_AHEAD = re.compile(r"\b(?:there are|following)\b", re.IGNORECASE)

_EXTRA_ITEM = re.compile(r"\W*(?:optional|note|bonus|or|and|etc)\b", re.IGNORECASE)
_ITEM_WITH_SEVERAL_NAMES = re.compile(
    r"""
      (?:\w+[ ])? [^\s,/]+
      (?: (?: ,?[ ](?:and|or|&)[ ] | ,[ ] | [ ]?/[ ]? ) [^\s,/]+ )+     # "GET, PUT and POST"
      (?: $ | : | [ ][-–—(] | [ ]are\b )
    | \w+s [ ] \w [ ]and[ ] \w \b                                       # "Steps 1 and 2"
    """,
    re.VERBOSE,
)
_LONGEST_ANNOUNCEMENT = 400
_ITEM_OPENING = 200
_BLOCKS_TO_NEXT_LIST = 21


@dataclass(frozen=True, slots=True)
class Miscount:
    """A count in a sentence, and the number of items in the list below it."""

    span: Span
    announced: Number
    listed: int


def find_miscounts(page: Page) -> Iterator[Miscount]:
    """Yield the counts that no way of counting the list below agrees with."""
    blocks = page.layout.blocks
    for index, (above, block) in enumerate(pairwise(blocks), start=1):
        if block.kind != "list" or above.kind != "paragraph" or above.depth != block.depth:
            continue
        if not _ANY_COUNT.search(page.text_of(above)):
            continue
        sentence = page.sentences_in(above)[-1]
        count = _announced_count(sentence)
        if count is None:
            continue
        end = _index_after(blocks, index)
        all_items = [inner for inner in blocks[index:end] if inner.kind == "item"]
        top_items = [item for item in all_items if item.depth == block.depth + 1]
        if _can_be_counted_as(int(count.amount), page, top_items, all_items):
            continue
        if count.amount > len(top_items) and _is_continued(page, block, end):
            continue
        yield Miscount(sentence.span(count.start, count.end), count, len(top_items))


def _announced_count(sentence: Sentence) -> Number | None:
    """Return the number of items that the sentence announces, if that is the only count in it."""
    text = sentence.masked_text
    if len(text) > _LONGEST_ANNOUNCEMENT:
        return None
    announcement = _ANNOUNCEMENT.search(text)
    if not announcement or not _introduces_list(announcement):
        return None
    numbers = [value for value in find_values(text) if isinstance(value, Number) and value.amount != 1]
    counts = [number for number in numbers if text.startswith(" ", number.end) and "." not in number.text]
    if len(counts) != 1 or counts[0].start != announcement.start("count") or counts[0].is_measure:
        return None
    return counts[0]


def _introduces_list(announcement: re.Match[str]) -> bool:
    """Return whether the list below must be of the things that are counted."""
    text = announcement.string
    before_count = text[: announcement.start("count")]
    after_noun = announcement["rest"]
    if _HEDGE.search(before_count) or _OTHER_ANNOUNCEMENT.search(before_count):
        return False
    if _CHANGE_OF_TOPIC.search(_NAMELY.sub("", after_noun)):
        return False
    if announcement[0].lower().startswith(_PREPOSITIONS) and after_noun.strip():
        return False
    return not text.endswith(".") or _POINTS_AHEAD.search(text) is not None


def _index_after(blocks: list[Block], container: int) -> int:
    """Return the index of the first block that the container at an index does not hold."""
    for index in range(container + 1, len(blocks)):
        if blocks[index].depth <= blocks[container].depth:
            return index
    return len(blocks)


def _can_be_counted_as(count: int, page: Page, top_items: list[Block], all_items: list[Block]) -> bool:
    """Return whether the count is right as it is, without optional items, or with nested or shared ones."""
    if count == len(top_items):
        return True
    first_lines = [page.text_of(item).strip().partition("\n")[0] for item in top_items]
    if count < len(top_items):
        return count == sum(not _EXTRA_ITEM.match(line) for line in first_lines)
    parents = sum(item.depth < following.depth for item, following in pairwise(all_items))
    if count in (len(all_items), len(all_items) - parents):
        return True
    return any(_ITEM_WITH_SEVERAL_NAMES.match(line[:_ITEM_OPENING]) for line in first_lines)


def _is_continued(page: Page, list_block: Block, end: int) -> bool:
    """Return whether an included snippet, or a list with no introduction, follows in the same section."""
    depth = list_block.depth
    for previous, block in pairwise(page.layout.blocks[end - 1 : end + _BLOCKS_TO_NEXT_LIST]):
        if block.kind == "heading" or block.depth < depth:
            return False
        if block.kind == "embed":
            return True
        if block.kind == "list" and block.depth == depth:
            is_introduced = previous.depth == depth and page.text_of(previous).endswith(":")
            return not is_introduced
    return False
