"""Which files of a repository's work tree count as its code."""

import os
import re
from functools import lru_cache
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.decoding import read_text_cached
from mkdocs_factcheck.sources.git.repository import Repository
from mkdocs_factcheck.sources.guard import PathGuard

_VENDORED = re.compile(r"(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|node_modules|site-packages|\.[^/]+)/")
_TESTS = re.compile(
    r"""
    (?:^|/)(?:tests|testdata|test[-_]data|__tests__|__mocks__|mocks|fixtures|e2e|features/steps)/
    | ^(?:[^/]+/)?test/
    | (?:^|/)(?:test_[^/]*|conftest|tests)\.py$
    | _test\.(?:go|py)$
    | (?:^|/)tests\.rs$
    | \.(?:test|spec)\.[cm]?[jt]sx?$
    """,
    re.VERBOSE,
)
_SAMPLES = re.compile(r"^(?:docs?|docs_src|examples?|samples?|benchmarks?|benches)/")


@lru_cache(maxsize=100_000)  # Each earlier commit that is searched asks about the same paths.
def is_code(path: str, docs_folder: str | None = None) -> bool:
    """Whether a file is part of the product's code, and not a test, vendored code, a sample or docs."""
    if docs_folder and path.startswith(f"{docs_folder}/"):
        return False
    return not (_VENDORED.search(path) or _TESTS.search(path) or _SAMPLES.search(path))


def open_work_tree(repository: Repository, guard: PathGuard, docs_dir: Path | None) -> SourceTree:
    """Return the repository's code as it is on disk, committed or not, without what git ignores."""
    root = repository.root

    def read(path: str) -> str:
        file = root / path
        if file.is_symlink():
            guard.admit(file)
        return read_text_cached(file, limits.CODE_BYTES, repository.cache)

    docs_folder = relative(docs_dir, root) if docs_dir else None
    paths = [path for path in list_files(repository, guard) if is_code(path, docs_folder)]
    return SourceTree(paths, read, repository.name)


def list_files(repository: Repository, guard: PathGuard) -> list[str]:
    """Return the path of every file that git does not ignore, relative to the repository's root."""
    root = repository.root
    try:
        listed = repository.run("ls-files", "-z", "--cached", "--recurse-submodules").split("\0")[:-1]
        listed += repository.untracked
    except SourceError:  # A source archive, or a machine with no git.
        return [relative(file, root) for file in _walk(root) if guard.admits(file)]
    return [path for path in listed if os.path.lexists(f"{root}/{path}")]


def _walk(root: Path) -> list[Path]:
    files = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not _VENDORED.match(f"{name}/")]
        files += [Path(folder, name) for name in names]
    return files
