"""Words that messages share."""

from collections.abc import Iterable


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join_some(texts: Iterable[str], separator: str = ", ", *, most: int = 3) -> str:
    """The first few different texts, and how many more there are."""
    unique = list(dict.fromkeys(texts))
    return separator.join(unique[:most]) + (f" and {len(unique) - most:,} more" if len(unique) > most else "")


def describe_error(name: str, error: Exception) -> str:
    """The error's message, with the name of the file or URL in front unless it has it."""
    return str(error) if name in str(error) else f"{name}: {error}"
