"""Go's constants, variables, functions, types, fields and methods."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import GoDefinition, top_level_definitions
from mkdocs_factcheck.codebase.go.struct_fields import fields_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import Declaration
from mkdocs_factcheck.codebase.symbol_names import declare_symbol
from mkdocs_factcheck.codebase.syntax import SyntaxNode


def read(root: SyntaxNode) -> Iterator[Declaration]:
    """Yield a file's top-level symbols and their members."""
    for name, definition in top_level_definitions(root).items():
        if name != "_":
            yield from _read_definition(definition)
    for method in root.children:
        if method.type == "method_declaration":
            yield declare_symbol(method, [nodes.receiver_type_name(method), method.field_text("name")])


def _read_definition(definition: GoDefinition) -> Iterator[Declaration]:
    path = [definition.name.text]
    default = GoEvaluator().default(definition.name) if definition.value else None
    yield declare_symbol(definition.name, path, default)
    if definition.value:
        yield from _read_literal(nodes.unwrap(definition.value), path)
    elif definition.is_type and definition.type:
        if definition.type.type == "struct_type":
            for field in fields_of(definition.type):
                yield declare_symbol(field.node, [*path, field.name])
        for method in definition.type.children:
            if method.type == "method_elem":
                yield declare_symbol(method, [*path, method.field_text("name")])


def _read_literal(literal: SyntaxNode, path: list[str]) -> Iterator[Declaration]:
    """Yield the fields that a variable's literal sets, such as `Limits.PageSize`."""
    for key, value in nodes.keyed_values(literal).items():
        field_path = [*path, key.strip('"')]
        yield declare_symbol(value, field_path, GoEvaluator().default(value))
        yield from _read_literal(value, field_path)
