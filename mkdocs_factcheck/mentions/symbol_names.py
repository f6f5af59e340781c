"""The Python symbols that a page names outside its examples: in code spans, lists, tables and directives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Block, Page, TextFile
from mkdocs_factcheck.pages.layout import TEXT_KINDS

_NAME = r"[A-Za-z_]\w*"
_SYMBOL = re.compile(
    rf"""
    (?P<keyword> (?:async[ ])? def[ ] | class[ ] )? (?:await[ ] | @)?
    (?P<dot> \. )?
    (?P<path> {_NAME} (?: \.{_NAME} )* )
    (?: \( (?P<arguments> .* ) \) (?: [ ]?->.* | : )? | =.* )?
    """,
    re.VERBOSE | re.ASCII,
)
_ONLY_IN_SIGNATURES = re.compile(r"(?:^|, )(?:\w+: \w|\*,)")
_CROSS_REFERENCE = re.compile(r"\]\[(?P<path>\w+(?:\.\w+)+)\]|\[`?(?P<text>\w+(?:\.\w+)+)`?\]\[\]")
_DIRECTIVE = re.compile(
    r"^[ \t]*:::[ \t]+(?P<path>\w+(?:\.\w+)*)[ \t\r]*$(?P<options>(?:\n[ \t]+\S.*)*)", re.M
)
_MEMBERS_OPTION = re.compile(r"\n[ \t]+members:[ \t\r]*((?:\n[ \t]+- .*)+|\[[^\]\n]*\])")
_LISTED_MEMBER = re.compile(r"""(?:- |\[|, ?)["']?(\w+)(?=["']?[ \t\r]*(?:$|[,\]]))""", re.M)
_INSTALL_COMMAND = re.compile(r"\b(?:install|add|uvx|pipx)\b")
_MAX_COMMAND = 200
_EXTRAS = re.compile(r"(?<![\w./-])(?P<name>[A-Za-z][\w.-]*)\[(?P<extras>[\w., -]+)\](?![(\[])")


@dataclass(frozen=True)
class SymbolMention:
    """A code span that looks like a Python name, such as `Client.get(url)`, `.text` or `def close()`.

    Attributes:
        parts: The span of each part of the dotted name.
        arguments: The text between the parentheses, and where it starts in the page's prose.
        is_definition: Whether it starts with `def` or `class`, so that its arguments are parameters.
        is_member: Whether it starts with a dot.
        starts_block: Whether it comes first in its paragraph, cell or heading.
    """

    page: Page
    block: Block
    parts: tuple[Span, ...]
    arguments: str | None
    arguments_start: int
    is_definition: bool
    is_member: bool
    starts_block: bool

    @property
    def name(self) -> str:
        return ".".join(part.text for part in self.parts)

    @property
    def shows_signature(self) -> bool:
        """Whether its arguments are parameters with their defaults, and not sample values."""
        if self.is_definition or _ONLY_IN_SIGNATURES.search(self.arguments or ""):
            return True
        return self.page.text_of(self.block).lower().startswith("signature")


@dataclass(frozen=True)
class MemberList:
    """The names that lead the items of a list, the rows of a table, or the subheadings of a section.

    `context` has the blocks that may say whose members they are, nearest first.
    """

    entries: list[SymbolMention]
    context: list[Block]


@dataclass(frozen=True)
class ApiDirective:
    """A `::: package.module.Class` of mkdocstrings, with the names in its option `members`."""

    parts: tuple[Span, ...]
    members: tuple[Span, ...]


def find_symbol_mentions(page: Page) -> list[SymbolMention]:
    """Return the code spans that look like Python names, in reading order."""
    mentions = []
    for block in page.text_blocks:
        for code_span in page.code_spans_between(block.prose_start, block.prose_end):
            match = _SYMBOL.fullmatch(page.layout.prose, code_span.prose_start, code_span.prose_end)
            if match is None:
                continue
            path = page.prose_span(*match.span("path"))
            if path.text != match["path"]:
                continue
            mention = SymbolMention(
                page,
                block,
                split_dotted(page, path),
                match["arguments"],
                match.start("arguments"),
                is_definition=match["keyword"] is not None,
                is_member=match["dot"] is not None,
                starts_block=code_span.prose_start == block.prose_start,
            )
            mentions.append(mention)
    return mentions


def split_dotted(file: TextFile, dotted: Span) -> tuple[Span, ...]:
    """Return the span of each part of a dotted name."""
    words = re.finditer(r"\w+", dotted.text)
    return tuple(file.span(dotted.start + word.start(), dotted.start + word.end()) for word in words)


def find_member_lists(page: Page, mentions: list[SymbolMention]) -> list[MemberList]:
    """Group the mentions that start a list item, a row or a heading by their list, table or section."""
    leading = {
        mention.block: mention for mention in mentions if mention.starts_block and len(mention.parts) == 1
    }
    if not leading:
        return []
    entries: defaultdict[Block, list[SymbolMention]] = defaultdict(list)
    contexts: dict[Block, list[Block]] = {}
    headings: list[Block] = []
    containers: list[Block] = []
    previous_text: list[Block] = []
    for block in page.layout.blocks:
        containers = [container for container in containers if container.end > block.start]
        if block.kind == "heading":
            headings = [heading for heading in headings if len(heading.label) < len(block.label)]
        if block in leading:
            group = _group_of(page, block, containers, headings)
            if group:
                entries[group].append(leading[block])
                contexts.setdefault(group, headings[::-1])
        if block.kind in ("list", "table"):
            contexts[block] = [*previous_text, *reversed(headings)]
            containers.append(block)
        elif block.kind in TEXT_KINDS:
            previous_text = [block]
        if block.kind == "heading":
            headings = [*headings, block]
    return [MemberList(listed, contexts[group]) for group, listed in entries.items()]


def _group_of(page: Page, block: Block, containers: list[Block], headings: list[Block]) -> Block | None:
    """Return the list, table or section of which a block is an entry."""
    if block.kind == "heading":
        return headings[-1] if headings else None
    if not containers:
        return None
    if block.kind == "cell" and page.row_at(block.start).blocks[:1] != [block]:
        return None
    return containers[-1]


def find_api_directives(page: Page) -> Iterator[ApiDirective]:
    """Yield the mkdocstrings directives for Python, except those shown in code blocks."""
    for match in _DIRECTIVE.finditer(page.source):
        block = page.block_at(match.start("path"))
        is_shown_as_code = block and block.kind == "code" and block.start < match.start() < block.end
        if is_shown_as_code or re.search(r"handler: *(?!python)\w", match["options"]):
            continue
        members: list[Span] = []
        option = _MEMBERS_OPTION.search(page.source, *match.span("options"))
        if option:
            listed = _LISTED_MEMBER.finditer(page.source, *option.span(1))
            members = [page.span(*member.span(1)) for member in listed]
        yield ApiDirective(split_dotted(page, page.span(*match.span("path"))), tuple(members))


def find_cross_references(page: Page) -> Iterator[tuple[Span, ...]]:
    """Yield the parts of the target of each `[text][package.module.name]`, as autorefs reads them."""
    for match in _CROSS_REFERENCE.finditer(page.source):
        target = page.span(*match.span("path" if match["path"] else "text"))
        block = page.block_at(match.start())
        is_defined = f"[{target.text}]:" in page.source
        if block and block.kind in TEXT_KINDS and not is_defined:
            yield split_dotted(page, target)


def find_extras(page: Page) -> Iterator[tuple[str, Span]]:
    """Yield the package and the extra for each extra in an install command: `pip install acme[cli]`."""
    for match in _EXTRAS.finditer(page.source):
        line_start, _ = page.line_range(match.start())
        before = page.source[max(line_start, match.start() - _MAX_COMMAND) : match.start()]
        if _INSTALL_COMMAND.search(before) or before.endswith("`"):
            for extra in re.compile(r"\w[\w.-]*").finditer(page.source, *match.span("extras")):
                yield match["name"], page.span(*extra.span())
