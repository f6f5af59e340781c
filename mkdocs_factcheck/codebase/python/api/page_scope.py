"""What the examples of a page mean by the names that they do not define themselves."""

import ast

from mkdocs_factcheck.codebase.python.api.inference import Inference
from mkdocs_factcheck.codebase.python.api.project_api import ProjectApi, Symbol, module_symbol
from mkdocs_factcheck.codebase.python.bindings import STAR, bound_name
from mkdocs_factcheck.codebase.python.modules import PythonModule


class PageScope:
    """Carries imports and definitions from each example to those below it."""

    def __init__(self, api: ProjectApi) -> None:
        self._api = api
        self._imports = {name: _import(name) for name in api.distribution_names}
        self._defined: dict[str, Symbol | None] = {}

    def read(self, example: PythonModule) -> Inference:
        """Return the inference for the page's next example, with the imports that it leaves out."""
        used = {node.id for node in example.parents if isinstance(node, ast.Name)}
        undefined = sorted(used.difference(example.bindings_of(example.tree).names, self._defined))
        imports = [self._imports[name] for name in (STAR, *undefined) if name in self._imports]
        guesses = {name: self._guess_import(name) for name in undefined if name not in self._imports}
        guessed = {name: statement for name, statement in guesses.items() if statement}
        completed = example
        if guessed or imports:
            body = [*guessed.values(), *imports, *example.tree.body]
            completed = PythonModule(example.path, example.text, ast.Module(body, type_ignores=[]))
        inference = Inference(completed, self._api, dict(self._defined), guessed)
        self._remember(example, inference)
        return inference

    def _remember(self, example: PythonModule, inference: Inference) -> None:
        """Record the example's imports and definitions for the examples below it.

        Definitions are recorded as guesses: only an import is sure to mean the same thing later.
        """
        table = example.bindings_of(example.tree)
        for name in table.names:
            statement = table.all(name)[-1].value
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._imports[name] = _import_of(name, statement)
                self._defined.pop(name, None)
            elif name.isidentifier():
                symbol = inference.final_value(name)
                self._defined[name] = symbol.as_guess() if symbol else None

    def _guess_import(self, name: str) -> ast.stmt | None:
        """Return an import for a name that no example defines, if the project has exactly one match.

        A capitalized name is taken to be a class, and any other a direct submodule of a main package.
        If there is a class `Client`, then `client` may as well be an instance of it.
        """
        api = self._api
        if name[0].isupper():
            symbols = api.named(name)
            modules = [module_symbol(symbol.definition.module) for symbol in symbols]
        elif api.named(name.title().replace("_", "")):
            return None
        else:
            packages = filter(None, map(api.package, sorted(api.main_package_names)))
            modules = [package for package in packages if api.submodule(package, name)]
        if len(modules) != 1:
            return None
        return _on_line_zero(ast.ImportFrom(api.full_name(modules[0]), [ast.alias(name)], level=0))


def _import(name: str) -> ast.stmt:
    return _on_line_zero(ast.Import([ast.alias(name)]))


def _import_of(name: str, statement: ast.Import | ast.ImportFrom) -> ast.stmt:
    """Return a statement that imports just this one of the statement's names."""
    aliases = [alias for alias in statement.names if bound_name(alias) == name]
    if isinstance(statement, ast.Import):
        return _on_line_zero(ast.Import(aliases))
    return _on_line_zero(ast.ImportFrom(statement.module, aliases, statement.level))


def _on_line_zero(statement: ast.stmt) -> ast.stmt:
    statement.lineno = statement.end_lineno = 0
    return statement
