"""Detect text that is about the past, another tool or the reader's own names, and not today's project."""

import re
from bisect import bisect_left
from enum import StrEnum
from operator import attrgetter
from urllib.parse import urlsplit

from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, Page
from mkdocs_factcheck.pages.layout import MASK, TEXT_KINDS


class OffTopic(StrEnum):
    """What a text is about, if not the project as it is today."""

    PAST = "the past, or what does not exist"
    OTHER_TOOL = "another tool"
    READERS_OWN = "the reader's own names"


# The patterns read prose in which each code span is masked.
_CODE = f"{MASK}++"
_KIND_OF_NAME = (
    r"(?:(?:environment|env|command[ -]line|config\w*)[ ])?"
    r"(?:variable|var|option|flag|setting|key|field|command|argument|parameter|class|function|method|module)s?"
)
_REPLACED = re.compile(
    rf"\b(?:replaces|supersedes|instead[ ]of|in[ ]place[ ]of|rather[ ]than)[ ](?:the[ ])?{_CODE}",
    re.IGNORECASE,
)
_PAST = re.compile(
    rf"""
      \b (?: deprecat\w+ | obsolete\w* | renamed | superseded | legacy | formerly | previously
           | no[ ]longer | any[ ]?more | backwards?[ -]compat\w+ ) \b
    | \b (?: was | were | been | now | got ) [ ] (?:\w+[ ])? (?: removed | replaced | dropped | moved ) \b
    | \b (?: removed | dropped | replaced | changed ) [ ] (?: in | since | as[ ]of ) [ ] (?:\w+[ ])? v?\d
    | (?: ^ | [|(:] ) \W* removed \b
    | {_CODE} [ ] (?:{_KIND_OF_NAME}[ ])?
      (?: was | were | used[ ]to | (?:is|are) [ ] (?: removed | gone | replaced[ ]by ) ) \b
    | \b (?: it | this | that | we | you | they ) [ ] used[ ]to \b | \b used[ ]to[ ]be \b
    | {_REPLACED.pattern}
    | \b (?: old | older | former | previous | earlier | past | prior ) [ ]
      (?: {_CODE} | {_KIND_OF_NAME} | names? | versions? | releases? | syntax | style | way | format | api )
    | \b (?: before | prior[ ]to | until | up[ ]to[ ]version ) [ ] (?:\w+[ ])? v?\d+\.[\dx]
    | \b (?: typos? | typosquat\w* | misspel\w+ | mistyp\w+ | near[ -]miss\w* ) \b
    | \b (?: there[ ](?:is|are)[ ]no | has[ ]no ) [ ] {_CODE}
    | {_CODE} [ ] (?:{_KIND_OF_NAME}[ ])?
      (?: (?:does|do)(?:[ ]not|n't)[ ]exist | (?:is|are)[ ]not[ ](?:yet|supported|implemented) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# The title of a tab or a code block that shows how things were, or how not to do them.
_PAST_LABEL = re.compile(r"\W*(?:before|old|bad|wrong|incorrect|don't|v\d[\d.x]*)\W*", re.IGNORECASE)

# An acronym such as HTTP names no tool. The project's own names are blanked before these patterns are used.
_PRODUCT = r"[A-Z][a-z]\w*(?:[ ][A-Z]\w+)?"
_OTHER_TOOL = re.compile(
    rf"""
      (?i: (?<!\bthe[ ]) (?<!\ban[ ]) (?<!\ba[ ]) (?<!\beach[ ]) (?<!\bthis[ ]) )
      \b (?!(?i:it|that|here|there|let)') \w++ 's [ ] (?:own[ ])? {_CODE}    # pip's `--user`
    | \b [Tt]he [ ] {_PRODUCT} 's [ ] {_CODE}
    | (?<=[a-z,][ ]) {_PRODUCT} [ ] (?: {_KIND_OF_NAME} [ ] {_CODE} | {_CODE} [ ] {_KIND_OF_NAME} )
    | {_CODE} [ ] (?:{_KIND_OF_NAME}[ ])? (?: of | from | (?:provided|set|read)[ ]by ) [ ] {_PRODUCT}
    | \b (?: [Uu]nlike | [Ss]imilar[ ]to | [Cc]oming[ ]from | [Ii]nspired[ ]by | [Aa]s[ ]in ) [ ] {_PRODUCT}
    | \b [Tt]hird[ -]party \b
    """,
    re.VERBOSE,
)
_COMPARISON_HEADING = re.compile(
    r"\b(?:compar(?:ison|ed) (?:with|to)|(?:coming|switching|differences?) from)\b", re.IGNORECASE
)
_THIRD_PARTY = re.compile(r"\bthird[ -]party\b", re.IGNORECASE)
_READERS_OWN = re.compile(
    rf"""
      \b your [ ] (?: own \b | (?:{_KIND_OF_NAME}[ ])? {_CODE} )
    | \b (?: an? | your ) [ ] (?:[\w-]+[ ]){{1,4}} (?: named | called ) [ ] {_CODE}
    | \b (?: name | call ) [ ] (?: it | them ) [ ] {_CODE}
    | \b (?: suppose | imagine | hypothetical | fictional | let's[ ](?:say|assume) | say[ ](?:you|we) ) \b
    | \b (?: any | whatever | arbitrary ) [ ] names? \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLACEHOLDER_WORD = re.compile(
    r"(?:^|[-_.])(?:foo|baz|xxx+|my|your|example|some)(?:[-_.]|$)|^\W*bar$", re.IGNORECASE
)

# How much of the text below a heading, and of a row on either side of a cell, says what they are about.
_BELOW_HEADING = 200
_ROW_REACH = 1000


def why_off_topic(subjects: Subjects, page: Page, offset: int) -> OffTopic | None:
    """Return why the name at an offset in the page's source may rightly be missing from the code, or None.

    It reads the name's sentence, its table row, or its heading with the words below. For a code block, it
    reads the sentence or the tab title that leads into it.
    """
    block = page.block_at(offset)
    if block is None:
        return None
    text = text_around(page, offset)
    if block.kind == "code":  # It shows what to use, and not what that replaces.
        text = _REPLACED.sub("", text)
    if _PAST.search(text) or (block.kind == "code" and _PAST_LABEL.fullmatch(text)):
        return OffTopic.PAST
    if _READERS_OWN.search(text):
        return OffTopic.READERS_OWN
    if _OTHER_TOOL.search(subjects.without_names(text)) or _is_in_foreign_link(subjects, page, block, offset):
        return OffTopic.OTHER_TOOL
    is_about_third_party = any(_THIRD_PARTY.search(heading) for heading in page.headings_above(block))
    if is_about_third_party or is_in_comparison(page, offset):
        return OffTopic.OTHER_TOOL
    return None


def is_in_comparison(page: Page, offset: int) -> bool:
    """Return whether an offset is in a section that compares the project with another tool."""
    block = page.block_at(offset)
    headings = page.headings_above(block) if block else ()
    return any(_COMPARISON_HEADING.search(heading) for heading in headings)


def is_placeholder_name(name: str) -> bool:
    """Return whether a name is made up for an example, as `my_field`, `--foo` and `ACME_YOUR_KEY` are."""
    return _PLACEHOLDER_WORD.search(name) is not None


def text_around(page: Page, offset: int) -> str:
    """Return the prose that describes an offset in the page's source, with its code spans masked."""
    block = page.block_at(offset)
    if block is None:
        return ""
    if block.kind not in TEXT_KINDS:
        return _lead_in(page, block).replace("’", "'")
    prose_offset = _prose_offset(page, block, offset)
    if block.kind == "cell":
        text = _row_text(page, block, prose_offset)
    else:
        text = page.sentence_at(prose_offset).masked_text_near(prose_offset)
    if block.kind == "heading":
        text += _opening_of_section(page, block)
    return text.replace("’", "'")


def _prose_offset(page: Page, block: Block, offset: int) -> int:
    """Return where in the prose an offset in the source of a text block is."""
    offsets = range(block.prose_start, block.prose_end)
    return block.prose_start + bisect_left(offsets, offset, key=page.source_offset)


def _row_text(page: Page, cell: Block, prose_offset: int) -> str:
    blocks = page.row_at(cell.start).blocks or [cell]
    start = max(blocks[0].prose_start, prose_offset - _ROW_REACH)
    end = min(blocks[-1].prose_end, prose_offset + _ROW_REACH)
    return page.masked_prose[start:end].replace("\n", " | ")


def _opening_of_section(page: Page, heading: Block) -> str:
    """Return the first words below a heading, as far as the next heading."""
    end = heading.prose_end + _BELOW_HEADING
    index = bisect_left(page.text_blocks, heading.end, key=attrgetter("start"))
    for block in page.text_blocks[index : index + _BELOW_HEADING]:
        if block.kind == "heading" or block.prose_start >= end:
            end = min(end, block.prose_start)
            break
    text = page.masked_prose[heading.prose_end : end]
    # The text of an admonition that is indented too far is parsed as code.
    opening = page.blocks_between(heading.end, heading.end + _BELOW_HEADING)[:3]
    if opening and opening[0].kind == "box":
        text += "".join(page.source[inner.start : inner.end] for inner in opening if inner.kind == "code")
    return text.replace("\n", " | ")


def _lead_in(page: Page, block: Block) -> str:
    """Return the last sentence before a block."""
    index = bisect_left(page.text_blocks, block.start, key=attrgetter("start"))
    if index == 0:
        return ""
    prose_end = page.text_blocks[index - 1].prose_end
    return page.sentence_at(prose_end).masked_text_near(prose_end)


def _is_in_foreign_link(subjects: Subjects, page: Page, block: Block, offset: int) -> bool:
    """Return whether the offset is in the text of a link to another project's site."""
    if block.kind not in TEXT_KINDS:
        return False
    prose_offset = _prose_offset(page, block, offset)
    for link in page.links_between(max(block.prose_start, prose_offset - _ROW_REACH), prose_offset):
        if link.start <= offset < link.end and link.url.startswith(("http://", "https://")):
            return not _is_own_url(subjects, link.url)
    return False


def _is_own_url(subjects: Subjects, url: str) -> bool:
    if subjects.repo_url and url.startswith(subjects.repo_url):
        return True
    site_url = str((subjects.project.site.settings or {}).get("site_url") or "")
    try:
        return urlsplit(url).hostname == urlsplit(site_url).hostname
    except ValueError:
        return False
