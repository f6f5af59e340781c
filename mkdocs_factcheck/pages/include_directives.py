"""The directives of snippets, include-markdown, macros and markdown-include."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages.code_blocks import CodeBlock
from mkdocs_factcheck.pages.excerpt import is_in_code, prose_offset
from mkdocs_factcheck.pages.page import Page
from mkdocs_factcheck.text.characters import normalize_spaces

_SCISSORS = re.compile(r"-++8<-++")
# Line ranges or a section name after a snippet's file name: `:4:6`, `:1:3,5:6`, `:intro`.
_SNIPPET_PART = re.compile(
    r"(?::-?\d*+(?::-?\d*+)?(?>(?:,-?\d*+(?::-?\d*+)?)*)|:[a-z][\w-]*+)$", re.IGNORECASE
)
# `{% include "a.md"`, `{% include-markdown "a.md"`, `{! a.md !`
_INCLUDE = re.compile(
    r"""\{%-?\s*+include(?:-markdown)?\s++(["'])(?P<quoted>.+?)\1|\{!\s*+(?P<bare>.+?)\s*+!"""
)
_INCLUDE_TAG = re.compile(r"\{%-?\s*+include(?>(?:(?!\{%|%\}).){1,2000})%\}", re.DOTALL)
_ANY_DIRECTIVE = re.compile(
    r"""
      -++8<-++ [ \t]*+ \n (?s:.*?) -++8<-++  # A list of snippets.
    | -++8<-++ .*
    | \{! .* !\}
    | \{%-? \s*+ include .*
    """,
    re.VERBOSE,
)
_WHOLE_FILE = re.compile(r"""-+8<-+ +["'][^:]+["']|\{!.*!\}|\{%-? *include +\S+ *-?%\}""")


class IncludedName(NamedTuple):
    """A file as a directive names it. Snippets are looked for in other folders than includes are."""

    name: str
    is_snippet: bool


def find_directives(page: Page) -> Iterator[Span]:
    """Yield the places where other text is included: whole blocks, and tags within other text."""
    if not any(sign in page.source for sign in (":::", "8<", "{!", "{%")):
        return
    embeds = [page.span(block.start, block.end) for block in page.layout.blocks if block.kind == "embed"]
    for embed in embeds:
        is_section_mark = embed.text.lstrip("-8< ").startswith(("[start:", "[end:"))
        if not is_section_mark:
            yield embed

    embed_starts = {embed.start for embed in embeds}
    for tag in _INCLUDE_TAG.finditer(page.source):
        span = page.span(*tag.span())
        is_visible = page.layout.prose.startswith("{%", prose_offset(page, span.start))
        if span.start not in embed_starts and not is_visible and not is_in_code(page, span):
            yield span


def directives_in_code(code: CodeBlock) -> Iterator[str]:
    """Yield the directives within a code block, which the extensions expand even there."""
    for directive in _ANY_DIRECTIVE.finditer(code.text):
        yield directive[0]


def included_names(directive: str) -> Iterator[IncludedName]:
    """Yield the files that a directive names."""
    directive = normalize_spaces(directive)
    if _SCISSORS.match(directive):
        for line in directive.splitlines():
            name = _SCISSORS.sub("", line).strip(" \t>").strip("\"'")
            if name and not name.startswith(";"):  # A semicolon comments a snippet out.
                yield IncludedName(_SNIPPET_PART.sub("", name), is_snippet=True)
        return
    include = _INCLUDE.match(directive)
    if include:
        yield IncludedName(include["quoted"] or include["bare"], is_snippet=False)


def includes_one_whole_file(text: str) -> bool:
    """Whether the text is nothing but a directive that includes a file from its first line to its last."""
    return _WHOLE_FILE.fullmatch(text.strip()) is not None
