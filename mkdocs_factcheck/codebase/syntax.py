"""Syntax trees from tree-sitter, with nodes that know the file they are in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from importlib import import_module
from typing import Any, TypeVar

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from mkdocs_factcheck.codebase.model import CodeLocation, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

T = TypeVar("T")


@dataclass(frozen=True)
class Grammar:
    """A tree-sitter grammar: the module that provides it, and the function that returns its language."""

    module: str
    function: str = "language"

    def parse(self, code: bytes, only: Range | None = None) -> Node:
        """Return the root node of some code, or of one range of it."""
        return Parser(_load(self), included_ranges=[only] if only else None).parse(code).root_node

    def find(self, node: Node, *types: str) -> list[Node]:
        """Return the nodes of these types within a node, in source order."""
        captures = QueryCursor(_query(self, types)).captures(node)
        return sorted(captures.get("node", []), key=lambda found: (found.start_byte, -found.end_byte))


@cache
def _load(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.module), grammar.function)())


@cache
def _query(grammar: Grammar, types: tuple[str, ...]) -> Query:
    alternatives = " ".join(f"({node_type})" for node_type in types)
    return Query(_load(grammar), f"[{alternatives}] @node")


@dataclass(eq=False)
class ParsedFile:
    """What all nodes of a file share. `memo` is for `cached_per_node`."""

    source: SourceFile
    tree: SourceTree
    grammar: Grammar
    code: bytes
    memo: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def root(self) -> SyntaxNode:
        return SyntaxNode(self.grammar.parse(self.code), self)


class SyntaxNode:
    """A node of a syntax tree. Comments and punctuation are not among its children."""

    __slots__ = ("file", "raw", "type")

    def __init__(self, raw: Node, file: ParsedFile) -> None:
        self.raw = raw
        self.file = file
        self.type = raw.type

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SyntaxNode) and self.raw == other.raw

    def __hash__(self) -> int:
        return self.raw.id

    @property
    def text(self) -> str:
        return self.file.code[self.raw.start_byte : self.raw.end_byte].decode(errors="replace")

    @property
    def location(self) -> CodeLocation:
        return self.file.source.location(self.raw.start_point[0] + 1)

    @property
    def scope_id(self) -> str:
        """The node's path and byte range, which is unique in the repository and so can name a scope."""
        return f"{self.file.source.path}:{self.raw.start_byte}-{self.raw.end_byte}"

    @property
    def children(self) -> list[SyntaxNode]:
        return [SyntaxNode(child, self.file) for child in self.raw.named_children if not child.is_extra]

    @property
    def parent(self) -> SyntaxNode | None:
        parent = self.raw.parent
        return SyntaxNode(parent, self.file) if parent else None

    @property
    def root(self) -> SyntaxNode:
        return self.file.root

    def field(self, name: str) -> SyntaxNode | None:
        """Return the child in a field of the grammar, such as `name` or `body`."""
        child = self.raw.child_by_field_name(name)
        return SyntaxNode(child, self.file) if child else None

    def fields(self, name: str) -> list[SyntaxNode]:
        """Return all the children in a field that can repeat."""
        children = self.raw.children_by_field_name(name)
        return [SyntaxNode(child, self.file) for child in children if child.is_named]

    def field_text(self, name: str) -> str:
        """Return the text of a field, or an empty string if the node lacks it."""
        child = self.field(name)
        return child.text if child else ""

    def field_children(self, name: str) -> list[SyntaxNode]:
        """Return the children of the node in a field, such as the items of `arguments`."""
        child = self.field(name)
        return child.children if child else []

    def find(self, *types: str) -> list[SyntaxNode]:
        """Return the nodes of these types within this one, itself included, in source order."""
        key = (self, types)
        if key not in self.file.memo:
            found = self.file.grammar.find(self.raw, *types)
            self.file.memo[key] = [SyntaxNode(node, self.file) for node in found]
        nodes: list[SyntaxNode] = self.file.memo[key]
        return nodes

    def ancestors(self) -> Iterator[SyntaxNode]:
        """Yield the nodes around this one, innermost first."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *types: str) -> SyntaxNode | None:
        """Return the nearest ancestor of one of these types."""
        return next((node for node in self.ancestors() if node.type in types), None)

    def contains(self, other: SyntaxNode) -> bool:
        return self.file is other.file and self.raw.start_byte <= other.raw.start_byte < self.raw.end_byte

    def preceding(self, *types: str) -> list[SyntaxNode]:
        """Return the consecutive siblings of these types just before this node, such as its comments."""
        nodes = []
        sibling = self.raw.prev_named_sibling
        while sibling and sibling.type in types:
            nodes.append(SyntaxNode(sibling, self.file))
            sibling = sibling.prev_named_sibling
        return nodes[::-1]

    def reparsed(self) -> SyntaxNode:
        """Parse this node's text as if it were the whole file. A macro's tokens then become expressions."""
        return SyntaxNode(self.file.grammar.parse(self.file.code, self.raw.range), self.file)


def cached_per_node(compute: Callable[[SyntaxNode], T]) -> Callable[[SyntaxNode], T]:
    """Cache a function of a node. It must read no other file: use `SourceTree.derived` for that."""

    @wraps(compute)
    def cached(node: SyntaxNode) -> T:
        key = (compute, node)
        if key not in node.file.memo:
            node.file.memo[key] = compute(node)
        result: T = node.file.memo[key]
        return result

    return cached


def parse_file(tree: SourceTree, grammar: Grammar, path: str) -> SyntaxNode:
    """Return the root node of a file, which is parsed once in a run. Raises SourceError."""
    return tree.derived(_parse_file, grammar, path)


def _parse_file(tree: SourceTree, grammar: Grammar, path: str) -> SyntaxNode:
    source = tree.read(path)
    return ParsedFile(source, tree, grammar, source.text.encode(errors="replace")).root


def syntax_reader(
    name: str,
    grammar: Grammar,
    *,
    paths: str,
    kinds: Iterable[DeclarationKind],
    cue: str,
    read: Callable[[SyntaxNode], Iterable[IndexEntry]],
) -> CodeReader:
    """Return a reader that passes a file's root node to `read`.

    A file with a syntax error is still read, since the grammar may lack the language's newest syntax. The
    reader also yields `UnknownNames` if the cue matches in the lines that did not parse.
    """
    cue_pattern = re.compile(cue)

    def read_file(file: SourceFile, tree: SourceTree) -> Iterator[IndexEntry]:
        root = parse_file(tree, grammar, file.path)
        yield from read(root)
        for first, last in _lines_with_errors(root.raw):
            if cue_pattern.search("\n".join(file.lines[first : last + 1])):
                reason = f"{file.path} does not parse at line {first + 1}"
                yield from (UnknownNames(kind, reason, file.location(first + 1)) for kind in kinds)
                return

    return CodeReader(
        name=name, kinds=frozenset(kinds), paths=re.compile(paths), cue=cue_pattern, read=read_file
    )


def _lines_with_errors(root: Node) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each syntax error, counted from 0."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node.start_point[0], node.end_point[0]
        elif node.has_error:
            pending += node.children
