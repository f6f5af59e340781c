"""Rust's constants, functions, types, fields, variants and associated items."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration
from mkdocs_factcheck.codebase.rust import nodes
from mkdocs_factcheck.codebase.rust.values import RustEvaluator
from mkdocs_factcheck.codebase.symbol_names import declare_symbol
from mkdocs_factcheck.codebase.syntax import SyntaxNode

_WITH_MEMBERS = ("mod_item", "struct_item", "enum_item", "trait_item")
_WITHOUT_MEMBERS = (
    "const_item",
    "static_item",
    "function_item",
    "function_signature_item",
    "type_item",
    "macro_definition",
    "field_declaration",
    "enum_variant",
)


def read(root: SyntaxNode) -> Iterator[Declaration]:
    """Yield a file's items and their members, except test modules."""
    return _read_items(root.children, [])


def _read_items(items: list[SyntaxNode], path: list[str]) -> Iterator[Declaration]:
    for item in items:
        item_path = [*path, nodes.name_of(item)]
        if item.type == "impl_item":
            yield from _read_items(item.field_children("body"), [*path, nodes.type_name(item.field("type"))])
        elif item.type in _WITH_MEMBERS and not nodes.is_test_code(item):
            yield declare_symbol(item, item_path)
            yield from _read_items(item.field_children("body"), item_path)
        elif item.type in _WITHOUT_MEMBERS:
            value = item.field("value")
            yield declare_symbol(item, item_path, RustEvaluator().default(value))
            yield from _read_literal(value, item_path)


def _read_literal(literal: SyntaxNode | None, path: list[str]) -> Iterator[Declaration]:
    """Yield the fields that a constant's struct literal sets, such as `LIMITS.page_size`."""
    if not literal or literal.type != "struct_expression":
        return
    for initializer in literal.field_children("body"):
        value = initializer.field("value")
        if value:
            field_path = [*path, initializer.field_text("field")]
            yield declare_symbol(initializer, field_path, RustEvaluator().default(value))
            yield from _read_literal(value, field_path)
