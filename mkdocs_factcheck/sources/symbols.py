"""The `symbol` selector: values in Python source, which is parsed and never run."""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import SourceError, did_you_mean
from ..findings import relative
from .bindings import Function, arguments, bindings, is_literal, names_in
from .files import read_text
from .selectors import Match

_STEPS = 300
_FIELDS = ("Field", "field")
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


@dataclass(frozen=True, slots=True)
class _Thing:
    """A module, class, function or expression. `scope` is the class or function whose names it sees."""

    file: Path
    node: ast.AST
    scope: _Thing | None = None

    def part(self, node: ast.AST) -> _Thing:
        return _Thing(self.file, node, self.scope)

    def child(self, node: ast.AST) -> _Thing:
        return _Thing(self.file, node, self)


@dataclass
class Python:
    """A repository's Python code. `admit` has to pass each file before it is read."""

    root: Path
    admit: Callable[[Path], Path]
    _modules: dict[Path, tuple[ast.Module, list[str]]] = field(default_factory=dict)
    _steps: int = 0

    def select(self, file: Path, symbol: str) -> list[Match]:
        """One match for each value that the symbol may have, as under an `if`."""
        self._steps = 0
        things, path = [self._module(file)], relative(file, self.root)
        try:
            # `Client.timeout = 9` or `LIMITS["rows"] = 9` has the last word.
            if "." in symbol and (later := self._bound(things[0], self._modules[file][0].body, symbol)):
                return [self._match(thing, symbol) for thing in self._followed(later)]
            for name in symbol.split("."):
                if not (members := [member for thing in things for member in self._member(thing, name)]):
                    near = did_you_mean(name, (known for thing in things for known in names_in(thing.node)))
                    raise SourceError(f"`{path}` has no `{name}` with a value{near}")
                things, path = members, name
            return [self._match(thing, symbol) for thing in things]
        except RecursionError:
            raise SourceError(f"`{symbol}` is nested too deeply to follow") from None

    def _module(self, file: Path) -> _Thing:
        real = self.admit(file)
        if file not in self._modules:
            source = read_text(real).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._modules[file] = ast.parse(source), source.split("\n")
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                raise SourceError(f"this Python cannot parse {relative(file)}: {error}") from None
        return _Thing(file, self._modules[file][0])

    def _member(self, owner: _Thing, name: str) -> list[_Thing]:
        """What `owner.name` may be, with names followed to what they stand for."""
        self._step(name)
        return [value for thing in self._written(owner, name) for value in self._follow(thing)]

    def _step(self, name: str) -> None:
        self._steps += 1
        if self._steps > _STEPS:
            raise SourceError(f"`{name}` is defined in a circle, or through too many other names")

    def _written(self, owner: _Thing, name: str) -> list[_Thing]:
        match node := owner.node:
            case ast.Module():
                return self._bound(owner, node.body, name) or self._exported(owner, node, name)
            case ast.ClassDef():
                return self._bound(owner, node.body, name) or self._attribute(owner, node, name)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                default = arguments(node).get(name)
                return [owner.part(default)] if default else self._bound(owner, node.body, name)
            case ast.Call():
                return self._argument(owner, node, name)
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return [owner.part(value) for key, value in pairs if getattr(key, "value", None) == name][-1:]
        return []

    def _bound(self, owner: _Thing, body: list[ast.stmt], name: str) -> list[_Thing]:
        things: list[_Thing] = []
        for node in bindings(body, name):
            if isinstance(node, ast.ImportFrom | ast.Import):
                things += self._imported(owner.file, node, name)
            else:
                things.append(owner.child(node))
        return things

    def _exported(self, module: _Thing, node: ast.Module, name: str) -> list[_Thing]:
        for statement in reversed(node.body):
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
                for source in self._find(module.file, statement.module, statement.level):
                    if source.file != module.file and (found := self._written(source, name)):
                        return found
        return self._find(module.file, name, 1) if module.file.name == "__init__.py" else []

    def _imported(self, file: Path, node: ast.Import | ast.ImportFrom, name: str) -> list[_Thing]:
        alias = next(alias for alias in node.names if name == (alias.asname or alias.name.split(".")[0]))
        if isinstance(node, ast.Import):
            return self._find(file, alias.name if alias.asname else name, 0)
        submodule = self._find(file, ".".join(filter(None, (node.module, alias.name))), node.level)
        modules = [module for module in self._find(file, node.module, node.level) if module.file != file]
        return submodule or [thing for module in modules for thing in self._member(module, alias.name)]

    def _find(self, importer: Path, dotted: str | None, level: int) -> list[_Thing]:
        """The module, if it is in the repository."""
        above = [folder for folder in importer.parents if folder.is_relative_to(self.root)]
        outside_packages = [folder for folder in above if not (folder / "__init__.py").exists()]
        for folder in (
            importer.parents[level - 1 : level] if level else (*outside_packages, self.root / "src")
        ):
            base = folder.joinpath(*(dotted or "").split("."))
            for file in (base / "__init__.py", base.parent / f"{base.name}.py")[: 2 if dotted else 1]:
                if file.is_file():
                    return [self._module(file)]
        return []

    def _attribute(self, owner: _Thing, node: ast.ClassDef, name: str) -> list[_Thing]:
        """What `__init__` sets or takes, or else what a base class has."""
        for init in bindings(node.body, "__init__"):
            if isinstance(init, Function):
                method = owner.child(init)
                if found := self._bound(method, init.body, f"self.{name}") or self._written(method, name):
                    return found
        for base in self._followed(owner.part(base) for base in node.bases):
            if isinstance(base.node, ast.ClassDef) and (found := self._member(base, name)):
                return found
        # A dataclass or a model takes its fields as arguments.
        return [owner] if name == "__init__" else []

    def _argument(self, call: _Thing, node: ast.Call, name: str) -> list[_Thing]:
        if given := [call.part(keyword.value) for keyword in node.keywords if keyword.arg == name]:
            return given
        for callee in self._follow(call.part(node.func)):
            is_class = isinstance(callee.node, ast.ClassDef)
            for function in self._member(callee, "__init__") if is_class else [callee]:
                order = list(arguments(function.node))[is_class and isinstance(function.node, Function) :]
                if name in order[: len(node.args)]:
                    return [call.part(node.args[order.index(name)])]
            # With `*args` or `**kwargs` in the call, the default may not be what is used.
            if not any(isinstance(each, ast.Starred) for each in node.args) and all(
                k.arg for k in node.keywords
            ):
                return self._member(callee, name)
        return []

    def _followed(self, things: Iterable[_Thing]) -> Iterator[_Thing]:
        for thing in things:
            yield from self._follow(thing)

    def _follow(self, thing: _Thing) -> list[_Thing]:
        """What a name stands for. One from outside the repository stands for itself."""
        match node := thing.node:
            case ast.Name():
                scope = thing.scope
                # A name that is bound again later had its earlier value here.
                if scope and isinstance(scope.node, ast.Module | ast.ClassDef):
                    above = [each for each in scope.node.body if (each.end_lineno or 0) < node.lineno]
                    self._step(node.id)
                    if earlier := self._bound(scope, above, node.id):
                        return list(self._followed(earlier))
                while scope:
                    written = self._written(scope, node.id) if node.id in names_in(scope.node) else []
                    # In `size = size`, the right-hand name belongs to the scope around.
                    if not scope.scope or any(each.node is not node for each in written):
                        return self._member(scope, node.id) or [thing]
                    scope = scope.scope
            case ast.Attribute():
                owners = self._follow(thing.part(node.value))
                return [member for owner in owners for member in self._member(owner, node.attr)] or [thing]
            case ast.Call() if _called(node) in _FIELDS:
                defaults = [
                    keyword.value for keyword in node.keywords if keyword.arg == "default"
                ] + node.args
                return self._follow(thing.part(defaults[0])) if defaults else [thing]
        return [thing]

    def _match(self, thing: _Thing, symbol: str) -> Match:
        if not isinstance(node := thing.node, ast.expr):
            raise SourceError(f"`{symbol}` is no value; add one of: {', '.join(names_in(node)[:12])}")
        lines = self._modules[thing.file][1][node.lineno - 1 : node.end_lineno]
        return Match(self._text(thing, node), " ".join(" ".join(lines).split())[:300])

    def _text(self, thing: _Thing, node: ast.expr) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            line = self._modules[thing.file][1][node.lineno - 1].encode()
            return line[node.col_offset : node.end_col_offset].decode()
        if isinstance(node, ast.Constant):
            return str(node.value)
        if (number := self._number(thing)) is not None:
            return str(number)
        match node:
            case ast.Call(args=[], keywords=[ast.keyword(arg=unit, value=amount)]) if (
                _called(node) == "timedelta"
            ):
                return f"{self._text(thing.part(amount), amount)} {unit}"
        # `BASE * 2` holds a number, but is not that number.
        if not (isinstance(node, ast.Name | ast.Attribute) or is_literal(node)) or _called(node) in _FIELDS:
            raise SourceError(f"`{ast.unparse(node)[:80]}` cannot be read without running it")
        return ast.unparse(node)

    def _number(self, thing: _Thing) -> float | None:
        """The value of plain arithmetic, such as `10 * 1024`."""
        values = self._follow(thing)
        match [each.node for each in values]:
            case [ast.Constant(value=int() | float() as number)]:
                return number
            case [ast.BinOp(left, sign, right)] if type(sign) in _ARITHMETIC:
                with suppress(TypeError, ArithmeticError, ValueError):
                    operands = self._number(values[0].part(left)), self._number(values[0].part(right))
                    result: float = _ARITHMETIC[type(sign)](*operands)
                    return result if abs(result) < 1e30 else None
        return None
