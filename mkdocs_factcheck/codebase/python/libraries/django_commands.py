"""Django's management commands. Each is a program named after its file, with argparse's options."""

import ast
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry
from mkdocs_factcheck.codebase.python.functions import Function
from mkdocs_factcheck.codebase.python.libraries.commands import (
    COMMAND_LINE_KINDS,
    built_in_option,
    include,
    unknown_members,
)
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonFile, python_reader, scope_id

_FLAGS = ("--help", "-h", "--version", "--traceback", "--no-color", "--force-color", "--skip-checks")
_OPTIONS_WITH_VALUE = ("--verbosity", "-v", "--settings", "--pythonpath")


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the `Command` class of a file under `management/commands/`, with Django's own options."""
    if "management/commands/" not in file.path:
        return
    for cls in file.find(ast.ClassDef):
        if cls.name == "Command":
            yield from _command(file.scoped(cls), file)


def _command(cls: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    scope = scope_id(cls)
    location = file.location(cls)
    yield Declaration(DeclarationKind.COMMAND, (file.module.path.stem,), location, scope=scope)
    yield built_in_option(_FLAGS, scope, location)
    yield Declaration(DeclarationKind.OPTION, _OPTIONS_WITH_VALUE, location, scope, is_hidden=True)
    for ancestor in file.definitions.lineage(cls):
        if isinstance(ancestor.node, ast.ClassDef):
            for parser in _parser_parameters(ancestor.node):
                yield from include(scope, scope_id(ancestor.child(parser)))
        elif not file.definitions.external_name(ancestor).endswith(("BaseCommand", "RichCommand")):
            yield from unknown_members(scope, "the command extends a class from another package", location)


def _parser_parameters(cls: ast.ClassDef) -> Iterator[ast.arg]:
    """Yield the parameters of `add_arguments`, and of the methods like it that a mixin may have."""
    for method in cls.body:
        if isinstance(method, Function) and method.name.startswith("add_"):
            yield from method.args.args[1:]


READER = python_reader("django", COMMAND_LINE_KINDS, r"class Command\(", read)
