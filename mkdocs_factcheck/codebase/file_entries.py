"""Run a reader on a file, through the cache."""

from contextlib import suppress

from pydantic import BaseModel, ConfigDict

from mkdocs_factcheck.codebase.model import (
    CodeLocation,
    Declaration,
    IndexEntry,
    ScopeInclusion,
    UnknownNames,
)
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.sources.cache import Cache, cache_key


class _CachedEntries(BaseModel):
    """What a reader found in one file.

    `answers` has each query that the reader made of the tree: its method, its argument and a digest of its
    result.
    """

    model_config = ConfigDict(defer_build=True)

    answers: list[tuple[str, str, str]]
    declarations: list[Declaration]
    inclusions: list[ScopeInclusion]
    unknown: list[UnknownNames]

    def is_valid_in(self, tree: SourceTree) -> bool:
        return all(
            tree.answer_digest(method, argument) == answer for method, argument, answer in self.answers
        )


def entries_of(reader: CodeReader, path: str, tree: SourceTree, cache: Cache) -> list[IndexEntry]:
    """Return what the reader finds in a file, from the cache if possible.

    A file that cannot be read might declare any name, so its entries are `UnknownNames`.
    """
    try:
        file = tree.read(path)
    except SourceError as error:
        if reader.skips_unreadable:
            return []
        return _all_unknown(reader, CodeLocation(path, 1, "", tree.repo), str(error))
    if file.is_generated or not reader.cue.search(file.text):
        return []

    key = cache_key("declarations", reader.name, str(tree.repo), path, file.fingerprint)
    stored = cache.get_json(key)
    if stored:
        cached = _CachedEntries.model_validate_json(stored)
        if cached.is_valid_in(tree):
            return [*cached.declarations, *cached.inclusions, *cached.unknown]

    with tree.recording() as queries:
        entries = _read(reader, file, tree)
    fresh = _CachedEntries(
        answers=[(*query, tree.answer_digest(*query)) for query in sorted(queries)],
        declarations=[entry for entry in entries if isinstance(entry, Declaration)],
        inclusions=[entry for entry in entries if isinstance(entry, ScopeInclusion)],
        unknown=[entry for entry in entries if isinstance(entry, UnknownNames)],
    )
    with suppress(ValueError):  # A string in the code may be a lone surrogate, which JSON cannot hold.
        cache.set_json(key, fresh.model_dump_json())
    return entries


def _read(reader: CodeReader, file: SourceFile, tree: SourceTree) -> list[IndexEntry]:
    try:
        return list(reader.read(file, tree))
    except SourceError as error:
        reason = f"{file.path} was not read: {error}"
    except RecursionError:
        reason = f"{file.path} was not read: it is nested too deeply"
    return _all_unknown(reader, file.location(1), reason)


def _all_unknown(reader: CodeReader, location: CodeLocation, reason: str) -> list[IndexEntry]:
    return [UnknownNames(kind, reason, location) for kind in sorted(reader.kinds)]
