"""What clap's derive attributes and builder methods share: they use the same words for the same things."""

import posixpath
import tomllib
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import TOP_LEVEL, Declaration, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.rust import items, nodes
from mkdocs_factcheck.codebase.rust.nodes import Keywords
from mkdocs_factcheck.codebase.rust.values import RustEvaluator
from mkdocs_factcheck.codebase.syntax import SyntaxNode

ALIASES = ("alias", "aliases", "visible_alias", "visible_aliases")
SHORT_ALIASES = ("short_alias", "short_aliases", "visible_short_alias", "visible_short_aliases")

_ACTIONS_WITHOUT_VALUE = ("SetTrue", "SetFalse", "Count", "Help", "HelpShort", "HelpLong", "Version")
_TAKES_THE_REST = ("trailing_var_arg", "allow_external_subcommands", "external_subcommand")


def strings_of(keywords: Keywords, *keys: str) -> list[str]:
    """Return the constant values of some keys."""
    strings: list[str] = []
    for key in keys:
        for value in keywords.get(key, []):
            strings += RustEvaluator().strings(value) or ()
    return strings


def declare_argument(
    option: Declaration, keywords: Keywords, *, implied_variable: str = ""
) -> Iterator[IndexEntry]:
    """Yield an argument's option and environment variable.

    `option` has the values that apply unless the keywords override them. `implied_variable` is the name that
    a bare `env` keyword means.
    """
    names = [
        *(f"--{name}" for name in strings_of(keywords, "long")),
        *option.names,
        *(f"-{name}" for name in strings_of(keywords, "short", *SHORT_ALIASES)),
        *(f"--{name}" for name in strings_of(keywords, *ALIASES)),
    ]
    default = nodes.last_value(keywords, "default_value", "default_value_t", "default_values")
    choices = nodes.last_value(keywords, "value_parser", "possible_values")
    option = replace(
        option,
        names=tuple(names),
        default=RustEvaluator().default(default) or option.default,
        choices=RustEvaluator().strings(choices) or option.choices,
        takes_value=_takes_value(keywords, option.takes_value),
        is_inherited=nodes.is_on(keywords, "global"),
        is_hidden=nodes.is_on(keywords, "hide"),
    )
    if names:
        yield option
    if keywords.get("long") and not strings_of(keywords, "long"):
        yield UnknownNames(option.kind, "the name is computed", option.location, parent=option.parent)
    if not names and nodes.is_on(keywords, "allow_hyphen_values"):
        yield UnknownNames(option.kind, "the command passes flags on", option.location, parent=option.parent)
    yield from unknown_subcommands(option, keywords, option.parent)

    variables = strings_of(keywords, "env")
    if keywords.get("env") == []:
        variables = [implied_variable]
    for variable in variables:
        yield replace(option, kind=DeclarationKind.ENV, names=(variable,), parent=TOP_LEVEL, takes_value=None)


def unknown_subcommands(declared: Declaration, keywords: Keywords, scope: str) -> Iterator[UnknownNames]:
    """Yield `UnknownNames` for a scope's subcommands, if it accepts arbitrary trailing arguments."""
    if any(nodes.is_on(keywords, key) for key in _TAKES_THE_REST):
        reason = "the command passes its arguments on"
        yield UnknownNames(DeclarationKind.COMMAND, reason, declared.location, parent=scope)


def _takes_value(keywords: Keywords, implied: bool | None) -> bool | None:
    action = nodes.last_value(keywords, "action")
    if "num_args" in keywords or "default_missing_value" in keywords:
        return None
    if action:
        return action.text.rpartition("::")[2] not in _ACTIONS_WITHOUT_VALUE
    if implied is None and not keywords.keys().isdisjoint(("value_parser", "value_name", "takes_value")):
        return True
    return implied


def program_name(node: SyntaxNode) -> str:
    """Return the name of the program that a file belongs to, from its path or its crate's manifest."""
    tree, path = node.file.tree, node.file.source.path
    if node.file.source.folder.endswith("src/bin"):
        return posixpath.basename(path).removesuffix(".rs")
    file = tree.file(posixpath.join(items.crate_folder(tree, path), "Cargo.toml"))
    try:
        manifest = tomllib.loads(file.text if file else "")
    except tomllib.TOMLDecodeError:
        return ""
    match manifest:
        case {"bin": [{"name": str(name)}]} | {"package": {"name": str(name)}}:
            return name
    return ""
