"""The queries about Python code that the readers of all libraries share."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from mkdocs_factcheck.codebase.model import CodeLocation, DeclarationKind, Default, IndexEntry
from mkdocs_factcheck.codebase.python.constants import NotConstant, fold, is_mutated, written_item
from mkdocs_factcheck.codebase.python.definitions import Definitions
from mkdocs_factcheck.codebase.python.expressions import number_as_written
from mkdocs_factcheck.codebase.python.functions import Function, last_name, returned_expressions
from mkdocs_factcheck.codebase.python.modules import TreeModules
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

Node = TypeVar("Node", bound=ast.AST)

ANY_TEXT = ".*"
_MAX_CALL_DEPTH = 2
# Any `.py` file outside a `migrations` folder.
_PYTHON_FILE = re.compile(r"^(?!(?:.*/)?migrations/).*\.py$")


class PythonCode:
    """The Python code of a source tree. Methods accept None for an argument that a call does not pass."""

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree
        self.modules = TreeModules(tree)
        self.definitions = Definitions(self.modules)

    def location(self, place: ScopedNode) -> CodeLocation:
        return self.tree.read(place.module.path.as_posix()).location(place.line or 1)

    def value(self, expression: ScopedNode | None, otherwise: Any = None) -> Any:
        """Return the value of an expression, or `otherwise` if it is not constant."""
        if expression is None:
            return otherwise
        try:
            return fold(expression, self.definitions)
        except NotConstant:
            return otherwise

    def string(self, expression: ScopedNode | None) -> str | None:
        """Return the value of an expression if it is a constant string."""
        value = self.value(expression)
        return value if isinstance(value, str) else None

    def strings(self, expression: ScopedNode | None) -> list[str]:
        """Return the strings of a list, or a lone string as a list."""
        value = self.value(expression)
        items = value if isinstance(value, list) else [value]
        return [item for item in items if isinstance(item, str)]

    def default(self, expression: ScopedNode | None) -> Default | None:
        """Return the expression as a default, located where its value is written."""
        if expression is None:
            return None
        text = format_value(self.value(expression, otherwise=NotConstant))
        if text is None:
            return None
        definition = self.definitions.one(expression)
        definition = self.definitions.one(written_item(definition, self.definitions) or definition)
        written = number_as_written(definition)
        if written and written.startswith("0o"):
            text = written
        place = definition if definition.line else expression
        return Default(text, self.location(place))

    def choices(self, expression: ScopedNode | None) -> tuple[str, ...] | None:
        """Return the items of a collection, the keys of a dict, or the values of an enum."""
        if expression is None:
            return None
        values = self.value(expression)
        if values is None:
            values = self._dict_keys(expression)
        if not values or not isinstance(values, list | dict):
            return None
        texts = []
        for value in values:
            is_labelled = isinstance(value, list) and len(value) == 2
            texts.append(format_value(value[0] if is_labelled else value))
        if None in texts:
            return None
        return tuple(dict.fromkeys(map(str, texts)))

    def items(self, expression: ScopedNode) -> list[ScopedNode] | None:
        """Return the items of a list, tuple or set as they are written, or None if they cannot be listed."""
        collection = self.definitions.one(expression)
        if not isinstance(collection.node, ast.List | ast.Tuple | ast.Set):
            return None
        name = last_name(expression.node)
        if name and is_mutated(name, collection):
            return None
        items = []
        for item in collection.node.elts:
            if not isinstance(item, ast.Starred):
                items.append(collection.sibling(item))
                continue
            unpacked = self.items(collection.sibling(item.value))
            if unpacked is None:
                return None
            items += unpacked
        return items

    def name_pattern(self, expression: ScopedNode, depth: int = _MAX_CALL_DEPTH) -> str:
        """Return a regular expression for the strings that an expression can evaluate to."""
        known = self.string(expression)
        if known is not None:
            return re.escape(known)
        definition = self.definitions.one(expression)
        parts: list[ast.expr] = []
        match definition.node:
            case ast.JoinedStr(values=values):
                parts = values
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                parts = [left, right]
            case ast.FormattedValue(value=value):
                parts = [value]
            case ast.Call(func=ast.Attribute(value=value, attr="upper" | "lower")):
                inner = self.name_pattern(definition.sibling(value), depth)
                return inner if inner == ANY_TEXT else f"(?i:{inner})"
            case (
                ast.BinOp(left=value, op=ast.Mod()) | ast.Call(func=ast.Attribute(value=value, attr="format"))
            ):
                template = self.string(definition.sibling(value)) or "{}"
                return ANY_TEXT.join(map(re.escape, re.split(r"\{[^{}]*\}|%\w", template)))
            case ast.Call() if depth:
                function = self.definitions.callee(definition)
                returned = returned_expressions(function.node)
                if len(returned) == 1:
                    return self.name_pattern(function.child(returned[0]), depth - 1)
        return "".join(self.name_pattern(definition.sibling(part), depth) for part in parts) or ANY_TEXT

    def _dict_keys(self, expression: ScopedNode) -> list[Any] | None:
        """Return the keys of `TABLE`, `list(TABLE)` or `TABLE.keys()`, whatever the table's values are."""
        table = self.definitions.one(expression)
        match table.node:
            case ast.Call(func=ast.Name(id="list" | "tuple" | "sorted" | "set"), args=[inner]):
                return self._dict_keys(table.sibling(inner))
            case ast.Call(func=ast.Attribute(value=inner, attr="keys")):
                return self._dict_keys(table.sibling(inner))
            case ast.Dict(keys=keys) if all(keys):
                name = last_name(expression.node)
                if name and is_mutated(name, table):
                    return None
                return [self.value(table.sibling(key), otherwise=NotConstant) for key in keys if key]
        return None


