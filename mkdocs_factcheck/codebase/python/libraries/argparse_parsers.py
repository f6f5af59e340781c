"""Commands and options that are declared with argparse.

A parser's scope is the call that creates it. A function that receives a parser has its own scope, which
the parser includes. So does an object of the project that collects options for several parsers.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python.functions import (
    Function,
    all_parameters,
    last_name,
    returned_expressions,
)
from mkdocs_factcheck.codebase.python.libraries.commands import (
    COMMAND_LINE_KINDS,
    built_in_option,
    include,
    long_first,
    unknown_members,
    variables_of,
)
from mkdocs_factcheck.codebase.python.scopes import Arguments, ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, PythonFile, python_reader, receiver, scope_id

# These methods return a group. What is added to the group is added to its parser.
_GROUP_METHODS = ("add_argument_group", "add_mutually_exclusive_group", "add_subparsers")
_ACTIONS_WITHOUT_VALUE = {
    "store_true",
    "store_false",
    "store_const",
    "append_const",
    "count",
    "help",
    "version",
    "BooleanOptionalAction",
}
_ACTIONS_WITH_VALUE = {"store", "append", "extend"}
_MAX_FACTORIES = 4


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the subcommands and options of a file's parsers."""
    for node in file.find(ast.Call):
        name = last_name(node)
        if name == "add_argument":
            for call in file.unrolled(file.scoped(node)):
                yield from _option(call, _parser_scope(receiver(call), file), file)
        elif name == "add_parser" or name.endswith("Parser"):
            yield from _parser(file.scoped(node), file)
        elif name in ("parse_known_args", "parse_known_intermixed_args"):
            call = file.scoped(node)
            scope = _parser_scope(receiver(call), file)
            yield from unknown_members(scope, "the parser accepts any argument", file.location(call))
        elif _is_option_object(node):
            call = file.scoped(node)
            if _stores_arguments(call, file):
                yield from _option(call, scope_id(call), file)
        else:
            yield from _passed_parsers(node, file)


def creates_parser(call: ScopedNode, code: PythonCode) -> bool:
    """Whether the node is a call of `ArgumentParser`, or of a subclass."""
    if not isinstance(call.node, ast.Call) or not last_name(call.node).endswith("Parser"):
        return False
    cls = code.definitions.callee(call)
    return any(base.endswith("ArgumentParser") for base in code.definitions.external_bases(cls))


def is_parent_parser(call: ScopedNode, code: PythonCode) -> bool:
    """Whether another parser in the file lists this one in `parents`, so that it is not a program."""
    keywords = [node for node in call.module.parents if isinstance(node, ast.keyword)]
    lists = [ScopedNode.locate(call.module, node.value) for node in keywords if node.arg == "parents"]
    parents = [parent for listed in lists for parent in code.items(listed) or []]
    return any(_parser_definition(parent, code).node is call.node for parent in parents)


def _parser_definition(parser: ScopedNode, code: PythonCode) -> ScopedNode:
    """Follow a parser, or a group of it, to the call that creates it or the parameter that holds it."""
    for _ in range(_MAX_FACTORIES):
        parser = code.definitions.all(parser)[-1]
        if not isinstance(parser.node, ast.Call):
            break
        if last_name(parser.node) in _GROUP_METHODS:
            parser = receiver(parser)
            continue
        factory = code.definitions.callee(parser)
        returned = returned_expressions(factory.node)
        if len(returned) != 1:
            break
        parser = factory.child(returned[0])
    return parser


def _parser_scope(parser: ScopedNode, code: PythonCode) -> str:
    definition = _parser_definition(parser, code)
    if isinstance(definition.node, ast.arg) and definition.node.arg == "self" and definition.scope:
        return scope_id(definition.scope.scope or definition)  # A subclass of ArgumentParser.
    return scope_id(definition)


