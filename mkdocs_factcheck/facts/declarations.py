"""Read a fact from the code index: the default or the choices of an option, variable, setting or symbol."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.codebase.model import CodeLocation, Declaration, DeclarationKind, Lookup
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.selectors import Match
from mkdocs_factcheck.values.expected import Expected
from mkdocs_factcheck.wording import join_some

_EMPTY = '""'
_KINDS = {
    "env": DeclarationKind.ENV,
    "option": DeclarationKind.OPTION,
    "setting": DeclarationKind.SETTING,
    "symbol": DeclarationKind.SYMBOL,
}


@dataclass(frozen=True, slots=True)
class DeclaredValue:
    match: Match
    location: CodeLocation


@dataclass(frozen=True, slots=True)
class _Search:
    """Where to look. `path` is a file or folder from the top of the repository, or None for all of it."""

    kind: DeclarationKind
    repo: str | None
    path: str | None

    def covers(self, repo: str | None, path: str) -> bool:
        if repo != self.repo:
            return False
        return self.path in (None, ".", path) or path.startswith(f"{self.path}/")

    def wants(self, tree: SourceTree, path: str) -> bool:
        return self.covers(tree.repo, path)


class DeclarationReader:
    """Reads facts from the code index. Thousands may cite one file, so its names are indexed once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lookups: dict[_Search, tuple[Lookup, dict[str, list[Declaration]]]] = {}

    def read(self, spec: FactSpec, file: Path | None) -> DeclaredValue:
        """Return the one default or list of choices. Raises SourceError if the code does not show it."""
        [selector] = spec.given(*_KINDS)
        name: str = getattr(spec, selector)
        root = self._project.repository_named(spec.repo).root
        search = _Search(_KINDS[selector], spec.repo, relative(file, root) if file else None)
        found = self._find(search, name)
        if not found:
            raise self._not_found(search, name)
        for declaration in found:
            self._project.watched.add(root / declaration.location.path)
            if declaration.default:
                self._project.watched.add(root / declaration.default.location.path)
        return _choices_of(found, name) if spec.choices else _default_of(found, name)

    def _find(self, search: _Search, name: str) -> Sequence[Declaration]:
        _, by_name = self._declared(search)
        if name in by_name:
            return by_name[name]
        found: Sequence[Declaration] = ()
        if search.kind is DeclarationKind.OPTION and " " in name:
            found = self._option_of_command(name.split())
        elif search.kind is DeclarationKind.SETTING and "." in name:
            found = self._project.code.lookup(search.kind, name).found
        elif search.kind is DeclarationKind.SYMBOL and "." in name:
            owner, _, member = name.rpartition(".")
            scopes = {declaration.scope for declaration in self._find(search, owner)}
            found = [declaration for declaration in by_name.get(member, ()) if declaration.parent in scopes]
        return [item for item in found if search.covers(item.location.repo, item.location.path)]

    def _option_of_command(self, words: list[str]) -> list[Declaration]:
        """Return the option at the end of words such as `pip install --index-url`."""
        code = self._project.code
        first, *subcommands, option = words
        commands = list(code.lookup(DeclarationKind.COMMAND, first).found)
        for word in subcommands:
            commands = self._members(DeclarationKind.COMMAND, commands, word)
        return self._members(DeclarationKind.OPTION, commands, option)

    def _members(self, kind: DeclarationKind, owners: list[Declaration], name: str) -> list[Declaration]:
        members: list[Declaration] = []
        for owner in owners:
            if owner.scope:
                members += self._project.code.members(kind, owner.scope).named(name).found
        return members

    def _declared(self, search: _Search) -> tuple[Lookup, dict[str, list[Declaration]]]:
        """Return the declarations in the searched files, and an index of them by name."""
        if search not in self._lookups:
            lookup = self._project.code.in_files(search.kind, search.wants)
            by_name = defaultdict(list)
            for declaration in lookup.found:
                for name in declaration.names:
                    by_name[name].append(declaration)
            self._lookups[search] = lookup, dict(by_name)
        return self._lookups[search]

    def _not_found(self, search: _Search, name: str) -> SourceError:
        lookup, by_name = self._declared(search)
        *command, last = name.split()
        if command and last in by_name:
            return SourceError(f"no command `{' '.join(command)}` was found to have the option `{last}`")
        hint = did_you_mean(last, by_name)
        where = search.path or "the code"
        problem = f"no {search.kind} `{name}` was found in {where}{hint}"
        unknown = lookup.named(last).unknown
        if unknown and not hint:
            problem += f"; it may be declared at {_place(unknown[0].location)}, but {unknown[0].reason}"
        return SourceError(problem)


def _default_of(found: Sequence[Declaration], name: str) -> DeclaredValue:
    defaults = [declaration.default for declaration in found if declaration.default]
    if len(defaults) < len(found):
        computed = next(declaration for declaration in found if declaration.default is None)
        advice = "; name the file that declares the default with `file`" if defaults else ""
        raise SourceError(
            f"the code does not show the value of `{name}` at {_place(computed.location)}{advice}"
        )
    first = defaults[0]
    if not all(Expected(first.text).equals(default.text) for default in defaults):
        values = (f"{default.text or _EMPTY} at {_place(default.location)}" for default in defaults)
        raise _ambiguous(name, "defaults", join_some(values, most=8))
    return DeclaredValue(Match(first.text or _EMPTY, first.location.quote), first.location)


def _choices_of(found: Sequence[Declaration], name: str) -> DeclaredValue:
    locations = {declaration.choices: declaration.location for declaration in found if declaration.choices}
    if not locations:
        raise SourceError(f"the code does not show the choices of `{name}` at {_place(found[0].location)}")
    if len(set(map(frozenset, locations))) > 1:
        values = (f"{', '.join(choices)} at {_place(location)}" for choices, location in locations.items())
        raise _ambiguous(name, "choices", join_some(values, "; ", most=8))
    choices, location = next(iter(locations.items()))
    return DeclaredValue(Match(", ".join(choices), location.quote, items=choices), location)


def _ambiguous(name: str, what: str, listing: str) -> SourceError:
    advice = "name its `file`"
    if name.startswith("-"):
        advice += f', or its command: option="COMMAND {name}"'
    return SourceError(f"`{name}` has different {what} ({listing}); {advice}")


def _place(location: CodeLocation) -> str:
    return f"{location.path}:{location.line}"
