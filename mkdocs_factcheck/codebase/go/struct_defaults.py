"""Defaults that are set in a struct literal, such as the one that `DefaultConfig()` returns."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import GoDefinition, resolve, top_level_definitions
from mkdocs_factcheck.codebase.go.environment import default_of
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.go.struct_fields import StructField, fields_of
from mkdocs_factcheck.codebase.go.values import INTEGER_TYPE
from mkdocs_factcheck.codebase.model import Default
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode, parse_file

_DEFINITION_PREFIXES = (
    "func NewDefault",
    "func newDefault",
    "func Default",
    "func default",
    "var Default",
    "var default",
)
_DEFAULTS_NAME = re.compile(r"(?:[Nn]ew)?[Dd]efaults?(\w*)")
_GENERAL_SUBJECTS = ("", "Config", "Configuration", "Options", "Settings")
_ZERO_VALUES = {"bool": "false", "string": "", "float32": "0", "float64": "0", "time.Duration": "0s"}


def field_default(struct: SyntaxNode, field: StructField) -> Default | None:
    """Return a field's value in the one literal that holds the defaults of its struct."""
    literals = struct.file.tree.derived(_default_literals).get(struct, [])
    if len(literals) != 1 or _is_set_later(literals[0], field):
        return None
    literal = literals[0]
    values = nodes.keyed_values(literal)
    if field.name in values:
        return default_of(values[field.name])
    # Where a literal sets only a few fields, the others are often filled in elsewhere.
    if len(values) * 2 < len(fields_of(struct)):
        return None
    zero = "0" if INTEGER_TYPE.fullmatch(field.type.text) else _ZERO_VALUES.get(field.type.text)
    return None if zero is None else Default(zero, field.node.location)


def _is_set_later(literal: SyntaxNode, field: StructField) -> bool:
    function = literal.enclosing(*nodes.FUNCTIONS)
    return function is not None and f".{field.name} = " in function.text


def _default_literals(tree: SourceTree) -> dict[SyntaxNode, list[SyntaxNode]]:
    """Return the literals that hold defaults, by their struct type."""
    paths: set[str] = set()
    for prefix in _DEFINITION_PREFIXES:
        paths.update(tree.paths_containing(prefix, ".go"))
    literals: dict[SyntaxNode, list[SyntaxNode]] = defaultdict(list)
    for path in sorted(paths):
        if tree.read(path).is_generated:
            continue
        for definition in top_level_definitions(parse_file(tree, nodes.GO, path)).values():
            for literal in _literals_of(definition):
                for struct, nested in _with_nested(literal):
                    if nested not in literals[struct]:
                        literals[struct].append(nested)
    return literals


def _literals_of(definition: GoDefinition) -> Iterator[SyntaxNode]:
    """Yield the struct literals of a function or variable with a name such as `DefaultConfig`.

    After `Default`, the name must have the literal's type, a general word such as `Options`, or nothing.
    """
    name = _DEFAULTS_NAME.fullmatch(definition.name.text)
    if not name:
        return
    values = [definition.value] if definition.value else nodes.returned_values(definition.node)
    for value in values:
        for origin in origins_of(value):
            subjects = (*_GENERAL_SUBJECTS, nodes.type_name(origin.field("type")))
            if origin.type == "composite_literal" and name[1] in subjects:
                yield origin


def _with_nested(literal: SyntaxNode) -> Iterator[tuple[SyntaxNode, SyntaxNode]]:
    """Yield the struct type and the literal, and the same for each struct literal among its fields."""
    definition = resolve(nodes.named_type(literal.field("type")))
    if definition and definition.type and definition.type.type == "struct_type":
        yield definition.type, literal
        for value in nodes.keyed_values(literal).values():
            if value.type == "composite_literal":
                yield from _with_nested(value)
