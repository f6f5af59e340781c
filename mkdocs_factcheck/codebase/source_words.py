"""The words that the code has in quotes, found without parsing it.

Whatever the language or library, a name that users type usually appears in the code as a string.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from mkdocs_factcheck.codebase.model import CodeLocation
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree
from mkdocs_factcheck.text.near_names import normalize_name

_PROGRAM = re.compile(r"\.(?:py|go|rs|[jt]sx?|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|lua|sh)$")
_DATA = re.compile(r"\.(?:ya?ml|toml|json|cfg|ini|html|tmpl|tpl|j2|jinja2?|t?css|proto|sql)$")
_WORD = r"[A-Za-z_][\w./-]{0,60}+"
# A comma ends the name in a Go struct tag.
_QUOTED = re.compile(rf"""["']({_WORD})["',]""", re.ASCII)
# The text between consecutive strings of a list, a union of types or a block of constants.
_BETWEEN_STRINGS = re.compile(
    r"""
    [ ,|]*+                                             # separators
    (?> (?: (?: (?:\#|//) [^\n]*+ )? \n [ \t|]*+ )* )   # line ends, perhaps after comments
    (?: \w++ (?:[ ]++[\w.]++)? [ ]*+ = [ ] )?           # `JSON = `, or Go's `JSON Format = `
    """,
    re.VERBOSE,
)
_WHOLE_STRING = re.compile(rf"""["']({_WORD})["']""", re.ASCII)


@dataclass(frozen=True, slots=True)
class StringSeries:
    """Strings that follow each other, as the members of an enumeration do."""

    values: tuple[str, ...]
    location: CodeLocation


class SourceWords:
    """An index of the quoted words in the code of some repositories."""

    def __init__(self, trees: Sequence[SourceTree]) -> None:
        self._trees = trees
        self._series: dict[SourceFile, list[StringSeries]] = {}

    @cached_property
    def files_by_string(self) -> dict[str, list[SourceFile]]:
        """The files that have each word in quotes."""
        files = defaultdict(list)
        for file in self._files(_PROGRAM):
            if not file.is_generated:
                for word in dict.fromkeys(_QUOTED.findall(file.text)):
                    files[word].append(file)
        return dict(files)

    def has_in_any_spelling(self, name: str) -> bool:
        """Whether any path, code, template or data contains the name, ignoring case, `-` and `_`."""
        return normalize_name(name) in self._normalized_text

    def location(self, word: str, file: SourceFile | None = None) -> CodeLocation:
        """Return where a word first appears in quotes, in the given file or else in any."""
        file = file or self.files_by_string[word][0]
        offset = next(match.start() for match in _QUOTED.finditer(file.text) if match[1] == word)
        return _locate(file, offset)

    def series_in(self, file: SourceFile) -> list[StringSeries]:
        """Return each series of three or more consecutive strings in a file."""
        if file not in self._series:
            self._series[file] = [
                StringSeries(tuple(string[1] for string in run), _locate(file, run[0].start()))
                for run in _consecutive_strings(file.text)
                if len(run) > 2
            ]
        return self._series[file]

    @cached_property
    def _normalized_text(self) -> str:
        files = [*self._files(_PROGRAM), *self._files(_DATA)]
        paths = [path for tree in self._trees for path in tree.paths]
        return "\n".join(map(normalize_name, [*paths, *(file.text for file in files)]))

    def _files(self, paths: re.Pattern[str]) -> Iterable[SourceFile]:
        for tree in self._trees:
            for path in filter(paths.search, tree.paths):
                file = tree.file(path)
                if file:
                    yield file


def _locate(file: SourceFile, offset: int) -> CodeLocation:
    return file.location(file.text.count("\n", 0, offset) + 1)


def _consecutive_strings(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for string in _WHOLE_STRING.finditer(text):
        if run and not _BETWEEN_STRINGS.fullmatch(text, run[-1].end(), string.start()):
            yield run
            run = []
        run.append(string)
    yield run
