"""The value of a Python expression as text, where that can be told without running it."""

import ast
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from mkdocs_factcheck.codebase.python.bindings import is_literal
from mkdocs_factcheck.codebase.python.scopes import Thing
from mkdocs_factcheck.errors import SourceError

_Follow = Callable[[Thing], list[Thing]]

_ARITHMETIC: dict[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: lambda base, power: base**power if abs(power) <= 64 else None,
    ast.LShift: lambda bits, shift: bits << shift if shift <= 64 else None,
}


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def is_field(node: ast.AST) -> bool:
    """Whether it declares a field of a dataclass or a model."""
    return _called(node) in ("Field", "field")


def as_text(thing: Thing, node: ast.expr, lines: Sequence[str], follow: _Follow) -> str:
    """`lines` are those of the thing's file, and `follow` tells what a name stands for."""
    if isinstance(node, ast.Constant) and isinstance(node.value, float | int):
        written = lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()
        # Nobody knows the mode 0o644 as 420.
        if isinstance(node.value, float) or (written.startswith("0o") and "_" not in written):
            return written
    if isinstance(node, ast.Constant):
        return str(node.value)
    if (number := _number(thing, follow)) is not None:
        return str(number)
    match node:
        case ast.Call(args=[], keywords=[ast.keyword(arg=unit, value=amount)]) if (
            _called(node) == "timedelta"
        ):
            return f"{as_text(thing.part(amount), amount, lines, follow)} {unit}"
    # `BASE * 2` holds a number, but is not that number.
    if not (isinstance(node, ast.Name | ast.Attribute) or is_literal(node)) or is_field(node):
        raise SourceError(f"`{ast.unparse(node)[:80]}` cannot be read without running it")
    return ast.unparse(node)


def _number(thing: Thing, follow: _Follow) -> float | None:
    """The value of plain arithmetic, such as `10 * 1024`."""
    values = follow(thing)
    match [each.node for each in values]:
        case [ast.Constant(value=int() | float() as number)]:
            return number
        case [ast.BinOp(left, sign, right)] if type(sign) in _ARITHMETIC:
            with suppress(TypeError, ArithmeticError, ValueError):
                operands = _number(values[0].part(left), follow), _number(values[0].part(right), follow)
                result: float = _ARITHMETIC[type(sign)](*operands)
                return result if abs(result) < 1e30 else None
    return None
