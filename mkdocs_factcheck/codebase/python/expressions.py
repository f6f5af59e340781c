"""Convert an expression to the text that the `symbol` selector returns."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from mkdocs_factcheck.codebase.python.functions import last_name
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.errors import SourceError

# Returns the values that a name refers to.
Follow = Callable[[ScopedNode], list[ScopedNode]]

_MAX_EXPONENT = 64
_MAX_NUMBER = 1e30
_ARITHMETIC: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}


def fold_arithmetic(left: float, sign: ast.operator, right: float) -> float | None:
    """Return the result of an operation on two numbers, or None if it fails or is huge."""
    if type(sign) not in _ARITHMETIC:
        return None
    if isinstance(sign, ast.Pow | ast.LShift) and abs(right) > _MAX_EXPONENT:
        return None
    try:
        result: float = _ARITHMETIC[type(sign)](left, right)
    except (TypeError, ArithmeticError, ValueError):
        return None
    return result if abs(result) < _MAX_NUMBER else None


def is_field(node: ast.AST) -> bool:
    """Whether the expression declares a field of a dataclass or a model."""
    return isinstance(node, ast.Call) and last_name(node) in ("Field", "field")


def number_as_written(value: ScopedNode) -> str | None:
    """Return the source of a literal that would lose its meaning as a number: `1.10`, or the mode `0o644`."""
    node = value.node
    if not isinstance(node, ast.Constant) or not isinstance(node.value, float | int):
        return None
    line = value.module.lines[node.lineno - 1].encode()
    written = line[node.col_offset : node.end_col_offset].decode()
    is_octal = written.startswith("0o") and "_" not in written
    return written if is_octal or isinstance(node.value, float) else None


def as_text(value: ScopedNode, follow: Follow) -> str:
    """Return the value of an expression as text. Raises SourceError if it is not constant."""
    node = value.node
    written = number_as_written(value)
    if written:
        return written
    if isinstance(node, ast.Constant):
        return str(node.value)
    number = _as_number(value, follow)
    if number is not None:
        return str(number)
    match node:
        case ast.Call(args=[], keywords=[amount]) if last_name(node) == "timedelta":
            return f"{as_text(value.sibling(amount.value), follow)} {amount.arg}"
    # The source of `BASE * 2` is not returned, since its `2` would be mistaken for the value.
    is_readable = isinstance(node, ast.Name | ast.Attribute) or _is_literal(node)
    if not is_readable or is_field(node):
        raise SourceError(f"`{ast.unparse(node)[:80]}` cannot be read without running it")
    return ast.unparse(node)


def _as_number(expression: ScopedNode, follow: Follow) -> float | None:
    """Return the value of plain arithmetic, such as `10 * 1024`."""
    values = follow(expression)
    if len(values) != 1:
        return None
    value = values[0]
    match value.node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
            left_number = _as_number(value.sibling(left), follow)
            right_number = _as_number(value.sibling(right), follow)
            if left_number is not None and right_number is not None:
                return fold_arithmetic(left_number, sign, right_number)
    return None


def _is_literal(node: ast.AST) -> bool:
    """Whether the expression is a constant, or a call or collection of constants, as `Timeout(5.0)` is."""
    match node:
        case ast.Call():
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            return bool(arguments) and all(map(_is_literal, arguments))
        case ast.List() | ast.Tuple() | ast.Set():
            return all(map(_is_literal, node.elts))
        case ast.Dict():
            return all(map(_is_literal, node.values))
        case ast.UnaryOp(op=ast.USub()):
            return _is_literal(node.operand)
    return isinstance(node, ast.Constant)
