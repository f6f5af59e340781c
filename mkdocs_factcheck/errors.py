"""The package's errors. Each message is one line that names the cause and, where there is one, the mend."""

from collections.abc import Collection, Iterator

_FEW_NAMES = 200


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


def did_you_mean(word: str, known: Collection[str], cutoff: float = 0.6) -> str:
    """A clause to append to a message about an unknown name; empty when no known name is near."""
    import difflib

    # To weigh thousands of names against each of thousands of unknown ones would take minutes.
    candidates = known if len(known) <= _FEW_NAMES else [each for each in _slips(word[:100]) if each in known]
    near = difflib.get_close_matches(word, candidates, n=1, cutoff=cutoff)
    return f" (did you mean `{near[0]}`?)" if near else ""


def _slips(word: str) -> Iterator[str]:
    """The words that are one keystroke away."""
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1::-1] + tail[2:])
        for sign in "abcdefghijklmnopqrstuvwxyz0123456789-_.":
            yield from (head + sign + tail, head + sign + tail[1:])
