"""Settings that are the fields of a class: pydantic models and settings, dataclasses, attrs, TypedDict.

A class is a scope. Every pydantic model is read, and any other class if its name says that it is
configuration, or if such a class has it as a base or as the type of a field.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_factcheck.codebase.model import (
    ANY_KEY,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.python import annotations
from mkdocs_factcheck.codebase.python.functions import Function, decorator_names, last_name
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, PythonFile, python_reader, scope_id

_CONFIG_SUFFIX = r"(?:Config|Configuration|Conf|Settings|Options|Preferences)\b"
_RECORD_DECORATORS = {"dataclass", "define", "frozen", "mutable", "s", "attrs"}
_RECORD_BASES = ("TypedDict", "NamedTuple", "Struct")
_HARMLESS_BASES = ("pydantic", "typing", "abc.", "builtins.object", "msgspec.")
_FIELD_FUNCTIONS = {"Field", "field", "ib", "attrib"}
_EMPTY_FACTORIES = {"list": "", "set": "", "tuple": "", "frozenset": "", "dict": "{}"}


@dataclass(frozen=True)
class ModelField:
    """A field of a class. `aliases` replace its name in what users write."""

    name: str
    aliases: list[str]
    statement: ScopedNode
    annotation: ScopedNode
    default: Default | None
    options: dict[str, ScopedNode]


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the settings of a file's models and configuration classes."""
    classes = [cls for cls in map(file.scoped, file.find(ast.ClassDef)) if _is_read_with_own_file(cls, file)]
    seen = {cls.node for cls in classes}
    for cls in classes:  # The list grows by the classes that are not read with their own file.
        yield from _class_entries(cls, file)
        for other in _classes_used_by(cls, file):
            if other.node not in seen and not _is_read_with_own_file(other, file):
                seen.add(other.node)
                classes.append(other)


def fields_of(cls: ScopedNode, code: PythonCode) -> Iterator[ModelField]:
    """Yield the fields that a class itself declares."""
    for statement in getattr(cls.node, "body", []):
        if not isinstance(statement, ast.AnnAssign) or not isinstance(statement.target, ast.Name):
            continue
        name = statement.target.id
        if name.startswith("_") or name == "model_config" or last_name(statement.annotation) == "ClassVar":
            continue
        annotation = cls.child(statement.annotation)
        options: dict[str, ScopedNode] = {}
        for call in annotations.metadata_calls(annotation, code):
            options |= call.call_arguments().named
        if isinstance(statement.value, ast.Call) and last_name(statement.value) in _FIELD_FUNCTIONS:
            options |= cls.child(statement.value).call_arguments().bound_to(["default"]).named
        elif statement.value:
            options["default"] = cls.child(statement.value)
        if code.value(options.get("init")) is False:
            continue
        aliases = _aliases(options.get("validation_alias") or options.get("alias"), code)
        yield ModelField(name, aliases, cls.child(statement), annotation, _default(options, code), options)


def model_options(cls: ScopedNode, code: PythonCode) -> dict[str, ScopedNode]:
    """Return a model's own and inherited options: `model_config`, an inner `Config`, class keywords."""
    options: dict[str, ScopedNode] = {}
    for ancestor in reversed(code.definitions.lineage(cls)):
        if not isinstance(ancestor.node, ast.ClassDef):
            continue
        table = ancestor.module.bindings_of(ancestor.node)
        for binding in [*table.all("model_config"), *table.all("Config")]:
            options |= _named_values(code.definitions.one(ancestor.child(binding.value)))
        options |= {word.arg: ancestor.sibling(word.value) for word in ancestor.node.keywords if word.arg}
    return options


def nested_model(annotation: ScopedNode, code: PythonCode) -> ScopedNode | None:
    """Return the class whose fields are the keys under a field, if there is exactly one."""
    types = annotations.item_types(annotation, code)
    if len(types) == 1 and _has_fields(types[0], code):
        return types[0]
    return None


def _named_values(holder: ScopedNode) -> dict[str, ScopedNode]:
    match holder.node:
        case ast.ClassDef():
            table = holder.module.bindings_of(holder.node)
            return {name: holder.child(table.all(name)[-1].value) for name in table.names}
        case ast.Dict():
            items = holder.module.items_of(holder.node)
            return {str(key): holder.sibling(value) for key, value in items.items()}
    return dict(holder.call_arguments().named)


def _aliases(alias: ScopedNode | None, code: PythonCode) -> list[str]:
    if alias and last_name(alias.node) == "AliasChoices":
        return [text for choice in alias.call_arguments().positional for text in code.strings(choice)]
    return code.strings(alias)


