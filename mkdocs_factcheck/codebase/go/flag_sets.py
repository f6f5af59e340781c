"""Which command or flag set an expression means, as a scope of the index.

A helper function's flags belong to the scope of its parameter, which each caller's command includes.
"""

import re

from mkdocs_factcheck.codebase.go import nodes, packages
from mkdocs_factcheck.codebase.go.definitions import imported_package, resolve
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.syntax import SyntaxNode

# Flags whose command could not be determined. Every command includes them, since any may have them.
UNATTACHED = "go:unattached"
# The global flags that packages other than `main` define.
SHARED_COMMAND_LINE = "go:CommandLine"

_FLAG_SET_METHODS = ("Flags", "PersistentFlags", "LocalFlags")
_HOLDER_TYPES = ("Command", "FlagSet")
_MAX_DEPTH = 5


def scopes_of(node: SyntaxNode, depth: int = 0) -> list[str]:
    """Return the scopes of the commands or flag sets that an expression can be traced to."""
    if flag_package(node):
        return [command_line_scope(node)]
    scopes = []
    for origin in origins_of(node):
        receiver = nodes.receiver_of(origin)
        if receiver and nodes.called_name(origin) in _FLAG_SET_METHODS and depth < _MAX_DEPTH:
            scopes += scopes_of(receiver, depth + 1) or [UNATTACHED]
        elif origin.field_text("field") == "CommandLine":
            scopes.append(command_line_scope(origin))
        elif is_command_literal(origin) or nodes.called_name(origin) == "NewFlagSet":
            scopes.append(origin.scope_id)
        elif origin.type == "identifier":
            scopes += _variable_scopes(origin)
    return list(dict.fromkeys(scopes))


def flag_package(node: SyntaxNode | None) -> str | None:
    """Return `flag` or `pflag`, if the node names one of these packages."""
    import_path = imported_package(node)
    if import_path == "flag":
        return "flag"
    return "pflag" if import_path and import_path.endswith("/pflag") else None


def is_command_literal(node: SyntaxNode) -> bool:
    """Whether the node is `cobra.Command{…}`."""
    literal_type = nodes.named_type(nodes.literal_type(node))
    return literal_type is not None and literal_type.text == "cobra.Command"


def command_line_scope(node: SyntaxNode) -> str:
    """Return the scope of the global flag set, for the package that a node is in."""
    source = node.file.source
    if re.search(r"(?m)^package main\b", source.text):
        return f"{source.folder}:CommandLine"
    return SHARED_COMMAND_LINE


def parameter_scope(function: SyntaxNode, position: int) -> str:
    """Return the scope of a function's parameter."""
    name = function.field_text("name")
    if function.type == "method_declaration":
        return method_scope(name, position)
    return f"{function.file.source.folder}:{name}({position})"


def method_scope(name: str, position: int) -> str:
    """Return the scope of a method's parameter.

    Methods of the same name share it, since the types of receivers are not inferred.
    """
    return f"go:.{name}({position})"


def uses_standard_flags(root: SyntaxNode) -> bool:
    """Whether a file's flags are those of the standard library, which accepts one dash or two."""
    import_paths = packages.imports_of(root).values()
    return "flag" in import_paths and not any(path.endswith(("/pflag", "/cobra")) for path in import_paths)


def _variable_scopes(name: SyntaxNode) -> list[str]:
    definition = resolve(name)
    if not definition or nodes.type_name(definition.type) not in _HOLDER_TYPES:
        return []
    function = name.enclosing(*nodes.FUNCTIONS)
    if function and function.type != "func_literal" and name in nodes.parameters_of(function):
        return [parameter_scope(function, nodes.parameters_of(function).index(name))]
    return [UNATTACHED]
