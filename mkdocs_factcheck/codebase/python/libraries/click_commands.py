"""Commands and options that are declared with Click.

A command's scope is its function. An option that is stored or built for use on several commands has
the variable or function that holds it as its parent, and those commands include that scope.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python.functions import Function, last_name
from mkdocs_factcheck.codebase.python.libraries.commands import (
    COMMAND_LINE_KINDS,
    built_in_option,
    include,
    long_first,
    split_switches,
    unknown_members,
    variables_of,
)
from mkdocs_factcheck.codebase.python.scopes import Arguments, ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, PythonFile, python_reader, receiver, scope_id

_PACKAGES = ("click", "rich_click", "asyncclick", "cloup", "click_option_group")
_NAMED_OPTIONS = {
    "version_option": "--version",
    "help_option": "--help",
    "password_option": "--password",
    "confirmation_option": "--yes",
}
_NAME_SUFFIX = re.compile(r"-(?:command|cmd|group|grp)$")
_PASSES_ARGUMENTS_ON = re.compile(r"ignore_unknown_options|allow_interspersed_args")
_MAX_DECORATOR_DEPTH = 4


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield a file's Click commands, their options, and the environment variables of those options."""
    for call in file.calls("option", "Option", *_NAMED_OPTIONS):
        if _is_from_click(call, file):
            yield from _option(call, file)
    for node in file.find(ast.stmt):
        decorator = command_decorator(file.scoped(node), file) if isinstance(node, Function) else None
        if decorator:
            yield from _command(file.scoped(node), decorator, file)
    for call in file.calls("add_command"):
        for unrolled in file.unrolled(call):
            yield from _added_command(unrolled, file)


def command_decorator(function: ScopedNode, code: PythonCode) -> ScopedNode | None:
    """Return the `@click.command` or `@group.command` that makes a function a command."""
    for node in getattr(function.node, "decorator_list", []):
        decorator = function.sibling(node)
        if last_name(node) not in ("command", "group"):
            continue
        if _is_from_click(decorator, code) or _group_of(decorator, code):
            return decorator
    return None


def _is_from_click(expression: ScopedNode, code: PythonCode) -> bool:
    function = expression.sibling(getattr(expression.node, "func", expression.node))
    return code.definitions.external_name(function).partition(".")[0] in _PACKAGES


def _group_of(decorator: ScopedNode, code: PythonCode) -> ScopedNode | None:
    """Return the function `group` for `@group.command()`."""
    method = getattr(decorator.node, "func", decorator.node)
    if not isinstance(method, ast.Attribute):
        return None
    group = code.definitions.one(decorator.sibling(method.value))
    is_decorated = isinstance(group.node, Function) and group.node.decorator_list
    return group if is_decorated else None


