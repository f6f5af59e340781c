"""The classes, functions, parameters, constants and attributes of a module."""

import ast
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry
from mkdocs_factcheck.codebase.python.functions import Function, all_parameters, parameters
from mkdocs_factcheck.codebase.python.scopes import UNKNOWN_ARGUMENTS, ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonFile, python_reader


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the symbols that a file defines. Imported names are left out."""
    return _members(ScopedNode.of_module(file.module), file.path, file)


def _members(owner: ScopedNode, scope: str, file: PythonFile) -> Iterator[IndexEntry]:
    """Yield what a module or class defines. The scopes are `path`, `path:Class` and `path:Class.method`."""
    table = file.module.bindings_of(owner.node)
    separator = "." if owner.scope else ":"
    for name in table.names:
        definition = owner.child(table.all(name)[-1].value)
        node = definition.node
        is_imported = any(isinstance(bound.value, ast.Import | ast.ImportFrom) for bound in table.all(name))
        if is_imported or "." in name:
            continue
        if not isinstance(node, ast.ClassDef | Function):
            yield _symbol(name, definition, scope, file, value=definition)
            continue
        inner = f"{scope}{separator}{name}"
        yield _symbol(name, definition, scope, file, members=inner)
        if isinstance(node, ast.ClassDef):
            yield from _members(definition, inner, file)
            yield from _attributes(definition, node, inner, file)
            continue
        declared = all_parameters(node)
        for parameter, default in parameters(node).items():
            if parameter not in ("self", "cls"):
                value = definition.sibling(default) if default else None
                yield _symbol(parameter, definition.sibling(declared[parameter]), inner, file, value=value)


def _attributes(cls: ScopedNode, node: ast.ClassDef, scope: str, file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the attributes that are only annotated, or that `__init__` sets."""
    places: dict[str, ScopedNode] = {}
    for statement in node.body:
        match statement:
            case ast.AnnAssign(target=ast.Name(id=name)):
                places[name] = cls.child(statement)
            case ast.FunctionDef(name="__init__"):
                init = cls.child(statement).called_with(UNKNOWN_ARGUMENTS)
                table = file.module.bindings_of(statement)
                for target in table.names:
                    if target.startswith("self."):
                        first_value = init.child(table.all(target)[0].value)
                        places.setdefault(target.removeprefix("self."), first_value)
    for name, place in places.items():
        if name not in file.module.bindings_of(node):
            yield _symbol(name, place, scope, file)


def _symbol(
    name: str,
    place: ScopedNode,
    parent: str,
    file: PythonFile,
    members: str = "",
    value: ScopedNode | None = None,
) -> Declaration:
    # A call is not folded here: there are many, and few return a constant.
    has_default = value is not None and not isinstance(value.node, ast.Call)
    return Declaration(
        DeclarationKind.SYMBOL,
        (name,),
        file.location(place),
        parent,
        members,
        default=file.default(value) if has_default else None,
        is_hidden=name.startswith("_"),
    )


READER = python_reader("symbols", [DeclarationKind.SYMBOL], r"\w", read)
