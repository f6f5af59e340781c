"""Look up what the code declares. Each kind of declaration is read when it is first asked for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mkdocs_factcheck import parallel
from mkdocs_factcheck.codebase.file_entries import entries_of
from mkdocs_factcheck.codebase.model import (
    ANY_KEY,
    Declaration,
    DeclarationKind,
    IndexEntry,
    Lookup,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.reader import CodeReader, all_readers
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.source_words import SourceWords
from mkdocs_factcheck.sources.cache import Cache

# A reader's name, a repository's name and a path.
_ReaderAndFile = tuple[str, str | None, str]


@dataclass
class _Table:
    """The entries of one kind, arranged for lookups."""

    declarations: list[Declaration] = field(default_factory=list)
    unknown: list[UnknownNames] = field(default_factory=list)
    by_name: defaultdict[str, list[Declaration]] = field(default_factory=lambda: defaultdict(list))
    by_parent: defaultdict[str, list[Declaration]] = field(default_factory=lambda: defaultdict(list))
    included: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, entry: IndexEntry) -> None:
        match entry:
            case Declaration():
                self.declarations.append(entry)
                self.by_parent[entry.parent].append(entry)
                for name in entry.names:
                    self.by_name[name].append(entry)
            case ScopeInclusion():
                self.included[entry.parent].append(entry.included)
            case UnknownNames():
                self.unknown.append(entry)


class CodeIndex:
    """The declarations of some repositories: a project's own, and those related to it."""

    def __init__(self, trees: Sequence[SourceTree], cache: Cache) -> None:
        self.trees = trees
        self.words = SourceWords(trees)
        self._cache = cache
        self._tables: dict[DeclarationKind, _Table] = {}
        self._entries: dict[_ReaderAndFile, list[IndexEntry]] = {}

    def all(self, kind: DeclarationKind) -> Lookup:
        """Return every declaration of a kind, and all its `UnknownNames`."""
        table = self._table(kind)
        return Lookup(tuple(table.declarations), tuple(table.unknown))

    def lookup(self, kind: DeclarationKind, name: str) -> Lookup:
        """Return the declarations of a name, in any scope. A setting's name may be a path: `cache.ttl`.

        `UnknownNames` that are limited to one scope are left out. `members` returns those.
        """
        table = self._table(kind)
        found = table.by_name.get(name, [])
        if not found and kind is DeclarationKind.SETTING and "." in name:
            nested = self._lookup_path(name)
            if not nested.is_absent:
                return nested
        unknown = [names for names in table.unknown if not names.parent and names.could_be(name)]
        return Lookup(tuple(found), tuple(unknown))

    def members(self, kind: DeclarationKind, scope: str) -> Lookup:
        """Return the members of a scope, with those of the scopes that it includes."""
        table = self._table(kind)
        scopes = [scope]
        for outer in scopes:  # The list grows as inclusions are followed.
            for inner in table.included.get(outer, []):
                if inner not in scopes:
                    scopes.append(inner)
        found = [declaration for parent in scopes for declaration in table.by_parent.get(parent, [])]
        unknown = [names for names in table.unknown if names.parent is None or names.parent in scopes]
        return Lookup(tuple(found), tuple(unknown))

    def in_files(self, kind: DeclarationKind, is_wanted: Callable[[SourceTree, str], bool]) -> Lookup:
        """Return what the wanted files declare. Other files are read only if these refer to them."""
        table = self._build_table(kind, is_wanted)
        return Lookup(tuple(table.declarations), tuple(table.unknown))

    def read_in_parallel(self, kinds: set[DeclarationKind], characters: int) -> None:
        """Index these kinds now, in a process pool, so that later lookups parse nothing.

        `characters` is the size of the work, from which `parallel` decides whether to use a pool.
        """
        readers = [reader for reader in all_readers() if reader.kinds & kinds]
        files = [(tree, path) for tree in self.trees for path in tree.paths]

        def read_file(file: tuple[SourceTree, str]) -> dict[_ReaderAndFile, list[IndexEntry]]:
            tree, path = file
            return {
                (reader.name, tree.repo, path): entries_of(reader, path, tree, self._cache)
                for reader in readers
                if reader.paths.search(path)
            }

        self._cache.close()  # A database connection must not cross a fork.
        for entries in parallel.map_in_processes(read_file, files, characters=characters):
            self._entries.update(entries)

    def _lookup_path(self, path: str) -> Lookup:
        """Look up a dotted setting such as `cache.ttl`, one key at a time."""
        kind = DeclarationKind.SETTING
        first, *rest = path.split(".")
        found = self._table(kind).by_name.get(first, [])
        unknown: list[UnknownNames] = []
        for key in rest:
            scopes = dict.fromkeys(declaration.scope for declaration in found if declaration.scope)
            found = []
            for scope in scopes:
                members = self.members(kind, scope)
                named = members.named(key)
                found += named.found or members.named(ANY_KEY).found
                unknown += named.unknown
        return Lookup(tuple(found), tuple(unknown))

    def _table(self, kind: DeclarationKind) -> _Table:
        if kind not in self._tables:
            self._tables[kind] = self._build_table(kind, lambda tree, path: True)
        return self._tables[kind]

    def _build_table(self, kind: DeclarationKind, is_wanted: Callable[[SourceTree, str], bool]) -> _Table:
        table = _Table()
        readers = [reader for reader in all_readers() if kind in reader.kinds]
        for tree in self.trees:
            paths = [path for path in tree.paths if is_wanted(tree, path)]
            for entry in self._read(readers, tree, paths):
                if entry.kind is kind:
                    table.add(entry)
        return table

    def _read(
        self, readers: Iterable[CodeReader], tree: SourceTree, paths: list[str]
    ) -> Iterator[IndexEntry]:
        for reader in readers:
            for path in filter(reader.paths.search, paths):
                key = (reader.name, tree.repo, path)
                if key not in self._entries:
                    self._entries[key] = entries_of(reader, path, tree, self._cache)
                yield from self._entries[key]
