"""Ask for JSON that fits a pydantic model, and read it back."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)


def output_config(answer_type: type[BaseModel]) -> dict[str, Any]:
    """Return the request setting that makes the API enforce the answer's JSON schema."""
    from anthropic import transform_schema  # The SDK takes two seconds to import.

    return {"format": {"type": "json_schema", "schema": transform_schema(answer_type)}}


def parse_output(text: str, answer_type: type[M]) -> M:
    """Parse the answer as an `answer_type`. Raises ValueError if it does not fit.

    The API does not guarantee the letter case of an enum's value, so `High` is read as `high`.
    """
    spellings_by_field = _enum_spellings(answer_type.model_json_schema())

    def respell_fields(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: _respell(value, spellings_by_field.get(name, {})) for name, value in fields.items()}

    return answer_type.model_validate(json.loads(text, object_hook=respell_fields))


def _enum_spellings(schema: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Return each enum field's allowed values, keyed by field name and then by lower-case spelling."""
    definitions = schema.get("$defs", {})
    spellings_by_field: dict[str, dict[str, str]] = {}
    for model in (schema, *definitions.values()):
        for name, field in model.get("properties", {}).items():
            value_schema = field.get("items", field)
            if "$ref" in value_schema:
                value_schema = definitions[value_schema["$ref"].rpartition("/")[2]]
            for value in value_schema.get("enum", ()):
                spellings_by_field.setdefault(name, {})[str(value).lower()] = value
    return spellings_by_field


def _respell(value: object, spellings: dict[str, str]) -> object:
    if isinstance(value, list):
        return [_respell(item, spellings) for item in value]
    if isinstance(value, str):
        return spellings.get(value.lower(), value)
    return value
