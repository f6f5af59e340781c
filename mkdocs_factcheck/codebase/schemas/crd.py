"""Settings that a Kubernetes CustomResourceDefinition declares."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.codebase.model import DeclarationKind, IndexEntry, UnknownNames
from mkdocs_factcheck.codebase.schemas.documents import load_documents
from mkdocs_factcheck.codebase.schemas.json_schema import SchemaReader
from mkdocs_factcheck.codebase.source_tree import SourceFile, SourceTree

CUE = r"kind: CustomResourceDefinition\n"

_KIND_IN_NAMES = re.compile(r"\n    kind: (\w+)\n")


def read(file: SourceFile, tree: SourceTree) -> Iterator[IndexEntry]:
    """Yield the settings of each version of each CustomResourceDefinition in a file."""
    if "{{" in file.text[:2000] or _is_generated_from_go(file, tree):  # A Helm template is not YAML.
        return
    for document in load_documents(file):
        spec = document.mapping("spec")
        kind = spec.mapping("names").get("kind")
        for version in spec.mappings("versions"):
            schema = version.mapping("schema").mapping("openAPIV3Schema")
            if not schema:
                continue
            pointer = f"/{kind}/{version.get('name')}"
            yield from SchemaReader(file, document).read(schema, pointer)
            reason = "every Kubernetes object has it"
            location = file.location(version.lines["schema"])
            scope = f"{file.path}#{pointer}"
            yield UnknownNames(DeclarationKind.SETTING, reason, location, "apiVersion|kind|metadata", scope)


def _is_generated_from_go(file: SourceFile, tree: SourceTree) -> bool:
    """Whether the repository has a struct for each kind. Those are read instead, which is far quicker."""
    kinds = _KIND_IN_NAMES.findall(file.text)
    return bool(kinds) and all(tree.paths_containing(f"type {kind} struct", ".go") for kind in kinds)