def _default(options: dict[str, ScopedNode], code: PythonCode) -> Default | None:
    factory = options.get("default_factory") or options.get("factory")
    if factory is None:
        return code.default(options.get("default"))
    if isinstance(factory.node, ast.Lambda):
        return code.default(factory.sibling(factory.node.body))
    empty = _EMPTY_FACTORIES.get(last_name(factory.node))
    return None if empty is None else Default(empty, code.location(factory))


def _is_pydantic_model(cls: ScopedNode, code: PythonCode) -> bool:
    bases = code.definitions.external_bases(cls)
    return any(base.startswith("pydantic") and base.endswith(("BaseModel", "BaseSettings")) for base in bases)


def _has_fields(cls: ScopedNode, code: PythonCode) -> bool:
    if not isinstance(cls.node, ast.ClassDef):
        return False
    if decorator_names(cls.node) & _RECORD_DECORATORS or _is_pydantic_model(cls, code):
        return True
    return any(base.endswith(_RECORD_BASES) for base in code.definitions.external_bases(cls))


def _is_read_with_own_file(cls: ScopedNode, code: PythonCode) -> bool:
    """Whether the class is indexed for its own sake: it is a pydantic model, or named like a config."""
    if re.search(_CONFIG_SUFFIX, getattr(cls.node, "name", "")):
        return _has_fields(cls, code)
    return _is_pydantic_model(cls, code)


def _classes_used_by(cls: ScopedNode, code: PythonCode) -> Iterator[ScopedNode]:
    for ancestor in code.definitions.lineage(cls)[1:]:
        if isinstance(ancestor.node, ast.ClassDef):
            yield ancestor
    for field in fields_of(cls, code):
        nested = nested_model(field.annotation, code) or _mapped_model(field, code)
        if nested:
            yield nested


def _mapped_model(field: ModelField, code: PythonCode) -> ScopedNode | None:
    """Return `Item` for a field of the type `dict[str, Item]`."""
    types = annotations.alternatives(field.annotation, code)
    values = annotations.mapping_values(types[0]) if len(types) == 1 else None
    return nested_model(values, code) if values else None


def _class_entries(cls: ScopedNode, code: PythonCode) -> Iterator[IndexEntry]:
    kind = DeclarationKind.SETTING
    scope = scope_id(cls)
    options = model_options(cls, code)
    for ancestor in code.definitions.lineage(cls)[1:]:
        if isinstance(ancestor.node, ast.ClassDef):
            yield ScopeInclusion(kind, scope, scope_id(ancestor))
    reason = _why_keys_are_open(cls, options, code)
    if reason:
        yield UnknownNames(kind, reason, code.location(cls), parent=scope)

    for field in fields_of(cls, code):
        location = code.location(field.statement)
        nested = nested_model(field.annotation, code)
        members = scope_id(nested) if nested else ""
        mapped = _mapped_model(field, code)
        if mapped:
            members = scope_id(field.statement)
            yield Declaration(kind, (ANY_KEY,), location, members, scope_id(mapped))
        yield Declaration(
            kind,
            _spellings(field, options),
            location,
            scope,
            members,
            default=field.default,
            choices=annotations.allowed_values(field.annotation, code),
            is_hidden="deprecated" in field.options,
        )


def _spellings(field: ModelField, options: dict[str, ScopedNode]) -> tuple[str, ...]:
    """Return a field's names. An alias generator is assumed to produce kebab case or camel case."""
    names = [*field.aliases, field.name]
    if "alias_generator" in options or "rename" in options:
        names.append(field.name.replace("_", "-"))
        names.append(re.sub(r"_(\w)", lambda match: match[1].upper(), field.name))
    return tuple(dict.fromkeys(names))


def _why_keys_are_open(cls: ScopedNode, options: dict[str, ScopedNode], code: PythonCode) -> str:
    """Return why the class may accept keys other than its fields, or an empty string if it cannot."""
    if "extra" in options and "allow" in ast.unparse(options["extra"].node):
        return "the model allows extra keys"
    if not all(base.startswith(_HARMLESS_BASES) for base in code.definitions.external_bases(cls)):
        return "the class extends a class from another package"
    for statement in getattr(cls.node, "body", []):
        if isinstance(statement, Function):
            decorators = " ".join(map(ast.unparse, statement.decorator_list))
            if re.search(r"model_validator\(mode='(?:before|wrap)|root_validator\(pre=True", decorators):
                return "a validator sees the keys first"
    return ""


READER = python_reader(
    "models",
    [DeclarationKind.SETTING],
    rf"pydantic|class \w*{_CONFIG_SUFFIX}|class \w+\(\w*Model\)",
    read,
)
