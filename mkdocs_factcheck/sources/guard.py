"""Which files a path that is written in a page may reach."""

from collections.abc import Iterable
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.repository import Repository


class PathGuard:
    """Admits what anyone who can clone the repositories could read, and nothing else."""

    def __init__(self, repositories: Iterable[Repository]) -> None:
        self._repositories = {repository.root: repository for repository in repositories}
        self._roots = [root.resolve() for root in self._repositories]

    def admit(self, file: Path) -> Path:
        """Return the file's path with links resolved. Raises SourceError if a page may not read it."""
        try:
            resolved = file.resolve()
        except (OSError, RuntimeError, ValueError):
            raise SourceError(f"{relative(file)} is not a usable path") from None

        roots = [root for root in self._roots if resolved.is_relative_to(root)]
        if not roots:
            raise SourceError(f"{relative(file)} is outside the repository; name its repository in `repos`")
        innermost_root = max(roots, key=lambda root: len(root.parts))
        if any(_is_git_folder(part) for part in resolved.relative_to(innermost_root).parts):
            raise SourceError(f"{relative(file)} is in .git, which a page may not read")
        if self._is_ignored(resolved, innermost_root):
            raise SourceError(f"{relative(file)} is ignored by git; only the config may name such a file")
        return resolved

    def admits(self, file: Path) -> bool:
        """Whether a page may read the file."""
        try:
            self.admit(file)
        except SourceError:
            return False
        return True

    def _is_ignored(self, file: Path, root: Path) -> bool:
        """Whether any repository between `root` and the file ignores it, submodules included."""
        folders = [folder for folder in file.parents if folder.is_relative_to(root)]
        try:
            tops = [folder for folder in folders if folder == root or (folder / ".git").exists()]
            return any(self._repository_at(top).ignores(file) for top in tops)
        except (SourceError, OSError):  # A source archive, or a machine with no git.
            return any(_gitignore_matches(folder, file) for folder in folders)

    def _repository_at(self, top: Path) -> Repository:
        if top not in self._repositories:
            self._repositories[top] = Repository(top)
        return self._repositories[top]


def _is_git_folder(name: str) -> bool:
    """Whether the name may mean `.git`. Some systems ignore case, or trailing dots and spaces."""
    return name.casefold().rstrip(". ") == ".git"


def _gitignore_matches(folder: Path, file: Path) -> bool:
    """Whether the folder's .gitignore matches the file. One that cannot be parsed matches every file."""
    gitignore = folder / ".gitignore"
    try:
        if not gitignore.exists():
            return False
        patterns = GitIgnoreSpec.from_lines(read_text(gitignore).casefold().splitlines())
        return patterns.match_file(file.relative_to(folder).as_posix().casefold())
    except (OSError, ValueError):
        return True
