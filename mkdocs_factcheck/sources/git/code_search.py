"""Search a repository's code as it stands in the work tree, committed or not."""

import re
from collections.abc import Sequence

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.git.repository import SPARSE, Repository

_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc")
_NO_PROSE = tuple(f":(exclude)*{suffix}" for suffix in _PROSE)
_FEW_PATHS = 100


def search_code(history: History, cues: Sequence[str], pattern: str) -> list[str]:
    """The different matches of the pattern in the lines that hold a cue. Git is far quicker with plain cues.

    Raises SourceError if some of the code is absent.
    """
    history.require_clone()
    repository = history.repository

    def search() -> list[str]:
        _require_all_files(history)
        lines = _grep(repository, cues, "--recurse-submodules" if _submodules(history) else "--no-untracked")
        # `--untracked` alone will not do: it passes over a tracked file that an ignore rule matches.
        if new := [path for path in repository.untracked if not path.endswith(_PROSE)]:
            can_be_named = len(new) <= _FEW_PATHS and all(map(str.isascii, new))
            lines += _grep(repository, cues, "--untracked", new if can_be_named else ["."])
        return sorted({match[0] for match in re.finditer(pattern, lines)})

    edits = (f"{path} {stamp}" for path, stamp in repository.changes.items() if not path.endswith(_PROSE))
    key = cache_key("grep", repository.state, pattern, *cues, *edits)
    return repository.cache.get_or_compute(key, search)


def _grep(repository: Repository, cues: Sequence[str], scope: str, paths: Sequence[str] = (".",)) -> str:
    grep = ("grep", "-I", "-h", "--no-recurse-submodules", scope)
    code = ("--", *(f":(literal){path}" for path in paths), *_NO_PROSE)
    try:  # Git reads each file once for each pattern, and only a Perl pattern is quick with alternatives.
        return repository.run(*grep, "-P", f"-e{'|'.join(map(re.escape, cues))}", *code, ok=(0, 1))
    except SourceError:  # It was built without them.
        return repository.run(*grep, "-F", *(f"-e{cue}" for cue in cues), *code, ok=(0, 1))


def _submodules(history: History) -> list[str]:
    listing = history.repository.root / ".gitmodules"
    return re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", read_text(listing)) if listing.is_file() else []


def _require_all_files(history: History) -> None:
    repository = history.repository
    if repository.run("config", "--type=bool", "core.sparseCheckout", ok=(0, 1)).strip() == "true":
        raise history.error(SPARSE)
    folders = [repository.root / path for path in _submodules(history)]
    if any(folder.is_dir() and not any(folder.iterdir()) for folder in folders):
        raise history.error("a submodule is not checked out; run `git submodule update --init`")
