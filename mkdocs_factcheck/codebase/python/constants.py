"""Constant folding: the value of an expression, where the source alone determines it.

The process environment is taken to be empty, so that a read of a variable folds to its default.
Only the operations listed here are applied, and only to plain values.
"""

import ast
import json
import operator
import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from mkdocs_factcheck.codebase.python.definitions import Definitions
from mkdocs_factcheck.codebase.python.expressions import fold_arithmetic
from mkdocs_factcheck.codebase.python.functions import Function, last_name
from mkdocs_factcheck.codebase.python.imports import ExternalName
from mkdocs_factcheck.codebase.python.scopes import ScopedNode

ENVIRON = "os.environ"
ENVIRON_GETTERS = ("os.getenv", "os.environ.get", "os.environ.pop", "os.environ.setdefault")

# What follows the name of a collection that is added to: `.append(` or `["key"] =`.
_ADDITION = r"(?:\.(?:append|extend|insert|add|update|setdefault)\(|\[[^\]\n]*\] *=[^=])"
_MAX_STEPS = 3000
_MAX_LENGTH = 10_000
_STRING_METHODS = {
    "lower",
    "upper",
    "casefold",
    "strip",
    "lstrip",
    "rstrip",
    "split",
    "startswith",
    "endswith",
}
_TRANSPARENT_CALLS = {"_", "gettext", "gettext_lazy", "cast", "MappingProxyType"}
_CONVERSIONS: dict[str, Callable[..., Any]] = {
    "builtins.int": int,
    "builtins.float": float,
    "builtins.bool": bool,
    "builtins.str": str,
    "builtins.dict": dict,
    "builtins.list": list,
    "builtins.tuple": list,
    "builtins.set": list,
    "builtins.frozenset": list,
    "builtins.sorted": sorted,
    "builtins.min": min,
    "builtins.max": max,
    "datetime.timedelta": timedelta,
    "json.dumps": json.dumps,
}
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}


class NotConstant(Exception):
    """The value cannot be determined without running the code."""


class _MissingKey(NotConstant):
    """The code would raise KeyError."""


def fold(expression: ScopedNode, definitions: Definitions) -> Any:
    """Return the value of an expression. Tuples and sets are lists. Raises NotConstant."""
    try:
        return _Evaluator(definitions).value(expression)
    except (TypeError, ValueError, ArithmeticError, LookupError, RecursionError):
        raise NotConstant from None


def enum_members(cls: ScopedNode, definitions: Definitions) -> dict[str, Any] | None:
    """Return the values of an enum by name, or None if it is not an enum. Raises NotConstant."""
    if not isinstance(cls.node, ast.ClassDef):
        return None
    bases = definitions.external_bases(cls)
    if not any(base.endswith(("Enum", ".TextChoices", ".IntegerChoices")) for base in bases):
        return None
    members = {}
    table = cls.module.bindings_of(cls.node)
    for name in table.names:
        value = table.all(name)[-1].value
        if name.startswith("_") or isinstance(value, Function):
            continue
        if last_name(value) == "auto" and any(base.endswith("StrEnum") for base in bases):
            members[name] = name.lower()
        elif isinstance(value, ast.Tuple) and value.elts:  # Django adds a label.
            members[name] = fold(cls.child(value.elts[0]), definitions)
        else:
            members[name] = fold(cls.child(value), definitions)
    return members


