"""Commands and options that commander declares."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.syntax import SyntaxNode
from mkdocs_factcheck.codebase.typescript.definitions import resolve, unwrap
from mkdocs_factcheck.codebase.typescript.values import TypeScriptEvaluator

CUE = r"""commander(?:-js/extra-typings)?["']|\.(?:option|requiredOption)\(\s*["'`]-"""

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION
# The command that the library exports as `program`.
_GLOBAL_PROGRAM = "commander:program"
# Options whose command could not be determined. Every command includes them, since any may have them.
_UNATTACHED = "commander:unattached"
_MAX_STEPS = 10_000


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the commands, options and environment variables that a file declares."""
    calls = root.find("call_expression")
    for call in calls:
        method, receiver = _method(call), _receiver(call)
        if not receiver:
            continue
        if method in ("option", "requiredOption", "addOption") and _arguments(call):
            yield from _read_option(call, _scope_of(receiver))
        elif method in ("command", "addCommand") and _arguments(call):
            yield from _read_subcommand(call, _scope_of(receiver))
        elif method in ("allowUnknownOption", "passThroughOptions"):
            yield _any_flag(call, _scope_of(receiver))
        elif method in ("parse", "parseAsync") and _scope_of(receiver) != _UNATTACHED:
            yield from _read_program(_start_of(receiver))


def _method(call: SyntaxNode) -> str:
    function = call.field("function")
    return function.field_text("property") if function else ""


def _receiver(call: SyntaxNode) -> SyntaxNode | None:
    function = call.field("function")
    return function.field("object") if function else None


def _arguments(call: SyntaxNode) -> list[SyntaxNode]:
    return call.field_children("arguments")


def _first_string(call: SyntaxNode) -> str:
    return TypeScriptEvaluator().string(next(iter(_arguments(call)), None)) or ""


def _is_executable(call: SyntaxNode) -> bool:
    """Whether the call is `.command(name, description)`, which declares an external executable.

    That form returns the parent command, and not the new one.
    """
    return any(argument.type != "object" for argument in _arguments(call)[1:2])


def _start_of(node: SyntaxNode) -> SyntaxNode:
    """Return the expression that makes a command or an option, through methods, variables and functions."""
    for _ in range(_MAX_STEPS):
        node = unwrap(node)
        if _method(node) == "command" and not _is_executable(node):
            break
        earlier = _receiver(node) or _value_of(node)
        if not earlier or earlier.field_text("function") == "require":
            break
        node = earlier
    return node


def _value_of(node: SyntaxNode) -> SyntaxNode | None:
    """Return the value of a variable, or what a call of the project's own function returns."""
    declaration = resolve(node.field("function") or node)
    if not declaration:
        return None
    if node.type != "call_expression":
        return declaration.field("value")
    body = (declaration.field("value") or declaration).field_children("body")
    if body and body[-1].type == "return_statement" and body[-1].children:
        return body[-1].children[0]
    return None


def _scope_of(node: SyntaxNode) -> str:
    start = _start_of(node)
    if _method(start) == "command" or start.field_text("constructor").endswith("Command"):
        return start.scope_id
    is_imported = re.search(r"\bprogram\b.*commander", start.file.source.text) is not None
    is_parameter = any(
        re.search(r"\bprogram\b", outer.field_text("parameters")) for outer in start.ancestors()
    )
    if start.text == "program" and is_imported and not is_parameter:
        return _GLOBAL_PROGRAM
    return _UNATTACHED


def _calls_on(start: SyntaxNode, *methods: str) -> list[SyntaxNode]:
    """Return the calls of these methods on a command or an option, in the file that makes it."""
    calls = []
    for call in start.root.find("call_expression"):
        receiver = _receiver(call) if _method(call) in methods else None
        other = _start_of(receiver) if receiver else None
        if other and (other == start or other.text == start.text == "program"):
            calls.append(call)
    return calls


def _names(start: SyntaxNode) -> tuple[str, ...]:
    names = [_first_string(call) for call in [*_calls_on(start, "name"), start, *_calls_on(start, "alias")]]
    for call in _calls_on(start, "aliases"):
        names += TypeScriptEvaluator().strings(next(iter(_arguments(call)), None)) or ()
    return tuple(name.split()[0] for name in names if name.strip())


def _read_program(start: SyntaxNode) -> Iterator[IndexEntry]:
    names = _names(start) or _package_programs(start)
    if names:
        yield Declaration(_COMMAND, names, start.location, TOP_LEVEL, _scope_of(start))
        yield ScopeInclusion(_OPTION, _scope_of(start), _UNATTACHED)


def _package_programs(node: SyntaxNode) -> tuple[str, ...]:
    """Return the program of the nearest package.json, if it has just one."""
    tree = node.file.tree
    folders = [posixpath.dirname(path) for path in tree.paths_named("package.json")]
    above = [folder for folder in folders if node.file.source.path.startswith(f"{folder}/")]
    file = tree.file(posixpath.join(max(above, key=len, default=""), "package.json"))
    try:
        manifest = json.loads(file.text if file else "{}")
    except ValueError:
        return ()
    match manifest:
        case {"bin": dict(programs)} if len(programs) == 1:
            return tuple(programs)
        case {"bin": str(), "name": str(name)}:
            return (posixpath.basename(name),)
    return ()


def _read_subcommand(call: SyntaxNode, parent: str) -> Iterator[IndexEntry]:
    start = call if _method(call) == "command" else _start_of(_arguments(call)[0])
    names = _names(start) if start == call or _scope_of(start) != _UNATTACHED else ()
    options = "".join(argument.text for argument in _arguments(call)[1:])
    yield ScopeInclusion(_OPTION, start.scope_id, _UNATTACHED)
    if start == call and _is_executable(call):
        yield _any_flag(call, start.scope_id)
    if "isDefault" in options:
        yield ScopeInclusion(_OPTION, parent, start.scope_id)
    if parent == _UNATTACHED:
        pattern = "|".join(map(re.escape, names)) or ".*"
        yield UnknownNames(_COMMAND, "its parent command is not known", call.location, pattern)
    elif names:
        yield Declaration(
            _COMMAND, names, call.location, parent, start.scope_id, is_hidden="hidden" in options
        )
    else:
        yield UnknownNames(_COMMAND, "the name is computed", call.location, parent=parent)


def _any_flag(call: SyntaxNode, scope: str) -> UnknownNames:
    return UnknownNames(_OPTION, "the command passes flags on", call.location, parent=scope)


def _read_option(call: SyntaxNode, parent: str) -> Iterator[IndexEntry]:
    """Read `.option("-p, --port <n>", help, parser, default)` or `.addOption(new Option(…).default(…))`."""
    start = _start_of(_arguments(call)[0]) if _method(call) == "addOption" else call
    usage = _first_string(start)
    names = sorted(re.findall(r"(?<![\w-])--?\w[\w-]*", usage), key=lambda name: not name.startswith("--"))
    if not names:
        if not usage:
            yield UnknownNames(_OPTION, "the name is computed", call.location, parent=parent)
        return
    settings = _option_settings(start) if start != call else {}
    evaluator = TypeScriptEvaluator()
    default: Default | None = evaluator.default(settings.get("default"))
    if start == call and len(_arguments(call)) > 2:
        default = evaluator.default(_arguments(call)[-1])
    option = Declaration(
        _OPTION,
        tuple(names),
        _arguments(start)[0].location,
        parent,
        default=default,
        choices=evaluator.strings(settings.get("choices")),
        takes_value=None if "[" in usage else "<" in usage,
        is_inherited=True,
        is_hidden="hideHelp" in settings,
    )
    yield option
    variable = evaluator.string(settings.get("env"))
    if variable:
        yield replace(option, kind=DeclarationKind.ENV, names=(variable,), parent=TOP_LEVEL, takes_value=None)


def _option_settings(start: SyntaxNode) -> dict[str, SyntaxNode]:
    """Return the first argument of each method chained to `new Option(…)`, by method name.

    For a method with no arguments, the value is the call itself.
    """
    settings = {}
    for node in start.ancestors():
        if node.type == "call_expression":
            settings[_method(node)] = next(iter(_arguments(node)), node)
        elif node.type != "member_expression":
            break
    return settings