def _parser(call: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    scope = scope_id(call)
    location = file.location(call)
    arguments = call.call_arguments()
    if last_name(call.node) == "add_parser":
        yield _subcommand(call, file)
    elif not creates_parser(call, file):
        return
    else:
        for cls in file.definitions.lineage(file.definitions.callee(call)):
            if isinstance(cls.node, ast.ClassDef):
                yield from include(scope, scope_id(cls))
    if file.value(arguments.named.get("add_help")) is not False:
        yield built_in_option(("--help", "-h"), scope, location)

    parents = file.items(arguments.named["parents"]) if "parents" in arguments.named else []
    if parents is None or not arguments.is_complete:
        yield from unknown_members(scope, "the parser's parents could not be followed", location)
    for parent in parents or []:
        yield from include(scope, _parser_scope(parent, file))
        if not creates_parser(_parser_definition(parent, file), file):
            yield from unknown_members(scope, "a parent parser could not be followed", location)


def _subcommand(call: ScopedNode, file: PythonFile) -> IndexEntry:
    named = call.call_arguments().bound_to(["name"]).named
    parent = _parser_scope(receiver(call), file)
    location = file.location(call)
    name = file.string(named.get("name"))
    if name is None:
        return UnknownNames(DeclarationKind.COMMAND, "a command's name is computed", location, parent=parent)
    names = (name, *file.strings(named.get("aliases")))
    return Declaration(DeclarationKind.COMMAND, names, location, parent, scope_id(call))


def _passed_parsers(node: ast.Call, file: PythonFile) -> Iterator[IndexEntry]:
    """Follow a parser that is passed to another function, which may add anything to it."""
    if last_name(node) == "add_arguments" and "management/" in str(file.module.path):
        return  # A Django command calls its base class, which `django_commands` follows.
    passed = [*node.args, *(keyword.value for keyword in node.keywords)]
    for argument in passed:
        if not isinstance(argument, ast.Name | ast.Attribute | ast.Call):
            continue
        parser = file.scoped(argument)
        if not _is_parser(parser, file):
            continue
        call = file.scoped(node)
        scope = _parser_scope(parser, file)
        callee = file.definitions.callee(call)
        names = [name for name, value in callee.arguments.named.items() if value.node is argument]
        collector = file.definitions.one(receiver(call))
        if _stores_arguments(collector, file):
            yield from include(scope, scope_id(collector))
        elif isinstance(callee.node, Function) and names and not _may_be_overridden(callee):
            parameter = all_parameters(callee.node).get(names[0], callee.node)
            yield from include(scope, scope_id(callee.child(parameter)))
        else:
            yield from unknown_members(scope, "the parser is passed to other code", file.location(call))


def _is_parser(expression: ScopedNode, code: PythonCode) -> bool:
    if isinstance(expression.node, ast.Call) and last_name(expression.node) not in (
        "add_parser",
        *_GROUP_METHODS,
    ):
        return False
    definition = _parser_definition(expression, code)
    if isinstance(definition.node, ast.arg):
        annotation = ast.unparse(definition.node.annotation) if definition.node.annotation else ""
        if "parser" in f"{definition.node.arg} {annotation}".lower():
            return True
        return f"{definition.node.arg}.add_argument" in definition.module.text
    return last_name(definition.node) == "add_parser" or creates_parser(definition, code)


def _may_be_overridden(function: ScopedNode) -> bool:
    return function.scope is not None and isinstance(function.scope.node, ast.ClassDef)


def _is_option_object(call: ast.Call) -> bool:
    """Whether the call looks like `Option("-v", "--verbose", help=…)`."""
    texts = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
    are_flags = all(isinstance(text, str) and text.startswith("-") for text in texts)
    return bool(texts and call.keywords) and are_flags and len(texts) == len(call.args)


def _stores_arguments(call: ScopedNode, code: PythonCode) -> bool:
    """Whether this calls a class or function of the project that forwards arguments to `add_argument`."""
    if not isinstance(call.node, ast.Call):
        return False
    callee = code.definitions.callee(call)
    if not isinstance(callee.node, ast.ClassDef | Function):
        return False
    return "add_argument(*" in callee.module.text and not creates_parser(call, code)


def _option(call: ScopedNode, parent: str, file: PythonFile) -> Iterator[IndexEntry]:
    arguments = call.call_arguments()
    location = file.location(call)
    names = [file.string(argument) for argument in arguments.positional]
    if not names or None in names:
        yield UnknownNames(DeclarationKind.OPTION, "an option's name is computed", location, parent=parent)
    flags = [name for name in names if name and name.startswith("-")]
    named = arguments.named
    if not flags:
        if "nargs" in named and last_name(named["nargs"].node) == "REMAINDER":
            yield from unknown_members(parent, "the command takes any further arguments", location)
        elif names and _has_subcommands(parent, file):
            yield UnknownNames(
                DeclarationKind.COMMAND, "the command takes arguments", location, parent=parent
            )
        return

    action = "store"
    if "action" in named:
        action = file.string(named["action"]) or last_name(named["action"].node)
    option = Declaration(
        DeclarationKind.OPTION,
        long_first(flags),
        location,
        parent,
        default=_default(call, action, file),
        choices=file.choices(named.get("choices")),
        takes_value=_takes_value(action, arguments, file),
        is_hidden="help" in named and last_name(named["help"].node) == "SUPPRESS",
    )
    yield option
    yield from variables_of(option, file.strings(named.get("env_var")))
    if action == "BooleanOptionalAction":
        negations = tuple(f"--no-{flag[2:]}" for flag in flags if flag.startswith("--"))
        yield replace(option, names=negations or option.names, default=None, is_hidden=True)


def _has_subcommands(scope: str, file: PythonFile) -> bool:
    return any(_parser_scope(receiver(call), file) == scope for call in file.calls("add_subparsers"))


def _takes_value(action: str, arguments: Arguments, code: PythonCode) -> bool | None:
    count = code.value(arguments.named.get("nargs"))
    if action in _ACTIONS_WITHOUT_VALUE or count == 0:
        return False
    if action in _ACTIONS_WITH_VALUE and arguments.is_complete and count not in ("?", "*"):
        return True
    return None


def _default(call: ScopedNode, action: str, file: PythonFile) -> Default | None:
    """Return an option's default, or None for actions such as `store_false`.

    The default of those describes the destination, and not the flag.
    """
    arguments = call.call_arguments()
    if action in ("store_false", "store_const", "append_const"):
        return None
    if "default" in arguments.named:
        return file.default(arguments.named["default"])
    if not arguments.is_complete or any(_sets_defaults(other) for other in file.calls("set_defaults")):
        return None
    implicit = {"store_true": "false", "store": "null"}.get(action)
    return Default(implicit, file.location(call)) if implicit else None


def _sets_defaults(call: ScopedNode) -> bool:
    """Whether `set_defaults` may be given values, and not just the function that handles a command."""
    arguments = call.call_arguments()
    if not arguments.is_complete:
        return True
    return not all(isinstance(value.node, ast.Name | ast.Attribute) for value in arguments.named.values())


READER = python_reader(
    "argparse",
    [*COMMAND_LINE_KINDS, DeclarationKind.ENV],
    r"argparse|add_argument|add_parser|subparsers",
    read,
)
