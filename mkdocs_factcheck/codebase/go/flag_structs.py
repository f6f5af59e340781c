"""Flags that a struct literal describes: those of urfave/cli, and those of a project's own flag type."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.go import flag_sets, nodes
from mkdocs_factcheck.codebase.go.definitions import is_external
from mkdocs_factcheck.codebase.go.environment import default_of
from mkdocs_factcheck.codebase.go.origins import origins_of
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    UnknownNames,
)
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r"Flag(?:\[[\w.\[\]]+\])?\{"

# The usual names of the fields of such a struct.
_SHORTHANDS = ("Shorthand", "Short", "ShortName")
_DEFAULTS = ("Default", "DefaultValue", "DefValue", "Value")
_CHOICES = ("Values", "Choices", "AllowedValues", "Enum")
_VARIABLES = ("EnvVar", "EnvVars", "Env", "Sources")
_SETTINGS = ("ConfigName", "ConfigKey")
_HIDING = ("Hidden", "Deprecated", "Removed", "Internal")
_USAGE = ("Usage", "Description", "Help")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the options, environment variables and settings of a file's flag literals."""
    for literal in root.find("composite_literal"):
        candidates = [literal]
        if nodes.is_list_literal(literal):
            elements = map(nodes.unwrap, nodes.elements_of(literal))
            candidates = [element for element in elements if element.type == "literal_value"]
        for candidate in filter(is_flag_literal, candidates):
            yield from _read_flag(candidate)


def is_flag_type(node: SyntaxNode | None) -> bool:
    return nodes.type_name(node).endswith("Flag")


def is_flag_literal(node: SyntaxNode) -> bool:
    """Whether the node is a struct literal that describes a flag, such as `cli.StringFlag{…}`."""
    if not is_flag_type(nodes.literal_type(node)):
        return False
    if _is_from_library(node):
        return "Name" in nodes.keyed_values(node) and "urfave/cli" in node.file.source.text
    return bool(_field(node, _USAGE) or _field(node, _SETTINGS))


def are_flags_inherited(node: SyntaxNode) -> bool:
    """Whether a file uses the version of urfave/cli in which subcommands take their parents' flags."""
    return "urfave/cli/v3" in node.file.source.text


def _is_from_library(literal: SyntaxNode) -> bool:
    return is_external(nodes.named_type(nodes.literal_type(literal)))


def _read_flag(literal: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the option, and the environment variables and the setting that set the same value."""
    # A command of urfave/cli includes the scope of each flag that it lists.
    parent = literal.scope_id if _is_from_library(literal) else flag_sets.UNATTACHED
    name_node = nodes.keyed_values(literal).get("Name")
    option = Declaration(
        DeclarationKind.OPTION,
        _option_names(literal),
        (name_node or literal).location,
        parent=parent,
        default=_default(literal),
        choices=_choices(literal),
        takes_value=_takes_value(literal),
        is_inherited=parent == flag_sets.UNATTACHED or are_flags_inherited(literal),
        is_hidden=_field(literal, _HIDING) is not None,
    )
    if option.names:
        yield option
    elif name_node and GoEvaluator().string(name_node) is None:
        yield UnknownNames(DeclarationKind.OPTION, "the name is computed", literal.location, parent=parent)

    for kind, fields in ((DeclarationKind.ENV, _VARIABLES), (DeclarationKind.SETTING, _SETTINGS)):
        for name in _names_in(_field(literal, fields)):
            yield replace(option, kind=kind, names=(name,), parent=TOP_LEVEL, takes_value=None)


def _option_names(literal: SyntaxNode) -> tuple[str, ...]:
    words = _names_in(_field(literal, ("Name",)))
    if not words:
        return ()
    words += _names_in(_field(literal, _SHORTHANDS))
    words += _names_in(_field(literal, ("Aliases",)))
    names = [f"-{word}" if len(word) == 1 else f"--{word}" for word in words]
    if _is_from_library(literal):  # urfave/cli takes one dash or two before any name.
        names += [f"--{word}" if len(word) == 1 else f"-{word}" for word in words]
    if nodes.type_name(nodes.literal_type(literal)) == "BoolWithInverseFlag":
        names.append(f"--no-{words[0]}")
    return tuple(names)


def _names_in(node: SyntaxNode | None) -> list[str]:
    """Return the names in `"a, b"`, `[]string{"a"}`, `[]Alias{{Name: "a"}}` or `cli.EnvVars("A")`."""
    if not node:
        return []
    items = nodes.arguments_of(node) if nodes.called_name(node) == "EnvVars" else origins_of(node)
    names = []
    for item in items:
        text = GoEvaluator().string(nodes.keyed_values(item).get("Name", item))
        names += re.findall(r"[^,\s]+", text or "")
    return names


def _field(literal: SyntaxNode, names: tuple[str, ...]) -> SyntaxNode | None:
    fields = nodes.keyed_values(literal)
    return next((fields[name] for name in names if name in fields), None)


def _takes_value(literal: SyntaxNode) -> bool | None:
    flag_type = nodes.literal_type(literal)
    type_text = flag_type.text.lower() if flag_type else ""
    if "bool" in type_text:
        return False
    return True if re.search("string|int|float|duration|path", type_text) else None


def _default(literal: SyntaxNode) -> Default | None:
    if _is_overridden(literal, _DEFAULTS):
        return None
    value = _field(literal, _DEFAULTS)
    if value:
        return default_of(value)
    if _takes_value(literal) is False and nodes.type_name(nodes.literal_type(literal)) != "BoolTFlag":
        return Default("false", literal.location)
    return None


def _choices(literal: SyntaxNode) -> tuple[str, ...] | None:
    has_aliases = any("Normalize" in name for name in nodes.keyed_values(literal))
    if has_aliases or _is_overridden(literal, _CHOICES):
        return None
    return GoEvaluator().strings(_field(literal, _CHOICES)) or None


def _is_overridden(literal: SyntaxNode, fields: tuple[str, ...]) -> bool:
    """Whether any code reassigns one of the fields, on this flag's variable or on a copy of it."""
    spec = literal.enclosing("var_spec")
    field = next((name for name in fields if name in nodes.keyed_values(literal)), fields[0])
    if not spec:
        return False
    variable = spec.field_text("name")
    # A group of flags usually holds `FormatFlag` in a field named `Format`.
    direct = rf"\b{variable.removesuffix('Flag')}(?:Flag)?\.{field} = "
    tree = literal.file.tree
    for file in filter(None, map(tree.file, tree.paths_containing(f".{field} = ", ".go"))):
        if variable.removesuffix("Flag") not in file.text:
            continue
        copies = re.findall(rf"\b(\w+) :?= [&*]?(?:\w+\.)?{variable}\b", file.text)
        if re.search(direct, file.text) or any(f"{copy}.{field} = " in file.text for copy in copies):
            return True
    return False
