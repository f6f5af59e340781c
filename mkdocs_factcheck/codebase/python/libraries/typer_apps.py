"""Commands and options that are declared with Typer. The scope of an app is its `Typer()` call."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python.annotations import allowed_values, alternatives, metadata_calls
from mkdocs_factcheck.codebase.python.functions import Function, all_parameters, last_name, parameters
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

_BUILT_IN_OPTIONS = ("--help", "--install-completion", "--show-completion")


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield a file's Typer commands, their options, and the environment variables of those options."""
    for call in file.calls("Typer"):
        yield from _app(call, file)
    for call in file.calls("command", "callback", "add_typer"):
        app = file.definitions.one(receiver(call))
        if not is_typer_app(app):
            continue
        if last_name(call.node) == "add_typer":
            yield from _added_app(call, app, file)
        else:
            yield from _registered_function(call, app, file)
    for call in file.calls("run"):
        function = function_run_by(call, file)
        if function:
            yield built_in_option(("--help",), scope_id(function), file.location(call))
            yield from _options(function, scope_id(function), file)


def is_typer_app(definition: ScopedNode) -> bool:
    """Whether the node is a call of `Typer`."""
    return isinstance(definition.node, ast.Call) and last_name(definition.node) == "Typer"


def function_run_by(call: ScopedNode, code: PythonCode) -> ScopedNode | None:
    """Return `main` for `typer.run(main)`."""
    match call.node:
        case ast.Call(func=run, args=[function]):
            if code.definitions.external_name(call.sibling(run)) == "typer.run":
                return code.definitions.one(call.sibling(function))
    return None


def _app(app: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    scope = scope_id(app)
    location = file.location(app)
    for name in _BUILT_IN_OPTIONS:
        yield built_in_option((name,), scope, location)
    yield from _customizations(app, scope, file)
    callback = app.call_arguments().named.get("callback")
    if callback:
        yield from _options(file.definitions.one(callback), scope, file)


def _customizations(call: ScopedNode, scope: str, code: PythonCode) -> Iterator[IndexEntry]:
    named = call.call_arguments().named
    location = code.location(call)
    settings = ""
    if "context_settings" in named:
        settings = ast.unparse(code.definitions.one(named["context_settings"]).node)
    if "help_option_names" in settings:
        yield built_in_option(("-h",), scope, location)
    if "cls" in named or "ignore_unknown_options" in settings:
        yield from unknown_members(scope, "the command parses its arguments in its own way", location)


def _added_app(call: ScopedNode, app: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    parent = scope_id(app)
    location = file.location(call)
    named = call.call_arguments().bound_to(["typer_instance"]).named
    added = file.definitions.one(named.get("typer_instance", call))
    name = named.get("name") or added.call_arguments().named.get("name")
    text = file.string(name)
    if not is_typer_app(added) or (name and not text):
        yield UnknownNames(DeclarationKind.COMMAND, "an added app was not followed", location, parent=parent)
    elif text:
        yield Declaration(DeclarationKind.COMMAND, (text,), location, parent, scope_id(added))
    else:
        yield from include(parent, scope_id(added))


def _registered_function(call: ScopedNode, app: ScopedNode, file: PythonFile) -> Iterator[IndexEntry]:
    """Read `@app.command()` and `@app.callback()`, also in the form `app.command()(function)`."""
    parent = scope_id(app)
    location = file.location(call)
    target = file.module.parents[call.node]
    if isinstance(target, ast.Call) and target.args:
        function = file.definitions.one(call.sibling(target.args[0]))
    else:
        function = call.sibling(target)
    if not isinstance(function.node, Function):
        yield from unknown_members(parent, "a command could not be followed", location)
        return

    is_callback = last_name(call.node) == "callback"
    scope = parent if is_callback else scope_id(function)
    yield from _options(function, scope, file)
    yield from _customizations(call, scope, file)
    if any(last_name(node) not in ("command", "callback") for node in function.node.decorator_list):
        yield from unknown_members(scope, "a decorator may change the command's parameters", location)
    if is_callback:
        return
    named = call.call_arguments().bound_to(["name"]).named
    name = file.string(named["name"]) if "name" in named else _dashed(function.node.name)
    if not name:
        yield UnknownNames(DeclarationKind.COMMAND, "a command's name is computed", location, parent=parent)
        return
    is_hidden = bool(file.value(named.get("hidden")) or file.value(named.get("deprecated")))
    if app.module is file.module and len(list(file.calls("command", "callback", "add_typer"))) == 1:
        yield from include(parent, scope)  # An app with one command is that command.
    else:
        yield Declaration(DeclarationKind.COMMAND, (name,), location, parent, scope, is_hidden=is_hidden)


def _options(function: ScopedNode, scope: str, code: PythonCode) -> Iterator[IndexEntry]:
    if not isinstance(function.node, Function):
        yield from unknown_members(scope, "a command could not be followed", code.location(function))
        return
    declared = all_parameters(function.node)
    for name, default in parameters(function.node).items():
        yield from _option(function.sibling(declared[name]), default, scope, code)


def _option(
    parameter: ScopedNode, default_node: ast.expr | None, scope: str, code: PythonCode
) -> Iterator[IndexEntry]:
    """Read a parameter: `x: int = 1`, `x: int = Option(1, "-x")` or `x: Annotated[int, Option("-x")] = 1`."""
    assert isinstance(parameter.node, ast.arg)
    annotation = parameter.sibling(parameter.node.annotation or ast.Constant(None))
    default = parameter.sibling(default_node) if default_node else None
    calls = [call for call in metadata_calls(annotation, code) if _is_parameter_info(call)]
    arguments = calls[0].call_arguments() if calls else Arguments()
    if default and _is_parameter_info(code.definitions.one(default)):
        calls = [code.definitions.one(default)]
        arguments = calls[0].call_arguments().bound_to(["default"])
        default = arguments.named.get("default")
    if calls:
        is_option = last_name(calls[0].node) == "Option"
    else:
        is_option = default is not None

    types = alternatives(annotation, code)
    is_flag = [code.definitions.external_name(type_) for type_ in types] == ["builtins.bool"]
    on_names, off_names = split_switches([code.string(name) or "" for name in arguments.positional])
    if not on_names:
        on_names = [f"--{_dashed(parameter.node.arg)}"]
        if is_flag:
            off_names = [f"--no-{_dashed(parameter.node.arg)}"]
    option = Declaration(
        DeclarationKind.OPTION,
        long_first(on_names),
        code.location(parameter),
        scope,
        default=code.default(default),
        choices=allowed_values(annotation, code),
        takes_value=not (is_flag or "count" in arguments.named),
        is_hidden=bool(code.value(arguments.named.get("hidden"))),
    )
    yield from variables_of(option, code.strings(arguments.named.get("envvar")))
    if is_option:
        yield option
    if is_option and off_names:
        yield replace(option, names=long_first(off_names), default=None, is_hidden=True)


def _is_parameter_info(call: ScopedNode) -> bool:
    return isinstance(call.node, ast.Call) and last_name(call.node) in ("Option", "Argument")


def _dashed(name: str) -> str:
    return name.lower().replace("_", "-")


READER = python_reader(
    "typer", [*COMMAND_LINE_KINDS, DeclarationKind.ENV], r"\btyper\b|@\w+\.command\(", read
)
