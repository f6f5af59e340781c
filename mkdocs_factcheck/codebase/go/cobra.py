"""The tree of commands that cobra builds."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import flag_sets, nodes
from mkdocs_factcheck.codebase.go.definitions import is_external, top_level_definitions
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

CUE = r"cobra\.Command|\.AddCommand\(|\.Execute(?:C?\(\)|ContextC?\()"

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION
_RUNS_COMMAND = re.compile(r"Execute(?:Context)?C?|Run(?:NoErrOutput)?")
_ACCEPTS_ANY_FLAG = ("DisableFlagParsing", "FParseErrWhitelist")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield a file's programs and subcommands, and the commands that accept any flag."""
    for literal in filter(flag_sets.is_command_literal, root.find("composite_literal")):
        yield from _read_literal(literal)
    for name, call in nodes.calls_in(root):
        receiver = nodes.receiver_of(call)
        if receiver and name == "AddCommand":
            yield from _read_subcommands(call, receiver)
        elif receiver and call.text.endswith(".SetInterspersed(false)"):
            for scope in flag_sets.scopes_of(receiver):
                yield _any_flag(call, scope)
    for literal in _programs(root):
        yield _declare(literal, TOP_LEVEL)


def _read_literal(literal: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield what a command accepts besides the flags and subcommands that are added to it."""
    scope = literal.scope_id
    fields = nodes.keyed_values(literal)
    yield ScopeInclusion(_OPTION, scope, flag_sets.UNATTACHED)
    if any(name in fields and fields[name].text != "false" for name in _ACCEPTS_ANY_FLAG):
        yield _any_flag(literal, scope)


def _any_flag(node: SyntaxNode, scope: str) -> UnknownNames:
    return UnknownNames(_OPTION, "the command passes flags on", node.location, parent=scope)


def _read_subcommands(call: SyntaxNode, receiver: SyntaxNode) -> Iterator[IndexEntry]:
    parents = flag_sets.scopes_of(receiver) or [flag_sets.UNATTACHED]
    for argument in nodes.arguments_of(call):
        for origin in origins_of(argument):
            for parent in parents:
                yield _declare(origin, parent)


def _programs(root: SyntaxNode) -> list[SyntaxNode]:
    """Return the commands that a file executes, or defines under the usual name of a root command."""
    commands = []
    for name, call in nodes.calls_in(root):
        receiver = nodes.receiver_of(call)
        if receiver and _RUNS_COMMAND.fullmatch(name):
            if is_external(call.field("function")):
                commands += nodes.arguments_of(call)
            elif name.startswith("Execute"):
                commands.append(receiver)
    for name, definition in top_level_definitions(root).items():
        if name.lower() == "rootcmd":
            commands.append(definition.name)
    origins = []
    for command in commands:
        origins += origins_of(command)
    return [origin for origin in dict.fromkeys(origins) if _names(origin)]


def _declare(origin: SyntaxNode, parent: str) -> IndexEntry:
    names = _names(origin)
    if parent == flag_sets.UNATTACHED:
        pattern = "|".join(map(re.escape, names)) or ".*"
        return UnknownNames(_COMMAND, "its parent command is not known", origin.location, pattern)
    if not names:
        return UnknownNames(_COMMAND, "the name is computed", origin.location, parent=parent)
    fields = nodes.keyed_values(origin)
    is_hidden = "Deprecated" in fields or ("Hidden" in fields and fields["Hidden"].text == "true")
    return Declaration(
        _COMMAND, names, fields["Use"].location, parent=parent, scope=origin.scope_id, is_hidden=is_hidden
    )


def _names(origin: SyntaxNode) -> tuple[str, ...]:
    """Return a command's name and aliases, or an empty tuple if any of them is computed."""
    fields = nodes.keyed_values(origin) if flag_sets.is_command_literal(origin) else {}
    if "Use" not in fields:
        return ()
    evaluator = GoEvaluator()
    # The first word of the usage line is enough, even if the rest is computed.
    # `pattern` escapes its result, so `serve [flags]` arrives as `serve\ \[flags\]`.
    first_word = re.match(r"((?:\w|\\[-.])+)(?:\\ |$)", evaluator.pattern(fields["Use"]))
    aliases = evaluator.strings(fields["Aliases"]) if "Aliases" in fields else ()
    if not first_word or aliases is None:
        return ()
    return (first_word[1].replace("\\", ""), *aliases)
