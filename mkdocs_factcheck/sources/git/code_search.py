"""Search the text of a repository's code, committed or not, with `git grep`."""

import re
from collections.abc import Sequence

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.git.past import PastRepository
from mkdocs_factcheck.sources.git.repository import SPARSE, Repository

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc")
# Accepted findings, verdicts and exports quote the pages, so they have every name that the pages have.
OWN_RECORDS = (
    "factcheck/*.json",
    "*/factcheck/*.json",
    "*fact-check-results.json",
    "*data/evidence-bundle.json",
    "*data/fact-check.json",
    "*data/provenance-manifest.json",
    "*data/sift-manifest.json",
)

_EXCLUDE_PROSE = [f":(exclude)*{suffix}" for suffix in PROSE_SUFFIXES]
_EXCLUDE_OWN_RECORDS = [f":(exclude){pattern}" for pattern in OWN_RECORDS]
_MAX_NAMED_PATHS = 100
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.*\S)", re.MULTILINE)


def search_code(history: History, cues: Sequence[str], pattern: str) -> list[str]:
    """Return the distinct matches of a pattern, in the lines of code that contain one of the cues.

    The cues are plain strings, which git finds far faster. Raises SourceError if some code is absent.
    """
    history.require_clone()
    repository = history.repository

    def search() -> list[str]:
        _require_all_files(history)
        lines = _grep_tracked(repository, cues) + _grep_untracked(repository, cues)
        return sorted({match[0] for match in re.finditer(pattern, lines)})

    key = cache_key("grep", code_state(repository), pattern, *cues)
    return repository.cache.get_or_compute(key, search)


def code_state(repository: Repository) -> str:
    """Return a text that changes with the history and with each edit to a file that is not prose."""
    parts = [repository.state]
    for path, stamp in repository.changes.items():
        if not path.endswith(PROSE_SUFFIXES):
            parts.append(f"{path} {stamp}")
    return "\n".join(parts)


def _grep_tracked(repository: Repository, cues: Sequence[str]) -> str:
    scope = []
    if _submodule_paths(repository):
        scope.append("--recurse-submodules")
    if isinstance(repository, PastRepository):
        scope.append(repository.head)
    return _grep(repository, cues, scope, ["."])


def _grep_untracked(repository: Repository, cues: Sequence[str]) -> str:
    """Return the matching lines of untracked files.

    This is a separate search, since `--untracked` skips a tracked file that an ignore rule matches.
    """
    paths = [path for path in repository.untracked if not path.endswith(PROSE_SUFFIXES)]
    if not paths:
        return ""
    if len(paths) > _MAX_NAMED_PATHS or not all(path.isascii() for path in paths):
        paths = ["."]
    return _grep(repository, cues, ["--untracked"], paths)


def _grep(repository: Repository, cues: Sequence[str], scope: Sequence[str], paths: Sequence[str]) -> str:
    """Return the lines that hold a cue."""
    pathspecs = [f":(literal){path}" for path in paths]
    where = [*scope, "--", *pathspecs, *_EXCLUDE_PROSE, *_EXCLUDE_OWN_RECORDS]
    # Git reads each file once for each pattern, and only a Perl pattern is quick with alternatives.
    alternatives = "|".join(re.escape(cue) for cue in cues)
    try:
        return repository.run("grep", "-I", "-h", "-P", f"-e{alternatives}", *where, ok=(0, 1))
    except SourceError:  # Git was built without Perl patterns.
        patterns = [f"-e{cue}" for cue in cues]
        return repository.run("grep", "-I", "-h", "-F", *patterns, *where, ok=(0, 1))


def _submodule_paths(repository: Repository) -> list[str]:
    listing = repository.root / ".gitmodules"
    if not listing.is_file():
        return []
    return _SUBMODULE_PATH.findall(read_text(listing))


def _require_all_files(history: History) -> None:
    repository = history.repository
    is_sparse = repository.run("config", "--type=bool", "core.sparseCheckout", ok=(0, 1)).strip() == "true"
    if is_sparse:
        raise history.error(SPARSE)
    for path in _submodule_paths(repository):
        folder = repository.root / path
        if folder.is_dir() and not any(folder.iterdir()):
            raise history.error("a submodule is not checked out; run `git submodule update --init`")
