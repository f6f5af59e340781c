"""Validate what people wrote with pydantic, and report the first mistake in one line."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from mkdocs_factcheck.errors import FactcheckError, did_you_mean

M = TypeVar("M")

_KEY = re.compile(r"[\w.$-]+")
_PYDANTIC_JARGON = re.compile(r"^Value error, |^Input | or instance of \w+$")


class StrictModel(BaseModel):
    """Settings in which an unknown key is an error, and a key with no value counts as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True, protected_namespaces=())

    @classmethod
    def names(cls) -> list[str]:
        return list(cls.model_fields)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        unknown = sorted(str(key) for key in data if key not in cls.model_fields)
        if unknown:
            raise ValueError(f"unknown key `{unknown[0]}`{did_you_mean(unknown[0], cls.names())}")
        return {key: value for key, value in data.items() if value is not None}


def validate(model: type[M], data: object, where: str) -> M:
    """Return `data` as a pydantic model or a dataclass. An error message starts with `where`."""
    model_type: type = model
    try:
        validated: M = _adapter(model_type).validate_python(data)
    except ValidationError as error:
        raise FactcheckError(_first_mistake(error, where)) from None
    return validated


@cache
def _adapter(model: type) -> TypeAdapter[Any]:
    return TypeAdapter(model)


def _first_mistake(error: ValidationError, where: str) -> str:
    """Describe the mistake without quoting the input, which may be a token."""
    mistake = error.errors()[0]
    # A location also names pydantic's own steps, such as `function-after[…]`.
    keys = [str(step) for step in mistake["loc"] if _KEY.fullmatch(str(step))]
    problem = _PYDANTIC_JARGON.sub("", mistake["msg"])
    return ": ".join(part for part in (where, ".".join(keys), problem) if part)
