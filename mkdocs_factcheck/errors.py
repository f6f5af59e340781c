"""The package's errors. Each message is one line that names the cause and, where there is one, the fix."""

from collections.abc import Collection

from rapidfuzz import fuzz, process


class FactcheckError(Exception):
    """The check could not run."""


class SourceError(FactcheckError):
    """A file, a web page, git or a model gave no usable answer."""


class Outage(SourceError):
    """A source failed in a way that may be temporary."""


class NotChecked(FactcheckError):
    """A source was not asked, on purpose: offline, under serve, or with no key."""


def missing_extra(purpose: str, extra: str) -> SourceError:
    """Return the error for a feature whose optional dependencies are not installed."""
    return SourceError(
        f"{purpose} needs the `{extra}` extra: in a clone of mkdocs-factcheck, run pip install '.[{extra}]'"
    )


def did_you_mean(word: str, known: Collection[str], cutoff: float = 0.6) -> str:
    """Return a clause to append to a message about an unknown name; empty when no known name is near."""
    nearest = process.extractOne(word, list(known), scorer=fuzz.ratio, score_cutoff=100 * cutoff)
    return f" (did you mean `{nearest[0]}`?)" if nearest else ""
