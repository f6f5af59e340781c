"""Flags and subcommands that a command gets from the functions that it is passed to."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import flag_sets, nodes
from mkdocs_factcheck.codebase.go.definitions import called_function, imported_package, is_external, resolve
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.model import DeclarationKind, IndexEntry, ScopeInclusion, UnknownNames
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r'cobra\.Command|FlagSet\b|flag"|klog\.InitFlags'

_OPTION = DeclarationKind.OPTION
# The flags that well-known libraries add, by the name of the function that adds them.
_LIBRARY_FLAGS = {
    "BindOverrideFlags": (
        r"as(?:-.*)?|certificate-authority|client-(?:certificate|key)|cluster|context|disable-compression"
        r"|insecure-skip-tls-verify|n|namespace|password|proxy-url|request-timeout|server|tls-server-name"
        r"|token|user|username"
    ),
    "klog.InitFlags": (
        r"v|vmodule|(?:also)?logtostderr|\w*stderr\w*threshold\w*|log[-_].*|skip[-_].*headers"
        r"|add[-_]dir[-_]header|one[-_]output"
    ),
}
_ADDS_FLAGS = re.compile(r"(?i)flag|^(?:add|register|install|init|setup|bind)")
# A "holder" is a value that holds flags: a command or a flag set.
_HOLDER_WORD = re.compile(r"Command|Cmd|Flag|Execute")
_HOLDER_NAME = re.compile(r"(?:[Cc]md|[Cc]ommand|CommandLine|Flags)$")
_HOLDER_VARIABLE = re.compile(
    r"""
    \b (\w+)
    (?= (?:,[ ]err)? [ ]:?=[ ] .{0,60}? (?:Commands?|Cmd|FlagSet|Flags)\b     # serve := newServeCmd()
      | [ ]\*\w+\. (?:Command|FlagSet)\b                                      # serve *cobra.Command
      | \. (?:\w*Flags\(|Execute)                                             # serve.Flags()
    )
    """,
    re.VERBOSE,
)
_ONLY_READS_FLAGS = re.compile(r"BindPFlags?|AddCommand|Mark\w+|RegisterFlagCompletionFunc")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the scopes that a file's commands include, and patterns for flags that cannot be listed."""
    holder_names = _holder_names(root)
    for name, call in nodes.calls_in(root):
        receiver = nodes.receiver_of(call)
        if receiver and name in ("AddFlagSet", "AddGoFlagSet", "AddFlag", "AddGoFlag"):
            yield from _merged_flags(call, receiver)
        elif receiver and name in ("SetNormalizeFunc", "SetGlobalNormalizationFunc"):
            yield from _normalized_names(call, receiver)
        elif call.text == "klog.InitFlags(nil)":
            yield _library_flags(call, flag_sets.SHARED_COMMAND_LINE)
        elif not _ONLY_READS_FLAGS.fullmatch(name):
            for position, argument in enumerate(nodes.arguments_of(call)):
                if _may_be_holder(argument, holder_names):
                    yield from _passed_to(call, position, argument)


def _holder_names(root: SyntaxNode) -> set[str]:
    """Return the names that a file seems to use for commands and flag sets. No others are traced."""
    names = set()
    for line in root.file.source.lines:
        if _HOLDER_WORD.search(line):
            names.update(_HOLDER_VARIABLE.findall(line))
        if "AddCommand(" in line:
            names.update(re.findall(r"\w+", line))
    return names


def _may_be_holder(argument: SyntaxNode, holder_names: set[str]) -> bool:
    if argument.type == "call_expression":
        name = nodes.called_name(argument)
    elif argument.type in ("identifier", "unary_expression", "selector_expression"):
        name = argument.text.lstrip("&")
    else:
        return False
    return name in holder_names or _HOLDER_NAME.search(name) is not None


def _passed_to(call: SyntaxNode, position: int, argument: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield what a command or flag set gains by being passed to a function."""
    adds_flags = _ADDS_FLAGS.search(nodes.called_name(call))
    scopes = flag_sets.scopes_of(argument)
    if not scopes and not adds_flags:
        return
    callee_scope = _callee_scope(call, position)
    for scope in scopes or [flag_sets.UNATTACHED]:
        if callee_scope:
            yield ScopeInclusion(_OPTION, scope, callee_scope)
            yield ScopeInclusion(DeclarationKind.COMMAND, scope, callee_scope)
        elif adds_flags and scope != flag_sets.UNATTACHED:
            yield _library_flags(call, scope)


def _callee_scope(call: SyntaxNode, position: int) -> str | None:
    """Return the scope of the parameter that receives an argument, if the callee is the project's own."""
    function = called_function(call)
    if function:
        last_position = len(nodes.parameters_of(function)) - 1
        return flag_sets.parameter_scope(function, min(position, last_position))
    receiver, name = nodes.receiver_of(call), nodes.called_name(call)
    if not receiver or imported_package(receiver) or _may_be_external(receiver):
        return None
    if call.file.tree.paths_containing(f") {name}(", ".go"):
        return flag_sets.method_scope(name, position)
    return None


def _may_be_external(value: SyntaxNode) -> bool:
    """Whether a value's type may come from another repository."""
    for origin in origins_of(value):
        definition = resolve(origin)
        declared_type = definition.type if definition else nodes.literal_type(origin)
        if origin.type == "selector_expression" or is_external(origin.field("function")):
            return True
        if is_external(nodes.named_type(declared_type)):
            return True
    return False


def _library_flags(call: SyntaxNode, scope: str) -> UnknownNames:
    function = call.field_text("function")
    names = _LIBRARY_FLAGS.get(function) or _LIBRARY_FLAGS.get(nodes.called_name(call), ".*")
    return UnknownNames(_OPTION, f"`{function}` adds flags", call.location, f"--?(?:{names})", scope)


def _merged_flags(call: SyntaxNode, receiver: SyntaxNode) -> Iterator[IndexEntry]:
    """Read `flags.AddFlagSet(other)`, and `flags.AddFlag(flag)` for a flag of another set."""
    included = []
    for argument in nodes.arguments_of(call):
        included += flag_sets.scopes_of(_source_set(argument))
    is_known = bool(included) and flag_sets.UNATTACHED not in included
    for scope in flag_sets.scopes_of(receiver) or [flag_sets.UNATTACHED]:
        for other in included:
            yield ScopeInclusion(_OPTION, scope, other)
            if other.endswith(":CommandLine"):
                yield ScopeInclusion(_OPTION, scope, flag_sets.SHARED_COMMAND_LINE)
        if not is_known:
            yield UnknownNames(_OPTION, "flags are added from elsewhere", call.location, parent=scope)


def _source_set(argument: SyntaxNode) -> SyntaxNode:
    """Return the flag set that a flag is taken from by `Lookup` or `VisitAll`, or else the argument."""
    for call in [*origins_of(argument), *argument.ancestors()]:
        if nodes.called_name(call) in ("Lookup", "VisitAll"):
            return nodes.receiver_of(call) or argument
    return argument


def _normalized_names(call: SyntaxNode, receiver: SyntaxNode) -> Iterator[UnknownNames]:
    """Yield the other spellings that a normalizing function may accept: its strings, and underscores."""
    code = call.text
    for definition in map(resolve, nodes.arguments_of(call)):
        if definition:
            code += definition.node.text
    names = re.findall(r'"([\w-]{2,})"', code)
    if '"_"' in code or "WordSep" in code:
        names.append(".*[_.].*")
    if names:
        pattern = f"--(?:{'|'.join(names)})"
        for scope in flag_sets.scopes_of(receiver):
            yield UnknownNames(_OPTION, "flag names are normalized", call.location, pattern, scope)
