"""Which names the body of a module, class or function binds, and to what."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.codebase.python.functions import Function

# The name that `from module import *` is listed under.
STAR = "*"


@dataclass(frozen=True, slots=True)
class Binding:
    """One place where a name gets a value. `self.size = 1` and `LIMITS["rows"] = 1` bind dotted names.

    Attributes:
        value: The assigned expression, or the `def`, `class` or `import`. Where the value is computed,
            as by `+=`, a loop or unpacking, it is that statement.
        block: The list of statements that contains it: the body itself, or a branch of it.
        order: Its index among the bindings of the body.
        first_in_block: The `order` of the first binding in its block.
    """

    name: str
    value: ast.AST
    statement: ast.stmt
    block: list[ast.stmt]
    order: int
    first_in_block: int

    def is_above(self, line: int) -> bool:
        """Whether the name is bound by the time that a line runs."""
        if nested_blocks(self.statement):
            return self.statement.lineno < line
        return (self.statement.end_lineno or 0) < line

    def block_contains(self, line: int) -> bool:
        return self.block[0].lineno <= line <= (self.block[-1].end_lineno or 0)


class BindingTable:
    """The bindings of one body, with those in its branches, and without those of inner scopes."""

    def __init__(self, body: list[ast.stmt], has_walrus: bool) -> None:
        self._body = body
        self._has_walrus = has_walrus
        self._count = 0
        self._by_name: defaultdict[str, list[Binding]] = defaultdict(list)
        self._add_block(body)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def all(self, name: str) -> list[Binding]:
        """Return every binding of a name, in source order."""
        return self._by_name.get(name, [])

    def is_top_level(self, binding: Binding) -> bool:
        """Whether the binding is directly in the body, and not in a branch or loop."""
        return binding.block is self._body

    def is_always_bound(self, name: str) -> bool:
        """Whether the name has a binding outside every branch and loop."""
        return any(self.is_top_level(binding) for binding in self.all(name))

    def live(self, name: str, line: int | None = None) -> list[Binding]:
        """Return the bindings that may give the name its value at a line, or else at the end of the body.

        Those are its last unconditional binding, and any later ones in branches or by `import *`.
        A dotted name such as `LIMITS.rows` is forgotten when `LIMITS` is bound again.
        """
        owner = name.partition(".")[0]
        candidates = [binding for key in {name, owner, STAR} for binding in self.all(key)]
        live: list[Binding] = []
        for binding in sorted(candidates, key=lambda binding: binding.order):
            if line is not None and not binding.is_above(line):
                continue
            if binding.name != STAR:
                if line is not None and binding.block_contains(line):
                    live.clear()
                while live and live[-1].order >= binding.first_in_block:
                    live.pop()
            if binding.name in (name, STAR):
                live.append(binding)
        return live

    def _add_block(self, block: list[ast.stmt]) -> None:
        first_in_block = self._count
        for statement in block:
            bound = list(_bound_by(statement))
            if self._has_walrus:
                bound += _bound_by_walrus(statement)
            for name, value in bound:
                self._by_name[name].append(
                    Binding(name, value, statement, block, self._count, first_in_block)
                )
                self._count += 1
            for branch in nested_blocks(statement):
                self._add_block(branch)


def is_computed(value: ast.AST) -> bool:
    """Whether a binding's value is computed by a statement, such as `+=`, a loop or unpacking."""
    is_definition = isinstance(value, Function | ast.ClassDef | ast.Import | ast.ImportFrom)
    return isinstance(value, ast.stmt) and not is_definition


def bound_name(alias: ast.alias) -> str:
    """Return the name that an import binds: `os` for `import os.path`."""
    return alias.asname or alias.name.partition(".")[0]


def nested_blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """Return the blocks of a compound statement that run in the same scope."""
    match statement:
        case ast.If() | ast.For() | ast.AsyncFor() | ast.While():
            return [statement.body, statement.orelse]
        case ast.With() | ast.AsyncWith():
            return [statement.body]
        case ast.Try():
            handlers = [handler.body for handler in statement.handlers]
            return [statement.body, *handlers, statement.orelse, statement.finalbody]
        case ast.Match():
            return [case.body for case in statement.cases]
    return []


def _bound_by(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    """Yield each name that the statement itself binds, with its value."""
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name, statement
        case ast.Import() | ast.ImportFrom():
            for alias in statement.names:
                yield bound_name(alias), statement
        case ast.Assign():
            for target in statement.targets:
                yield from _assigned(target, statement.value, statement)
        case ast.AnnAssign(value=ast.expr() as value):
            yield from _assigned(statement.target, value, statement)
        case ast.AugAssign() | ast.For() | ast.AsyncFor():
            yield from _assigned(statement.target, statement, statement)
        case ast.With() | ast.AsyncWith():
            for item in statement.items:
                if item.optional_vars:
                    yield from _assigned(item.optional_vars, statement, statement)


def _bound_by_walrus(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(statement, Function | ast.ClassDef):
        return
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.expr):
            for node in ast.walk(child):
                if isinstance(node, ast.NamedExpr):
                    yield node.target.id, statement


def _assigned(target: ast.expr, value: ast.AST, statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    match target:
        case ast.Name(id=name):
            yield name, value
        case ast.Attribute(value=ast.Name(id=owner), attr=name):
            yield f"{owner}.{name}", value
        case ast.Subscript(value=ast.Name(id=owner), slice=ast.Constant(value=str(name))):
            yield f"{owner}.{name}", value
        case ast.Starred():
            yield from _assigned(target.value, statement, statement)
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            values: list[ast.AST] = [statement] * len(targets)
            if isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(targets):
                values = list(value.elts)
            for inner_target, inner_value in zip(targets, values, strict=True):
                yield from _assigned(inner_target, inner_value, statement)
