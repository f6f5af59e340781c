"""The files that a page pulls in through snippets, include-markdown, macros or markdown-include."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs_factcheck.config.site import MARKDOWN, plugin_settings
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute, read_text
from mkdocs_factcheck.findings import Finding, Span
from mkdocs_factcheck.pages import CodeBlock, Page
from mkdocs_factcheck.pages.excerpt import is_in_code, prose_offset
from mkdocs_factcheck.pages.markers import may_hold_markers
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.text.characters import normalize_spaces

_SCISSORS = re.compile(r"-++8<-++")
# Behind a snippet's name may stand a range of lines or the name of a section.
_PART = re.compile(r"(?::-?\d*+(?::-?\d*+)?(?>(?:,-?\d*+(?::-?\d*+)?)*)|:[a-z][\w-]*+)$", re.IGNORECASE)
_INCLUDE = re.compile(r"""\{%-?\s*+include(?:-markdown)?\s++(["'])(.+?)\1|\{!\s*+(.+?)\s*+!""")
_DIRECTIVE = re.compile(r"\{%-?\s*+include(?>(?:(?!\{%|%\}).){1,2000})%\}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Includes:
    """`unread` has the places where text is put that is in none of the `files`."""

    files: tuple[Path, ...] = ()
    unread: tuple[Span, ...] = ()
    refused: tuple[Finding, ...] = ()


class IncludeResolver:
    def __init__(self, project: Project) -> None:
        self._project, self._site = project, project.site

    def auto_appended(self) -> list[Path]:
        """The snippets that the config adds to every page."""
        files = (file for name in _names(self._snippets.get("auto_append")) for file in self._snippet(name))
        return self._site.without_excluded(file for file in files if _is_prose(file))

    def includes_of(self, page: Page) -> Includes:
        files: list[Path] = []
        unread: list[Span] = []
        refused: list[Finding] = []
        for span in _embeds(page):
            if span.text.lstrip("-8< ").startswith(("[start:", "[end:")):
                continue
            named = list(self._named(normalize_spaces(span.text), page.file))
            try:
                admitted = [file for file in named if _is_prose(self._project.guard.admit(file))]
            except SourceError as error:
                admitted = []
                refused.append(Finding("cannot-check", span, f"the included text was not checked: {error}"))
            checked = [file for file in admitted if not self._is_excluded(file)]
            files += map(self._site.link_target, checked)
            if not named or checked != named:
                unread.append(span)
        return Includes(tuple(dict.fromkeys(files)), tuple(unread), tuple(refused))

    def expand(self, code: CodeBlock, includer: Path) -> CodeBlock:
        """Return a code block that only includes one whole file as that file; any other as it is."""
        directive = code.text.strip()
        if "\n" in directive or not re.fullmatch(
            r"""-+8<-+ +["'][^:]+["']|\{!.*!\}|\{%-? *include +\S+ *-?%\}""", directive
        ):
            return code
        files = list(self._named(directive, includer))
        if len(files) != 1 or not self._project.guard.admits(files[0]):
            return code
        try:
            included = self._project.text(files[0])
        except SourceError:
            return code
        self._project.watched.add(included.file)
        return code.showing(included, 0, len(included.source))

    @cached_property
    def _is_excluded(self) -> Callable[[Path], bool]:
        return self._site.matcher(self._site.options.exclude)

    def _named(self, directive: str, includer: Path) -> Iterator[Path]:
        if _SCISSORS.match(directive):
            for line in directive.splitlines():
                name = _SCISSORS.sub("", line).strip(" \t>").strip("\"'")
                if name and not name.startswith(";"):
                    yield from self._snippet(_PART.sub("", name), includer.parent)
        elif include := _INCLUDE.match(directive):
            name = include[2] or include[3]
            folders = [includer.parent] if name.startswith(("./", "../")) else []
            yield from self._first(name, [*folders, *self._include_folders])

    def _snippet(self, name: str, *beside: Path) -> list[Path]:
        bases = _names(self._snippets.get("base_path", "."))
        folders: list[Path] = []
        for base in bases:  # These are the forms of MkDocs' `!relative` tag.
            path = base.replace("$config_dir", ".").replace("$docs_dir", str(self._site.docs_dir or "."))
            folders += [self._site.root / path] if path else beside
        return self._first(name, folders)

    def _first(self, name: str, folders: list[Path]) -> list[Path]:
        """The files of that name in the first folder that has any."""
        for folder in folders:
            try:
                if (file := absolute(folder / name)).is_file():
                    return [file]
                # A pattern that starts outside the site could walk the whole disk.
                is_pattern = re.search(r"[*?\[]", name) and file.is_relative_to(self._site.root)
                if is_pattern and (files := self._site.glob([str(file.relative_to(self._site.root))])):
                    return files
            except (OSError, ValueError):
                break
        return []

    @cached_property
    def _snippets(self) -> dict[str, Any]:
        settings = self._site.settings or {}
        found = plugin_settings(settings, "pymdownx.snippets", "markdown_extensions")
        if isinstance(nested := plugin_settings(settings, "pymdownx", "markdown_extensions"), dict):
            found = nested.get("snippets")  # In zensical.toml, the dot nests a table.
        return found if isinstance(found, dict) else {}

    @cached_property
    def _include_folders(self) -> list[Path]:
        macros = plugin_settings(self._site.settings or {}, "macros")
        own = _names(macros.get("include_dir")) if isinstance(macros, dict) else []
        root = self._site.root
        return [*(root / folder for folder in own), self._site.docs_dir or root, root]


def _embeds(page: Page) -> Iterator[Span]:
    """The blocks that stand for text from elsewhere, and the directives that do so within other text."""
    if not any(sign in page.source for sign in (":::", "8<", "{!", "{%")):
        return
    embeds = [(block.start, block.end) for block in page.layout.blocks if block.kind == "embed"]
    yield from (page.span(*embed) for embed in embeds)
    starts = {start for start, _ in embeds}
    for directive in _DIRECTIVE.finditer(page.source) if "{%" in page.source else ():
        span = page.span(*directive.span())
        is_shown = page.layout.prose.startswith("{%", prose_offset(page, span.start))
        if span.start not in starts and not is_shown and not is_in_code(page, span):
            yield span


def _is_prose(file: Path) -> bool:
    """A file of another kind, such as code, is read as Markdown only for the sake of its markers."""
    if file.name.endswith(MARKDOWN):
        return True
    try:
        text = read_text(file)
    except SourceError:
        return False
    return may_hold_markers(text)


def _names(value: object) -> list[str]:
    """Another plugin's option, which may be one name or several."""
    if value is None:
        return []
    return [str(each or "") for each in (value if isinstance(value, list) else [value])]
