"""Find the files that a page includes, as the site's extensions and plugins would."""

import re
from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute, read_text
from mkdocs_factcheck.findings import Finding, Span
from mkdocs_factcheck.pages import CodeBlock, Page
from mkdocs_factcheck.pages.include_directives import (
    directives_in_code,
    find_directives,
    included_names,
    includes_one_whole_file,
)
from mkdocs_factcheck.pages.markers import may_hold_markers
from mkdocs_factcheck.project import Project

_GLOB_SIGNS = re.compile(r"[*?\[]")


@dataclass(frozen=True, slots=True)
class Includes:
    """What a page includes.

    Attributes:
        files: The files that are checked with the page.
        unread: The directives that insert text from none of those files.
        refused: A finding for each directive that names a file which a page may not read.
    """

    files: tuple[Path, ...] = ()
    unread: tuple[Span, ...] = ()
    refused: tuple[Finding, ...] = ()


class IncludeResolver:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._site = project.site
        self._is_excluded = self._site.matcher(self._site.options.exclude)
        self._snippets = self._site.extension("pymdownx.snippets") or {}

    def auto_appended(self) -> list[Path]:
        """Return the snippets that the config adds to every page."""
        files: list[Path] = []
        for name in _as_names(self._snippets.get("auto_append")):
            files += self._find(name, self._snippet_folders(None))
        return self._site.without_excluded(filter(_is_prose, files))

    def includes_of(self, page: Page) -> Includes:
        """Return the files that the page includes, and the directives that could not be followed."""
        files: list[Path] = []
        unread: list[Span] = []
        refused: list[Finding] = []
        for directive in find_directives(page):
            named = self._named_files(directive.text, page.file)
            try:
                readable = [file for file in named if _is_prose(self._project.guard.admit(file))]
            except SourceError as error:
                readable = []
                refused.append(
                    Finding("cannot-check", directive, f"the included text was not checked: {error}")
                )
            checked = [file for file in readable if not self._is_excluded(file)]
            files += [self._site.link_target(file) for file in checked]
            if not named or checked != named:
                unread.append(directive)
        return Includes(tuple(dict.fromkeys(files)), tuple(unread), tuple(refused))

    def named_files(self, page: Page) -> list[Path]:
        """Return every file that the page includes, of any type, in its prose or in a code block."""
        directives = [span.text for span in find_directives(page)]
        for code in page.code_blocks:
            directives += directives_in_code(code)
        return [file for directive in directives for file in self._named_files(directive, page.file)]

    def expand(self, code: CodeBlock, includer: Path) -> CodeBlock:
        """If a code block only includes one whole file, return that file as a block; else return `code`."""
        if not includes_one_whole_file(code.text):
            return code
        files = self._named_files(code.text.strip(), includer)
        if len(files) != 1 or not self._project.guard.admits(files[0]) or self._is_excluded(files[0]):
            return code
        try:
            included = self._project.text(files[0])
        except SourceError:
            return code
        self._project.watched.add(included.file)
        return code.showing(included, 0, len(included.source))

    def _named_files(self, directive: str, includer: Path) -> list[Path]:
        files: list[Path] = []
        for name, is_snippet in included_names(directive):
            if is_snippet:
                files += self._find(name, self._snippet_folders(includer))
            else:
                files += self._find(name, self._include_folders(name, includer))
        return files

    def _snippet_folders(self, includer: Path | None) -> list[Path]:
        folders = []
        for base in _as_names(self._snippets.get("base_path", ".")):
            # These are the forms of MkDocs' `!relative` tag. An empty one is the page's own folder.
            path = base.replace("$config_dir", ".").replace("$docs_dir", str(self._site.docs_dir or "."))
            if path:
                folders.append(self._site.root / path)
            elif includer:
                folders.append(includer.parent)
        return folders

    def _include_folders(self, name: str, includer: Path) -> list[Path]:
        root = self._site.root
        folders = [includer.parent] if name.startswith(("./", "../")) else []
        macros = self._site.plugin("macros") or {}
        folders += [root / folder for folder in _as_names(macros.get("include_dir"))]
        return [*folders, self._site.docs_dir or root, root]

    def _find(self, name: str, folders: list[Path]) -> list[Path]:
        """Return the files of that name or glob in the first folder that has any."""
        try:
            for folder in folders:
                files = self._find_in(folder, name)
                if files:
                    return files
        except (OSError, ValueError):
            pass  # The name is not a valid path.
        return []

    def _find_in(self, folder: Path, name: str) -> list[Path]:
        file = absolute(folder / name)
        if file.is_file():
            return [file]
        # A glob that starts outside the site could walk the whole disk.
        if _GLOB_SIGNS.search(name) and file.is_relative_to(self._site.root):
            return self._site.glob([str(file.relative_to(self._site.root))])
        return []


def _is_prose(file: Path) -> bool:
    """Whether to check the file as Markdown: it is Markdown, or it may contain markers."""
    if file.name.endswith(MARKDOWN):
        return True
    try:
        return may_hold_markers(read_text(file))
    except SourceError:
        return False


def _as_names(option: object) -> list[str]:
    """Return another plugin's option, which may be one name or several, as a list."""
    if option is None:
        return []
    names = option if isinstance(option, list) else [option]
    return [str(name or "") for name in names]
