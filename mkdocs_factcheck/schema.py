"""Read what people wrote into dataclasses, with one-line errors.

Pydantic's core does the checking. Pydantic proper would derive the same schemas, but to import it takes as
long as the rest of a warm run.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from enum import EnumType
from functools import cache, reduce
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

from .errors import FactcheckError, did_you_mean

if TYPE_CHECKING:
    from pydantic_core import CoreSchema

M = TypeVar("M")


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Via:
    """In `Annotated`: what a value passes through before and after its type is checked."""

    before: Callable[[Any], Any] = _same
    after: Callable[[Any], Any] = _same


class Strict:
    """Settings in which an unknown key is an error, and a key with no value is as good as absent."""

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cast(Any, cls))]

    @classmethod
    def only_known_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        if unknown := sorted(map(str, data.keys() - cls.names())):
            raise ValueError(f"unknown key `{unknown[0]}`{did_you_mean(unknown[0], cls.names())}")
        return {key: value for key, value in data.items() if value is not None}


def validate(model: type[M], data: object, where: str) -> M:
    """Read `data` as a dataclass or a pydantic model, or raise the first thing that is wrong at `where`."""
    from pydantic_core import ValidationError

    try:
        read: M = _validator(cast(Hashable, model))(data)
        return read
    except ValidationError as invalid:
        # The input is never echoed: it may be a token.
        error = invalid.errors()[0]
        key = ".".join(str(part) for part in error["loc"] if re.fullmatch(r"[\w.$-]+", str(part)))
        problem = re.sub(r"^Value error, |^Input | or instance of \w+$", "", error["msg"])
        raise FactcheckError(": ".join(filter(None, (where, key, problem)))) from None


@cache
def _validator(model: Any) -> Callable[[object], Any]:
    from pydantic_core import SchemaValidator

    return SchemaValidator(_schema(model)).validate_python if is_dataclass(model) else model.model_validate


def _schema(annotation: Any) -> CoreSchema:
    from pydantic_core import core_schema as core

    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Annotated:  # One within another is flattened, so there may be several.
        return reduce(_through, parts[1:], _schema(parts[0]))
    if kind in (Union, UnionType):
        choice = core.union_schema([_schema(part) for part in parts if part is not NoneType])
        return core.nullable_schema(choice) if NoneType in parts else choice
    if kind is Literal:
        return core.literal_schema(list(parts))
    if kind is tuple:
        return core.tuple_schema([_schema(parts[0])], variadic_item_index=0)
    if kind is dict:
        return core.dict_schema(*map(_schema, parts))
    if isinstance(kind, EnumType):
        return core.enum_schema(kind, list(kind), sub_type="str")
    if is_dataclass(kind):
        return _of_dataclass(kind)
    return cast("CoreSchema", {"type": kind.__name__})


def _of_dataclass(model: Any) -> CoreSchema:
    from pydantic_core import core_schema as core

    keys = {
        each.name: core.typed_dict_field(
            _schema(each.type), required=each.default is MISSING and each.default_factory is MISSING
        )
        for each in fields(model)
    }
    known = model.only_known_keys if issubclass(model, Strict) else _same
    return _through(core.typed_dict_schema(keys), Via(known, lambda given: model(**given)))


def _through(schema: CoreSchema, via: Via) -> CoreSchema:
    from pydantic_core import core_schema as core

    checked = core.no_info_after_validator_function(via.after, schema)
    return core.no_info_before_validator_function(via.before, checked)
