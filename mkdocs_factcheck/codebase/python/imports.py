"""Look up a name in the body of a module, class or function, through imports."""

import ast

from mkdocs_factcheck.codebase.python.bindings import STAR, Binding, bound_name
from mkdocs_factcheck.codebase.python.modules import ModuleFinder, PythonModule
from mkdocs_factcheck.codebase.python.scopes import ScopedNode


class ExternalName(ast.AST):
    """A synthetic node for something imported from outside the repository, such as `os.environ`."""

    def __init__(self, dotted_name: str) -> None:
        self.dotted_name = dotted_name


class NameLookup:
    """One lookup of a name. It remembers the modules it has visited, since imports may be circular.

    Its methods raise SourceError if a module that they need cannot be read.
    """

    def __init__(self, finder: ModuleFinder) -> None:
        self._finder = finder
        self._answers: dict[tuple[PythonModule, str], list[ScopedNode]] = {}

    def in_body(self, owner: ScopedNode, name: str, line: int | None = None) -> list[ScopedNode]:
        """Return what the body may have bound the name to, at a line or else at its end."""
        table = owner.module.bindings_of(owner.node)
        values: list[ScopedNode] = []
        for binding in reversed(table.live(name, line)):
            if binding.name != STAR:
                values = self._value_of(binding, owner) + values
                continue
            imported, is_certain = self._star_imported(binding, owner, name.partition(".")[0])
            if "." not in name:
                values = imported + values
            if is_certain and table.is_top_level(binding):
                break
        return values

    def in_module(self, module: PythonModule, name: str) -> list[ScopedNode]:
        """Return what `module.name` may be: a name that the module binds, or else a submodule."""
        key = (module, name)
        if key not in self._answers:
            self._answers[key] = []
            self._answers[key] = self.in_body(ScopedNode.of_module(module), name)
        if self._answers[key] or not module.is_package:
            return self._answers[key]
        return _as_nodes(self._finder.find(module.path, name, level=1))

    def _value_of(self, binding: Binding, owner: ScopedNode) -> list[ScopedNode]:
        statement = binding.value
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            return [owner.child(binding.value)]
        alias = next(alias for alias in statement.names if bound_name(alias) == binding.name)
        importer = owner.module.path
        if isinstance(statement, ast.Import):
            dotted_name = alias.name if alias.asname else binding.name
            found = self._finder.find(importer, dotted_name)
        else:
            source = self._finder.find(importer, statement.module, statement.level)
            if source and source is not owner.module:
                return self.in_module(source, alias.name)
            dotted_name = f"{statement.module}.{alias.name}" if statement.module else alias.name
            found = self._finder.find(importer, dotted_name, statement.level)
        return _as_nodes(found) or [owner.child(ExternalName(dotted_name))]

    def _star_imported(self, binding: Binding, owner: ScopedNode, name: str) -> tuple[list[ScopedNode], bool]:
        """Return what an `import *` binds the name to, and whether it always does."""
        assert isinstance(binding.value, ast.ImportFrom)
        source = self._finder.find(owner.module.path, binding.value.module, binding.value.level)
        if not source or source is owner.module or not source.exports(name):
            return [], False
        values = self.in_module(source, name)
        table = source.bindings_of(source.tree)
        is_conditional = name in table and not table.is_always_bound(name)
        return values, bool(values) and not is_conditional


def _as_nodes(module: PythonModule | None) -> list[ScopedNode]:
    return [ScopedNode.of_module(module)] if module else []
