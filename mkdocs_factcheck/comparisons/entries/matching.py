"""Decide which declarations an entry documents.

A name such as `timeout` is declared in many places, and other tools have one too. So an entry is matched
together with its siblings: it belongs to the scope in which most of them are declared.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind
from mkdocs_factcheck.comparisons.entries.parameters import parameters_of_section
from mkdocs_factcheck.comparisons.entries.references import References
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.entries import EntryGroup, ReferenceEntry, StatedText, find_entry_groups
from mkdocs_factcheck.mentions.entries.names import is_distinctive
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

_UPPER_CASE = re.compile(r"[A-Z][A-Z0-9_]+")


@dataclass(frozen=True, slots=True)
class EntryMatch:
    """An entry, the name by which it is known, and its declarations. An unknown entry has none.

    `may_be_namesake` says that its siblings are declared together, and it alone is declared elsewhere.
    """

    entry: ReferenceEntry
    name: StatedText
    declarations: tuple[Declaration, ...]
    may_be_namesake: bool = False


@dataclass(frozen=True, slots=True)
class MatchedGroup:
    """Sibling entries whose names have one style. `scope` is the one that declares most of them, if any."""

    page: Page
    form: str
    kind: DeclarationKind
    scope: str | None
    matches: tuple[EntryMatch, ...]
    is_reference: bool

    @property
    def declarations(self) -> list[Declaration]:
        return [declaration for match in self.matches for declaration in match.declarations]


def match_groups(project: Project, page: Page, references: References) -> Iterator[MatchedGroup]:
    """Yield the page's groups of entries, each matched with the kind of declaration that fits best."""
    matcher = _Matcher(project, page, references)
    for group in find_entry_groups(page):
        by_kinds: defaultdict[tuple[DeclarationKind, ...], list[ReferenceEntry]] = defaultdict(list)
        for entry in group.entries:
            if _is_about_today(project, page, entry):
                by_kinds[_possible_kinds(main_name(entry).text)].append(entry)
        for kinds, entries in by_kinds.items():
            candidates = [matcher.match(group, entries, kind) for kind in kinds]
            if DeclarationKind.SETTING in kinds and any(entry.defaults for entry in entries):
                candidates.append(matcher.match_parameters(group, entries))
            yield max(candidates, key=_count_declared)


def main_name(entry: ReferenceEntry) -> StatedText:
    """Return the first name that is not a one-letter flag."""
    long_names = [name for name in entry.names if not re.fullmatch(r"-\w", name.text)]
    return (long_names or entry.names)[0]


def _is_about_today(project: Project, page: Page, entry: ReferenceEntry) -> bool:
    block = page.block_at(page.source_offset(entry.names[0].prose_start))
    return block is not None and not page_kinds.describes_past(project, page, block)


def _possible_kinds(name: str) -> tuple[DeclarationKind, ...]:
    if name.startswith("-"):
        return (DeclarationKind.OPTION,)
    if _UPPER_CASE.fullmatch(name):
        return DeclarationKind.ENV, DeclarationKind.SETTING
    return (DeclarationKind.SETTING,)


def _count_declared(group: MatchedGroup) -> int:
    return sum(1 for match in group.matches if match.declarations)


class _Matcher:
    def __init__(self, project: Project, page: Page, references: References) -> None:
        self._project = project
        self._page = page
        self._references = references
        self._is_reference = references.is_reference(page)
        self._in_sources: dict[DeclarationKind, set[Declaration]] = {}

    def match(
        self, group: EntryGroup, entries: Sequence[ReferenceEntry], kind: DeclarationKind
    ) -> MatchedGroup:
        """Match the entries with declarations of one kind. A common name needs declared siblings to match."""
        found = [self._lookup(kind, main_name(entry).text) for entry in entries]
        entries_by_scope: Counter[str] = Counter()
        for declarations in found:
            entries_by_scope.update(dict.fromkeys(declaration.parent for declaration in declarations).keys())
        scope = _common_scope(entries_by_scope, len(entries))

        matches = []
        for entry, declarations in zip(entries, found, strict=True):
            name = main_name(entry)
            nearest = _in_most_used_scopes(declarations, entries_by_scope)
            is_beside_siblings = scope is not None and any(
                entries_by_scope[declaration.parent] > 1 for declaration in nearest
            )
            is_in_reference_source = (
                self._is_reference and group.form != "list" and self._sources(kind).intersection(nearest)
            )
            if not (is_distinctive(name.text) or is_beside_siblings or is_in_reference_source):
                nearest = ()
            is_apart = scope is not None and not is_beside_siblings and not is_in_reference_source
            matches.append(EntryMatch(entry, name, nearest, is_apart and kind is DeclarationKind.SETTING))
        return MatchedGroup(self._page, group.form, kind, scope, tuple(matches), self._is_reference)

    def match_parameters(self, group: EntryGroup, entries: Sequence[ReferenceEntry]) -> MatchedGroup:
        """Match the entries with the parameters of the class or function in a heading above them."""
        matches = []
        for entry in entries:
            name = main_name(entry)
            block = self._page.block_at(name.span.start)
            parameters = []
            if block and entry.defaults:
                parameters = parameters_of_section(self._project.code, self._page, block)
            named = [parameter for parameter in parameters if name.text in parameter.names]
            matches.append(EntryMatch(entry, name, tuple(named)))
        kind = DeclarationKind.SYMBOL
        return MatchedGroup(self._page, group.form, kind, None, tuple(matches), self._is_reference)

    def _lookup(self, kind: DeclarationKind, name: str) -> Sequence[Declaration]:
        """Return the declarations of a name. On a reference page, those of its own sources come first."""
        found = self._project.code.lookup(kind, name).found
        if not self._is_reference:
            return found
        return [declaration for declaration in found if declaration in self._sources(kind)] or found

    def _sources(self, kind: DeclarationKind) -> set[Declaration]:
        if kind not in self._in_sources:
            self._in_sources[kind] = set(self._references.declared_for(self._page, kind))
        return self._in_sources[kind]


def _common_scope(entries_by_scope: Counter[str], entries: int) -> str | None:
    """Return the scope that declares at least two of the entries, and at least half."""
    for scope, declared in entries_by_scope.most_common(1):
        if declared >= 2 and 2 * declared >= entries:
            return scope
    return None


def _in_most_used_scopes(
    declarations: Sequence[Declaration], entries_by_scope: Counter[str]
) -> tuple[Declaration, ...]:
    most = max((entries_by_scope[declaration.parent] for declaration in declarations), default=0)
    return tuple(declaration for declaration in declarations if entries_by_scope[declaration.parent] == most)
