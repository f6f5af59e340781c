"""The settings of the index as trees, in which `cache.ttl` is the key `ttl` below the key `cache`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from mkdocs_factcheck.codebase.model import ANY_KEY, Declaration, DeclarationKind, UnknownNames
from mkdocs_factcheck.codebase.source_words import SourceWords
from mkdocs_factcheck.comparisons.typos import typo_corrections
from mkdocs_factcheck.project import Project

# A name of several words, which two tools are less likely to share.
COMPOUND_NAME = re.compile(r"[a-z][A-Z]|[^\W_][-_][^\W_]")
_SEARCHED_SUFFIXES = (".py", ".go", ".rs", ".ts", ".js", ".yaml", ".yml")
_SETTING = DeclarationKind.SETTING
# In the id of a scope that only groups dotted names, this separates their real scope from their prefix.
_PREFIX_MARK = "\0"


@dataclass(frozen=True)
class AllowedKeys:
    """The keys of one mapping. Where the code has several candidates for it, a key of any of them counts."""

    by_name: dict[str, list[Declaration]]
    unknown: tuple[UnknownNames, ...] = ()

    def named(self, name: str) -> list[Declaration]:
        return self.by_name.get(name) or self.by_name.get(ANY_KEY, [])

    def rules_out(self, name: str) -> bool:
        """Whether the code certainly has no such key here."""
        may_exist = self.named(name) or any(names.could_be(name) for names in self.unknown)
        return bool(self.by_name) and not may_exist


class SettingTrees:
    """Looks up the keys that the code allows at each level of its configuration.

    The index is read on first use, so a site with no samples does not pay for it.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._keys: dict[frozenset[str], AllowedKeys] = {}

    @property
    def words(self) -> SourceWords:
        return self._project.code.words

    def scopes_with(self, name: str) -> list[str]:
        """Return the scopes that declare a key, or a dotted name that starts with it."""
        return list(self._scopes_by_name.get(name, ()))

    def keys_in(self, scopes: Iterable[str]) -> AllowedKeys:
        scopes = frozenset(scopes)
        if scopes not in self._keys:
            self._keys[scopes] = self._read_keys(scopes)
        return self._keys[scopes]

    def keys_below(self, declarations: Iterable[Declaration]) -> AllowedKeys:
        return self.keys_in(declaration.scope for declaration in declarations if declaration.scope)

    def misspelt_keys(self, name: str) -> AllowedKeys:
        """Return the keys, in any scope, of which the name is a typo."""
        meant = typo_corrections(name, self._scopes_by_name)
        if not meant or self.words.has_in_any_spelling(name):
            return AllowedKeys({})
        return AllowedKeys({key: self.keys_in(self.scopes_with(key)).by_name[key] for key in meant})

    def is_looked_up(self, name: str) -> bool:
        """Whether the code uses the name as a key in a call, an index or a map."""
        string = rf"""["']{re.escape(name)}["']"""
        # `get("ttl")`, `config["ttl"]`, `"ttl": 5`, `"ttl" in config`
        as_key = re.compile(
            rf"(?i:get\w*|pop|key\w*|setdefault)\(\s*{string}|\w\[{string}\]|{string}(?:: | in )"
        )
        return any(as_key.search(file.text) for file in self.words.files_by_string.get(name, ()))

    def is_quoted_in_code(self, name: str) -> bool:
        """Whether any source file, even a generated one, has the name as a string or in a struct tag."""
        for tree in self._project.code.trees:
            for text, suffix in product((f'"{name}"', f'"{name},'), _SEARCHED_SUFFIXES):
                if tree.paths_containing(text, suffix):
                    return True
        return False

    def is_word_in_code(self, name: str) -> bool:
        """Whether a source file or a manifest has the name. It may then be a key that is not indexed."""
        as_word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        for tree in self._project.code.trees:
            paths = [path for suffix in _SEARCHED_SUFFIXES for path in tree.paths_containing(name, suffix)]
            if any(as_word.search(tree.read(path).text) for path in paths):
                return True
        return False

    @cached_property
    def _scopes_by_name(self) -> dict[str, dict[str, None]]:
        scopes: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for declaration in self._project.code.all(_SETTING).found:
            for name in declaration.names:
                scopes[name][declaration.parent] = None
                scopes[name.partition(".")[0]][declaration.parent] = None
        return scopes

    def _read_keys(self, scopes: frozenset[str]) -> AllowedKeys:
        by_name = defaultdict(list)
        unknown: list[UnknownNames] = []
        for scope in sorted(scopes):
            real_scope, _, prefix = scope.partition(_PREFIX_MARK)
            members = self._project.code.members(_SETTING, real_scope)
            unknown += [names for names in members.unknown if not prefix or _may_start_with(names, prefix)]
            for declaration in members.found:
                for full_name in declaration.names:
                    if not full_name.startswith(prefix):
                        continue
                    name = full_name.removeprefix(prefix)
                    by_name[name].append(declaration)
                    first, dot, _ = name.partition(".")
                    if dot:
                        group = f"{real_scope}{_PREFIX_MARK}{prefix}{first}."
                        by_name[first].append(replace(declaration, scope=group, choices=None))
            if prefix:
                unknown = [replace(names, pattern=".*") for names in unknown]
        return AllowedKeys(dict(by_name), tuple(unknown))


def _may_start_with(names: UnknownNames, prefix: str) -> bool:
    return names.could_be(f"{prefix}key") or names.pattern.replace("\\", "").startswith(prefix)
