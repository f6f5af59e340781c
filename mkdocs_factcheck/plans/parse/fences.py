"""Repair fences that are nested in fences of the same length, as in a plan that quotes Markdown.

A parser ends the outer block at the inner fence, and then reads code as steps and steps as code.
"""

import re

from mkdocs_factcheck.text.characters import normalize_spaces

_FENCE = re.compile(r"[ \t]*+(?P<ticks>`{3,}+)(?P<info>[^`]*+)")


def mask_inner_fences(source: str) -> str:
    """Return the source with the backticks of inner fences masked. Every character keeps its offset."""
    lines = source.split("\n")
    inner_lines: list[int] = []
    ticks = language = ""
    depth = 0
    for index, line in enumerate(lines):
        fence = _FENCE.fullmatch(normalize_spaces(line))
        if fence and depth == 0:
            ticks, language = fence["ticks"], fence["info"].strip()
            depth = 1
        elif fence and len(fence["ticks"]) >= len(ticks):
            is_in_markdown = depth == 1 and language in ("markdown", "md", "mdx")
            opens = fence["info"].strip() or (is_in_markdown and _looks_opening(lines, index))
            depth += 1 if opens else -1
            if depth:
                inner_lines.append(index)
            else:
                for inner in inner_lines:
                    lines[inner] = lines[inner].replace("`", "'")
                inner_lines = []
    return "\n".join(lines)


def _looks_opening(lines: list[str], index: int) -> bool:
    """Whether a bare fence seems to open a block: it follows a blank line or a colon, and precedes text."""
    above = normalize_spaces(lines[index - 1]).rstrip(" *\r")
    below = "".join(lines[index + 1 : index + 2]).strip()
    return bool(below) and (not above or above.endswith(":"))
