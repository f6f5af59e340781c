"""Environment variables that are read from `process.env`."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.codebase.syntax import SyntaxNode
from mkdocs_factcheck.codebase.typescript.definitions import resolve
from mkdocs_factcheck.codebase.typescript.values import TypeScriptEvaluator

CUE = r"process\.env\b|import\.meta\.env\b"

_ENV = DeclarationKind.ENV
_CONVERSIONS = ("Number", "parseInt", "parseFloat", "Number.parseInt", "Number.parseFloat")


def read(root: SyntaxNode) -> Iterator[Declaration]:
    """Yield the environment variables that a file reads by property, by index or by destructuring."""
    for node in root.find("member_expression", "subscript_expression", "variable_declarator"):
        if _is_environment(node.field("object")):
            name = node.field_text("property") or TypeScriptEvaluator().string(node.field("index"))
            if name and not _is_written_or_called(node):
                yield Declaration(_ENV, (name,), node.location, default=_fallback(node))
        elif _is_environment(node.field("value")):
            yield from map(_destructured, filter(_is_property, node.field_children("name")))


def _is_environment(node: SyntaxNode | None) -> bool:
    """Whether the node is `process.env` or `import.meta.env`, or a variable `env` that holds one."""
    if node and node.text == "env":
        variable = resolve(node)
        node = variable.field("value") if variable else None
    return node is not None and re.fullmatch(CUE, node.text) is not None


def _is_written_or_called(node: SyntaxNode) -> bool:
    parent = node.parent
    if not parent:
        return False
    is_written = parent.type == "assignment_expression" and parent.field("left") == node
    return is_written or parent.field("function") == node


def _is_property(pattern: SyntaxNode) -> bool:
    return pattern.type != "rest_pattern"


def _destructured(pattern: SyntaxNode) -> Declaration:
    """Read `NAME`, `NAME = 1` or `NAME: name = 1` in `const { … } = process.env`."""
    name = pattern.field_text("key") or pattern.field_text("left") or pattern.text
    default = (pattern.field("value") or pattern).field("right")
    return Declaration(_ENV, (name,), pattern.location, default=TypeScriptEvaluator().default(default))


def _fallback(read_node: SyntaxNode) -> Default | None:
    """Return `x` for `process.env.NAME ?? x`, also with `||` or around a conversion to a number."""
    for node in read_node.ancestors():
        if node.type == "binary_expression":
            sign, left = node.field_text("operator"), node.field("left")
            is_fallback = sign in ("??", "||") and left is not None and left.contains(read_node)
            return TypeScriptEvaluator().default(node.field("right")) if is_fallback else None
        is_transparent = node.type in ("arguments", "parenthesized_expression", "as_expression")
        if not is_transparent and node.field_text("function") not in _CONVERSIONS:
            break
    return None
