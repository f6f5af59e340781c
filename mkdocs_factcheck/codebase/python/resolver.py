"""The `symbol` selector: values in Python source, which is parsed and never run."""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mkdocs_factcheck.codebase.python.bindings import (
    Function,
    bindings,
    body_of,
    init_calls,
    is_conditional,
    is_exported,
    names_in,
    parameters,
    positional_parameters,
)
from mkdocs_factcheck.codebase.python.expressions import as_text, is_field
from mkdocs_factcheck.codebase.python.scopes import Arguments, Thing
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.selectors import Match

_STEPS = 300
_UNKNOWN = Arguments(is_complete=False)


class _Parsed(NamedTuple):
    tree: ast.Module
    lines: list[str]


def _init_of(cls: Thing) -> Thing | None:
    """The class's own `__init__`, with the arguments that the class was given."""
    for node in bindings(body_of(cls.node), "__init__"):
        if isinstance(node, Function):
            return cls.child(node).called_with(cls.given.bound_to(positional_parameters(node)[1:]))
    return None


def _passed(callee: Thing, name: str) -> list[Thing]:
    """The argument for a parameter or a field, if the call has one."""
    if name not in parameters(callee.node) or not callee.given.may_hold(name):
        return []
    if name not in callee.given.named:
        raise SourceError(f"what is passed as `{name}` cannot be read without running it")
    return [callee.given.named[name]]


def _uses_arguments(values: list[Thing], init: Thing) -> bool:
    names = {node.id for value in values for node in ast.walk(value.node) if isinstance(node, ast.Name)}
    return any(map(init.given.may_hold, names.intersection(parameters(init.node))))


