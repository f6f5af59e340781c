"""A project's importable packages, and what a dotted name or an expression refers to in them."""

from __future__ import annotations

import ast
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.codebase.python.annotations import alternatives
from mkdocs_factcheck.codebase.python.api.members import Members, module_members, own_members
from mkdocs_factcheck.codebase.python.api.signatures import (
    Signature,
    constructor_signatures,
    function_signatures,
)
from mkdocs_factcheck.codebase.python.api.vocabulary import Vocabulary
from mkdocs_factcheck.codebase.python.definitions import is_method
from mkdocs_factcheck.codebase.python.distributions import Distribution, find_distributions
from mkdocs_factcheck.codebase.python.functions import Function, decorator_names, last_name
from mkdocs_factcheck.codebase.python.modules import PythonModule
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError

# The path of an imaginary file at the repository's root, which imports the project's packages.
TOP_LEVEL_IMPORTER = Path("<example>")

_PROPERTIES = {"property", "cached_property"}
_MAX_FILES_FOR_NAME = 6
_MAX_MAIN_PACKAGES = 2
_MIN_SHARE_OF_PYTHON = 0.1


@dataclass(frozen=True)
class Symbol:
    """A module, class, function or instance.

    Attributes:
        definition: For an instance, its class.
        owner: For a method, the class or instance through which it was reached.
        is_certain: False where it was guessed from a name.
        may_be_subclass: Whether its class, or its owner's, is known only from an annotation.
    """

    definition: ScopedNode
    is_instance: bool = False
    owner: Symbol | None = None
    is_certain: bool = True
    may_be_subclass: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether it is certainly this definition, and not one that extends or overrides it."""
        return self.is_certain and not self.may_be_subclass

    @property
    def is_module(self) -> bool:
        return isinstance(self.definition.node, ast.Module)

    @property
    def is_class(self) -> bool:
        """Whether it is a class or an instance of one."""
        return isinstance(self.definition.node, ast.ClassDef)

    @property
    def is_function(self) -> bool:
        return isinstance(self.definition.node, Function)

    @property
    def name(self) -> str:
        """Its short name, such as `client`, `Client` or `Client.send`."""
        if not self.is_module:
            own_name: str = getattr(self.definition.node, "name", "")
            return f"{self.owner.name}.{own_name}" if self.owner else own_name
        path = self.definition.module.path
        return path.parent.name if self.definition.module.is_package else path.stem

    def as_guess(self) -> Symbol:
        """Return the same symbol, marked as uncertain."""
        return replace(self, is_certain=False)


class ProjectApi(PythonCode):
    """The project's Python API. Get it with `tree.derived(ProjectApi)`, so that a run builds it once."""

    def __init__(self, tree: SourceTree) -> None:
        super().__init__(tree)
        self.vocabulary = Vocabulary(tree)
        self._members: dict[ast.AST, Members] = {}
        self._own_members: dict[ast.AST, Members] = {}
        self._named: dict[str, list[Symbol]] = {}

    @cached_property
    def distributions(self) -> list[Distribution]:
        return find_distributions(self.tree)

    @cached_property
    def distribution_names(self) -> set[str]:
        """The names under which the project is installed, spelled as modules are."""
        names = [canonicalize_name(distribution.name) for distribution in self.distributions]
        return {name.replace("-", "_") for name in names if name}

    @cached_property
    def package_names(self) -> set[str]:
        """The names by which users import the project."""
        return {folder.name for folder in self.modules.top_level_packages()} | self.distribution_names

    @cached_property
    def main_package_names(self) -> set[str]:
        """The package names that certainly mean this project when an example uses them.

        If the project has many packages, only its distributions count: a user may have a `core` package too.
        """
        is_one_of_few = len(self.package_names) <= _MAX_MAIN_PACKAGES
        return self.package_names if is_one_of_few else self.distribution_names

    @cached_property
    def is_python_project(self) -> bool:
        """Whether Python is a main language of the repository, and not just that of a few scripts."""
        suffixes = [Path(path).suffix for path in self.tree.paths]
        python_files = suffixes.count(".py")
        other_files = suffixes.count(".go") + suffixes.count(".rs")
        return python_files > _MIN_SHARE_OF_PYTHON * (python_files + other_files)

    def is_in_project(self, definition: ScopedNode) -> bool:
        """Whether the definition is in the project's code, and not in an example."""
        return definition.module.path != TOP_LEVEL_IMPORTER

    def full_name(self, symbol: Symbol) -> str:
        """Return the dotted name of a module, and the short name of any other symbol."""
        if not symbol.is_module:
            return symbol.name
        module = symbol.definition.module
        path = module.path.parent if module.is_package else module.path.with_suffix("")
        for package in self.modules.top_level_packages():
            if path.is_relative_to(package):
                return ".".join(path.relative_to(package.parent).parts)
        return symbol.name

    def package(self, name: str) -> Symbol | None:
        """Return the project's top-level package or module of this name."""
        if name not in self.package_names:
            return None
        with suppress(SourceError):
            module = self.modules.find(TOP_LEVEL_IMPORTER, name)
            return module_symbol(module) if module else None
        return None

    def submodule(self, package: Symbol, name: str) -> Symbol | None:
        """Return a package's direct submodule of this name."""
        if not package.is_module or not package.definition.module.is_package:
            return None
        with suppress(SourceError):
            module = self.modules.find(package.definition.module.path, name, level=1)
            return module_symbol(module) if module else None
        return None

    def named(self, name: str) -> list[Symbol]:
        """Return the top-level classes of this name, or else the functions. Empty if the name is common."""
        if name not in self._named:
            places = self.vocabulary.class_locations(name) or self.vocabulary.function_locations(name)
            paths = list(dict.fromkeys(place.path for place in places))
            self._named[name] = self._defined_in(paths, name) if len(paths) <= _MAX_FILES_FOR_NAME else []
        return self._named[name]

    def members(self, owner: Symbol) -> Members:
        """Return the names of a module's or class's members, including inherited ones."""
        definition = owner.definition
        if definition.node not in self._members:
            if owner.is_module:
                members = module_members(definition.module, self)
            elif owner.is_class:
                members = self._class_members(definition)
            else:
                members = Members(frozenset(), is_complete=False)
            self._members[definition.node] = members
        return self._members[definition.node]

    def member(self, owner: Symbol, name: str) -> Symbol | None:
        """Return what `owner.name` is, if it is one module, class or function, or a typed property."""
        written = self.definitions.member(owner.definition, name)
        if len(written) != 1:
            return None
        definition = self.definitions.one(written[0])
        if isinstance(definition.node, ast.Module | ast.ClassDef):
            return Symbol(definition, is_certain=owner.is_certain)
        if not isinstance(definition.node, Function):
            return None
        if not owner.is_class:
            return None if is_method(definition) else Symbol(definition, is_certain=owner.is_certain)
        if definition.node is not written[0].node:  # An alias, which may be bound in another way.
            return None
        method = replace(owner, definition=definition, is_instance=False, owner=owner)
        if decorator_names(definition.node) & _PROPERTIES:
            return self._returned_by(method) if owner.is_instance else None
        return method

    def result_of(self, callee: Symbol, is_awaited: bool = False) -> Symbol | None:
        """Return the instance that calling the symbol returns, if its class is known."""
        node = callee.definition.node
        if callee.is_class and not callee.is_instance:
            if is_awaited or self.definitions.member(callee.definition, "__new__"):
                return None
            return replace(callee, is_instance=True)
        if not self.signatures(callee) or not isinstance(node, Function):
            return None
        if is_awaited != isinstance(node, ast.AsyncFunctionDef):
            return None
        return self._returned_by(callee)

    def entered(self, manager: Symbol, is_async: bool) -> Symbol | None:
        """Return what `with manager as name` binds."""
        enter = self.member(manager, "__aenter__" if is_async else "__enter__")
        if not manager.is_instance or not enter:
            return None
        returns = [node for node in ast.walk(enter.definition.node) if isinstance(node, ast.Return)]
        if returns and all(node.value and last_name(node.value) == "self" for node in returns):
            return manager
        return self._returned_by(enter)

    def instance_of(self, annotation: ScopedNode) -> Symbol | None:
        """Return an instance of the one class that an annotation names."""
        types = alternatives(annotation, self)
        if len(types) != 1 or not isinstance(types[0].node, ast.ClassDef):
            return None
        return Symbol(types[0], is_instance=True, may_be_subclass=True)

    def signatures(self, callee: Symbol) -> list[Signature]:
        """Return the signatures that a call may have to match. Return none if they are unknown."""
        if callee.is_instance:
            method = self.member(callee, "__call__")
            return self.signatures(method) if method and method.is_function else []
        if callee.is_class:
            return constructor_signatures(callee.definition, self)
        node = callee.definition.node
        if not isinstance(node, Function):
            return []
        is_bound = False
        if callee.owner and is_method(callee.definition):
            is_bound = callee.owner.is_instance or "classmethod" in decorator_names(node)
        return function_signatures(callee.definition, is_bound)

    def location_of(self, symbol: Symbol) -> CodeLocation | None:
        """Return where the project defines a symbol or, for a class of an example, its base."""
        for definition in self.definitions.lineage(symbol.definition):
            if self.is_in_project(definition) and isinstance(definition.node, ast.mod | ast.stmt):
                return self.location(definition)
        return None

    def _class_members(self, cls: ScopedNode) -> Members:
        inherited = []
        for ancestor in self.definitions.lineage(cls):
            if ancestor.node not in self._own_members:
                self._own_members[ancestor.node] = own_members(ancestor)
            inherited.append(self._own_members[ancestor.node])
        names = frozenset(name for members in inherited for name in members.names)
        return Members(names, all(members.is_complete for members in inherited))

    def _returned_by(self, function: Symbol) -> Symbol | None:
        returns = getattr(function.definition.node, "returns", None)
        if returns is None:
            return None
        if last_name(returns) == "Self" and function.owner:
            return replace(function.owner, is_instance=True)
        result = self.instance_of(function.definition.sibling(returns))
        return result.as_guess() if result and not function.is_certain else result

    def _defined_in(self, paths: list[str], name: str) -> list[Symbol]:
        symbols = []
        for path in paths:
            try:
                module = self.modules.load(Path(path))
            except SourceError:
                return []
            for binding in module.bindings_of(module.tree).live(name):
                if isinstance(binding.value, ast.ClassDef | Function):
                    symbols.append(Symbol(ScopedNode.of_module(module).child(binding.value)))
        return symbols


def module_symbol(module: PythonModule) -> Symbol:
    return Symbol(ScopedNode.of_module(module))
