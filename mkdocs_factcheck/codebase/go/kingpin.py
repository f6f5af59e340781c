"""Commands, flags and environment variables that kingpin declares."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.flag_sets import UNATTACHED
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r"kingpin\."

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield a file's commands and flags, and the environment variables of those flags."""
    for name, call in nodes.calls_in(root):
        receiver = nodes.receiver_of(call)
        if not receiver or len(nodes.arguments_of(call)) != 2:
            continue
        if name == "Flag":
            yield from _read_flag(call, _scope_of(receiver))
        elif _makes_command(call):
            yield from _read_command(call, TOP_LEVEL if name == "New" else _scope_of(receiver))


def _makes_command(call: SyntaxNode) -> bool:
    function = call.field_text("function")
    return function == "kingpin.New" or (nodes.called_name(call) == "Command" and function != "exec.Command")


def _scope_of(receiver: SyntaxNode) -> str:
    """Return the scope of the application or command that a flag or subcommand is added to."""
    origins = origins_of(receiver)
    call = origins[0] if len(origins) == 1 else None
    while call and not _makes_command(call):
        call = nodes.receiver_of(call)
    return call.scope_id if call else UNATTACHED


def _chain(call: SyntaxNode) -> dict[str, list[SyntaxNode]]:
    """Return the arguments of the methods that are chained to a call, by method."""
    arguments: dict[str, list[SyntaxNode]] = {}
    for chained in nodes.chained_calls(call):
        arguments.setdefault(nodes.called_name(chained), []).extend(nodes.arguments_of(chained))
    return arguments


def _strings(arguments: list[SyntaxNode]) -> tuple[str, ...]:
    """Return the values of the arguments, or nothing unless all are constant."""
    values: list[str] = []
    for argument in arguments:
        strings = GoEvaluator().strings(argument)
        if strings is None:
            return ()
        values += strings
    return tuple(values)


def _read_command(call: SyntaxNode, parent: str) -> Iterator[IndexEntry]:
    chain = _chain(call)
    names = _strings([nodes.arguments_of(call)[0], *chain.get("Alias", [])])
    yield ScopeInclusion(_OPTION, call.scope_id, UNATTACHED)
    if "Default" in chain:
        yield ScopeInclusion(_OPTION, parent, call.scope_id)
    if parent == UNATTACHED:
        yield UnknownNames(_COMMAND, "its parent command is not known", call.location)
    elif names:
        yield Declaration(_COMMAND, names, call.location, parent, call.scope_id, is_hidden="Hidden" in chain)
    elif parent != TOP_LEVEL:
        yield UnknownNames(_COMMAND, "the name is computed", call.location, parent=parent)


def _read_flag(call: SyntaxNode, parent: str) -> Iterator[IndexEntry]:
    evaluator = GoEvaluator()
    name_node = nodes.arguments_of(call)[0]
    name = evaluator.string(name_node)
    if not name:
        pattern = f"--(?:no-)?{evaluator.pattern(name_node)}"
        yield UnknownNames(_OPTION, "the name is computed", call.location, pattern, parent)
        return
    chain = _chain(call)
    is_boolean = "Bool" in chain or "BoolVar" in chain
    names = [f"--{name}", *(f"-{letter}" for letter in _strings(chain.get("Short", [])))]
    if is_boolean:
        names.append(f"--no-{name}")
    defaults = chain.get("Default", [])
    choices = chain.get("Enum") or chain.get("Enums") or chain.get("EnumVar", [])[1:]
    option = Declaration(
        _OPTION,
        tuple(names),
        call.location,
        parent,
        default=evaluator.default(defaults[0]) if len(defaults) == 1 else None,
        choices=_strings(choices) or None,
        takes_value=not is_boolean and "Counter" not in chain,
        is_inherited=True,
        is_hidden="Hidden" in chain,
    )
    yield option
    for variable in _strings(chain.get("Envar", [])):
        yield replace(option, kind=DeclarationKind.ENV, names=(variable,), parent=TOP_LEVEL, takes_value=None)
