"""Remove the comments from code in any common language."""

import re
from collections.abc import Sequence

_ANY_LANGUAGE = r"""
    (?:^|(?<=\s)) (?: \#(?:\s|$) | // | /\*(?:\s|\*|$) | <!-- )
    | ^\s*+ (?: \*(?:\s|/|$) | --[ ] | \#[A-Z]{4} )
"""
_COMMENT = re.compile(_ANY_LANGUAGE, re.VERBOSE)
# These markers are code in other languages, as in `#include` and `--count`.
_SQL_COMMENT = re.compile(_ANY_LANGUAGE + r"| (?:^|(?<=[\s;]))--", re.VERBOSE)
_HASH_COMMENT = re.compile(_ANY_LANGUAGE + r"| ^\s*+\#(?!!)", re.VERBOSE)
_BY_EXTENSION = dict.fromkeys(["py", "rb", "sh", "toml", "yaml", "yml"], _HASH_COMMENT)
_BY_EXTENSION["sql"] = _SQL_COMMENT

_BLOCK_START = re.compile(r"\s*+(?:\{?(/\*)(?=\s|\*|$)|(<!--)|r?(?P<docstring>\"{3}|'{3}))")
_BLOCK_ENDS = {"/*": "*/", "<!--": "-->", '"""': '"""', "'''": "'''"}
_LINE_MARK = re.compile(r"^[ \t]*+(?:#++|//[/!]?|--(?= ))", re.MULTILINE)


def without_comments(lines: Sequence[str], extension: str) -> list[str]:
    """Return the lines with comments and docstrings blanked. An unclosed block comment is kept."""
    comment = _BY_EXTENSION.get(extension, _COMMENT)
    kept: list[str] = []
    block_end = ""
    block_start = 0
    docstring_may_follow = True
    for index, line in enumerate(lines):
        code = rest = line
        opening = None if block_end else _BLOCK_START.match(line)
        if opening and (docstring_may_follow or not opening["docstring"]):
            block_end = _BLOCK_ENDS[opening[opening.lastindex or 0]]
            block_start = index
            rest = line[opening.end() :]
        if block_end and block_end in rest:
            kept[block_start:] = [""] * (index - block_start)
            code = rest.partition(block_end)[2]
            block_end = ""
        code = comment.split(code, maxsplit=1)[0]
        kept.append(code)
        if code.strip() and not line.startswith("#!"):
            docstring_may_follow = code.rstrip().endswith(":")
    return kept


def without_comment_marks(text: str) -> str:
    """Return the text without the `#`, `//` or `--` that starts a comment line.

    Comments then compare equal however they are wrapped.
    """
    return _LINE_MARK.sub("", text)
