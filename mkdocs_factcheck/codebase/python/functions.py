"""Questions about functions and calls that their syntax alone answers."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef


def last_name(node: ast.AST) -> str:
    """Return `option` for `option`, `click.option`, `click.option(…)` and `click.option[…]`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return last_name(inner)
    return ""


def decorator_names(node: Function | ast.ClassDef) -> set[str]:
    """Return the last name of each decorator: `option` for `@click.option(…)`."""
    return {last_name(decorator) for decorator in node.decorator_list}


def parameters(node: ast.AST) -> dict[str, ast.expr | None]:
    """Return a function's parameters, or a dataclass's fields, in order and with their defaults."""
    if isinstance(node, ast.ClassDef):
        fields = [statement for statement in node.body if isinstance(statement, ast.AnnAssign)]
        return {ast.unparse(field.target): field.value for field in fields}
    if not isinstance(node, Function):
        return {}
    positional = positional_parameters(node)
    defaults: dict[str, ast.expr | None] = dict.fromkeys(positional)
    defaults.update(zip(reversed(positional), reversed(node.args.defaults), strict=False))
    for parameter, default in zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True):
        defaults[parameter.arg] = default
    return defaults


def positional_parameters(function: Function) -> list[str]:
    return [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]


def all_parameters(function: Function) -> dict[str, ast.arg]:
    """Return the parameters by name, with `*args` and `**kwargs`."""
    arguments = function.args
    listed = [
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    ]
    return {parameter.arg: parameter for parameter in listed if parameter}


def returned_expressions(node: ast.AST) -> list[ast.expr]:
    """Return what a function returns outside its branches."""
    body = node.body if isinstance(node, Function) else []
    return [statement.value for statement in body if isinstance(statement, ast.Return) and statement.value]


def is_forwarded_unchanged(unpacked: ast.expr, function: ast.AST) -> bool:
    """Whether `unpacked` is the function's own `*args` or `**kwargs`, with nothing added to it."""
    if not isinstance(function, Function) or not isinstance(unpacked, ast.Name):
        return False
    variadic = [parameter.arg for parameter in (function.args.vararg, function.args.kwarg) if parameter]
    if unpacked.id not in variadic:
        return False
    for parent in ast.walk(function):
        names = [child.id for child in ast.iter_child_nodes(parent) if isinstance(child, ast.Name)]
        if unpacked.id in names and not _adds_nothing(parent):
            return False
    return True


def _adds_nothing(use: ast.AST) -> bool:
    match use:
        case ast.Starred() | ast.Compare() | ast.keyword(arg=None):
            return True
        case ast.Attribute(attr="get" | "pop") | ast.Subscript(ctx=ast.Load()):
            return True
    return False


def init_calls(function: ast.AST) -> Iterator[tuple[ast.expr | None, ast.Call]]:
    """Yield each call of a base's `__init__`: the class that it names, and the call without `self`.

    For `super().__init__(…)`, the class is None.
    """
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr="__init__")):
                yield None, node
            case ast.Call(func=ast.Attribute(value=base, attr="__init__"), args=[_, *arguments]):
                yield base, ast.copy_location(ast.Call(node.func, arguments, node.keywords), node)
