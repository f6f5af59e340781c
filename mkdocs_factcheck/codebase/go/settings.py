"""Settings: the fields of structs with `json`, `yaml`, `toml` or `mapstructure` tags."""

import re

from mkdocs_factcheck.codebase.go import nodes, packages
from mkdocs_factcheck.codebase.go.definitions import GoDefinition, resolve, top_level_definitions
from mkdocs_factcheck.codebase.go.struct_defaults import field_default
from mkdocs_factcheck.codebase.go.struct_fields import StructField, fields_of, marker
from mkdocs_factcheck.codebase.go.values import GoEvaluator
from mkdocs_factcheck.codebase.model import (
    ANY_KEY,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.syntax import SyntaxNode

_FORMATS = ("yaml", "json", "toml", "mapstructure", "koanf")
CUE = "|".join(f'{name}:"' for name in _FORMATS)

_SETTING = DeclarationKind.SETTING
_SCALAR_TYPE = re.compile(r"bool|string|byte|rune|float\d+|u?int\d*|\w+\.(?:Duration|Time)")
_UNMARSHALER = re.compile(r"\nfunc \((?:\w+ )?\*?(\w+)\) Unmarshal(?:JSON|YAML|TOML|Text)\(")


def read(root: SyntaxNode) -> list[IndexEntry]:
    """Return the settings of a file's tagged structs."""
    reader = _StructReader()
    for definition in top_level_definitions(root).values():
        if definition.is_type and definition.type and _has_tags(definition.type):
            reader.read_struct(definition.type, _scope_name(definition))
            if _has_unmarshaler(definition):
                reader.add_unknown(definition.node, _scope_name(definition), "the type parses its own keys")
    return reader.entries


class _StructReader:
    """Collects the entries of structs, and of the maps and untagged structs that their fields lead to."""

    def __init__(self) -> None:
        self.entries: list[IndexEntry] = []
        self._scopes: dict[GoDefinition, str] = {}

    def read_struct(self, struct: SyntaxNode, scope: str) -> None:
        for field in fields_of(struct):
            if _is_inline(field):
                self._read_inline(field, scope)
                continue
            keys = _keys(field)
            if keys:
                setting = Declaration(
                    _SETTING,
                    keys,
                    field.node.location,
                    parent=scope,
                    scope=self._scope_of(field.type),
                    default=_marked_default(field) or field_default(struct, field),
                    choices=_choices(field),
                )
                self.entries.append(setting)

    def add_unknown(self, node: SyntaxNode, scope: str, reason: str, pattern: str = ".*") -> None:
        self.entries.append(UnknownNames(_SETTING, reason, node.location, pattern, scope))

    def _read_inline(self, field: StructField, scope: str) -> None:
        if field.name == "TypeMeta":
            self.add_unknown(field.node, scope, "every Kubernetes object has it", "apiVersion|kind")
        else:
            included = self._scope_of(field.type)
            if included:
                self.entries.append(ScopeInclusion(_SETTING, scope, included))
        if not field.tags:  # JSON inlines such a field, and YAML gives it a key.
            self.add_unknown(field.node, scope, "an embedded struct may have a key", f"(?i){field.name}")

    def _scope_of(self, field_type: SyntaxNode | None) -> str:
        """Return the scope of the keys of this type, or of its items if it is a list."""
        node = nodes.named_type(field_type)
        if not node or _SCALAR_TYPE.fullmatch(node.text):
            return ""
        if node.field("element"):
            return self._scope_of(node.field("element"))
        if node.type == "map_type":
            values = self._scope_of(node.field("value"))
            self.entries.append(Declaration(_SETTING, (ANY_KEY,), node.location, node.scope_id, values))
        elif node.type == "struct_type":
            self.read_struct(node, node.scope_id)
        else:
            definition = resolve(node)
            if definition and definition.is_type:
                return self._scope_of_named(definition)
            self.add_unknown(node, node.scope_id, f"the keys of `{node.text}` are not in this repository")
        return node.scope_id

    def _scope_of_named(self, definition: GoDefinition) -> str:
        if definition in self._scopes:
            return self._scopes[definition]
        scope = self._scopes[definition] = _scope_name(definition)
        underlying = definition.type
        if not underlying or _has_tags(underlying):  # A tagged struct is read with its own file.
            return scope
        if _has_unmarshaler(definition):
            self.add_unknown(definition.node, scope, "the type parses its own keys")
        elif underlying.type == "struct_type":
            self.read_struct(underlying, scope)
        else:
            self._scopes[definition] = self._scope_of(underlying)
        return self._scopes[definition]


def _scope_name(definition: GoDefinition) -> str:
    return f"{definition.node.file.source.path}:{definition.name.text}"


def _format_tags(field: StructField) -> list[str]:
    return [field.tags[name] for name in _FORMATS if name in field.tags]


def _has_tags(node: SyntaxNode) -> bool:
    return node.type == "struct_type" and any(map(_format_tags, fields_of(node)))


def _is_inline(field: StructField) -> bool:
    tags = _format_tags(field)
    if any(re.search(r",(?:inline|squash|remain)\b", tag) for tag in tags):
        return True
    return field.is_embedded and not any(tag.partition(",")[0] for tag in tags)


def _keys(field: StructField) -> tuple[str, ...]:
    """Return a field's keys. If a tag has no name, return each spelling that a library may derive."""
    if not field.name[:1].isupper():
        return ()
    keys = []
    for tag in _format_tags(field) or [""]:
        key = tag.partition(",")[0]
        if not key:
            keys += [field.name[0].lower() + field.name[1:], field.name.lower(), field.name]
        elif key != "-":
            keys.append(key)
    return tuple(dict.fromkeys(keys))


def _has_unmarshaler(definition: GoDefinition) -> bool:
    file = definition.node.file
    return definition.name.text in file.tree.derived(_types_with_unmarshaler, file.source.folder)


def _types_with_unmarshaler(tree: SourceTree, folder: str) -> set[str]:
    names = set()
    for file in packages.package_files(tree, folder):
        names.update(_UNMARSHALER.findall(file.text))
    return names


def _marked_default(field: StructField) -> Default | None:
    text = field.tags.get("default", marker(field.node, "kubebuilder:default"))
    if text is None or text.startswith(("{", "[")):
        return None
    return Default(text.strip('"'), field.node.location)


def _choices(field: StructField) -> tuple[str, ...] | None:
    """Return the allowed values, if a kubebuilder marker or a validation tag restricts them."""
    one_of = re.search(r"(?:^|,)oneof=([\w .-]+)(?:,|$)", field.tags.get("validate", ""))
    if one_of:
        return tuple(one_of[1].split())
    named = nodes.named_type(field.type.field("element") or field.type)
    definition = resolve(named) if named and not _SCALAR_TYPE.fullmatch(named.text) else None
    listed = marker(field.node, "kubebuilder:validation:Enum")
    if definition and not listed:
        listed = marker(definition.node, "kubebuilder:validation:Enum")
    if listed:
        return tuple(value.strip(' "') for value in re.split("[;,]", listed.strip("{}")))
    if definition and marker(definition.node, "enum") is not None:
        return _typed_constants(definition)
    return None


def _typed_constants(named_type: GoDefinition) -> tuple[str, ...] | None:
    values = []
    for definition in top_level_definitions(named_type.node.root).values():
        if definition.node.type == "const_spec" and nodes.type_name(definition.type) == named_type.name.text:
            value = GoEvaluator().string(definition.value)
            if value is None:
                return None
            values.append(value)
    return tuple(values) or None
