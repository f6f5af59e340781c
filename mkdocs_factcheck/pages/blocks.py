"""Parse a page with markdown-it's block parser, extended for the Markdown of MkDocs sites.

Lists, quotes and horizontal rules are markdown-it's own. The other rules follow Python-Markdown and its
usual extensions where they differ from CommonMark. Each has markdown-it's signature: it says whether its
block starts at `line` and, unless `silent`, consumes it. `end` is the line before which it must stop.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType

from mkdocs_factcheck.pages import extension_blocks as extensions
from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.pages.inline_syntax import HUMAN_INPUT_COMMENT
from mkdocs_factcheck.pages.layout import Comment, Layout
from mkdocs_factcheck.pages.line_scans import end_of_indented, last_line_of_hidden
from mkdocs_factcheck.pages.state import ParserState
from mkdocs_factcheck.text.characters import normalize_spaces

_FENCE = re.compile(r"(?P<fence>`{3,}+(?=[^`]*+$)|~{3,}+)[ \t{.]*+(?P<language>[\w+#-]*)")
_HEADING = re.compile(r"(#{1,6}+)(?:[ \t]++|$|(?=[^\W\d]))")
_UNDERLINE = re.compile(r"(?:=++|--++)\s*$")
_CALLOUT = re.compile(r"\[![A-Za-z]++\][+-]?")
_DEFINITION = re.compile(
    r"""
      \*\[ [^\]]++ \] \ ?:                                  # An abbreviation.
    | \[ [^\[\]]++ \]: \ *+ (?: $ | \S++ \ *+ (?:["'(].*)? $ )  # A link.
    | \[ (?://|comment) \]:
    | \[TOC\] \ *$
    """,
    re.VERBOSE,
)


def parse(source: str) -> Layout:
    """Return a page's layout. Raises SourceError if it is nested too deeply."""
    source = normalize_spaces(source)
    state = ParserState(source, _parser())
    body_start = front_matter(source).end
    for note in HUMAN_INPUT_COMMENT.finditer(source, 0, body_start):
        state.layout.comments.append(Comment(note.start(), note.end(), 0, alone=True))
    state.md.block.tokenize(state, bisect_left(state.bMarks, body_start), state.lineMax)
    state.layout.prose = state.builder.prose
    state.layout.links.sort()
    return state.layout


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"maxNesting": 10_000})  # The state has the limit, and reports it.
    parser.block.ruler.at("paragraph", cast(RuleFuncBlockType, _any_block), {"alt": ["blockquote"]})
    return parser


def _any_block(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse the block at `line`. With `silent`, only report whether it would end a paragraph.

    This is the only rule that is registered with markdown-it.
    """
    if _marked_block(state, line, end, silent):
        return True
    if silent:
        return False
    if state.is_code_block(line):
        state.line = end_of_indented(state, line, end, state.code_indent)
        state.add_block("code", line, state.line)
    elif not extensions.table(state, line, end, False):
        _paragraph(state, line, end)
    return True


def _marked_block(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse a block that is recognized by its first character, and so may interrupt a paragraph."""
    first_character = state.src[state.start(line)]
    if first_character in "`~":
        return _fence(state, line, end, silent)
    rules = _rules_starting_with(first_character)
    is_lazy_continuation = state.sCount[line] < 0
    if not rules or is_lazy_continuation or state.is_code_block(line):
        return False
    return any(rule(state, line, end, silent) for rule in rules)


def _fence(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse fenced code, at any indentation. An unclosed fence is text, as MkDocs shows it."""
    opening = state.match(_FENCE, line)
    if not opening:
        return False
    # A bare fence may be a stray closing one, so it must close within its container.
    margin = 0 if opening["language"] else state.blkIndent
    closing = _closing_fence(state, line, end, opening["fence"], margin)
    if closing is None:
        return False
    if not silent:
        state.line = closing + 1
        state.add_block("code", line, state.line, opening["language"])
    return True


def _closing_fence(state: ParserState, opening: int, end: int, fence: str, margin: int) -> int | None:
    """Return the line that closes a fence, looking no further than a line that is left of the margin."""
    indent = state.sCount[opening]
    search = (fence, indent, margin)
    if opening < state.unclosed_fences.get(search, 0):
        return None
    line = opening + 1
    while line < end and (state.sCount[line] >= margin or state.isEmpty(line)):
        may_close = fence in state.lines[line] and state.sCount[line] < indent + 4
        if may_close and not state.content(line).rstrip().strip(fence[0]):
            return line
        line += 1
    state.unclosed_fences[search] = line
    return None


def _heading(state: ParserState, line: int, end: int, silent: bool) -> bool:
    hashes = state.match(_HEADING, line)
    if hashes and not silent:
        title = state.src[hashes.end() : state.eMarks[line]].rstrip()
        if title.rstrip("#").endswith(" "):  # As in `## Title ##`, but not `## C#`.
            title = title.rstrip("#").rstrip()
        state.write("heading", hashes.end(), hashes.end() + len(title), hashes[1])
        state.line = line + 1
    return bool(hashes)


def _definition(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Skip the definition of a link or an abbreviation, which readers do not see."""
    definition = state.match(_DEFINITION, line)
    if definition and not silent:
        state.line = line + 1
        lacks_url = state.content(line).rstrip().endswith("]:")
        if lacks_url and state.line < end and len(state.content(state.line).split()) == 1:
            state.line += 1
    return bool(definition)


def _lone_comment(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse a comment with no text beside it as its own block, since a marker there covers the next."""
    if not state.src.startswith("<!--", state.start(line)):
        return False
    last_line = last_line_of_hidden(state, line, end)
    *comments, text_after = state.content(last_line).split("-->")
    has_text_between = any(not later.lstrip().startswith("<!--") for later in comments[1:])
    if text_after.strip() or has_text_between:
        return False
    if not silent:
        state.line = last_line + 1
        state.write_lines("paragraph", line, state.line)
    return True


def _paragraph(state: ParserState, line: int, end: int) -> None:
    """Consume a paragraph, an underlined heading, or the title of a `> [!NOTE]` callout."""
    callout = state.match(_CALLOUT, line)
    if callout:
        state.write("title", callout.end(), state.eMarks[line])
        state.line = line + 1
        return

    following = last_line_of_hidden(state, line, end) + 1
    may_be_underlined = following < end and state.sCount[following] >= state.blkIndent
    if may_be_underlined and state.match(_UNDERLINE, following):
        level = "#" if "=" in state.content(following) else "##"
        state.write_lines("heading", line, following, level)
        state.line = following + 1
        return

    outer_type = state.parentType
    state.parentType = "paragraph"  # markdown-it's rule for lists looks at it.
    while following < end and not state.isEmpty(following) and not _marked_block(state, following, end, True):
        following = last_line_of_hidden(state, following, end) + 1
    state.parentType = outer_type
    state.write_lines("paragraph", line, following)
    state.line = following


_BlockRule = Callable[[ParserState, int, int, bool], bool]

# Each rule with the characters that can start its block, in the order in which they are tried.
_RULES: tuple[tuple[_BlockRule, str], ...] = (
    (_lone_comment, "<"),
    (_heading, "#"),
    (extensions.embed, ":-{"),
    (extensions.admonition_or_tab, "!?="),
    (extensions.footnote_or_definition, "[:"),
    (_definition, "[*"),
    (extensions.slash_fence, "/"),
    (rules_block.blockquote, ">"),
    (rules_block.hr, "*-_"),
    (rules_block.list_block, "*-+0123456789"),
    (extensions.table, "|"),
)


@cache
def _rules_starting_with(character: str) -> list[_BlockRule]:
    return [rule for rule, characters in _RULES if character in characters]
