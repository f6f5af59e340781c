"""The blocks of Python-Markdown's usual extensions, as rules with the signature that `blocks` describes."""

import re

from mkdocs_factcheck.pages.layout import RowBounds
from mkdocs_factcheck.pages.line_scans import end_of_indented, last_line_of_hidden, line_of_closer
from mkdocs_factcheck.pages.state import ParserState

_ADMONITION_OR_TAB = re.compile(r"""(?:!!!|\?\?\?\+?) ?[\w-][^"]*+(?:"(.*)")?|===[!+]{0,2} +["'](.*)["']""")
_FOOTNOTE_OR_DEFINITION = re.compile(r"\[\^(?P<footnote>[^\[\]]++)\]:[ \t]*+|:[ \t]++")
_SLASH_FENCE = re.compile(r"/{3,}+ *+(?:(?P<type>[\w-]++) *+(?:\|(?P<title>.*))?)?$")
_EMBED = re.compile(r""":::[ \t]*+[\w.]|-++8<-++(?:\s|$)|\{!.*!\}|\{%-?\s*+include""")
_TABLE_DIVIDER = re.compile(r"(?=.*\|)(?=.*-)[|:\- \t]++$")
_CELL_SYNTAX = re.compile(r"\\.|\||`++|<!--")


def admonition_or_tab(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse an admonition or a tab: a line with a title, above an indented body."""
    opening = state.match(_ADMONITION_OR_TAB, line)
    if opening and not silent:
        state.open_container("box", line, opening[0].strip())
        if opening.lastindex:
            state.write("title", *opening.span(opening.lastindex))
        _parse_body(state, line + 1, end, _next_tab_stop(state.sCount[line]))
        state.close_container()
    return bool(opening)


def footnote_or_definition(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse a footnote (`[^1]: …`) or a definition (`: …`), whose body starts on the opening line."""
    opening = state.match(_FOOTNOTE_OR_DEFINITION, line)
    if not opening or silent:
        return bool(opening)
    if opening["footnote"]:
        state.open_container("footnote", line, opening["footnote"])
    else:
        state.open_container("box", line, ":")
    # While the body is parsed, the opening counts as indentation.
    shift, indent = state.tShift[line], state.sCount[line]
    state.tShift[line] = opening.end() - state.bMarks[line]
    state.sCount[line] = _next_tab_stop(indent)
    _parse_body(state, line, end, _next_tab_stop(indent))
    state.tShift[line], state.sCount[line] = shift, indent
    state.close_container()
    return True


def _next_tab_stop(indent: int) -> int:
    return indent // 4 * 4 + 4


def _parse_body(state: ParserState, line: int, end: int, indent: int) -> None:
    outer_indent = state.blkIndent
    state.blkIndent = indent
    state.line = line
    state.md.block.tokenize(state, line, end)
    state.blkIndent = outer_indent


def slash_fence(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse either end of a `///` block. Options indented below the opening line are skipped."""
    fence = state.match(_SLASH_FENCE, line)
    if fence and not silent:
        if fence["title"] and fence["type"] != "html":
            state.write("title", *fence.span("title"))
        state.line = line + 1
        while fence["type"] and state.line < end and state.sCount[state.line] >= state.sCount[line] + 4:
            state.line += 1
    return bool(fence)


def embed(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse a directive that mkdocstrings, snippets or an include plugin replaces with text."""
    directive = state.match(_EMBED, line)
    if not directive or silent:
        return bool(directive)
    content = state.content(line).strip()
    if content.startswith(":::"):  # Its options are indented below it.
        state.line = end_of_indented(state, line + 1, end, state.sCount[line] + 1)
    elif not content.strip("-8< "):  # A list of snippets, between two `--8<--` lines.
        state.line = line_of_closer(state, content, line, state.eMarks[line], end) + 1
    else:
        state.line = last_line_of_hidden(state, line, end) + 1
    state.add_block("embed", line, state.line)
    return True


def table(state: ParserState, line: int, end: int, silent: bool) -> bool:
    """Parse a pipe table: a header row, a divider, and the rows below."""
    if line + 1 >= end or not state.match(_TABLE_DIVIDER, line + 1) or "|" not in state.content(line):
        return False
    if not silent:
        state.open_container("table", line)
        _write_row(state, line)
        row = line + 2
        while row < end and state.sCount[row] >= state.blkIndent and "|" in state.content(row):
            _write_row(state, row)
            row += 1
        state.line = row
        state.close_container()
    return True


def _write_row(state: ParserState, line: int) -> None:
    cells = _split_cells(state, line)
    state.layout.table_rows.append(RowBounds(state.start(line), state.eMarks[line], cells))
    for start, end in cells:
        state.write("cell", start, end)


def _split_cells(state: ParserState, line: int) -> list[tuple[int, int]]:
    """Return the bounds of a row's cells. A pipe within a code span or a comment does not end a cell."""
    position = cell_start = state.start(line)
    end = state.eMarks[line]
    cells = []
    while delimiter := _CELL_SYNTAX.search(state.src, position, end):
        position = delimiter.end()
        if delimiter[0] == "|":
            if delimiter.start() > state.start(line):  # A pipe that opens the row ends no cell.
                cells.append((cell_start, delimiter.start()))
            cell_start = position
        elif not delimiter[0].startswith("\\"):
            closer = "-->" if delimiter[0] == "<!--" else delimiter[0]
            position = state.find_end(closer, position, end) or position
    if state.src[cell_start:end].strip():
        cells.append((cell_start, end))
    return cells