@dataclass
class Python:
    """A repository's Python code. `admit` has to pass each file before it is read."""

    root: Path
    admit: Callable[[Path], Path]
    _modules: dict[Path, _Parsed] = field(default_factory=dict)
    _open_imports: set[tuple[ast.ImportFrom, str]] = field(default_factory=set)
    _steps: int = 0

    def select(self, file: Path, symbol: str) -> list[Match]:
        """One match for each value that the symbol may have, as under an `if`."""
        self._steps = 0
        things, path = [self._module(file)], relative(file, self.root)
        try:
            # `Client.timeout = 9` or `LIMITS["rows"] = 9` has the last word.
            if "." in symbol and (later := self._bound(things[0], symbol)):
                return [self._match(thing, symbol) for thing in self._followed(later)]
            for name in symbol.split("."):
                if not (members := [member for thing in things for member in self._member(thing, name)]):
                    near = did_you_mean(name, {known for thing in things for known in names_in(thing.node)})
                    raise SourceError(f"`{path}` has no `{name}` with a value{near}")
                things, path = members, name
            return [self._match(thing, symbol) for thing in things]
        except RecursionError:
            raise SourceError(f"`{symbol}` is nested too deeply to follow") from None

    def _module(self, file: Path) -> Thing:
        real = self.admit(file)
        if file not in self._modules:
            source = read_text(real).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._modules[file] = _Parsed(ast.parse(source), source.split("\n"))
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                raise SourceError(f"this Python cannot parse {relative(file)}: {error}") from None
        return Thing(file, self._modules[file].tree)

    def _member(self, owner: Thing, name: str) -> list[Thing]:
        """What `owner.name` may be, with names followed to what they stand for."""
        self._step(name)
        return [value for thing in self._written(owner, name) for value in self._follow(thing)]

    def _step(self, name: str) -> None:
        self._steps += 1
        if self._steps > _STEPS:
            raise SourceError(f"`{name}` is defined in a circle, or through too many other names")

    def _written(self, owner: Thing, name: str) -> list[Thing]:
        match node := owner.node:
            case ast.Module():
                is_package = owner.file.name == "__init__.py"
                found = self._bound(owner, name)
                return self._find(owner.file, name, 1) if is_package and not found else found
            case ast.ClassDef():
                # A dataclass or a model takes its fields as arguments.
                return self._attribute(owner, name) or ([owner] if name == "__init__" else [])
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                if passed := _passed(owner, name):
                    return passed
                default = parameters(node).get(name)
                return [owner.part(default)] if default else self._bound(owner, name)
            case ast.Call():
                return self._argument(owner, node, name)
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return [owner.part(value) for key, value in pairs if getattr(key, "value", None) == name][-1:]
        return []

    def _bound(self, owner: Thing, name: str, above: float = math.inf) -> list[Thing]:
        """What the owner's body binds the name to, in the statements above a line."""
        body = [statement for statement in body_of(owner.node) if (statement.end_lineno or 0) < above]
        things: list[Thing] = []
        for node in reversed(bindings(body, name)):
            match node:
                case ast.ImportFrom(names=[ast.alias(name="*")]):
                    values, is_certain = self._starred(owner.file, node, name.partition(".")[0])
                    things[:0] = [] if "." in name else values
                    if is_certain and node in body:
                        break
                case ast.ImportFrom() | ast.Import():
                    things[:0] = self._imported(owner.file, node, name)
                case _:
                    things.insert(0, owner.child(node))
        return things

    def _starred(self, file: Path, node: ast.ImportFrom, name: str) -> tuple[list[Thing], bool]:
        """What an `import *` binds the name to, and whether it always does."""
        if (node, name) in self._open_imports:  # Two modules may import each other.
            return [], False
        self._open_imports.add((node, name))
        try:
            for module in self._find(file, node.module, node.level):
                tree = self._modules[module.file].tree
                if module.file != file and (found := self._written(module, name)) and is_exported(tree, name):
                    return found, not is_conditional(tree, name)
            return [], False
        finally:
            self._open_imports.remove((node, name))

    def _imported(self, file: Path, node: ast.Import | ast.ImportFrom, name: str) -> list[Thing]:
        alias = next(alias for alias in node.names if name == (alias.asname or alias.name.split(".")[0]))
        if isinstance(node, ast.Import):
            return self._find(file, alias.name if alias.asname else name, 0)
        submodule = self._find(file, ".".join(filter(None, (node.module, alias.name))), node.level)
        modules = [module for module in self._find(file, node.module, node.level) if module.file != file]
        return submodule or [thing for module in modules for thing in self._member(module, alias.name)]

    def _find(self, importer: Path, dotted: str | None, level: int) -> list[Thing]:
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

    def _attribute(self, owner: Thing, name: str) -> list[Thing]:
        """What the class has or its `__init__` sets, here or in a base; or else what `__init__` takes."""
        taken: list[Thing] = []
        for cls in self._initialised(owner):
            declared = self._bound(cls, name)
            if not (init := _init_of(cls)):
                if found := _passed(cls, name) or (declared if not taken else []):
                    return found
                continue
            assigned = self._bound(init, f"self.{name}")
            is_passed = name in init.given.named or _uses_arguments(assigned, init)
            if declared and not taken and not is_passed:
                return declared
            calls = [call for _, call in init_calls(init.node)]
            # A base's `__init__` that runs later may set it again.
            if assigned and all(call.lineno <= assigned[-1].line for call in calls):
                return assigned
            taken = assigned or _passed(init, name) or taken or self._written(init, name)
            if taken and not calls:
                break
        return taken

    def _initialised(self, owner: Thing) -> Iterator[Thing]:
        """The class and then its bases, each with the arguments that reach it."""
        given = owner.given
        by_name: dict[ast.AST, Arguments] = {}
        for ancestor in self._lineage(owner):
            cls = ancestor.called_with(by_name.get(ancestor.node, given))
            if not (init := _init_of(cls)):
                given = cls.given.bound_to(self._fields(cls) if cls.given.positional else [])
                yield cls.called_with(given)
                continue
            yield cls
            through_super = {}
            for base, call in init_calls(init.node):
                if base:
                    by_name |= {each.node: init.passes(call) for each in self._follow(init.child(base))}
                else:
                    through_super[ast.dump(call)] = init.passes(call)
            # Which of several calls is made, only running it would tell.
            is_clear = len(through_super) <= 1
            given = next(iter(through_super.values()), Arguments()) if is_clear else _UNKNOWN

    def _lineage(self, cls: Thing) -> Iterator[Thing]:
        """The class and its bases within the repository. A base that several share comes after them all."""
        yield cls
        bases = self._followed(cls.part(base) for base in getattr(cls.node, "bases", ()))
        above = [
            each for base in bases if isinstance(base.node, ast.ClassDef) for each in self._lineage(base)
        ]
        yield from reversed({each.node: each for each in reversed(above)}.values())

    def _fields(self, cls: Thing) -> list[str]:
        """The fields that a class with no `__init__` takes, in order."""
        lineage = list(self._lineage(cls))
        if any(map(_init_of, lineage)):
            return []
        return list(dict.fromkeys(name for each in reversed(lineage) for name in parameters(each.node)))

    def _argument(self, call: Thing, node: ast.Call, name: str) -> list[Thing]:
        """The call's argument of that name, or else what the callee makes of its arguments."""
        given = (call.scope or call).passes(node)
        if name in given.named:
            return [given.named[name]]
        for callee in self._follow(call.part(node.func)):
            if isinstance(callee.node, Function):
                return self._member(
                    callee.called_with(given.bound_to(positional_parameters(callee.node))), name
                )
            if isinstance(callee.node, ast.ClassDef):
                instance = callee.called_with(given)
                init = next(filter(None, map(_init_of, self._initialised(instance))), None)
                return (
                    [init.given.named[name]]
                    if init and name in init.given.named
                    else self._member(instance, name)
                )
        return []

    def _followed(self, things: Iterable[Thing]) -> Iterator[Thing]:
        for thing in things:
            yield from self._follow(thing)

    def _follow(self, thing: Thing) -> list[Thing]:
        """What a name stands for. One from outside the repository stands for itself."""
        match node := thing.node:
            case ast.Name():
                return self._named(thing, node)
            case ast.Attribute():
                owners = self._follow(thing.part(node.value))
                return [member for owner in owners for member in self._member(owner, node.attr)] or [thing]
            case ast.Call() if is_field(node):
                defaults = [*(each.value for each in node.keywords if each.arg == "default"), *node.args]
                return self._follow(thing.part(defaults[0])) if defaults else [thing]
        return [thing]

    def _named(self, thing: Thing, node: ast.Name) -> list[Thing]:
        scope, name = thing.scope, node.id
        if scope and (earlier := self._earlier(scope, node)):
            return earlier
        while scope:
            written = self._written(scope, name) if name in names_in(scope.node) else []
            # In `size = size`, the right-hand name belongs to the scope around.
            if not scope.scope or any(each.node is not node for each in written):
                return self._member(scope, name) or [thing]
            scope = scope.scope
        return [thing]

    def _earlier(self, scope: Thing, node: ast.Name) -> list[Thing]:
        """What the statements above have bound the name to. Those below come too late."""
        unreplaced: list[Thing] = []
        if isinstance(scope.node, Function):
            taken = self._member(scope, node.id) if node.id in parameters(scope.node) else []
            # A default of None is what docs state, though the body goes on to replace it.
            if all(isinstance(each.node, ast.Constant) and each.node.value is None for each in taken):
                return []
            unreplaced = taken if is_conditional(scope.node, node.id) else []
        self._step(node.id)
        earlier = self._bound(scope, node.id, above=node.lineno)
        return [*unreplaced, *self._followed(earlier)] if earlier else []

    def _match(self, thing: Thing, symbol: str) -> Match:
        if not isinstance(node := thing.node, ast.expr):
            raise SourceError(f"`{symbol}` is no value; add one of: {', '.join(names_in(node)[:12])}")
        lines = self._modules[thing.file].lines
        quote = " ".join(" ".join(lines[node.lineno - 1 : node.end_lineno]).split())
        return Match(as_text(thing, node, lines, self._follow), quote[:300])
