"""Settings that the named schemas of an OpenAPI or Swagger description declare."""

from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import IndexEntry
from mkdocs_factcheck.codebase.schemas.documents import load_documents
from mkdocs_factcheck.codebase.schemas.json_schema import SchemaReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

CUE = r"""(?:openapi|swagger)["']?\s*:\s*["']?[23]\."""


def read(file: SourceFile, tree: SourceTree) -> Iterator[IndexEntry]:
    """Yield the settings of a file's named schemas, unless it was generated from Go code."""
    if _is_generated_from_go(file, tree):
        return
    for document in load_documents(file):
        yield from SchemaReader(file, document).read_definitions("/components/schemas", "/definitions")


def _is_generated_from_go(file: SourceFile, tree: SourceTree) -> bool:
    """Whether go-swagger or grpc-gateway generated the file. The Go structs are then read instead."""
    has_marks = any(mark in file.text for mark in ("x-go-name", "protobufAny", "protobuf.Any"))
    return has_marks and bool(tree.paths_named("go.mod"))
