"""The tree of commands that urfave/cli builds. `flag_structs` reads its flags."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import flag_structs, nodes
from mkdocs_factcheck.codebase.go.definitions import resolve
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

CUE = r"urfave/cli"

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield a file's programs and subcommands, and the flags that each includes."""
    for node in root.find("composite_literal", "literal_value", "call_expression"):
        if not _is_command(node):
            continue
        yield from _read_members(node)
        if _is_program(node):
            yield _declare(node, TOP_LEVEL)


def _is_command(node: SyntaxNode) -> bool:
    if node.type == "call_expression":
        return node.text == "cli.NewApp()"
    is_body = node.type == "literal_value" and node.parent and node.parent.type == "composite_literal"
    literal_type = nodes.named_type(nodes.literal_type(node))
    return not is_body and literal_type is not None and literal_type.text in ("cli.App", "cli.Command")


def _is_program(command: SyntaxNode) -> bool:
    """Whether the command is a whole program: an `App` or, in version 3, a `Command` that is run."""
    if not _names(command):
        return False
    if nodes.type_name(nodes.literal_type(command)) != "Command":
        return True
    runs = [nodes.receiver_of(call) for name, call in nodes.calls_in(command.root) if name == "Run"]
    return any(command in origins_of(receiver) for receiver in runs if receiver)


def _read_members(command: SyntaxNode) -> Iterator[IndexEntry]:
    scope = command.scope_id
    for flag in _items(command, "Flags"):
        if flag_structs.is_flag_literal(flag):
            yield ScopeInclusion(_OPTION, scope, flag.scope_id)
        else:
            reason = "flags are added from elsewhere"
            is_inherited = flag_structs.are_flags_inherited(command)
            yield UnknownNames(_OPTION, reason, flag.location, parent=scope, is_inherited=is_inherited)
    if _values(command, "SkipFlagParsing"):
        yield UnknownNames(_OPTION, "the command passes flags on", command.location, parent=scope)
    for subcommand in _items(command, "Commands") + _items(command, "Subcommands"):
        yield _declare(subcommand, scope)


def _declare(command: SyntaxNode, parent: str) -> IndexEntry:
    names = _names(command) if _is_command(command) else ()
    if not names:
        return UnknownNames(_COMMAND, "the name is computed", command.location, parent=parent)
    is_hidden = any(value.text == "true" for value in _values(command, "Hidden"))
    return Declaration(_COMMAND, names, command.location, parent, scope=command.scope_id, is_hidden=is_hidden)


def _names(command: SyntaxNode) -> tuple[str, ...]:
    names: list[str] = []
    for field in ("Name", "ShortName", "Aliases"):
        for value in _values(command, field):
            strings = GoEvaluator().strings(value)
            if strings is None:
                return ()
            names += strings
    return tuple(names)


def _items(command: SyntaxNode, field: str) -> list[SyntaxNode]:
    """Return the origins of the items of a field that is a list."""
    items = []
    for value in _values(command, field):
        items += origins_of(value)
    # `app.Flags = append(app.Flags, …)` refers to the list itself.
    return [item for item in items if item.field_text("field") != field]


def _values(command: SyntaxNode, field: str) -> list[SyntaxNode]:
    """Return what a field is set to, in the literal or later through the command's variable."""
    values = []
    if field in nodes.keyed_values(command):
        values.append(nodes.keyed_values(command)[field])
    declaration = command.enclosing("short_var_declaration", "var_spec")
    names = declaration.fields("name") + declaration.field_children("left") if declaration else []
    for variable in map(resolve, names):
        if variable and variable.value and nodes.unwrap(variable.value) == command:
            values += variable.assigned_values(field)
    return values
