"""Which files a path that is written in a page may reach."""

from collections.abc import Iterable
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.repository import Repository


class PathGuard:
    """Admits what anyone who can clone the repositories could read, and nothing else."""

    def __init__(self, repositories: Iterable[Repository]) -> None:
        self._repositories = {each.root: each for each in repositories}
        self._roots = [root.resolve() for root in self._repositories]

    def admit(self, file: Path) -> Path:
        """Where the file really is. Raises SourceError if a page may not read it."""
        try:
            real = file.resolve()
        except (OSError, RuntimeError, ValueError):
            raise SourceError(f"{relative(file)} is no usable path") from None
        roots = [root for root in self._roots if real.is_relative_to(root)]
        if not roots:
            raise SourceError(f"{relative(file)} is outside the repository; name its repository in `repos`")
        root = max(roots, key=lambda root: len(root.parts))
        if any(part.casefold().rstrip(". ") == ".git" for part in real.relative_to(root).parts):
            raise SourceError(f"{relative(file)} is in .git, which a page may not read")
        if self._is_ignored(real, root):
            raise SourceError(f"{relative(file)} is ignored by git; only the config may name such a file")
        return real

    def admits(self, file: Path) -> bool:
        try:
            return bool(self.admit(file))
        except SourceError:
            return False

    def _is_ignored(self, file: Path, root: Path) -> bool:
        """Each repository on the way has a say, so a submodule's ignored files are out of reach too."""
        folders = [folder for folder in file.parents if folder.is_relative_to(root)]
        try:
            tops = [folder for folder in folders if folder == root or (folder / ".git").exists()]
            return any(self._repository(top).ignores(file) for top in tops)
        except (SourceError, OSError):
            return any(_lists(folder, file) for folder in folders)

    def _repository(self, top: Path) -> Repository:
        if top not in self._repositories:
            self._repositories[top] = Repository(top)
        return self._repositories[top]


def _lists(folder: Path, file: Path) -> bool:
    """Whether the folder's .gitignore names the file, for a source archive or a machine with no git."""
    from pathspec import GitIgnoreSpec

    try:
        lines = read_text(rules).casefold().splitlines() if (rules := folder / ".gitignore").exists() else []
        return GitIgnoreSpec.from_lines(lines).match_file(file.relative_to(folder).as_posix().casefold())
    except (OSError, ValueError):
        return True