class PythonFile(PythonCode):
    """The file that a reader is reading. Raises SourceError if it does not parse."""

    def __init__(self, path: str, tree: SourceTree) -> None:
        super().__init__(tree)
        self.path = path
        self.module = self.modules.load(Path(path))

    def find(self, node_type: type[Node]) -> list[Node]:
        """Return the nodes of a type, in the order of the source."""
        nodes = [node for node in self.module.parents if isinstance(node, node_type)]
        return sorted(nodes, key=lambda node: getattr(node, "lineno", 0))

    def calls(self, *names: str) -> Iterator[ScopedNode]:
        """Return the calls of the functions and methods that have one of these names."""
        calls = [call for name in names for call in self._calls_by_name.get(name, [])]
        return map(self.scoped, sorted(calls, key=lambda call: call.lineno))

    def scoped(self, node: ast.AST) -> ScopedNode:
        """Return a node of this file with its enclosing scopes."""
        return ScopedNode.locate(self.module, node)

    def unrolled(self, expression: ScopedNode) -> Iterator[ScopedNode]:
        """Yield the expression once for each iteration of the `for` loop around it, or else just once.

        While the generator is paused, `definitions` resolves the loop's variables to that iteration's items.
        """
        loop = expression.node
        while not isinstance(loop, ast.For | ast.Module | Function):
            loop = self.module.parents[loop]
        iterations = self._iterations(self.scoped(loop)) if isinstance(loop, ast.For) else None
        for values in iterations or [{}]:
            self.definitions.loop_values = {(loop, name): value for name, value in values.items()}
            yield expression
        self.definitions.loop_values = {}

    def _iterations(self, loop: ScopedNode) -> list[dict[str, ScopedNode]]:
        """Return the values of the loop's variables in each iteration, if it iterates over a literal."""
        assert isinstance(loop.node, ast.For)
        collection = loop.sibling(loop.node.iter)
        items = self.items(collection) or []
        if last_name(collection.node) == "items" and isinstance(collection.node, ast.Call):
            table = self.definitions.one(receiver(collection))
            if isinstance(table.node, ast.Dict) and all(table.node.keys):
                pairs = zip(filter(None, table.node.keys), table.node.values, strict=True)
                items = [table.sibling(ast.Tuple([key, value])) for key, value in pairs]
        return [self._unpacked(loop.node.target, item) for item in items]

    def _unpacked(self, target: ast.expr, value: ScopedNode) -> dict[str, ScopedNode]:
        if isinstance(target, ast.Name):
            return {target.id: value}
        variables: dict[str, ScopedNode] = {}
        if isinstance(target, ast.Tuple):
            for inner_target, inner_value in zip(target.elts, self.items(value) or [], strict=False):
                variables |= self._unpacked(inner_target, inner_value)
        return variables

    @cached_property
    def _calls_by_name(self) -> dict[str, list[ast.Call]]:
        by_name = defaultdict(list)
        for call in self.find(ast.Call):
            if not isinstance(call.func, ast.Call):
                by_name[last_name(call)].append(call)
        return by_name


def python_reader(
    name: str, kinds: Iterable[DeclarationKind], cue: str, read: Callable[[PythonFile], Iterable[IndexEntry]]
) -> CodeReader:
    """Return a reader of the Python files in which the regular expression `cue` matches."""

    def read_file(file: SourceFile, tree: SourceTree) -> Iterable[IndexEntry]:
        return read(PythonFile(file.path, tree))

    return CodeReader(
        name=f"python.{name}", kinds=frozenset(kinds), paths=_PYTHON_FILE, cue=re.compile(cue), read=read_file
    )


def scope_id(definition: ScopedNode) -> str:
    """Return the id of the scope that a class, function or call defines."""
    column = getattr(definition.node, "col_offset", 0)
    label = getattr(definition.node, "name", column)
    return f"{definition.module.path.as_posix()}:{definition.line}:{label}"


def receiver(call: ScopedNode) -> ScopedNode:
    """Return the object on which a method is called. For another call, return the function."""
    assert isinstance(call.node, ast.Call)
    function = call.node.func
    return call.sibling(function.value if isinstance(function, ast.Attribute) else function)


def format_value(value: Any) -> str | None:
    """Return a value in the format of `Default.text`, or None if it cannot be written that way."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case int() | float() | str():
            return str(value)
        case timedelta():
            return _format_duration(value)
        case dict() if not value:
            return "{}"
        case list() if all(isinstance(item, int | float | str) for item in value):
            return ", ".join(str(format_value(item)) for item in value)
    return None


def _format_duration(duration: timedelta) -> str:
    if duration.microseconds or duration <= timedelta():
        return f"{duration.total_seconds():g}s"
    minutes, seconds = divmod(int(duration.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    amounts = {"h": hours, "m": minutes, "s": seconds}
    return "".join(f"{amount}{unit}" for unit, amount in amounts.items() if amount)
