"""Find wrong uses of `await`, `with` and properties in examples."""

import ast

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.codebase.python.functions import Function, decorator_names, last_name
from mkdocs_factcheck.codebase.python.modules import PythonModule

# Values of these types can be neither awaited nor called.
_PLAIN_TYPES = {"str", "bytes", "int", "float", "bool", "list", "dict", "set", "tuple", "List", "Dict"}


def await_problem(callee: Symbol, call: ast.Call, example: PythonModule, api: ProjectApi) -> str:
    """Return why a call needs an `await` that it lacks, or cannot have the one that it has."""
    function = callee.definition.node
    if not isinstance(function, Function) or decorator_names(function) - {"classmethod", "staticmethod"}:
        return ""
    use = example.parents[call]
    if isinstance(function, ast.AsyncFunctionDef):
        is_generator = any(isinstance(node, ast.Yield) for node in ast.walk(function))
        if not is_generator and _is_used_as_result(use, example):
            return f"`{callee.name}` is a coroutine function, but is not awaited"
    elif isinstance(use, ast.Await) and _returns_no_awaitable(callee, function, api):
        return f"`{callee.name}` is awaited, but is not a coroutine function"
    return ""


def with_problem(manager: Symbol, is_async: bool, api: ProjectApi) -> str:
    """Return why an instance needs `async with` in place of `with`, or the reverse."""
    members = api.members(manager)
    needed, other = ("__aenter__", "__enter__") if is_async else ("__enter__", "__aenter__")
    if not manager.is_instance or not members.is_complete:
        return ""
    if needed in members.names or other not in members.names:
        return ""
    right, wrong = ("with", "async with") if is_async else ("async with", "with")
    return f"`{manager.name}` needs `{right}`, not `{wrong}`"


def property_problem(owner: Symbol, name: str, api: ProjectApi) -> str:
    """Return why `owner.name` cannot be called, if it is a property with a plain value."""
    definitions = api.definitions.member(owner.definition, name) if owner.is_instance else []
    getter = definitions[0].node if len(definitions) == 1 else None
    if not isinstance(getter, Function) or not decorator_names(getter) & {"property", "cached_property"}:
        return ""
    if getter.returns is None or last_name(getter.returns) not in _PLAIN_TYPES:
        return ""
    return f"`{owner.name}.{name}` is a property, so it takes no parentheses"


def _is_used_as_result(use: ast.AST, example: PythonModule) -> bool:
    """Whether an `async def` discards a coroutine or only reads its attributes, and never passes it on."""
    function = use
    while function in example.parents and not isinstance(function, Function):
        function = example.parents[function]
    if not isinstance(function, ast.AsyncFunctionDef):
        return False
    match use:
        case ast.Expr() | ast.Attribute():
            return True
        case ast.Assign(targets=[ast.Name(id=name) as target]):
            uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
            return all(node is target or isinstance(example.parents[node], ast.Attribute) for node in uses)
    return False


def _returns_no_awaitable(callee: Symbol, function: Function, api: ProjectApi) -> bool:
    if function.returns is None:
        return False
    if ast.unparse(function.returns) == "None" or last_name(function.returns) in _PLAIN_TYPES:
        return True
    result = api.result_of(callee)
    members = api.members(result) if result else None
    return members is not None and members.is_complete and "__await__" not in members.names
