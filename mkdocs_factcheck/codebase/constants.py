"""Constant expressions: the arithmetic and formatting that Go, Rust and TypeScript share."""

import math
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mkdocs_factcheck.codebase.model import Default
from mkdocs_factcheck.codebase.syntax import SyntaxNode

NANOSECONDS_IN = {"h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}

# These limits stop the evaluation of circular constants, and of those that double at every step.
_MAX_STEPS = 2000
_MAX_DEPTH = 40
_MAX_BITS = 256
_MAX_CHARACTERS = 10_000

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", "`": "`"}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "|": operator.or_,
    "&": operator.and_,
    "**": math.pow,
}


@dataclass(frozen=True, slots=True)
class Nanoseconds:
    """A duration. It prints as in Go, such as `1h30m`."""

    count: int

    def __str__(self) -> str:
        remainder = abs(self.count)
        text = "-" if self.count < 0 else ""
        for unit, size in NANOSECONDS_IN.items():
            amount, remainder = divmod(remainder, size)
            if amount:
                text += f"{amount}{unit}"
        return text or "0s"


ConstantValue = bool | int | float | str | Nanoseconds | tuple["ConstantValue", ...] | None


class NotConstantError(Exception):
    """The value of an expression cannot be determined without running the code."""


class ConstantEvaluator(ABC):
    """Evaluates constant expressions. Each language implements `follow` and `compute`."""

    def __init__(self) -> None:
        self._steps = 0
        self._depth = 0

    @abstractmethod
    def follow(self, node: SyntaxNode) -> SyntaxNode | None:
        """Return the expression that a node refers to or wraps, or None if there is none."""

    @abstractmethod
    def compute(self, node: SyntaxNode) -> ConstantValue:
        """Return the value of a literal, an operation or a call. Raises NotConstantError."""

    def value(self, node: SyntaxNode | None) -> ConstantValue:
        """Return the value of an expression. Raises NotConstantError."""
        if not self._depth:
            self._steps = 0
        self._steps += 1
        if not node or node.raw.has_error or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            raise NotConstantError
        self._depth += 1
        try:
            target = self.follow(node)
            return self.value(target) if target else self.compute(node)
        finally:
            self._depth -= 1

    def follow_to_end(self, node: SyntaxNode) -> SyntaxNode:
        """Return the expression at the end of a chain of references."""
        for _ in range(_MAX_DEPTH):
            target = self.follow(node)
            if not target:
                break
            node = target
        return node

    def default(self, node: SyntaxNode | None) -> Default | None:
        """Return the value as a default, located at the line where it is written."""
        if not node:
            return None
        try:
            return Default(format_constant(self.value(node)), self.follow_to_end(node).location)
        except NotConstantError:
            return None

    def string(self, node: SyntaxNode | None) -> str | None:
        """Return the value of an expression if it is a constant string."""
        try:
            value = self.value(node)
        except NotConstantError:
            return None
        return value if isinstance(value, str) else None

    def strings(self, node: SyntaxNode | None) -> tuple[str, ...] | None:
        """Return the items of a constant list, or a single constant, as text."""
        try:
            value = self.value(node)
        except NotConstantError:
            return None
        items = value if isinstance(value, tuple) else (value,)
        return tuple(map(format_constant, items))

    def values(self, nodes: Iterable[SyntaxNode]) -> tuple[ConstantValue, ...]:
        """Return the value of each expression. Raises NotConstantError."""
        return tuple(self.value(node) for node in nodes)


def format_constant(value: ConstantValue) -> str:
    """Return a value in the format of `Default.text`."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case float():
            return str(value).removesuffix(".0")
        case tuple():
            return ", ".join(map(format_constant, value))
    return str(value)


def parse_number(literal: str) -> int | float:
    """Return the value of a decimal, hexadecimal, octal (`0o`) or binary literal."""
    if len(literal) > _MAX_BITS:
        raise NotConstantError
    digits = literal.replace("_", "")
    try:
        if re.fullmatch(r"\d+|0[xob]\w+", digits, re.IGNORECASE):
            return int(digits, 0)
        return float(digits)
    except ValueError:
        raise NotConstantError from None


def unescape(text: str) -> str:
    """Return the content of a string literal with its escapes decoded.

    Raises NotConstantError for the rarer escapes, which differ between languages.
    """
    try:
        return re.sub(r"(?s)\\(.)", lambda escape: _ESCAPES[escape[1]], text)
    except KeyError:
        raise NotConstantError from None


def calculate(left: ConstantValue, sign: str, right: ConstantValue) -> ConstantValue:
    """Apply a binary operator. Integer division truncates toward zero, as in Go and Rust."""
    if isinstance(left, Nanoseconds) or isinstance(right, Nanoseconds):
        if sign == "/" and isinstance(right, Nanoseconds):  # A ratio, which has no unit.
            raise NotConstantError
        return Nanoseconds(round(_calculate_number(_number(left), sign, _number(right))))
    if isinstance(left, str) and isinstance(right, str):
        if sign != "+" or len(left) + len(right) > _MAX_CHARACTERS:
            raise NotConstantError
        return left + right
    return _calculate_number(_number(left), sign, _number(right))


def _number(value: ConstantValue) -> int | float:
    if isinstance(value, Nanoseconds):
        return value.count
    if not isinstance(value, int | float):
        raise NotConstantError
    return value


def _calculate_number(left: float, sign: str, right: float) -> int | float:
    if sign == "<<" and right > _MAX_BITS:
        raise NotConstantError
    try:
        result: int | float = _OPERATORS[sign](left, right)
    except (KeyError, ArithmeticError, TypeError, ValueError):
        raise NotConstantError from None
    if not abs(result) < 2**_MAX_BITS:
        raise NotConstantError
    if sign == "/" and isinstance(left, int) and isinstance(right, int):
        quotient = abs(left) // abs(right)
        return quotient if result >= 0 else -quotient
    return result
