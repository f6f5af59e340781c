"""Fences inside fences.

A plan that quotes Markdown often nests fences of one length. To a parser the inner one closes the outer,
and from there on code is read as steps and steps as code.
"""

import re

from mkdocs_factcheck.text.characters import normalize_spaces

_FENCE = re.compile(r"[ \t]*+(`{3,}+)([^`]*+)")
_QUOTES_MARKDOWN = ("markdown", "md", "mdx")


def unnested(source: str) -> str:
    """The source with the signs of inner fences masked. Every character keeps its offset."""
    lines = normalize_spaces(source).split("\n")
    pieces: list[str] = []
    inner: list[tuple[int, int]] = []
    signs = language = ""
    depth = offset = done = 0
    for number, line in enumerate(lines):
        fence, start, offset = _FENCE.fullmatch(line), offset, offset + len(line) + 1
        if not fence:
            continue
        if not depth:
            signs, language, depth, inner = fence[1], fence[2].strip(), 1, []
        elif len(fence[1]) >= len(signs):
            opens = fence[2].strip() or (
                depth == 1 and language in _QUOTES_MARKDOWN and _leads(lines, number)
            )
            depth += 1 if opens else -1
            if depth:
                inner.append((start + fence.start(1), start + fence.end(1)))
                continue
            for first, last in inner:
                pieces += source[done:first], "'" * (last - first)
                done = last
    return "".join(pieces) + source[done:]


def _leads(lines: list[str], number: int) -> bool:
    """Whether a bare fence stands as one that opens: set off from the line above, close to the one below."""
    above, below = lines[number - 1].rstrip(" *"), "".join(lines[number + 1 : number + 2]).strip()
    return bool(below) and (not above or above.endswith(":"))
