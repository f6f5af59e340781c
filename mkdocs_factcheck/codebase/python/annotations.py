"""What a type annotation says: the allowed values, and the classes that it refers to."""

import ast

from mkdocs_factcheck.codebase.python.constants import NotConstant, enum_members
from mkdocs_factcheck.codebase.python.functions import last_name
from mkdocs_factcheck.codebase.python.modules import parse_python
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, format_value
from mkdocs_factcheck.errors import SourceError

_MAX_ALTERNATIVES = 50
_WRAPPERS = {"Annotated", "Optional", "Final", "Required", "NotRequired", "ReadOnly"}
_SEQUENCES = {
    "list",
    "List",
    "set",
    "Set",
    "frozenset",
    "FrozenSet",
    "Sequence",
    "Iterable",
    "tuple",
    "Tuple",
}
_MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "defaultdict"}


def alternatives(annotation: ScopedNode, code: PythonCode) -> list[ScopedNode]:
    """Return the types of a union, or the one type, without None, aliases, quotes and wrappers."""
    types = []
    pending = [annotation]
    for current in pending:  # The list grows as types are unwrapped.
        if len(pending) > _MAX_ALTERNATIVES:  # An alias that refers to itself.
            return [annotation]
        definition = code.definitions.one(current)
        inner = _unwrapped(definition.node)
        if inner is None:
            types.append(definition)
        else:
            pending += map(definition.sibling, inner)
    return types


def item_types(annotation: ScopedNode, code: PythonCode) -> list[ScopedNode]:
    """Return the alternatives, with the type of its items in place of each list."""
    types = []
    for alternative in alternatives(annotation, code):
        if isinstance(alternative.node, ast.Subscript) and last_name(alternative.node) in _SEQUENCES:
            types += alternatives(alternative.sibling(_type_arguments(alternative.node)[0]), code)
        else:
            types.append(alternative)
    return types


def mapping_values(annotation: ScopedNode) -> ScopedNode | None:
    """Return `Item` for `dict[str, Item]`."""
    if isinstance(annotation.node, ast.Subscript) and last_name(annotation.node) in _MAPPINGS:
        return annotation.sibling(_type_arguments(annotation.node)[-1])
    return None


def metadata_calls(annotation: ScopedNode, code: PythonCode) -> list[ScopedNode]:
    """Return the calls in `Annotated[int, Field(…)]`."""
    definition = code.definitions.one(annotation)
    if not isinstance(definition.node, ast.Subscript) or last_name(definition.node) != "Annotated":
        return []
    extras = [code.definitions.one(definition.sibling(node)) for node in _type_arguments(definition.node)[1:]]
    return [extra for extra in extras if isinstance(extra.node, ast.Call)]


def allowed_values(annotation: ScopedNode, code: PythonCode) -> tuple[str, ...] | None:
    """Return the values that the annotation allows, if it consists of literals and enums alone."""
    texts = []
    for alternative in item_types(annotation, code):
        values = _values_of(alternative, code)
        if not values:
            return None
        texts += [format_value(value) for value in values if value is not None]
    if not texts or None in texts:
        return None
    return tuple(dict.fromkeys(map(str, texts)))


def _values_of(alternative: ScopedNode, code: PythonCode) -> list[object]:
    node = alternative.node
    if isinstance(node, ast.Subscript) and last_name(node) == "Literal":
        return [code.value(alternative.sibling(item), NotConstant) for item in _type_arguments(node)]
    try:
        members = enum_members(alternative, code.definitions)
    except NotConstant:
        return []
    if not members or code.definitions.member(alternative, "_missing_"):
        return []
    return list(members.values())


def _unwrapped(node: ast.AST) -> list[ast.expr] | None:
    """Return the types directly inside a union, a wrapper or quotes; None for any other type."""
    match node:
        case ast.Constant(value=None):
            return []
        case ast.Constant(value=str(text)):
            return _parse_quoted(text)
        case ast.BinOp(op=ast.BitOr()):
            return [node.left, node.right]
        case ast.Subscript() if last_name(node) == "Union":
            return _type_arguments(node)
        case ast.Subscript() if last_name(node) in _WRAPPERS:
            return _type_arguments(node)[:1]
    return None


def _parse_quoted(text: str) -> list[ast.expr] | None:
    try:
        body = parse_python(text.strip(), "an annotation").body
    except SourceError:
        return None
    if len(body) != 1 or not isinstance(body[0], ast.Expr):
        return None
    for node in ast.walk(body[0]):
        node.__dict__.pop("lineno", None)  # Its names may be defined anywhere in the file.
    return [body[0].value]


def _type_arguments(node: ast.Subscript) -> list[ast.expr]:
    if isinstance(node.slice, ast.Tuple) and node.slice.elts:
        return node.slice.elts
    return [node.slice]
