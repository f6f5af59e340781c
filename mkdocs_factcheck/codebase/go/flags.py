"""Flags of the packages `flag` and `pflag`, which cobra uses too."""

import posixpath
import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.go import flag_sets, flag_structs, nodes, packages
from mkdocs_factcheck.codebase.go.definitions import imported_package, resolve
from mkdocs_factcheck.codebase.go.environment import default_of
from mkdocs_factcheck.codebase.go.origins import origins_of, passed_arguments
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import (
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r'Flags\(\)|FlagSet\b|flag"'

# The methods that define a flag: `String`, `IntVar`, `DurationVarP`, `Var`.
_DEFINING_METHOD = re.compile(
    r"""
    (?P<type>
        (?:Bool|String|Duration|Float(?:32|64)|(?:Int|Uint)(?:8|16|32|64)?|IP(?:Net|Mask)?)(?:Slice|Array)?
        | StringTo(?:String|Int|Int64) | Bytes(?:Hex|Base64) | Text | Count | (?:Bool)?Func
    )?
    (?P<variable>Var)?
    (?P<shorthand>PF?)?
    """,
    re.VERBOSE,
)
_TYPES_WITHOUT_DEFAULT = ("", "Count", "Func", "BoolFunc")
_TYPES_WITHOUT_VALUE = ("Bool", "Count", "BoolFunc")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the flags that a file defines, and the program that calls `flag.Parse`."""
    hidden = _hidden_names(root)
    for method, call in nodes.calls_in(root):
        parts = _DEFINING_METHOD.fullmatch(method)
        if parts and (parts["type"] or parts["variable"]):
            yield from _read_flag(call, parts, hidden)
        elif method == "Parse" and flag_sets.flag_package(nodes.receiver_of(call)):
            yield from _read_program(call)


def _read_flag(call: SyntaxNode, method: re.Match[str], hidden: set[str]) -> Iterator[IndexEntry]:
    receiver = nodes.receiver_of(call)
    arguments = _arguments_by_role(call, method)
    if not receiver or not arguments:
        return
    if imported_package(receiver) and not flag_sets.flag_package(receiver):
        return
    scopes = flag_sets.scopes_of(receiver) or [flag_sets.UNATTACHED]
    evaluator = GoEvaluator()
    name = evaluator.string(arguments["name"])
    if not name:
        yield from _computed_flag(arguments["name"], scopes, has_shorthand="shorthand" in arguments)
        return

    flag_type = method["type"] or ""
    names = [f"--{name}"]
    shorthand = evaluator.string(arguments.get("shorthand"))
    if shorthand:
        names.append(f"-{shorthand}")
    if flag_sets.flag_package(receiver) == "flag" or flag_sets.uses_standard_flags(call.root):
        names.append(f"-{name}")
    takes_value = None
    if flag_type:
        takes_value = flag_type not in _TYPES_WITHOUT_VALUE
    for scope in scopes:
        yield Declaration(
            DeclarationKind.OPTION,
            tuple(names),
            arguments["name"].location,
            parent=scope,
            default=_default(arguments.get("default"), flag_type),
            takes_value=takes_value,
            is_inherited=not _is_local(receiver),
            is_hidden=name in hidden,
        )


def _arguments_by_role(call: SyntaxNode, method: re.Match[str]) -> dict[str, SyntaxNode]:
    """Return the arguments of a call such as `IntVarP`, or nothing if their number is wrong."""
    flag_type = method["type"] or ""
    roles = ["variable"] if method["variable"] else []
    roles.append("name")
    if method["shorthand"]:
        roles.append("shorthand")
    if flag_type not in _TYPES_WITHOUT_DEFAULT:
        roles.append("default")
    roles.append("usage")
    if flag_type.endswith("Func"):
        roles.append("function")
    arguments = nodes.arguments_of(call)
    return dict(zip(roles, arguments, strict=True)) if len(roles) == len(arguments) else {}


def _computed_flag(name: SyntaxNode, scopes: list[str], *, has_shorthand: bool) -> Iterator[IndexEntry]:
    variable = resolve(name.field("operand"))
    if variable and flag_structs.is_flag_type(variable.type):
        return  # The literals of that type supply the names.
    patterns = [GoEvaluator().pattern(argument) for argument in passed_arguments(name) or [name]]
    pattern = f"--?(?:{'|'.join(patterns)})"
    if has_shorthand:
        pattern += r"|-\w"
    for scope in scopes:
        yield UnknownNames(DeclarationKind.OPTION, "the name is computed", name.location, pattern, scope)


def _default(node: SyntaxNode | None, flag_type: str) -> Default | None:
    default = default_of(node)
    if default and flag_type == "Duration" and default.text.isdecimal():  # A number with no unit.
        return Default("0s", default.location) if default.text == "0" else None
    return default


def _is_local(flag_set: SyntaxNode) -> bool:
    """Whether the flag set is `command.Flags()`. Any other flag set may be a persistent one."""
    return all(nodes.called_name(origin) == "Flags" for origin in origins_of(flag_set))


def _hidden_names(root: SyntaxNode) -> set[str]:
    names: set[str] = set()
    for method, call in nodes.calls_in(root):
        if method in ("MarkHidden", "MarkDeprecated") and nodes.arguments_of(call):
            name = GoEvaluator().string(nodes.arguments_of(call)[0])
            if name:
                names.add(name)
    return names


def _read_program(parse_call: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the command of a `main` package that uses only the global flags, named after its folder."""
    scope = flag_sets.command_line_scope(parse_call)
    tree, folder = parse_call.file.tree, parse_call.file.source.folder
    if scope == flag_sets.SHARED_COMMAND_LINE:
        return
    files = packages.package_files(tree, folder)
    if any(re.search(r"NewFlagSet|cobra|\.Args?\(", file.text) for file in files):
        return  # The program may have subcommands with their own flags.
    modules = {path: module for module, path in tree.derived(packages.module_folders).items()}
    name = packages.package_name(modules[folder]) if folder in modules else posixpath.basename(folder)
    is_under_cmd = posixpath.basename(posixpath.dirname(folder)) == "cmd"
    if name and (not folder or is_under_cmd):
        yield Declaration(DeclarationKind.COMMAND, (name,), parse_call.location, scope=scope)
        yield ScopeInclusion(DeclarationKind.OPTION, scope, flag_sets.SHARED_COMMAND_LINE)
        yield ScopeInclusion(DeclarationKind.OPTION, scope, flag_sets.UNATTACHED)