class _Evaluator:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._steps = 0

    def value(self, expression: ScopedNode) -> Any:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise NotConstant
        value = self._compute(expression)
        if isinstance(value, str | list) and len(value) > _MAX_LENGTH:
            raise NotConstant
        return value

    def _compute(self, expression: ScopedNode) -> Any:
        def part(node: ast.AST) -> Any:
            return self.value(expression.sibling(node))

        node = expression.node
        match node:
            case ast.Constant(value=None | bool() | int() | float() | str()):
                return node.value
            case ast.Name() | ast.Attribute():
                return self._named(expression, node)
            case ExternalName(dotted_name="os.environ"):
                return {}
            case ast.List() | ast.Tuple() | ast.Set():
                items: list[Any] = []
                for item in node.elts:
                    items += part(item.value) if isinstance(item, ast.Starred) else [part(item)]
                return items
            case ast.Dict():
                mapping: dict[Any, Any] = {}
                for key, value in zip(node.keys, node.values, strict=True):
                    mapping |= {part(key): part(value)} if key else part(value)
                return mapping
            case ast.JoinedStr():
                return "".join(map(part, node.values))
            case ast.FormattedValue(conversion=-1, format_spec=None):
                return _as_string(part(node.value))
            case ast.UnaryOp(op=ast.USub()):
                return -part(node.operand)
            case ast.UnaryOp(op=ast.Not()):
                return not part(node.operand)
            case ast.BinOp():
                return _operate(part(node.left), node.op, part(node.right))
            case ast.BoolOp():
                for operand in node.values:
                    result = part(operand)
                    if bool(result) == isinstance(node.op, ast.Or):
                        break
                return result
            case ast.Compare(ops=[sign], comparators=[right]) if type(sign) in _COMPARISONS:
                return _COMPARISONS[type(sign)](part(node.left), part(right))
            case ast.IfExp():
                return part(node.body if part(node.test) else node.orelse)
            case ast.Subscript():
                selected = written_item(expression, self._definitions)
                if selected:
                    return self.value(selected)
                try:
                    return part(node.value)[part(node.slice)]
                except KeyError:
                    raise _MissingKey from None
            case ast.Call():
                return self._call(expression, node)
        raise NotConstant

    def _named(self, expression: ScopedNode, node: ast.Name | ast.Attribute) -> Any:
        definition = self._definitions.one(expression)
        if definition.node is node:
            if isinstance(node, ast.Attribute) and node.attr == "value":  # Of an enum's member.
                return self.value(expression.sibling(node.value))
            raise NotConstant
        members = enum_members(definition, self._definitions)
        if members is not None:
            return list(members.values())
        if isinstance(node, ast.Attribute) and definition.scope:
            siblings = enum_members(definition.scope, self._definitions) or {}
            if node.attr in siblings:
                return siblings[node.attr]
        value = self.value(definition)
        if isinstance(value, list | dict) and is_mutated(last_name(node), definition):
            raise NotConstant
        return value

    def _call(self, call: ScopedNode, node: ast.Call) -> Any:
        arguments = call.call_arguments()
        if not arguments.is_complete:
            raise NotConstant
        if last_name(node) in _TRANSPARENT_CALLS and arguments.positional:
            return self.value(arguments.positional[-1])
        callee = self._definitions.callee(call)
        if isinstance(callee.node, ast.FunctionDef) and not callee.node.decorator_list:
            returned = self._returned_by(callee, callee.node.body)
            return self.value(returned) if returned else None

        name = callee.node.dotted_name if isinstance(callee.node, ExternalName) else ""
        if name in ENVIRON_GETTERS:
            default = arguments.bound_to(["key", "default"]).named.get("default")
            return self.value(default) if default else None
        positional = [self.value(argument) for argument in arguments.positional]
        named = {keyword: self.value(argument) for keyword, argument in arguments.named.items()}
        if name == "builtins.str":
            return _as_string(*positional)
        if name in _CONVERSIONS:
            return _CONVERSIONS[name](*positional, **named)
        if name == "pathlib.Path" and len(positional) == 1:
            return _as_string(positional[0])
        if isinstance(node.func, ast.Attribute):
            return _call_method(self.value(call.sibling(node.func.value)), node.func.attr, positional)
        raise NotConstant

    def _returned_by(self, function: ScopedNode, block: list[ast.stmt]) -> ScopedNode | None:
        """Return the expression that a block returns, or None if it reaches its end."""
        for statement in block:
            returned = None
            match statement:
                case ast.Return():
                    return function.child(statement.value or ast.Constant(None))
                case ast.If():
                    is_taken = self.value(function.child(statement.test))
                    returned = self._returned_by(function, statement.body if is_taken else statement.orelse)
                case ast.Try():
                    returned = self._returned_by_try(function, statement)
                case ast.Assign() | ast.AnnAssign() | ast.Pass() | ast.Expr(value=ast.Constant()):
                    pass  # A local name is looked up where it is used.
                case _:
                    raise NotConstant
            if returned:
                return returned
        return None

    def _returned_by_try(self, function: ScopedNode, statement: ast.Try) -> ScopedNode | None:
        try:
            for inner in statement.body:
                if isinstance(inner, ast.Assign | ast.Return) and inner.value:
                    self.value(function.child(inner.value))
        except _MissingKey:
            for handler in statement.handlers:
                if handler.type and "KeyError" in ast.unparse(handler.type):
                    return self._returned_by(function, handler.body)
            raise
        return self._returned_by(function, [*statement.body, *statement.orelse])


def written_item(subscript: ScopedNode, definitions: Definitions) -> ScopedNode | None:
    """Return the expression that `TABLE["key"]` selects. The table's other items need not be constant."""
    match subscript.node:
        case ast.Subscript(value=owner, slice=ast.Constant(value=key)):
            table = definitions.one(subscript.sibling(owner))
            if is_mutated(last_name(owner), table):
                return None
            if isinstance(table.node, ast.Dict) and all(table.node.keys):
                item = table.module.items_of(table.node).get(key)
                return table.sibling(item) if item else None
    return None


def is_mutated(name: str, definition: ScopedNode) -> bool:
    """Whether the module that defines a list, set or dict also adds to it."""
    if not isinstance(definition.node, ast.List | ast.Set | ast.Dict | ast.Call):
        return False
    escaped = re.escape(name)
    # The name comes before the test for a word boundary, which lets the search skip ahead.
    return re.search(rf"{escaped}(?<!\w{escaped}){_ADDITION}", definition.module.text) is not None


def _as_string(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise NotConstant
    return str(value)


def _operate(left: Any, sign: ast.operator, right: Any) -> Any:
    if isinstance(left, int | float) and isinstance(right, int | float):
        result = fold_arithmetic(left, sign, right)
        if isinstance(result, int | float):
            return result
    elif isinstance(sign, ast.Add):
        return left + right
    elif isinstance(sign, ast.Mult) and timedelta in (type(left), type(right)):
        return left * right
    raise NotConstant


def _call_method(owner: Any, method: str, arguments: list[Any]) -> Any:
    if isinstance(owner, str) and method in _STRING_METHODS:
        return getattr(owner, method)(*arguments)
    if isinstance(owner, dict) and method in ("keys", "values"):
        return list(getattr(owner, method)())
    if isinstance(owner, timedelta) and method == "total_seconds":
        return owner.total_seconds()
    raise NotConstant
