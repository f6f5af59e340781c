"""The environment variables of a pydantic `BaseSettings`: a prefix and a field's name, or an alias."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.python import annotations
from mkdocs_factcheck.codebase.python.libraries.models import (
    ModelField,
    fields_of,
    model_options,
    nested_model,
)
from mkdocs_factcheck.codebase.python.scopes import ScopedNode
from mkdocs_factcheck.codebase.python.source import PythonCode, PythonFile, python_reader

_MAX_NESTING = 4


def read(file: PythonFile) -> Iterator[IndexEntry]:
    """Yield the environment variables of each `BaseSettings` class in a file."""
    for cls in map(file.scoped, file.find(ast.ClassDef)):
        if any(base.endswith(".BaseSettings") for base in file.definitions.external_bases(cls)):
            yield from _variables(cls, file)


def _variables(cls: ScopedNode, code: PythonCode) -> Iterator[IndexEntry]:
    options = model_options(cls, code)
    prefix = code.string(options["env_prefix"]) if "env_prefix" in options else ""
    delimiter = code.string(options.get("env_nested_delimiter"))
    is_case_sensitive = code.value(options.get("case_sensitive")) is True
    for field in _all_fields(cls, code):
        names = field.aliases or code.strings(field.options.get("env"))
        if not names and prefix is None:
            pattern = f"(?i:.*{re.escape(field.name)}.*)"
            yield UnknownNames(DeclarationKind.ENV, "the prefix is computed", code.location(cls), pattern)
            continue
        names = names or [f"{prefix}{field.name}"]
        yield from _field_variables(field, names, delimiter, is_case_sensitive, code, _MAX_NESTING)


def _field_variables(
    field: ModelField,
    names: list[str],
    delimiter: str | None,
    is_case_sensitive: bool,
    code: PythonCode,
    depth: int,
) -> Iterator[IndexEntry]:
    """Yield the variable of a field, and those of the keys under it."""
    location = code.location(field.statement)
    if not is_case_sensitive:
        names = [name.upper() for name in names]
    choices = annotations.allowed_values(field.annotation, code)
    yield Declaration(DeclarationKind.ENV, tuple(names), location, default=field.default, choices=choices)
    if not delimiter:
        return
    nested = nested_model(field.annotation, code)
    if nested and depth:
        # An instance that is given as the field's default may override the defaults of its class.
        given = field.options.get("default")
        overrides = given.call_arguments().named if given else {}
        for inner in _all_fields(nested, code):
            if inner.name in overrides:
                inner = replace(inner, default=code.default(overrides[inner.name]))
            keys = inner.aliases or [inner.name]
            inner_names = [f"{name}{delimiter}{key}" for name in names for key in keys]
            yield from _field_variables(inner, inner_names, delimiter, is_case_sensitive, code, depth - 1)
    elif _may_have_keys(field, code):
        pattern = "|".join(f"{re.escape(name + delimiter)}.+" for name in names)
        yield UnknownNames(DeclarationKind.ENV, f"`{field.name}` may have any key", location, pattern)


def _may_have_keys(field: ModelField, code: PythonCode) -> bool:
    scalars = {"builtins.str", "builtins.int", "builtins.float", "builtins.bool"}
    types = annotations.alternatives(field.annotation, code)
    return not all(code.definitions.external_name(type_) in scalars for type_ in types)


def _all_fields(cls: ScopedNode, code: PythonCode) -> list[ModelField]:
    fields: dict[str, ModelField] = {}
    for ancestor in reversed(code.definitions.lineage(cls)):
        fields |= {field.name: field for field in fields_of(ancestor, code)}
    return list(fields.values())


READER = python_reader(
    "pydantic_settings", [DeclarationKind.ENV], r"BaseSettings|class \w+\(\w*Settings", read
)
