"""Phrases that messages share."""

from collections.abc import Iterable


def pluralize(number: int, noun: str) -> str:
    """Return the number with its noun, as in `1 page` or `1,200 pages`."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def join_some(texts: Iterable[str], separator: str = ", ", *, most: int = 3) -> str:
    """Join the first few different texts, and say how many more there are."""
    unique = list(dict.fromkeys(texts))
    shown = separator.join(unique[:most])
    if len(unique) <= most:
        return shown
    return f"{shown} and {len(unique) - most:,} more"


def describe_error(name: str, error: Exception) -> str:
    """Return the error's message, with the name of the file or URL in front unless it has it."""
    if name in str(error):
        return str(error)
    return f"{name}: {error}"
