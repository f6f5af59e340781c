"""Commands and options that clap derives from structs and enums."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import (
    TOP_LEVEL,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.rust import clap_arguments, items, nodes
from mkdocs_factcheck.codebase.rust.clap_arguments import ALIASES, strings_of
from mkdocs_factcheck.codebase.rust.nodes import Keywords
from mkdocs_factcheck.codebase.rust.renaming import clap_name
from mkdocs_factcheck.codebase.syntax import SyntaxNode

CUE = r"derive\([^)]{0,400}\b(?:Parser|Args|Subcommand)\b"

_COMMAND = DeclarationKind.COMMAND
_OPTION = DeclarationKind.OPTION
_TRAITS = ("Parser", "Args", "Subcommand")
_IMPLIED_DEFAULTS = {"bool": "false", "Option": "null", "Vec": "null"}


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the commands, options and environment variables of the types that derive clap's traits."""
    for item in root.find("struct_item", "enum_item"):
        if not nodes.derives(item, *_TRAITS) or nodes.is_test_code(item):
            continue
        style = _style(item)
        read_member = _read_field if item.type == "struct_item" else _read_variant
        for member in nodes.members_of(item):
            yield from read_member(member, items.scope_of(item), style)
        if nodes.derives(item, "Parser"):
            yield from _read_program(item)


def _keywords(node: SyntaxNode) -> Keywords:
    return nodes.keywords_of(node, "arg", "command", "clap", "value")


def _style(item: SyntaxNode) -> str:
    return next(iter(strings_of(_keywords(item), "rename_all")), "kebab-case")


def _read_program(item: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield the program of a `Parser` type, if any code parses the command line with it."""
    calls = [f"{nodes.name_of(item)}::{method}" for method in ("parse", "try_parse", "command(")]
    if not any(item.file.tree.paths_containing(call, ".rs") for call in calls):
        return
    keywords = _keywords(item)
    names = strings_of(keywords, "bin_name", "name") or [clap_arguments.program_name(item)]
    if names[0]:
        program = Declaration(_COMMAND, tuple(names), item.location, TOP_LEVEL, items.scope_of(item))
        yield program
        yield from clap_arguments.unknown_subcommands(program, keywords, program.scope)


def _read_variant(variant: SyntaxNode, parent: str, style: str) -> Iterator[IndexEntry]:
    keywords = _keywords(variant)
    body = variant.field("body")
    payload = body.field("type") if body else None
    if "skip" in keywords:
        return
    if "flatten" in keywords:
        yield from _include(payload, parent)
        return
    names = _names(variant, keywords, style)
    is_hidden = nodes.is_on(keywords, "hide")
    command = Declaration(_COMMAND, names, variant.location, parent, variant.scope_id, is_hidden=is_hidden)
    if "external_subcommand" in keywords:
        yield from clap_arguments.unknown_subcommands(command, keywords, parent)
        return
    yield command
    yield from clap_arguments.unknown_subcommands(command, keywords, command.scope)
    yield from _include(payload, command.scope)
    for field in nodes.members_of(variant):
        yield from _read_field(field, command.scope, style)


def _names(variant: SyntaxNode, keywords: Keywords, style: str) -> tuple[str, ...]:
    names = strings_of(keywords, "name") or [clap_name(nodes.name_of(variant), style)]
    names += strings_of(keywords, *ALIASES)
    # The struct that a variant holds may name aliases too.
    body = variant.field("body")
    payload = items.find_type(nodes.item_type(body.field("type")), "clap") if body else None
    if payload:
        names += strings_of(_keywords(payload), *ALIASES)
    return tuple(names)


def _include(member_type: SyntaxNode | None, scope: str) -> Iterator[IndexEntry]:
    """Yield the entries that add the options and subcommands of another type to a scope."""
    if not member_type:
        return
    item = items.find_type(nodes.item_type(member_type), "clap")
    if item and nodes.derives(item, *_TRAITS):
        yield from (ScopeInclusion(kind, scope, items.scope_of(item)) for kind in (_OPTION, _COMMAND))
    else:
        reason = f"the arguments of `{member_type.text}` are not known"
        yield UnknownNames(_OPTION, reason, member_type.location, parent=scope)


def _read_field(field: SyntaxNode, parent: str, style: str) -> Iterator[IndexEntry]:
    keywords = _keywords(field)
    field_type = field.field("type")
    if "skip" in keywords:
        return
    if "flatten" in keywords or "subcommand" in keywords:
        yield from _include(field_type, parent)
        return

    name = next(iter(strings_of(keywords, "id", "name")), clap_name(nodes.name_of(field), style))
    implied_names = []
    if keywords.get("long") == []:
        implied_names.append(f"--{name}")
    if keywords.get("short") == []:
        implied_names.append(f"-{name[:1]}")
    is_switch = nodes.type_name(field_type) == "bool"
    variants = _value_names(field_type) if "value_parser" not in keywords else {}
    default = _enum_default(keywords, variants)
    implied_default = _IMPLIED_DEFAULTS.get(nodes.type_name(field_type))
    if implied_default and not any(key.startswith(("default", "action")) for key in keywords):
        default = Default(implied_default, field.location)
    option = Declaration(
        _OPTION,
        tuple(implied_names),
        field.location,
        parent,
        default=default,
        choices=_choices(variants),
        takes_value=not is_switch,
    )
    variable = clap_name(nodes.name_of(field), "SCREAMING_SNAKE_CASE")
    yield from clap_arguments.declare_argument(option, keywords, implied_variable=variable)


def _value_names(field_type: SyntaxNode | None) -> dict[SyntaxNode, tuple[str, ...]]:
    """Return the name and the aliases of each variant, if the type is a `ValueEnum`."""
    enum = items.find_type(nodes.item_type(field_type), "ValueEnum")
    if not enum or not nodes.derives(enum, "ValueEnum"):
        return {}
    names = {}
    for variant in nodes.members_of(enum):
        keywords = _keywords(variant)
        if "skip" not in keywords:
            names[variant] = _names(variant, keywords, _style(enum))
    return names


def _choices(variants: dict[SyntaxNode, tuple[str, ...]]) -> tuple[str, ...] | None:
    """Return the values of an enum, or None if it has aliases or hidden values, which a page may omit."""
    if any(len(names) > 1 or "hide" in _keywords(variant) for variant, names in variants.items()):
        return None
    return tuple(names[0] for names in variants.values()) or None


def _enum_default(keywords: Keywords, variants: dict[SyntaxNode, tuple[str, ...]]) -> Default | None:
    if "default_value_t" not in keywords:
        return None
    value = nodes.last_value(keywords, "default_value_t")
    for variant, names in variants.items():
        if value and value.text.endswith(f"::{nodes.name_of(variant)}"):
            return Default(names[0], value.location)
        if (not value or value.text.endswith("::default()")) and nodes.is_default_variant(variant):
            return Default(names[0], variant.location)
    return None
