"""Settings and environment variables that are read through viper."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import nodes
from mkdocs_factcheck.codebase.go.definitions import resolve
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r"viper\."

_ENV = DeclarationKind.ENV
_TAKES_KEY = re.compile(
    r"Get(?:Bool|Duration|Float64|U?[Ii]nt\w*|String\w*|Time|SizeInBytes)?|IsSet|BindPFlag"
)


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the settings that a file reads or sets defaults for, and the variables bound to them."""
    calls = [(name, call) for name, call in nodes.calls_in(root) if _is_viper_call(name, call)]
    prefix = _env_prefix(root, calls)
    for name, call in calls:
        arguments = nodes.arguments_of(call)
        if name == "AutomaticEnv":
            yield UnknownNames(_ENV, "viper reads a variable for each setting", call.location, f"{prefix}.*")
        elif name == "BindEnv" and len(arguments) == 1:
            key_pattern = GoEvaluator().pattern(arguments[0]).upper()
            # A key replacer may turn `.` and `-` into any other character.
            pattern = prefix + key_pattern.replace("\\.", ".").replace("\\-", ".")
            yield UnknownNames(_ENV, "viper derives the name from a setting", call.location, pattern)
        elif name == "BindEnv":
            yield from map(_bound_variable, arguments[1:])

        key = GoEvaluator().string(arguments[0]) if arguments else None
        if key and name != "SetEnvPrefix":
            default = GoEvaluator().default(arguments[-1]) if name == "SetDefault" else None
            yield Declaration(DeclarationKind.SETTING, (key,), call.location, default=default)


def _is_viper_call(name: str, call: SyntaxNode) -> bool:
    if name in ("AutomaticEnv", "BindEnv", "SetEnvPrefix", "SetDefault"):
        return name != "SetDefault" or len(nodes.arguments_of(call)) == 2
    receiver = nodes.receiver_of(call)
    if not receiver or not _TAKES_KEY.fullmatch(name):
        return False
    for origin in origins_of(receiver):
        definition = resolve(origin)
        if origin.text.startswith("viper") or (definition and nodes.type_name(definition.type) == "Viper"):
            return True
    return False


def _env_prefix(root: SyntaxNode, calls: list[tuple[str, SyntaxNode]]) -> str:
    """Return a pattern for what viper puts before the names of variables."""
    for name, call in calls:
        if name == "SetEnvPrefix" and nodes.arguments_of(call):
            return GoEvaluator().pattern(nodes.arguments_of(call)[0]).upper() + "_"
    is_set_elsewhere = root.file.tree.paths_containing("SetEnvPrefix(", ".go")
    return "(?:.*_)?" if is_set_elsewhere else ""


def _bound_variable(node: SyntaxNode) -> IndexEntry:
    name = GoEvaluator().string(node)
    if name:
        return Declaration(_ENV, (name,), node.location)
    return UnknownNames(_ENV, "the name is computed", node.location, GoEvaluator().pattern(node))
