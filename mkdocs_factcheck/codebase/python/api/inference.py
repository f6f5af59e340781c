"""What the expressions of a code example refer to."""

import ast
from collections.abc import Collection, Mapping

from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol
from mkdocs_factcheck.codebase.python.bindings import STAR, bound_name
from mkdocs_factcheck.codebase.python.definitions import is_method
from mkdocs_factcheck.codebase.python.functions import Function, positional_parameters
from mkdocs_factcheck.codebase.python.modules import PythonModule
from mkdocs_factcheck.codebase.python.scopes import ScopedNode

_MAX_STEPS = 20


class Inference:
    """Infers the symbols of one example.

    `earlier` has what the examples above it define. `guessed` has the names whose import was guessed.
    """

    def __init__(
        self,
        example: PythonModule,
        api: ProjectApi,
        earlier: Mapping[str, Symbol | None],
        guessed: Collection[str],
    ) -> None:
        self._guessed = guessed
        self._example = example
        self._api = api
        self._earlier = earlier
        self._symbols: dict[ast.AST, Symbol | None] = {}
        self._imported_from = _imported_packages(example)
        self._local_names = _untracked_local_names(example)

    def symbol_of(self, node: ast.AST) -> Symbol | None:
        """Return the symbol that an expression of the example refers to, or None if that is unknown."""
        if node not in self._symbols:
            self._symbols[node] = None  # Stops the recursion if a definition is circular.
            self._symbols[node] = self._infer(node)
        return self._symbols[node]

    def is_foreign(self, node: ast.AST) -> bool:
        """Whether an expression starts from a built-in, a literal, or an import of another package."""
        for _ in range(_MAX_STEPS):
            match node:
                case ast.Call(func=ast.Attribute(value=ast.Name() as module, attr=attribute)) if (
                    attribute[0].isupper() and self.symbol_of(module) is None
                ):
                    return True  # As in `requests.Session()`, with the import left out.
                case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Await(value=inner):
                    node = inner
                case ast.Call(func=inner) | ast.arg(annotation=ast.expr() as inner):
                    node = inner
                case ast.With(items=items) | ast.AsyncWith(items=items):
                    node = items[0].context_expr
                case ast.Name(id=name):
                    bound = self._api.definitions.bound_to(ScopedNode.locate(self._example, node), name)
                    if not bound or self._api.is_in_project(bound[0]):
                        return False
                    node = bound[0].node
                case _:
                    return not isinstance(node, ast.arg | ast.stmt)
        return True

    def final_value(self, name: str) -> Symbol | None:
        """Return the symbol that a name refers to at the end of the example."""
        return self._named(ScopedNode.of_module(self._example).child(ast.Name(name)), name)

    def _infer(self, node: ast.AST) -> Symbol | None:
        match node:
            case ast.Name(id=name) if name not in self._local_names:
                return self._named(ScopedNode.locate(self._example, node), name)
            case ast.Attribute(value=value, attr=name):
                owner = self.symbol_of(value)
                return self._api.member(owner, name) if owner else None
            case ast.Call(func=function):
                callee = self.symbol_of(function)
                return self._api.result_of(callee) if callee else None
            case ast.Await(value=ast.Call(func=function)):
                callee = self.symbol_of(function)
                return self._api.result_of(callee, is_awaited=True) if callee else None
        return None

    def _named(self, use: ScopedNode, name: str) -> Symbol | None:
        bound = self._api.definitions.bound_to(use, name)
        if not bound:
            return self._earlier.get(name)
        if len(bound) > 1:
            return None
        if not self._api.is_in_project(bound[0]):
            return self._defined_in_example(bound[0], name)
        package = self._imported_from.get(name, self._imported_from.get(STAR))
        if package not in self._api.package_names:
            return None  # The reader's own `main.py` is not the one in the repository.
        definition = self._api.definitions.one(bound[0])
        is_symbol = isinstance(definition.node, ast.Module | ast.ClassDef | Function)
        if not is_symbol or is_method(definition):
            return None
        return Symbol(definition, is_certain=name not in self._guessed)

    def _defined_in_example(self, definition: ScopedNode, name: str) -> Symbol | None:
        node = definition.node
        match node:
            case ast.ClassDef():
                return Symbol(definition)
            case ast.With() | ast.AsyncWith():
                return self._entered(node, name)
            case ast.arg(annotation=ast.expr() as annotation) if definition.scope:
                return self._api.instance_of(definition.scope.sibling(annotation))
            case ast.arg() if _is_self(definition):
                assert definition.scope and definition.scope.scope
                return Symbol(definition.scope.scope, is_instance=True)
            case ast.expr():
                return self.symbol_of(node)
        return None

    def _entered(self, statement: ast.With | ast.AsyncWith, name: str) -> Symbol | None:
        for item in statement.items:
            if isinstance(item.optional_vars, ast.Name) and item.optional_vars.id == name:
                manager = self.symbol_of(item.context_expr)
                if manager:
                    return self._api.entered(manager, is_async=isinstance(statement, ast.AsyncWith))
        return None


def _imported_packages(example: PythonModule) -> dict[str, str]:
    """Return the top-level package that each imported name comes from."""
    packages: dict[str, str] = {}
    for node in example.parents:
        if isinstance(node, ast.Import):
            packages |= {bound_name(alias): alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            packages |= dict.fromkeys(map(bound_name, node.names), node.module.partition(".")[0])
    return packages


def _is_self(parameter: ScopedNode) -> bool:
    method = parameter.scope
    if method is None or not isinstance(method.node, Function) or not is_method(method):
        return False
    is_named_self = getattr(parameter.node, "arg", "") == "self"
    return is_named_self and positional_parameters(method.node)[:1] == ["self"]


def _untracked_local_names(example: PythonModule) -> set[str]:
    """Return the names that lambdas, comprehensions, `except` and `case` bind. They are not followed."""
    names: set[str] = set()
    for node in example.parents:
        match node:
            case ast.Lambda():
                names.update(inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg))
            case ast.comprehension():
                names.update(inner.id for inner in ast.walk(node.target) if isinstance(inner, ast.Name))
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                names.add(name)
    return names
