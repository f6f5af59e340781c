"""The words of a project's Python code, found without parsing it."""

import re
from collections import defaultdict
from functools import cached_property

from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

_WORD = re.compile(r"[A-Za-z_]\w+", re.ASCII)
# These start with a literal, which lets the search skip ahead.
_CLASS = re.compile(r"class (\w+) ?[(:\[]")
_FUNCTION = re.compile(r"def (\w+) ?[(\[]")
_ASSIGNED = re.compile(r"\n *(?:self\.)?(\w+)(?:: | ?= ?[^=])")
_IMPORTED = re.compile(r"import (\([^()]*\)|.*)")
_PARAMETERS = re.compile(r"def \w+\(([^()\"']*)")
_SET_ATTRIBUTE = re.compile(r"\.(\w+)(?:: [^=\n]*)? = ")


class Vocabulary:
    """A fast, approximate index of the names in the Python code, and of where they are defined."""

    def __init__(self, tree: SourceTree) -> None:
        files = [tree.file(path) for path in tree.paths if path.endswith((".py", ".pyi"))]
        self._files = [file for file in files if file]

    @cached_property
    def words(self) -> set[str]:
        """Every word, also in comments and strings."""
        return self._find_all(_WORD)

    @cached_property
    def declared(self) -> frozenset[str]:
        """The names that are defined, assigned, imported or taken as parameters anywhere."""
        listed = _WORD.findall(" ".join(self._find_all(_IMPORTED) | self._find_all(_PARAMETERS)))
        return frozenset([*self._classes, *self._functions, *self._find_all(_ASSIGNED), *listed])

    @cached_property
    def assigned_attributes(self) -> set[str]:
        """The attributes that are set on any object, as in `request.user = …`."""
        return self._find_all(_SET_ATTRIBUTE)

    def class_locations(self, name: str) -> list[CodeLocation]:
        return [_locate(file, offset) for file, offset in self._classes.get(name, [])]

    def function_locations(self, name: str) -> list[CodeLocation]:
        return [_locate(file, offset) for file, offset in self._functions.get(name, [])]

    def first_location(self, name: str) -> CodeLocation | None:
        """Return where a class or function of this name is defined."""
        places = self._classes.get(name) or self._functions.get(name)
        return _locate(*places[0]) if places else None

    @cached_property
    def _classes(self) -> dict[str, list[tuple[SourceFile, int]]]:
        return self._offsets_by_name(_CLASS)

    @cached_property
    def _functions(self) -> dict[str, list[tuple[SourceFile, int]]]:
        return self._offsets_by_name(_FUNCTION)

    def _find_all(self, pattern: re.Pattern[str]) -> set[str]:
        found: set[str] = set()
        for file in self._files:
            found.update(pattern.findall(file.text))
        return found

    def _offsets_by_name(self, pattern: re.Pattern[str]) -> dict[str, list[tuple[SourceFile, int]]]:
        places = defaultdict(list)
        for file in self._files:
            for match in pattern.finditer(file.text):
                places[match[1]].append((file, match.start()))
        return dict(places)


def _locate(file: SourceFile, offset: int) -> CodeLocation:
    return file.location(file.text.count("\n", 0, offset) + 1)
