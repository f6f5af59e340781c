"""Find the line at which a block ends. `end` is the line before which each search stops."""

import re
from bisect import bisect_left

from mkdocs_factcheck.pages.inline_syntax import NON_PROSE_TAGS
from mkdocs_factcheck.pages.state import ParserState

_HIDDEN_START = re.compile(
    rf"<!--|\{{%|\{{#(?![\w-]+ *\}})|<(?P<tag>{'|'.join(NON_PROSE_TAGS)})\b", re.IGNORECASE
)
_HIDDEN_CLOSERS = {"<!--": "-->", "{%": "%}", "{#": "#}"}


def end_of_indented(state: ParserState, line: int, end: int, indent: int) -> int:
    """Return the line after the run of lines, from `line` on, that are blank or indented by `indent`."""
    candidate = state.skipEmptyLines(line)
    while candidate < end and state.sCount[candidate] >= indent:
        line = candidate + 1
        candidate = state.skipEmptyLines(line)
    return line


def line_of_closer(state: ParserState, closer: str, line: int, position: int, end: int) -> int:
    """Return the line of the first `closer` after `position`; `line` itself if there is none."""
    closed_at = state.find_end(closer, position, state.eMarks[end - 1])
    return bisect_left(state.eMarks, closed_at, line) if closed_at else line


def last_line_of_hidden(state: ParserState, line: int, end: int) -> int:
    """Return the last line of the comment, template tag or script that starts `line`; else `line` itself.

    Such a block may contain blank lines.
    """
    opening = state.match(_HIDDEN_START, line)
    if not opening:
        return line
    closer = f"</{opening['tag']}>" if opening["tag"] else _HIDDEN_CLOSERS[opening[0]]
    return line_of_closer(state, closer, line, opening.start() + 2, end)
