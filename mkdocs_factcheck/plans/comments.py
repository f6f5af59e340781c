"""Code without its comments, since a comment only tells of work."""

import re
from collections.abc import Sequence

_COMMENT = re.compile(
    r"(?:^|(?<=\s))(?:#(?:\s|$)|//|/\*(?:\s|\*|$)|<!--)|^\s*+(?:\*(?:\s|/|$)|-- |#[A-Z]{4})"
)
# These signs are code in other languages, as in `#include` and `--count`.
_COMMENTS = {
    "sql": re.compile(rf"{_COMMENT.pattern}|(?:^|(?<=[\s;]))--"),
    **dict.fromkeys(
        ["py", "rb", "sh", "toml", "yaml", "yml"], re.compile(rf"{_COMMENT.pattern}|^\s*+#(?!!)")
    ),
}
_BLOCK = re.compile(r"\s*+(?:\{?(/\*)(?=\s|\*|$)|(<!--)|r?(\"{3}|'{3}))")
_BLOCK_ENDS = {"/*": "*/", "<!--": "-->"}


def without_comments(lines: Sequence[str], extension: str) -> list[str]:
    """A docstring is a comment too. A block that is never closed is none."""
    comment = _COMMENTS.get(extension, _COMMENT)
    kept: list[str] = []
    end, opened, above = "", 0, ":"
    for number, line in enumerate(lines):
        code, start = line, 0
        if not end and (block := _BLOCK.match(line)) and (not block[3] or above.endswith(":")):
            mark = block[block.lastindex or 0]
            end, opened, start = _BLOCK_ENDS.get(mark, mark), number, block.end()
        if end and end in line[start:]:
            kept[opened:] = [""] * (number - opened)
            end, code = "", line[start:].partition(end)[2]
        kept.append(code[: found.start()] if (found := comment.search(code)) else code)
        above = above if line.startswith("#!") else kept[-1].rstrip() or above
    return kept
