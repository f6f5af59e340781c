"""markdown-it's block parser, taught the Markdown of MkDocs sites.

Lists, quotes and rules are markdown-it's own. The other rules follow Python-Markdown and its usual
extensions where they differ from CommonMark. Each has markdown-it's signature: it says whether its block
starts at `line` and, unless `silent`, consumes it.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType

from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.pages.inline import GAP, UNSEEN_TAGS
from mkdocs_factcheck.pages.layout import Comment, Layout, RowBounds
from mkdocs_factcheck.pages.state import State
from mkdocs_factcheck.text.characters import normalize_spaces

_FENCE = re.compile(r"(`{3,}+(?=[^`]*+$)|~{3,}+)[ \t{.]*+([\w+#-]*)")
_HEADING = re.compile(r"(#{1,6}+)(?:[ \t]++|$|(?=[^\W\d]))")
_UNDERLINE = re.compile(r"(?:=++|--++)\s*$")
_BOX = re.compile(r"""(?:!!!|\?\?\?\+?) ?[\w-][^"]*+(?:"(.*)")?|===[!+]{0,2} +["'](.*)["']""")
_HANGING = re.compile(r"\[\^([^\[\]]++)\]:[ \t]*+|:[ \t]++")
_SLASHES = re.compile(r"/{3,}+ *+(?:([\w-]++) *+(?:\|(.*))?)?$")
_DEFINITION = re.compile(
    r"""\*\[[^\]]++\] ?:|\[[^\[\]]++\]: *+(?:$|\S++ *+(?:["'(].*)?$)|\[(?://|comment)\]:|\[TOC\] *$"""
)
_EMBED = re.compile(r""":::[ \t]*+[\w.]|-++8<-++(?:\s|$)|\{!.*!\}|\{%-?\s*+include""")
_OPAQUE = re.compile(rf"<!--|\{{%|\{{#(?![\w-]+ *\}})|<({'|'.join(UNSEEN_TAGS)})\b", re.IGNORECASE)
_OPAQUE_ENDS = {"<!--": "-->", "{%": "%}", "{#": "#}"}
_DIVIDER = re.compile(r"(?=.*\|)(?=.*-)[|:\- \t]++$")
_CELL_PARTS = re.compile(r"\\.|\||`++|<!--")
_CALLOUT = re.compile(r"\[![A-Za-z]++\][+-]?")


def _fence(state: State, line: int, end: int, silent: bool) -> bool:
    """Fences open at any indentation. One that is never closed is text, as MkDocs shows it."""
    if not (opening := state.match(_FENCE, line)):
        return False
    signs, indent = opening[1], state.sCount[line]
    # A bare fence may be a stray closing one, so it must close within its container.
    margin = 0 if opening[2] else state.blkIndent
    if line < state.unclosed_fences.get((signs, indent, margin), 0):
        return False
    closing = line + 1
    while closing < end and (state.sCount[closing] >= margin or state.isEmpty(closing)):
        closes = signs in state.lines[closing] and state.sCount[closing] < indent + 4
        if closes and not state.content(closing).rstrip().strip(signs[0]):
            if not silent:
                state.add("code", line, closing + 1, opening[2])
                state.line = closing + 1
            return True
        closing += 1
    state.unclosed_fences[signs, indent, margin] = closing
    return False


def _indented_end(state: State, line: int, end: int, indent: int) -> int:
    """The line after the last one, from `line` on, that is indented by `indent`."""
    last = line
    while (line := state.skipEmptyLines(line)) < end and state.sCount[line] >= indent:
        last = line = line + 1
    return last


def _indented_code(state: State, line: int, end: int) -> bool:
    if not state.is_code_block(line):
        return False
    state.line = _indented_end(state, line, end, state.code_indent)
    state.add("code", line, state.line)
    return True


def _heading(state: State, line: int, end: int, silent: bool) -> bool:
    signs = state.match(_HEADING, line)
    if signs and not silent:
        title = state.src[signs.end() : state.eMarks[line]].rstrip()
        bare = title.rstrip("#")
        title = bare.rstrip() if bare.endswith(" ") else title
        state.write("heading", signs.end(), signs.end() + len(title), signs[1])
        state.line = line + 1
    return bool(signs)


def _next_stop(indent: int) -> int:
    return indent // 4 * 4 + 4


def _body(state: State, line: int, end: int, indent: int) -> None:
    """Parse a container's content, which is indented by `indent`, and close the container."""
    outer, state.blkIndent, state.line = state.blkIndent, indent, line
    state.md.block.tokenize(state, line, end)
    state.blkIndent = outer
    state.close()


def _box(state: State, line: int, end: int, silent: bool) -> bool:
    """An admonition or a tab: a line with a title, above an indented body."""
    box = state.match(_BOX, line)
    if box and not silent:
        state.open("box", line, box[0].strip())
        if box.lastindex:
            state.write("title", *box.span(box.lastindex))
        _body(state, line + 1, end, _next_stop(state.sCount[line]))
    return bool(box)


def _hanging(state: State, line: int, end: int, silent: bool) -> bool:
    """A footnote or a definition: its body starts on the same line."""
    sign = state.match(_HANGING, line)
    if sign and not silent:
        state.open("footnote" if sign[1] else "box", line, sign[1] or ":")
        shift, indent = state.tShift[line], state.sCount[line]
        state.tShift[line], state.sCount[line] = sign.end() - state.bMarks[line], _next_stop(indent)
        _body(state, line, end, _next_stop(indent))
        state.tShift[line], state.sCount[line] = shift, indent
    return bool(sign)


def _slashes(state: State, line: int, end: int, silent: bool) -> bool:
    """Either end of a `///` block. Options are indented right below the opening line."""
    slashes = state.match(_SLASHES, line)
    if slashes and not silent:
        if slashes[2] and slashes[1] != "html":
            state.write("title", *slashes.span(2))
        state.line = line + 1
        while slashes[1] and state.line < end and state.sCount[state.line] >= state.sCount[line] + 4:
            state.line += 1
    return bool(slashes)


def _definition(state: State, line: int, end: int, silent: bool) -> bool:
    """A link's or an abbreviation's definition, which readers do not see."""
    definition = state.match(_DEFINITION, line)
    if definition and not silent:
        lacks_url = state.content(line).rstrip().endswith("]:")
        url_is_below = lacks_url and line + 1 < end and len(state.content(line + 1).split()) == 1
        state.line = line + 1 + url_is_below
    return bool(definition)


def _embed(state: State, line: int, end: int, silent: bool) -> bool:
    """Text that mkdocstrings, snippets or an include plugin puts here."""
    embed = state.match(_EMBED, line)
    if embed and not silent:
        state.line = _opaque_end(state, line, end) + 1
        if embed[0].startswith(":"):
            state.line = _indented_end(state, line + 1, end, state.sCount[line] + 1)
        elif not state.content(line).strip("-8< "):
            state.line = _closing_line(state, state.content(line).strip(), line, state.eMarks[line], end) + 1
        state.add("embed", line, state.line)
    return bool(embed)


def _closing_line(state: State, closer: str, line: int, position: int, end: int) -> int:
    """The line of the first `closer` after `position`; `line` itself if there is none before `end`."""
    closed = state.after(closer, position, state.eMarks[end - 1])
    return bisect_left(state.eMarks, closed, line) if closed else line


def _opaque_end(state: State, line: int, end: int) -> int:
    """The last line of a comment, script or the like that starts this line. Blank lines do not end those."""
    if not (opening := state.match(_OPAQUE, line)):
        return line
    closer = f"</{opening[1]}>" if opening[1] else _OPAQUE_ENDS[opening[0]]
    return _closing_line(state, closer, line, opening.start() + 2, end)


def _lone_comment(state: State, line: int, end: int, silent: bool) -> bool:
    """A comment with no text beside it is a block of its own, since a marker there covers the next one."""
    if not state.src.startswith("<!--", state.start(line)):
        return False
    last = _opaque_end(state, line, end)
    *comments, rest = state.content(last).split("-->")
    if rest.strip() or not all(later.lstrip().startswith("<!--") for later in comments[1:]):
        return False
    if not silent:
        state.write_lines("paragraph", line, last + 1)
        state.line = last + 1
    return True


def _split_cells(state: State, line: int) -> list[tuple[int, int]]:
    """Return the bounds of a row's cells. A pipe within a code span or a comment does not end a cell."""
    position = cell_start = state.start(line)
    end = state.eMarks[line]
    cells = []
    while part := _CELL_PARTS.search(state.src, position, end):
        position = part.end()
        if part[0] == "|":
            if part.start() > state.start(line):  # A pipe that opens the row ends no cell.
                cells.append((cell_start, part.start()))
            cell_start = position
        elif not part[0].startswith("\\"):
            closer = "-->" if part[0] == "<!--" else part[0]
            position = state.after(closer, position, end) or position
    if state.src[cell_start:end].strip():
        cells.append((cell_start, end))
    return cells


def _write_cells(state: State, line: int) -> None:
    cells = _split_cells(state, line)
    state.layout.table_rows.append(RowBounds(state.start(line), state.eMarks[line], cells))
    for start, end in cells:
        state.write("cell", start, end)


def _table(state: State, line: int, end: int, silent: bool) -> bool:
    if line + 1 >= end or not state.match(_DIVIDER, line + 1) or "|" not in state.content(line):
        return False
    if not silent:
        state.open("table", line)
        _write_cells(state, line)
        row = line + 2
        while row < end and state.sCount[row] >= state.blkIndent and "|" in state.content(row):
            _write_cells(state, row)
            row += 1
        state.line = row
        state.close()
    return True


def _paragraph(state: State, line: int, end: int) -> bool:
    if callout := state.match(_CALLOUT, line):
        state.write("title", callout.end(), state.eMarks[line])
        state.line = line + 1
        return True
    outer, state.parentType = state.parentType, "paragraph"
    following = _opaque_end(state, line, end) + 1
    underlined = following < end and state.sCount[following] >= state.blkIndent
    if underlined and (underline := state.match(_UNDERLINE, following)):
        state.write_lines("heading", line, following, "#" if "=" in underline[0] else "##")
        following += 1
    else:
        while following < end and not state.isEmpty(following) and not _interrupts(state, following, end):
            following = _opaque_end(state, following, end) + 1
        state.write_lines("paragraph", line, following)
    state.parentType, state.line = outer, following
    return True


_Rule = Callable[[State, int, int, bool], bool]

# Each rule with the characters that can start its block, in the order in which they are tried.
_RULES: tuple[tuple[_Rule, str], ...] = (
    (_lone_comment, "<"),
    (_heading, "#"),
    (_embed, ":-{"),
    (_box, "!?="),
    (_hanging, "[:"),
    (_definition, "[*"),
    (_slashes, "/"),
    (rules_block.blockquote, ">"),
    (rules_block.hr, "*-_"),
    (rules_block.list_block, "*-+0123456789"),
    (_table, "|"),
)
_RULES_BY_SIGN = {
    sign: [rule for rule, signs in _RULES if sign in signs] for _, signs in _RULES for sign in signs
}


def _interrupts(state: State, line: int, end: int, silent: bool = True) -> bool:
    """Whether a block other than a paragraph starts at this line."""
    sign = state.src[state.start(line)]
    if sign in "`~":
        return _fence(state, line, end, silent)
    rules = _RULES_BY_SIGN.get(sign)
    if not rules or state.sCount[line] < 0 or state.is_code_block(line):
        return False
    return any(rule(state, line, end, silent) for rule in rules)


def _block(state: State, line: int, end: int, silent: bool) -> bool:
    if (found := _interrupts(state, line, end, silent)) or silent:
        return found
    return _indented_code(state, line, end) or _table(state, line, end, False) or _paragraph(state, line, end)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"maxNesting": 10_000})  # State has the limit, and says when it is passed.
    parser.block.ruler.at("paragraph", cast(RuleFuncBlockType, _block), {"alt": ["blockquote"]})
    return parser


def parse(source: str) -> Layout:
    source = normalize_spaces(source)
    state = State(source, _parser())
    _, body = front_matter(source)
    state.layout.comments += (Comment(*gap.span(), 0, alone=True) for gap in GAP.finditer(source, 0, body))
    state.md.block.tokenize(state, bisect_left(state.bMarks, body), state.lineMax)
    state.layout.prose = "".join(state.writer.pieces)
    state.layout.links.sort()
    return state.layout
