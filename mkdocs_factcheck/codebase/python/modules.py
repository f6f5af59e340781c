"""Parsed Python files, and the file that an import names."""

from __future__ import annotations

import ast
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.codebase.python.bindings import BindingTable
from mkdocs_factcheck.codebase.python.functions import Function
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative

# `def first[T]` or `class Box[T: list[int]]`.
_TYPE_PARAMETERS = re.compile(r"\b((?:def|class|type) \w+)\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]")
_TYPE_STATEMENT = re.compile(r"\btype (\w+ =)")
# The parser uses one instance of each of these throughout a tree.
_SHARED_NODES = (ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop)


def parse_python(source: str, name: str) -> ast.Module:
    """Return the syntax tree of some source. Raises SourceError if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SourceError(f"this Python cannot parse {name}: {error}") from None


class PythonModule:
    """A parsed file, which caches what is computed from its syntax tree."""

    def __init__(self, path: Path, text: str, tree: ast.Module) -> None:
        self.path = path
        self.text = text
        self.tree = tree
        self._has_walrus = ":=" in text
        self._bindings: dict[ast.AST, BindingTable] = {}
        self._items: dict[ast.Dict, dict[object, ast.expr]] = {}

    @classmethod
    def parse(cls, path: Path, text: str, name: str) -> PythonModule:
        """Parse a file's text. Raises SourceError, which calls the file `name`, if it does not parse."""
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        try:
            return cls(path, text, parse_python(text, name))
        except SourceError:
            return cls(path, text, parse_python(_without_type_parameters(text), name))

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The parent of each node."""
        parents = {}
        nodes: list[ast.AST] = [self.tree]
        for parent in nodes:  # The list grows as children are found.
            for child in ast.iter_child_nodes(parent):
                if not isinstance(child, _SHARED_NODES):
                    parents[child] = parent
                    nodes.append(child)
        return parents

    @cached_property
    def public_names(self) -> frozenset[str] | None:
        """The names in `__all__`, if it is written once and as a plain list."""
        bindings = self.bindings_of(self.tree).all("__all__")
        if len(bindings) != 1 or "__all__." in self.text:
            return None
        listed = bindings[0].value
        if not isinstance(listed, ast.List | ast.Tuple):
            return None
        names = [str(item.value) for item in listed.elts if isinstance(item, ast.Constant)]
        return frozenset(names) if len(names) == len(listed.elts) else None

    def exports(self, name: str) -> bool:
        """Whether `from module import *` imports the name."""
        if self.public_names is None:
            return not name.startswith("_")
        return name in self.public_names

    def bindings_of(self, node: ast.AST) -> BindingTable:
        """Return the bindings in the body of this module, or of a class or function in it."""
        if node not in self._bindings:
            body = node.body if isinstance(node, ast.Module | ast.ClassDef | Function) else []
            self._bindings[node] = BindingTable(body, self._has_walrus)
        return self._bindings[node]

    def items_of(self, node: ast.Dict) -> dict[object, ast.expr]:
        """Return the items of a dict display whose keys are constants."""
        if node not in self._items:
            pairs = zip(node.keys, node.values, strict=True)
            self._items[node] = {key.value: value for key, value in pairs if isinstance(key, ast.Constant)}
        return self._items[node]


class ModuleFinder(ABC):
    """Finds and parses the modules of one repository."""

    root: Path

    @abstractmethod
    def load(self, path: Path) -> PythonModule:
        """Return the module at a path. Raises SourceError if it cannot be read or parsed."""

    @abstractmethod
    def exists(self, path: Path) -> bool: ...

    def find(self, importer: Path, dotted_name: str | None, level: int = 0) -> PythonModule | None:
        """Return the module that a file imports, if it is in the repository. `level` counts leading dots."""
        folders = list(importer.parents[level - 1 : level]) if level else self.import_roots(importer)
        for folder in folders:
            base = folder.joinpath(*(dotted_name or "").split("."))
            candidates = [base / "__init__.py"]
            if dotted_name:
                candidates.append(base.parent / f"{base.name}.py")
            for path in candidates:
                if self.exists(path):
                    return self.load(path)
        return None

    def import_roots(self, importer: Path) -> list[Path]:
        """Return the folders in which a file's absolute imports are looked for."""
        above = [folder for folder in importer.parents if folder.is_relative_to(self.root)]
        outside_packages = [folder for folder in above if not self.exists(folder / "__init__.py")]
        return [*outside_packages, self.root / "src"]


class DiskModules(ModuleFinder):
    """The modules on disk. `admit` checks each path before it is read, and raises if it is forbidden."""

    def __init__(self, root: Path, admit: Callable[[Path], Path]) -> None:
        self.root = root
        self._admit = admit
        self._loaded: dict[Path, PythonModule | SourceError] = {}

    def load(self, path: Path) -> PythonModule:
        if path not in self._loaded:
            try:
                self._loaded[path] = PythonModule.parse(path, read_text(self._admit(path)), relative(path))
            except SourceError as error:
                self._loaded[path] = error
        return _module_or_raise(self._loaded[path])

    def exists(self, path: Path) -> bool:
        return path.is_file()


class TreeModules(ModuleFinder):
    """The modules of a source tree, by their paths from the top of the repository."""

    def __init__(self, tree: SourceTree) -> None:
        self.root = Path()
        self.tree = tree

    def load(self, path: Path) -> PythonModule:
        return _module_or_raise(self.tree.derived(_parse_file, path))

    def exists(self, path: Path) -> bool:
        return self.tree.file(path.as_posix()) is not None

    def find(self, importer: Path, dotted_name: str | None, level: int = 0) -> PythonModule | None:
        return self.tree.derived(_find_module, importer.parent, dotted_name, level)

    def import_roots(self, importer: Path) -> list[Path]:
        """Also search beside each top-level package: a repository's distributions may import each other."""
        package_roots = [folder.parent for folder in self.top_level_packages()]
        return list(dict.fromkeys([*super().import_roots(importer), *package_roots]))

    def top_level_packages(self) -> list[Path]:
        """Return the folders of the packages that are in no other package."""
        return self.tree.derived(_top_level_packages)


def _without_type_parameters(source: str) -> str:
    """Remove the generic syntax of Python 3.12, which an older interpreter cannot parse."""
    return _TYPE_STATEMENT.sub(r"\1", _TYPE_PARAMETERS.sub(r"\1", source))


def _module_or_raise(loaded: PythonModule | SourceError) -> PythonModule:
    if isinstance(loaded, SourceError):
        raise loaded.with_traceback(None)
    return loaded


def _parse_file(tree: SourceTree, path: Path) -> PythonModule | SourceError:
    try:
        return PythonModule.parse(path, tree.read(path.as_posix()).text, path.as_posix())
    except SourceError as error:
        return error


def _find_module(tree: SourceTree, folder: Path, dotted_name: str | None, level: int) -> PythonModule | None:
    return ModuleFinder.find(TreeModules(tree), folder / "__init__.py", dotted_name, level)


def _top_level_packages(tree: SourceTree) -> list[Path]:
    packages = {Path(path).parent for path in tree.paths_named("__init__.py")} - {Path()}
    return sorted(folder for folder in packages if packages.isdisjoint(folder.parents))
