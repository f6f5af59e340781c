"""Field types that accept values as people write them in YAML."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PositiveFloat, PositiveInt


def as_tuple(value: object) -> object:
    """Wrap a single name in a tuple, and turn None into an empty one."""
    if value is None:
        return ()
    if isinstance(value, str):
        return (value,)
    return value


def _as_text(value: object) -> object:
    """Undo YAML's typing of an unquoted date or number: the author meant its text."""
    if value is None or isinstance(value, list | dict):
        return value
    return str(value)


def _check_not_negative(number: int) -> int:
    if number < 0:
        raise ValueError("should be 0 or more")
    return number


Names = Annotated[tuple[str, ...], BeforeValidator(as_tuple)]
Text = Annotated[str, BeforeValidator(_as_text)]
Count = PositiveInt
Seconds = PositiveFloat
Whole = Annotated[int, AfterValidator(_check_not_negative)]
