"""Settings that a JSON Schema declares. A schema's scope is its file and its JSON pointer."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mkdocs_factcheck.codebase.model import (
    ANY_KEY,
    Declaration,
    DeclarationKind,
    Default,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.schemas.documents import LocatedMapping, load_documents
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

CUE = r"""\$schema["']?\s*:\s*["']?https?://json-schema\.org"""

_SETTING = DeclarationKind.SETTING
_ALTERNATIVES = ("anyOf", "oneOf")
_SUBSCHEMAS = ("allOf", *_ALTERNATIVES, "items", "prefixItems", "then", "else")
_SCALAR_TYPES = ("string", "number", "integer", "boolean", "null")
_MAX_REFERENCES = 20


def read(file: SourceFile, _tree: SourceTree) -> Iterator[IndexEntry]:
    """Yield the settings of a schema file, and of its named definitions."""
    for document in load_documents(file):
        reader = SchemaReader(file, document)
        yield from reader.read(document, "")
        yield from reader.read_definitions("/definitions", "/$defs")


class SchemaReader:
    """Reads the schemas within one document."""

    def __init__(self, file: SourceFile, document: LocatedMapping) -> None:
        self._file = file
        self._document = document

    def read_definitions(self, *pointers: str) -> Iterator[IndexEntry]:
        """Read the named schemas that others refer to."""
        for pointer in pointers:
            definitions = self._at(pointer)
            for name in definitions:
                yield from self.read(definitions.mapping(name), f"{pointer}/{name}")

    def read(self, schema: LocatedMapping, pointer: str) -> Iterator[IndexEntry]:
        """Yield the keys that a schema allows, and the keys below those."""
        scope = self._scope(pointer)
        properties = schema.mapping("properties")
        for name in properties:
            yield from self._read_key(name, properties.mapping(name), properties.lines[name], pointer)
        for keyword in ("additionalProperties", "patternProperties"):
            values = schema.mapping(keyword)
            if values and not properties and keyword == "additionalProperties":
                yield from self._read_key(ANY_KEY, values, schema.lines[keyword], pointer)
            elif schema.get(keyword):
                yield self._any_key(schema, scope)
        for keyword in _SUBSCHEMAS:
            for position, part in enumerate(schema.mappings(keyword)):
                if not self._is_scalar(part):
                    part_pointer = f"{pointer}/{keyword}/{position}"
                    yield ScopeInclusion(_SETTING, scope, self._scope(part_pointer))
                    yield from self.read(part, part_pointer)
        if "$ref" in schema:
            yield self._include(schema, scope)
        elif self._is_free_form(schema):
            yield self._any_key(schema, scope)

    def _read_key(self, name: str, schema: LocatedMapping, line: int, parent: str) -> Iterator[IndexEntry]:
        pointer = f"{parent}/properties/{name}"
        is_scalar = self._is_scalar(schema)
        yield Declaration(
            _SETTING,
            (name,),
            self._file.location(line),
            parent=self._scope(parent),
            scope="" if is_scalar else self._scope(pointer),
            default=self._default(schema),
            choices=self._choices(schema.mapping("items") or schema),
            is_hidden=schema.get("deprecated") is True,
        )
        if not is_scalar:
            yield from self.read(schema, pointer)

    def _scope(self, pointer: str) -> str:
        return f"{self._file.path}#{pointer}"

    def _at(self, pointer: str) -> LocatedMapping:
        node = self._document
        for key in pointer.split("/")[1:]:
            node = node.mapping(key)
        return node

    def _target(self, schema: LocatedMapping) -> LocatedMapping:
        """Return the schema that `$ref` names in this document, and else the schema itself."""
        reference = str(schema.get("$ref", ""))
        return self._at(reference[1:]) if reference.startswith("#") else schema

    def _include(self, schema: LocatedMapping, scope: str) -> IndexEntry:
        reference = str(schema["$ref"])
        is_definition = re.fullmatch(r"#(?:/(?:definitions|\$defs|components/schemas)/[^/]+)?", reference)
        if is_definition and self._target(schema):
            return ScopeInclusion(_SETTING, scope, self._scope(reference[1:]))
        reason = f"its keys are in {posixpath.basename(reference)}"
        return UnknownNames(_SETTING, reason, self._file.location(schema.lines["$ref"]), parent=scope)

    def _any_key(self, schema: LocatedMapping, scope: str) -> UnknownNames:
        location = self._file.location(min(schema.lines.values(), default=1))
        return UnknownNames(_SETTING, "the schema allows other keys", location, parent=scope)

    def _is_scalar(self, schema: LocatedMapping) -> bool:
        target = self._target(schema)
        types = _as_list(target.get("type"))
        return "enum" in target or "const" in target or all(name in _SCALAR_TYPES for name in types)

    def _is_free_form(self, schema: LocatedMapping) -> bool:
        if schema.get("x-kubernetes-preserve-unknown-fields") is True:
            return True
        has_keys = any(keyword in schema for keyword in ("properties", "additionalProperties", *_SUBSCHEMAS))
        # An alternative that only requires some keys adds none.
        return not has_keys and "required" not in schema and not self._is_scalar(schema)

    def _default(self, schema: LocatedMapping) -> Default | None:
        holder = schema if "default" in schema else self._target(schema)
        texts = [_text(item) for item in _as_list(holder.get("default"))]
        if holder.get("default") is None or None in texts:
            return None
        return Default(", ".join(map(str, texts)), self._file.location(holder.lines["default"]))

    def _choices(self, schema: LocatedMapping) -> tuple[str, ...] | None:
        """Return the allowed values, if every alternative of the schema lists its own."""
        values = []
        references = 0
        pending = [schema]
        while pending and references < _MAX_REFERENCES:
            part = pending.pop()
            alternatives = part.mappings("anyOf") or part.mappings("oneOf") or part.mappings("allOf")[:1]
            if "enum" in part or "const" in part:
                values += _as_list(part.get("enum", part.get("const")))
            elif "$ref" in part:
                references += 1
                pending.append(self._target(part))
            elif alternatives:
                pending += reversed(alternatives)
            elif part.get("type") != "null":
                return None
        texts = [_text(value) for value in values if value is not None]
        if pending or not texts or None in texts:
            return None
        return tuple(map(str, texts))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any) -> str | None:
    """Return a scalar in the format of `Default.text`."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int) else None
