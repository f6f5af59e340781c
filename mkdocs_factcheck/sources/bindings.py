"""Which names a piece of Python binds, and to what."""

import ast
from collections.abc import Iterator

from ..errors import SourceError

Function = ast.FunctionDef | ast.AsyncFunctionDef


def bindings(body: list[ast.stmt], name: str) -> list[ast.AST]:
    """What the name may stand for once the body has run: the last binding, and those in branches after it."""
    found: list[ast.AST] = []
    for statement in body:
        if own := [node for bound, node in _binds(statement) if bound == name]:
            found = own
        for branch in _branches(statement):
            found = found + bindings(branch, name)
    for node in found:
        if isinstance(node, ast.AugAssign):
            raise SourceError(f"`{name}` is computed at line {node.lineno}, so its value cannot be read")
    return found


def names_in(node: ast.AST) -> list[str]:
    """The names that may follow this node in a dotted path."""
    if isinstance(node, ast.Call):
        return [keyword.arg for keyword in node.keywords if keyword.arg]
    names = list(arguments(node)) if isinstance(node, Function) else []
    pending = list(node.body) if isinstance(node, ast.Module | ast.ClassDef | Function) else []
    for statement in pending:
        names += (name.removeprefix("self.") for name, _ in _binds(statement))
        pending += (inner for branch in _branches(statement) for inner in branch)
    return list(dict.fromkeys(names))


def arguments(node: ast.AST) -> dict[str, ast.expr | None]:
    """A function's parameters, or a dataclass's fields, in order and with their defaults."""
    if isinstance(node, ast.ClassDef):
        return {ast.unparse(each.target): each.value for each in node.body if isinstance(each, ast.AnnAssign)}
    if not isinstance(node, Function):
        return {}
    positional = [*node.args.posonlyargs, *node.args.args]
    defaults = [*[None] * (len(positional) - len(node.args.defaults)), *node.args.defaults]
    pairs = zip([*positional, *node.args.kwonlyargs], [*defaults, *node.args.kw_defaults], strict=True)
    return {parameter.arg: default for parameter, default in pairs}


def is_literal(node: ast.AST) -> bool:
    """Whether the expression is constants, or a call or collection of them, as `Timeout(5.0)` is."""
    match node:
        case ast.Call():
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            return bool(given) and all(map(is_literal, given))
        case ast.List() | ast.Tuple() | ast.Set():
            return all(map(is_literal, node.elts))
        case ast.Dict():
            return all(map(is_literal, node.values))
        case ast.UnaryOp(ast.USub(), operand):
            return is_literal(operand)
    return isinstance(node, ast.Constant)


def _binds(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name, statement
        case ast.Import() | ast.ImportFrom():
            yield from ((alias.asname or alias.name.split(".")[0], statement) for alias in statement.names)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _assigns(target, value)
        case ast.AugAssign():
            yield from _assigns(statement.target, statement)
        case ast.Assign():
            for each in statement.targets:
                yield from _assigns(each, statement.value)


def _assigns(target: ast.expr, value: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match target, value:
        case ast.Name(id=name), _:
            yield name, value
        case (
            (ast.Attribute(ast.Name(owner), name) | ast.Subscript(ast.Name(owner), ast.Constant(str(name)))),
            _,
        ):
            yield f"{owner}.{name}", value
        case ast.Tuple(elts=targets), ast.Tuple(elts=values) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _assigns(*pair)


def _branches(statement: ast.stmt) -> list[list[ast.stmt]]:
    match statement:
        case ast.If() | ast.For() | ast.While():
            return [statement.body, statement.orelse]
        case ast.With():
            return [statement.body]
        case ast.Try():
            handlers = [handler.body for handler in statement.handlers]
            return [statement.body, *handlers, statement.orelse, statement.finalbody]
        case ast.Match():
            return [case.body for case in statement.cases]
    return []
