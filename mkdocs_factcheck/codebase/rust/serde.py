"""Settings: the fields of structs that derive `Deserialize`."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import (
    ANY_KEY,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.rust import items, nodes
from mkdocs_factcheck.codebase.rust.nodes import Keywords
from mkdocs_factcheck.codebase.rust.renaming import serde_name
from mkdocs_factcheck.codebase.rust.values import NUMBER_TYPE, RustEvaluator
from mkdocs_factcheck.codebase.syntax import SyntaxNode

# `Deserialize` in a `#[derive(…)]`, which may have one trait on each line.
CUE = r"Deserialize\b[^(\n;{]{0,200}\)\]|Deserialize,\n"

_SETTING = DeclarationKind.SETTING
_SCALAR_TYPE = re.compile(rf"{NUMBER_TYPE.pattern}|bool|char|str|String|PathBuf|Url|NonZero\w+")
_CUSTOM_PARSING = ("from", "try_from", "transparent", "with", "deserialize_with", "untagged", "tag")


def read(root: SyntaxNode) -> Iterator[IndexEntry]:
    """Yield a setting for each field of a file's `Deserialize` structs."""
    for struct in root.find("struct_item"):
        if _is_plain(struct) and not nodes.is_test_code(struct):
            for field in nodes.members_of(struct):
                yield from _read_field(field, struct)


def _keywords(node: SyntaxNode) -> Keywords:
    return nodes.keywords_of(node, "serde")


def _has_custom_parsing(node: SyntaxNode) -> bool:
    return not _keywords(node).keys().isdisjoint(_CUSTOM_PARSING)


def _is_plain(item: SyntaxNode) -> bool:
    """Whether a type's keys or values are just those of its fields or variants."""
    return (
        nodes.derives(item, "Deserialize") and bool(nodes.members_of(item)) and not _has_custom_parsing(item)
    )


def _read_field(field: SyntaxNode, struct: SyntaxNode) -> Iterator[IndexEntry]:
    keywords = _keywords(field)
    field_type = field.field("type")
    if "skip" in keywords or "skip_deserializing" in keywords or not field_type:
        return
    inner_entries: list[IndexEntry] = []
    variants = {}
    if _has_custom_parsing(field):
        scope = _unknown_keys(field_type, inner_entries)
    else:
        scope = _scope_of(field_type, inner_entries)
        variants = _variant_names(field_type)
    yield from inner_entries
    if "flatten" in keywords:
        if scope:
            yield ScopeInclusion(_SETTING, items.scope_of(struct), scope)
        return
    choices = None
    if variants and all(len(names) == 1 for names in variants.values()):  # No variant has an alias.
        choices = tuple(names[0] for names in variants.values())
    yield Declaration(
        _SETTING,
        _names(field, struct),
        field.location,
        items.scope_of(struct),
        scope,
        default=_default(field, struct, variants),
        choices=choices,
    )


def _names(member: SyntaxNode, item: SyntaxNode) -> tuple[str, ...]:
    """Return the name and the aliases of a field or a variant."""
    keywords = _keywords(member)
    style = _for_deserializing(_keywords(item).get("rename_all", [])) or ""
    name = _for_deserializing(keywords.get("rename", [])) or serde_name(nodes.name_of(member), style)
    return (name, *filter(None, map(RustEvaluator().string, keywords.get("alias", []))))


def _for_deserializing(values: list[SyntaxNode]) -> str | None:
    """Return the text of `rename = "a"` or of `rename(deserialize = "a")`."""
    for value in values:
        if value.type != "assignment_expression":
            return RustEvaluator().string(value)
        if value.field_text("left") == "deserialize":
            return RustEvaluator().string(value.field("right"))
    return None


def _scope_of(field_type: SyntaxNode, entries: list[IndexEntry]) -> str:
    """Return the scope of this type's keys. Append any entries for that scope to `entries`."""
    node = nodes.item_type(field_type) or field_type
    name = nodes.type_name(node)
    arguments = nodes.type_arguments(node)
    if _SCALAR_TYPE.fullmatch(name):
        return ""
    if name.endswith("Map") and len(arguments) >= 2:
        values = _scope_of(arguments[1], entries)
        entries.append(Declaration(_SETTING, (ANY_KEY,), node.location, node.scope_id, values))
        return node.scope_id
    item = items.find_type(node, "Deserialize")
    if item and item.type == "struct_item" and _is_plain(item):
        return items.scope_of(item)
    return "" if _variant_names(node) else _unknown_keys(node, entries)


def _unknown_keys(node: SyntaxNode, entries: list[IndexEntry]) -> str:
    reason = f"the keys of `{node.text}` are not known"
    entries.append(UnknownNames(_SETTING, reason, node.location, parent=node.scope_id))
    return node.scope_id


def _variant_names(field_type: SyntaxNode) -> dict[SyntaxNode, tuple[str, ...]]:
    """Return the names of each variant, if the type is an enum of plain words."""
    enum = items.find_type(nodes.item_type(field_type), "Deserialize")
    if not enum or enum.type != "enum_item" or not _is_plain(enum):
        return {}
    variants = nodes.members_of(enum)
    if any(variant.field("body") or "other" in _keywords(variant) for variant in variants):
        return {}
    return {variant: _names(variant, enum) for variant in variants if "skip" not in _keywords(variant)}


def _default(
    field: SyntaxNode, struct: SyntaxNode, variants: dict[SyntaxNode, tuple[str, ...]]
) -> Default | None:
    value = None
    if "default" in _keywords(field):
        if not _keywords(field)["default"]:
            return _type_default(field, variants)
        value = _result_of_named(field, _keywords(field)["default"][0])
    elif _keywords(struct).get("default") == []:
        if nodes.derives(struct, "Default"):
            return _type_default(field, variants)
        value = _value_in_default_impl(field, struct)
    for variant, names in variants.items():
        if value and value.text.endswith(f"::{nodes.name_of(variant)}"):
            return Default(names[0], value.location)
    return RustEvaluator().default(value)


def _result_of_named(field: SyntaxNode, quoted_path: SyntaxNode) -> SyntaxNode | None:
    function = items.find_value(field, RustEvaluator().string(quoted_path) or "")
    return nodes.result_of(function) if function else None


def _value_in_default_impl(field: SyntaxNode, struct: SyntaxNode) -> SyntaxNode | None:
    function = items.find_value(struct, f"{nodes.name_of(struct)}::default")
    literal = nodes.result_of(function) if function else None
    for initializer in literal.field_children("body") if literal else []:
        if initializer.field_text("field") == field.field_text("name"):
            return initializer.field("value")
    return None


def _type_default(field: SyntaxNode, variants: dict[SyntaxNode, tuple[str, ...]]) -> Default | None:
    """Return the value of `Default::default()` for the field's type.

    An `Option` counts as unknown, since the code usually supplies its real default later.
    """
    name = nodes.type_name(field.field("type"))
    if name == "bool":
        return Default("false", field.location)
    if NUMBER_TYPE.fullmatch(name):
        return Default("0", field.location)
    if name == nodes.type_name(nodes.item_type(field.field("type"))):
        for variant in filter(nodes.is_default_variant, variants):
            return Default(variants[variant][0], variant.location)
    return None