def _command(function: ScopedNode, decorator: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    assert isinstance(function.node, Function)
    scope = scope_id(function)
    location = file.location(decorator)
    arguments = decorator.call_arguments()
    group = _group_of(decorator, file)
    if group:
        yield _subcommand(function, _command_names(function, decorator, file), group, file)

    settings = arguments.named.get("context_settings")
    known_settings = file.value(settings, otherwise={})
    help_names = known_settings.get("help_option_names") if isinstance(known_settings, dict) else None
    if settings and not known_settings:
        help_names = ["--help", "-h"]
    yield built_in_option(long_first(help_names or ["--help"]), scope, location)
    if settings and _PASSES_ARGUMENTS_ON.search(ast.unparse(file.definitions.one(settings).node)):
        yield from unknown_members(scope, "the command accepts any option", location)
    if "cls" in arguments.named or not arguments.is_complete:
        yield from unknown_members(scope, "the command has a class of its own", location)

    for node in function.node.decorator_list:
        if node is not decorator.node:
            yield from _options_from(function.sibling(node), scope, file, _MAX_DECORATOR_DEPTH)
        if last_name(node) == "argument" and last_name(decorator.node) == "group":
            yield UnknownNames(DeclarationKind.COMMAND, "the group takes arguments", location, parent=scope)


def _command_names(function: ScopedNode, decorator: ScopedNode, code: PythonCode) -> list[str]:
    """Return a command's names, or none if they are computed.

    A name derived from the function is returned with and without a suffix such as `-cmd`, which Click drops
    since 8.2.
    """
    named = decorator.call_arguments().bound_to(["name"]).named
    aliases = code.strings(named.get("aliases"))
    if "name" in named:
        return code.strings(named["name"]) + aliases
    name = getattr(function.node, "name", "").lower().replace("_", "-")
    return list(dict.fromkeys([_NAME_SUFFIX.sub("", name), name, *aliases]))


def _subcommand(function: ScopedNode, names: list[str], group: ScopedNode, code: PythonCode) -> IndexEntry:
    location = code.location(function)
    parent = scope_id(group)
    if not names:
        return UnknownNames(DeclarationKind.COMMAND, "a command's name is computed", location, parent=parent)
    decorator = command_decorator(function, code)
    is_hidden = decorator is not None and _is_hidden(decorator.call_arguments(), code)
    return Declaration(
        DeclarationKind.COMMAND, tuple(names), location, parent, scope_id(function), is_hidden=is_hidden
    )


def _added_command(call: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    group = file.definitions.one(receiver(call))
    named = call.call_arguments().bound_to(["cmd", "name"]).named
    if not isinstance(group.node, Function) or "cmd" not in named:
        return
    function = file.definitions.one(named["cmd"])
    decorator = command_decorator(function, file)
    if decorator is None:
        reason = "a command is added that could not be followed"
        yield UnknownNames(DeclarationKind.COMMAND, reason, file.location(call), parent=scope_id(group))
    elif "name" in named:
        yield _subcommand(function, file.strings(named["name"]), group, file)
    else:
        yield _subcommand(function, _command_names(function, decorator, file), group, file)


def _options_from(decorator: ScopedNode, scope: str, file: PythonFile, depth: int) -> Iterator[IndexEntry]:
    """Include the options that a decorator may add, by following every name in its definition."""
    definition = file.definitions.one(decorator)
    node = definition.node
    if _is_from_click(definition, file):
        if isinstance(node, ast.Call) and _option_scope(definition) != scope:
            yield from include(scope, _option_scope(definition))
        return
    if depth == 0 or not isinstance(node, Function | ast.Call | ast.List | ast.Tuple):
        is_opaque = depth == 0 or not file.definitions.external_name(definition).startswith("functools.")
        if is_opaque and not isinstance(node, ast.Constant):
            yield from unknown_members(scope, "a decorator could not be followed", file.location(decorator))
        return
    if isinstance(node, Function):
        yield from include(scope, scope_id(definition))
        parts = _names_of_option_holders(definition, file)
    elif isinstance(node, ast.Call):
        parts = [definition.sibling(_unstarred(part)) for part in (node.func, *node.args)]
    else:
        parts = [definition.sibling(_unstarred(item)) for item in node.elts]
    for part in parts:
        yield from _options_from(part, scope, file, depth - 1)


def _unstarred(node: ast.expr) -> ast.expr:
    return node.value if isinstance(node, ast.Starred) else node


def _names_of_option_holders(function: ScopedNode, code: PythonCode) -> list[ScopedNode]:
    """Return the names in a decorator's body that lead to further options."""
    holders = []
    for node in ast.walk(function.node):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            name = ScopedNode.locate(function.module, node)
            definition = code.definitions.one(name)
            is_global = definition.scope is not None and definition.scope.scope is None
            is_holder = isinstance(definition.node, Function | ast.Call | ast.List | ast.Tuple)
            if not is_global or not is_holder or definition.node is function.node:
                continue
            if "option" in ast.unparse(definition.node).lower():
                holders.append(name)
    return holders


def _option_scope(call: ScopedNode) -> str:
    """Return the scope of an option: the function that it decorates or is built in, or else its own."""
    parent = call.module.parents[call.node]
    if isinstance(parent, Function):
        return scope_id(call.sibling(parent))
    holder = call
    scope = call.scope
    while scope and isinstance(scope.node, Function):
        holder, scope = scope, scope.scope
    return scope_id(holder)


def _option(call: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    arguments = call.call_arguments()
    parent = _option_scope(call)
    location = file.location(call)
    function = last_name(call.node)
    positional = arguments.positional[1:] if function == "version_option" else arguments.positional
    declarations = [text for argument in positional for text in file.strings(argument)]
    if len(declarations) < len(positional) or not (positional or arguments.is_complete):
        yield UnknownNames(DeclarationKind.OPTION, "an option's name is computed", location, parent=parent)
    on_names, off_names = split_switches(declarations)
    if not on_names and function in _NAMED_OPTIONS:
        on_names = [_NAMED_OPTIONS[function]]
    if not on_names:
        return

    named = arguments.named
    is_flag = bool(off_names) or file.value(named.get("is_flag")) is True
    takes_value: bool | None = not (is_flag or "count" in named or "flag_value" in named)
    if function in _NAMED_OPTIONS or not arguments.is_complete or "cls" in named:
        takes_value = None
    option = Declaration(
        DeclarationKind.OPTION,
        long_first(on_names),
        location,
        parent,
        default=file.default(named.get("default")),
        choices=choices_of_type(named.get("type"), file),
        takes_value=takes_value,
        is_hidden=_is_hidden(arguments, file),
    )
    if "default" not in named and takes_value is not None and "flag_value" not in named:
        implicit = "false" if is_flag else "null"
        if "count" in named:
            implicit = "0"
        option = replace(option, default=Default(implicit, location))
    if "flag_value" in named:
        option = replace(option, default=None)
    yield option
    if off_names:
        yield replace(option, names=long_first(off_names), default=None, is_hidden=True)
    yield from variables_of(option, file.strings(named.get("envvar")))


def choices_of_type(parameter_type: ScopedNode | None, code: PythonCode) -> tuple[str, ...] | None:
    """Return the values of `click.Choice([…])`."""
    if parameter_type is None:
        return None
    call = code.definitions.one(parameter_type)
    if last_name(call.node) != "Choice":
        return None
    listed = call.call_arguments().bound_to(["choices"]).named.get("choices")
    if listed is None or isinstance(code.definitions.one(listed).node, ast.ClassDef):
        return None  # For an enum, some versions of Click use its names and others its values.
    return code.choices(listed)


def _is_hidden(arguments: Arguments, code: PythonCode) -> bool:
    return any(code.value(arguments.named.get(keyword)) for keyword in ("hidden", "deprecated"))


READER = python_reader(
    "click",
    [*COMMAND_LINE_KINDS, DeclarationKind.ENV],
    r"click\b|cloup|\.add_command\(|@\w+\.command\b",
    read,
)
