"""Constants, functions, classes, enums, types and their members in TypeScript and JavaScript."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration
from mkdocs_factcheck.codebase.symbol_names import declare_symbol
from mkdocs_factcheck.codebase.syntax import SyntaxNode
from mkdocs_factcheck.codebase.typescript.definitions import declarations_in, is_reassignable, members_of
from mkdocs_factcheck.codebase.typescript.values import TypeScriptEvaluator


def read(root: SyntaxNode) -> Iterator[Declaration]:
    """Yield a file's top-level declarations and their members."""
    return _read_members(declarations_in(root), [])


def _read_members(members: dict[str, SyntaxNode], path: list[str]) -> Iterator[Declaration]:
    for name, node in members.items():
        member_path = [*path, name]
        value = node if node.type == "shorthand_property_identifier" else node.field("value")
        default = None if is_reassignable(node) else TypeScriptEvaluator().default(value)
        yield declare_symbol(node, member_path, default, _choices(node))
        yield from _read_members(members_of(node), member_path)


def _choices(declaration: SyntaxNode) -> tuple[str, ...] | None:
    """Return the values of an enum of strings, or of a type such as `"text" | "json"`."""
    values: list[SyntaxNode | None] = []
    if declaration.type == "enum_declaration":
        values = [member.field("value") for member in declaration.field_children("body")]
    elif declaration.type == "type_alias_declaration":
        pending = declaration.fields("value")
        while pending:
            node = pending.pop()
            if node.type in ("union_type", "literal_type"):
                pending += reversed(node.children)
            else:
                values.append(node)
    strings = [TypeScriptEvaluator().string(value) for value in values]
    if not strings or None in strings:
        return None
    return tuple(map(str, strings))
