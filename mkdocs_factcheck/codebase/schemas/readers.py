"""The readers of schemas. They select files by path, since a repository may have thousands of data files."""

import re
from collections.abc import Callable, Iterable

from mkdocs_factcheck.codebase.model import DeclarationKind, IndexEntry
from mkdocs_factcheck.codebase.reader import CodeReader
from mkdocs_factcheck.codebase.schemas import crd, json_schema, openapi
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree


def _reader(
    name: str, word_in_path: str, cue: str, read: Callable[[SourceFile, SourceTree], Iterable[IndexEntry]]
) -> CodeReader:
    return CodeReader(
        name=name,
        kinds=frozenset({DeclarationKind.SETTING}),
        paths=re.compile(rf"(?i)(?:{word_in_path}).*\.(?:json|ya?ml)$"),
        cue=re.compile(cue),
        read=read,
        skips_unreadable=True,
    )


READERS = [
    _reader("schemas.json-schema", "schema", json_schema.CUE, json_schema.read),
    _reader("schemas.openapi", "openapi|swagger", openapi.CUE, openapi.read),
    _reader("schemas.crd", "crd", crd.CUE, crd.read),
]
