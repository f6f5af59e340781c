"""Which members a module or a class has, and whether its source shows them all."""

import ast
import collections.abc
import contextlib
import enum
import re
from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.codebase.python.bindings import STAR, Binding
from mkdocs_factcheck.codebase.python.functions import decorator_names
from mkdocs_factcheck.codebase.python.imports import ExternalName
from mkdocs_factcheck.codebase.python.modules import PythonModule
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode
from mkdocs_factcheck.codebase.work_tree import is_code
from mkdocs_factcheck.errors import SourceError

# With any of these in its source, a module or class may have members that no statement names.
_DYNAMIC_MODULE = ("globals()", "locals()", "vars()", "sys.modules[", "__path__", "exec(", "lazy_loader")
_DYNAMIC_CLASS = ("__getattr", "setattr(", "__dict__", "add_to_class")
_PLAIN_CLASS_DECORATORS = {
    "dataclass",
    "final",
    "total_ordering",
    "runtime_checkable",
    "deprecated",
    "unique",
}
# Modules that a build or an installation writes, so that git may ignore them.
_GENERATED_MODULE = re.compile(r"_\w*|version|config\w*|local_\w+|\w+_pb2\w*")
_MODULE_SUFFIXES = (".py", ".pyi", ".pyx", ".c", ".cpp", ".so")
# The bases from the standard library whose members are known.
_STANDARD_BASES: dict[str, object] = {
    "abc.ABC": object,
    "typing.Generic": object,
    "typing.Protocol": object,
    "typing.NamedTuple": collections.namedtuple("_", ()),
    "typing.TypedDict": dict,
    "typing_extensions.TypedDict": dict,
    **{f"enum.{name}": getattr(enum, name) for name in ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")},
    "contextlib.AbstractContextManager": contextlib.AbstractContextManager,
    **{f"builtins.{cls.__name__}": cls for cls in (object, dict, list, set, tuple, str, int, Exception)},
    **{f"collections.abc.{name}": getattr(collections.abc, name) for name in collections.abc.__all__},
    **{
        f"typing.{name}": getattr(collections.abc, name) for name in ("Mapping", "MutableMapping", "Sequence")
    },
}


@dataclass(frozen=True)
class Members:
    """The names of a module's or class's members. Unless it `is_complete`, there may be more."""

    names: frozenset[str]
    is_complete: bool


def module_members(module: PythonModule, code: PythonCode) -> Members:
    """Return what a module binds, what it imports with `*`, and its submodules."""
    names = set(_submodules(module, code))
    is_complete = True
    modules = [module]
    for current in modules:  # The list grows as star imports are followed.
        table = current.bindings_of(current.tree)
        bound = [*table.names, *_annotated_names(current.tree), *_submodules(current, code)]
        names.update(name for name in bound if current is module or current.exports(name))
        if "__getattr__" in table or _is_dynamic(current):
            is_complete = False
        for binding in table.all(STAR):
            source = _star_source(current, binding, code)
            if source is None:
                is_complete = False
            elif source not in modules:
                modules.append(source)
    names.update(module.public_names or ())
    for statement in re.findall(r"\n +global (.*)", module.text):
        names.update(re.findall(r"\w+", statement))
    return Members(frozenset(filter(str.isidentifier, names)), is_complete)


def may_be_unlisted_submodule(module: PythonModule, name: str, code: PythonCode) -> bool:
    """Whether a package may have this submodule, though `module_members` does not list it.

    The submodule may be generated, excluded from the index, or a folder without an `__init__.py`.
    """
    if not module.is_package:
        return False
    folder = (module.path.parent / name).as_posix()
    if _GENERATED_MODULE.fullmatch(name) or not is_code(f"{folder}/module.py") or not is_code(f"{folder}.py"):
        return True
    return folder in code.tree.folders


def is_for_type_checkers_only(module: PythonModule, name: str) -> bool:
    """Whether the module binds a name only under `if TYPE_CHECKING`, and does not load it lazily."""
    table = module.bindings_of(module.tree)
    bindings = table.all(name)
    if not bindings or any(map(table.is_top_level, bindings)) or STAR in table or _is_dynamic(module):
        return False
    if not all(is_under_type_checking(binding.statement, module) for binding in bindings):
        return False
    if "__getattr__" not in table:
        return name not in (module.public_names or ())
    lazy_loader = ast.unparse(table.all("__getattr__")[-1].value)
    return "__all__" in lazy_loader and not is_quoted_in(module, name)


def is_under_type_checking(statement: ast.AST, module: PythonModule) -> bool:
    """Whether the statement is directly in the body of an `if TYPE_CHECKING`."""
    branch = module.parents[statement]
    return (
        isinstance(branch, ast.If)
        and statement in branch.body
        and "TYPE_CHECKING" in ast.unparse(branch.test)
    )


def is_quoted_in(module: PythonModule, name: str) -> bool:
    """Whether the name appears as a whole string in the module's source."""
    return f'"{name}"' in module.text or f"'{name}'" in module.text


def own_members(cls: ScopedNode) -> Members:
    """Return the members that a class defines for itself and its instances, without inherited ones."""
    node = cls.node
    if isinstance(node, ExternalName) and node.dotted_name in _STANDARD_BASES:
        base = _STANDARD_BASES[node.dotted_name]
        return Members(frozenset([*dir(base), *vars(base)]), is_complete=True)
    if not isinstance(node, ast.ClassDef):
        return Members(frozenset(), is_complete=False)
    source = "\n".join(cls.module.lines[node.lineno - 1 : node.end_lineno])
    names = [*dir(type), *cls.module.bindings_of(node).names, *_annotated_names(node)]
    names += re.findall(r"self\.(\w+)", source) + re.findall(r"cls\.(\w+)", source)
    is_plain = not node.keywords and decorator_names(node) <= _PLAIN_CLASS_DECORATORS
    is_dynamic = any(marker in source for marker in _DYNAMIC_CLASS)
    return Members(frozenset(filter(str.isidentifier, names)), is_complete=is_plain and not is_dynamic)


def _is_dynamic(module: PythonModule) -> bool:
    return any(marker in module.text for marker in _DYNAMIC_MODULE)


def _annotated_names(node: ast.Module | ast.ClassDef) -> list[str]:
    """Return the names that are declared with a type, in the body or under an `if` in it."""
    statements = list(node.body)
    for statement in statements:  # The list grows as branches are entered.
        if isinstance(statement, ast.If):
            statements += statement.body + statement.orelse
    annotated = [statement.target for statement in statements if isinstance(statement, ast.AnnAssign)]
    return [target.id for target in annotated if isinstance(target, ast.Name)]


def _submodules(module: PythonModule, code: PythonCode) -> list[str]:
    if not module.is_package:
        return []
    folder = module.path.parent
    files = [Path(path) for path in code.tree.paths_in(folder.as_posix())]
    names = [file.name.partition(".")[0] for file in files if file.suffix in _MODULE_SUFFIXES]
    packages = [Path(path).parent for path in code.tree.paths_named("__init__.py")]
    return names + [package.name for package in packages if package.parent == folder]


def _star_source(importer: PythonModule, binding: Binding, code: PythonCode) -> PythonModule | None:
    assert isinstance(binding.value, ast.ImportFrom)
    try:
        return code.modules.find(importer.path, binding.value.module, binding.value.level)
    except SourceError:
        return None
