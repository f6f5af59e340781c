"""The package's errors. Each message is one line that names the cause and, where there is one, the mend."""

from collections.abc import Iterable


class FactcheckError(Exception):
    """The check could not run."""


class SourceError(FactcheckError):
    """A file, a web page, git or a model gave no usable answer."""


class Outage(SourceError):
    """A source failed in a way that may pass by itself."""


class NotChecked(FactcheckError):
    """A source was not asked, on purpose: offline, under serve, or with no key."""


def missing_extra(purpose: str, extra: str) -> SourceError:
    return SourceError(f"{purpose} needs the `{extra}` extra: pip install 'mkdocs-factcheck[{extra}]'")


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A clause to append to a message about an unknown name; empty when no known name is near."""
    import difflib

    near = difflib.get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f" (did you mean `{near[0]}`?)" if near else ""
