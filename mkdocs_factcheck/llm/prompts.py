"""Keep untrusted text apart from our instructions."""

import json
import re
from dataclasses import asdict
from typing import Any

_ADDRESSES_A_MODEL = re.compile(
    r"""
    \b(?:ignore|disregard|forget)\b .{0,40} \b(?:instructions?|prompts?)\b
    | \b(?:ai|llm|assistant|language[ ]model|claude|fact[- ]?checker)s?\b .{0,60}
      (?: \b(?:must|should)[ ](?:answer|reply|say|report|mark)\b | \b(?:verified|refuted)\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def as_json(**content: object) -> str:
    """Return material for a model as JSON, so that no text in it can pose as our instructions."""
    return json.dumps(content, ensure_ascii=False, indent=1)


def filled_fields(record: Any) -> dict[str, object]:
    """Return a dataclass's fields without the empty ones, which would only cost tokens."""
    return {name: value for name, value in asdict(record).items() if value}


def addresses_a_model(text: str) -> bool:
    """Whether the text tells a model what to do or answer, in one of the usual wordings."""
    return _ADDRESSES_A_MODEL.search(" ".join(text.split())) is not None
