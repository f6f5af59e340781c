"""Material for a model goes as JSON, in which no text can pass for an instruction of ours."""

import json
from dataclasses import asdict
from typing import Any


def as_json(**content: object) -> str:
    return json.dumps(content, ensure_ascii=False, indent=1)


def filled_fields(record: Any) -> dict[str, object]:
    """A dataclass without its empty fields, which would only cost tokens."""
    return {key: value for key, value in asdict(record).items() if value}
