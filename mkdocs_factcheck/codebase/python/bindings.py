"""Which names a piece of Python binds, and to what."""

import ast
from collections.abc import Iterator

from mkdocs_factcheck.errors import SourceError

Function = ast.FunctionDef | ast.AsyncFunctionDef


def body_of(node: ast.AST) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.Module | ast.ClassDef | Function) else []


def bindings(body: list[ast.stmt], name: str) -> list[ast.AST]:
    """What the name may stand for once the body has run.

    That is its last binding, and after it those in branches and each `import *`. A name such as
    `LIMITS.rows` is forgotten when `LIMITS` is bound anew.
    """
    found: list[ast.AST] = []
    for statement in body:
        bound = dict(_binds(statement))
        if name in bound:
            found = [bound[name]]
        elif name.partition(".")[0] in bound:
            found = []
        elif "*" in bound:
            found.append(statement)
        for branch in _branches(statement):
            found += bindings(branch, name)
    for node in found:
        if isinstance(node, ast.AugAssign):
            raise SourceError(f"`{name}` is computed at line {node.lineno}, so its value cannot be read")
    return found


def is_conditional(scope: ast.AST, name: str) -> bool:
    """Whether a module or a function has the name, and its body binds it in branches at most."""
    is_certain = any(name in dict(_binds(statement)) for statement in body_of(scope))
    return not is_certain and name in names_in(scope)


def is_exported(module: ast.Module, name: str) -> bool:
    """Whether `import *` takes the name. An `__all__` counts if it is written once, as a plain list."""
    mentions = sum(isinstance(node, ast.Name) and node.id == "__all__" for node in ast.walk(module))
    match dict(pair for statement in module.body for pair in _binds(statement)).get("__all__"):
        case ast.List(elts=listed) | ast.Tuple(elts=listed) if mentions == 1 and all(map(is_literal, listed)):
            return any(isinstance(each, ast.Constant) and each.value == name for each in listed)
    return not name.startswith("_")


def names_in(node: ast.AST) -> list[str]:
    """The names that may follow this node in a dotted path."""
    if isinstance(node, ast.Call):
        return [keyword.arg for keyword in node.keywords if keyword.arg]
    names = list(parameters(node)) if isinstance(node, Function) else []
    pending = list(body_of(node))
    for statement in pending:
        names += (name.removeprefix("self.") for name, _ in _binds(statement))
        pending += (inner for branch in _branches(statement) for inner in branch)
    return list(dict.fromkeys(names))


def parameters(node: ast.AST) -> dict[str, ast.expr | None]:
    """A function's parameters, or a dataclass's fields, in order and with their defaults."""
    if isinstance(node, ast.ClassDef):
        return {ast.unparse(each.target): each.value for each in node.body if isinstance(each, ast.AnnAssign)}
    if not isinstance(node, Function):
        return {}
    positional = [*node.args.posonlyargs, *node.args.args]
    defaults = [*[None] * (len(positional) - len(node.args.defaults)), *node.args.defaults]
    pairs = zip([*positional, *node.args.kwonlyargs], [*defaults, *node.args.kw_defaults], strict=True)
    return {parameter.arg: default for parameter, default in pairs}


def positional_parameters(function: Function) -> list[str]:
    return [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]


def is_handed_on(unpacked: ast.expr, function: ast.AST) -> bool:
    """Whether this is the function's own `*args` or `**kwargs`, to which it has added nothing."""
    if not isinstance(function, Function) or not isinstance(unpacked, ast.Name):
        return False
    if unpacked.id not in (each.arg for each in (function.args.vararg, function.args.kwarg) if each):
        return False
    return all(
        isinstance(user, ast.Starred | ast.Compare)
        or (isinstance(user, ast.keyword) and not user.arg)
        or (isinstance(user, ast.Attribute) and user.attr in ("get", "pop"))
        or (isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Load))
        for user in ast.walk(function)
        if any(isinstance(each, ast.Name) and each.id == unpacked.id for each in ast.iter_child_nodes(user))
    )


def init_calls(function: ast.AST) -> Iterator[tuple[ast.expr | None, ast.Call]]:
    """Each call of another `__init__`, less any `self`, with the class it names. `super()` names none."""
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(ast.Call(func=ast.Name("super")), "__init__")):
                yield None, node
            case ast.Call(func=ast.Attribute(base, "__init__"), args=[_, *rest]):
                yield base, ast.copy_location(ast.Call(node.func, rest, node.keywords), node)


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
