"""Variables that a shell script takes from its environment: `$NAME` and `${NAME:-default}`."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

_QUERY = """
    [(expansion) (simple_expansion)] @expansion
    (variable_assignment) @assignment
"""
_SHEBANG = re.compile(r"#!.*\b(?:ba|da|a|k|z)?sh\b")
# `$PORT`, `${PORT}`, `${PORT:-8080}` or `${PORT:=8080}`.
_EXPANSION = re.compile(r"\$\{?(?P<name>[A-Z][A-Z0-9_]+)\b(?::?[-=](?P<default>.*)\})?")
_ASSIGNED_NAME = re.compile(r"\w+")


def read(file: SourceFile, tree: SourceTree) -> Iterator[Declaration]:
    """Yield each upper-case variable that a script expands before it assigns it."""
    if not file.path.endswith((".sh", ".bash")) and not _SHEBANG.match(file.text):
        return
    parser, query = _grammar()
    captures = QueryCursor(query).captures(parser.parse(file.text.encode(errors="replace")).root_node)
    assigned_at = _first_assignments(captures.get("assignment", []))
    for node in sorted(captures.get("expansion", []), key=lambda node: node.start_byte):
        expansion = _EXPANSION.match(_text(node).strip())
        if not expansion:
            continue
        name = expansion["name"]
        if name in assigned_at and assigned_at[name] <= node.start_byte:
            continue  # By now it is the script's own variable.
        location = file.location(node.start_point.row + 1)
        written = expansion["default"]
        is_literal = written and not re.search(r"[$`]", written)
        default = Default(written.strip("\"'"), location) if is_literal else None
        yield Declaration(DeclarationKind.ENV, (name,), location, default=default)


def _first_assignments(assignments: list[Node]) -> dict[str, int]:
    """Return the offset at which the script has first set each variable."""
    offsets: dict[str, int] = {}
    for assignment in sorted(assignments, key=lambda node: node.end_byte):
        name = _ASSIGNED_NAME.match(_text(assignment))
        if name:
            offsets.setdefault(name[0], assignment.end_byte)
    return offsets


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


@cache
def _grammar() -> tuple[Parser, Query]:
    language = Language(tree_sitter_bash.language())
    return Parser(language), Query(language, _QUERY)


READER = CodeReader(
    name="shell.scripts",
    kinds=frozenset({DeclarationKind.ENV}),
    paths=re.compile(r"\.(?:sh|bash)$|(?:^|/)[^./]+$"),
    cue=re.compile(r"\$\{?[A-Z]"),
    read=read,
    skips_unreadable=True,
)
