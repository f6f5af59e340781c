"""The interface between the index and the modules that read a language or a library."""

import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from mkdocs_factcheck.codebase.model import DeclarationKind, IndexEntry
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree


@dataclass(frozen=True, kw_only=True)
class CodeReader:
    """Reads the declarations that one library, or a language itself, makes in a file.

    Attributes:
        name: Unique among readers, such as `go.cobra`.
        kinds: The kinds of entry that it yields. It runs only when one of them is asked for.
        paths: Matches the paths of the files that it reads.
        cue: A cheap test of a file's text. A file in which it does not match is not parsed.
        read: Yields the file's entries. Raises SourceError if the file does not parse.
        skips_unreadable: Whether to ignore unreadable files, because `paths` also matches unrelated ones.
    """

    name: str
    kinds: frozenset[DeclarationKind]
    paths: re.Pattern[str]
    cue: re.Pattern[str]
    read: Callable[[SourceFile, SourceTree], Iterable[IndexEntry]]
    skips_unreadable: bool = False


@cache
def all_readers() -> list[CodeReader]:
    """Return the `READERS` of the module `readers` in each language's package."""
    readers = []
    for package in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = f"{__package__}.{package.name}.readers"
        if package.ispkg and find_spec(module):
            readers += import_module(module).READERS
    return readers
