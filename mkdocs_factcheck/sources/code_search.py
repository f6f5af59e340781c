"""Search a repository's code as it stands in the work tree, committed or not."""

import re
from collections.abc import Sequence

from .cache import derived_key
from .files import read_text
from .git import SPARSE
from .history import History

_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc")
_CODE = ("--", ".", *(f":(exclude)*{suffix}" for suffix in _PROSE))


def search_code(history: History, cues: Sequence[str], pattern: str) -> list[str]:
    """The different matches of the pattern in the lines that hold a cue. Git is far quicker with plain cues.

    Raises SourceError if some of the code is absent.
    """
    history.require_clone()
    repository = history.repository

    def search() -> list[str]:
        _require_all_files(history)
        scopes = ["--untracked", *(["--recurse-submodules"] if _submodules(history) else [])]
        grep = ("grep", "-I", "-h", "-F", "--no-recurse-submodules", *(f"-e{cue}" for cue in cues))
        lines = "".join(repository.run(*grep, scope, *_CODE, ok=(0, 1)) for scope in scopes)
        return sorted({match[0] for match in re.finditer(pattern, lines)})

    edits = (each.stamp for each in repository.changes if not (each.is_ignored or each.path.endswith(_PROSE)))
    key = derived_key("grep", repository.state, pattern, *cues, *edits)
    return repository.cache.remember(key, search)


def _submodules(history: History) -> list[str]:
    listing = history.repository.root / ".gitmodules"
    return re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", read_text(listing)) if listing.is_file() else []


def _require_all_files(history: History) -> None:
    repository = history.repository
    if repository.run("config", "--type=bool", "core.sparseCheckout", ok=(0, 1)).strip() == "true":
        raise history.lacking(SPARSE)
    folders = [repository.root / path for path in _submodules(history)]
    if any(folder.is_dir() and not any(folder.iterdir()) for folder in folders):
        raise history.lacking("a submodule is not checked out; run `git submodule update --init`")
