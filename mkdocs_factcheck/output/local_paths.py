"""Keep the paths of the machine that built a site out of its pages."""

import re
from pathlib import Path

from mkdocs_factcheck.files import work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project

_NAMES_A_FOLDER = re.compile(r"/[^.]")
_NEVER_MATCHES = "(?!)"


class PathShortener:
    """Replaces the home folder, the repository and the related repositories in a text with short names."""

    def __init__(self, project: Project) -> None:
        self._short_names = _short_names_by_spelling(project)
        longest_first = sorted(self._short_names, key=len, reverse=True)
        spellings = "|".join(re.escape(spelling) for spelling in longest_first) or _NEVER_MATCHES
        self._pattern = re.compile(rf"(?<![\w./-])(?P<folder>{spellings})(?P<slash>/|(?![\w-]))")

    def shorten(self, text: str) -> str:
        if "/" not in text:
            return text
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, match: re.Match[str]) -> str:
        shortened = self._short_names[match["folder"]] + match["slash"]
        return "" if shortened == "./" else shortened


def _short_names_by_spelling(project: Project) -> dict[str, str]:
    """Return a short name for each absolute or relative path that would reveal this machine's layout."""
    repository = work_tree(project.root) or project.root
    folders = {Path.home(): "~"}
    for folder in project.related.values():
        folders[folder] = folder.name
    folders[repository] = relative(repository, project.root)
    folders[project.root] = "."

    runs_in_repository = Path.cwd().is_relative_to(repository)
    short_names = {}
    for folder, name in folders.items():
        if len(folder.parts) > 1:
            short_names[folder.as_posix()] = name
        # Messages also have paths from the working directory. Only those within the repository are public.
        is_public = runs_in_repository and folder.is_relative_to(repository)
        if not is_public and _NAMES_A_FOLDER.search(relative(folder)):
            short_names[relative(folder)] = name
    return short_names
