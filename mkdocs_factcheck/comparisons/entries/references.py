"""The option `references`: which pages document which source files, and what those pages lack."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from mkdocs_factcheck.codebase.model import ANY_KEY, Declaration, DeclarationKind, Lookup
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.config.options import Reference
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

_WORD = re.compile(r"[\w-]+")
_DOTTED_WORD = re.compile(r"[\w-]+(?:[./][\w-]+)+")


class _Documented(Protocol):
    @property
    def page(self) -> Page: ...
    @property
    def declarations(self) -> list[Declaration]: ...


@dataclass(eq=False)
class _ResolvedReference:
    option: Reference
    pages: list[Path]
    sources: set[Path]
    declared: dict[DeclarationKind, Lookup] = field(default_factory=dict)


class References:
    """The configured reference pages, each with the declarations in its source files."""

    def __init__(self, project: Project) -> None:
        self._project = project
        site = project.site
        self._references = [
            _ResolvedReference(option, site.reference_pages(option), set(site.glob(option.source)))
            for option in project.options.references
        ]

    def is_reference(self, page: Page) -> bool:
        return any(page.file in reference.pages for reference in self._references)

    def declared_for(self, page: Page, kind: DeclarationKind) -> list[Declaration]:
        """Return the declarations in the source files that a reference page documents."""
        declarations: list[Declaration] = []
        for reference in self._references:
            if page.file in reference.pages:
                declarations += self._declared(reference, kind).found
        return declarations

    def find_undocumented(self, groups: Sequence[_Documented]) -> Iterator[Finding]:
        """Report each declaration that its reference lacks, and each reference that checks nothing."""
        for reference in self._references:
            own_groups = [group for group in groups if group.page.file in reference.pages]
            documented = [declaration for group in own_groups for declaration in group.declarations]
            if self._project.is_partial and not own_groups:
                continue
            problem = self._why_unusable(reference, documented)
            if problem:
                span = self._project.config_span(reference.option.page, "references")
                yield Finding(
                    "cannot-check", span, f"`references` checks nothing: {problem}", level=Level.WARN
                )
            else:
                yield from self._undocumented(reference, own_groups[0].page, documented)

    def _why_unusable(self, reference: _ResolvedReference, documented: list[Declaration]) -> str | None:
        page, sources = reference.option.page, ", ".join(reference.option.source)
        if not reference.pages:
            return f"there is no page at {page}"
        if not reference.sources:
            return f"there is no file at {sources}"
        is_checked_in_part = self._project.is_partial and len(reference.pages) > 1
        if not is_checked_in_part and not any(self._is_in_source(reference, found) for found in documented):
            return f"no entry of {page} is among the options, variables and settings found in {sources}"
        return None

    def _undocumented(
        self, reference: _ResolvedReference, page: Page, documented: list[Declaration]
    ) -> Iterator[Finding]:
        # A file may declare much else. Only the siblings of what the page documents belong on it.
        documented_scopes = {(declaration.kind, declaration.parent) for declaration in documented}
        mentioned = self._words_in(reference.pages) | {ANY_KEY}
        for kind in sorted({kind for kind, _ in documented_scopes}):
            for declaration in self._declared(reference, kind).found:
                is_expected = (kind, declaration.parent) in documented_scopes and not declaration.is_hidden
                if is_expected and mentioned.isdisjoint(declaration.names):
                    mentioned.update(declaration.names)
                    yield Finding(
                        "undocumented",
                        page.span(0, 0),
                        f"{reference.option.page} lacks the {kind} {declaration.name}",
                        "add an entry, or list the name in `known_names`",
                        expected=declaration.name,
                        evidence=(self._project.code_evidence(declaration.location),),
                    )

    def _words_in(self, files: list[Path]) -> set[str]:
        words: set[str] = set()
        for file in files:
            try:
                source = self._project.page(file).source
            except SourceError:  # That page has a finding of its own.
                continue
            words.update(_WORD.findall(source), _DOTTED_WORD.findall(source))
        return words

    def _declared(self, reference: _ResolvedReference, kind: DeclarationKind) -> Lookup:
        def is_source(tree: SourceTree, path: str) -> bool:
            return self._project.repository_named(tree.repo).root / path in reference.sources

        if kind not in reference.declared:
            reference.declared[kind] = self._project.code.in_files(kind, is_source)
        return reference.declared[kind]

    def _is_in_source(self, reference: _ResolvedReference, declaration: Declaration) -> bool:
        location = declaration.location
        return self._project.repository_named(location.repo).root / location.path in reference.sources
