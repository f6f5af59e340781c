"""JSON and YAML documents whose mappings know the line of each key."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.codebase.source_tree import SourceFile

# JSON allows these, and YAML does not: half of a surrogate pair, and a tab between tokens.
_ONLY_IN_JSON = re.compile(r"\\u[dD][89a-fA-F]\w\w|\t")


class LocatedMapping(dict[str, Any]):
    """A mapping that also has the line of each key, counted from 1, in `lines`."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}

    def mapping(self, key: str) -> "LocatedMapping":
        """Return the value of a key if it is a mapping, and else an empty one."""
        value = self.get(key)
        return value if isinstance(value, LocatedMapping) else LocatedMapping()

    def mappings(self, key: str) -> list["LocatedMapping"]:
        """Return the mappings in the value of a key, which may be one or a list of them."""
        value = self.get(key)
        items = value if isinstance(value, list) else [value]
        return [item for item in items if isinstance(item, LocatedMapping)]


class _Loader(safe_yaml.Loader):
    pass


def _construct_mapping(loader: yaml.SafeLoader, node: yaml.MappingNode) -> Iterator[LocatedMapping]:
    mapping = LocatedMapping()
    yield mapping  # PyYAML fills it afterwards, so that deep nesting does not recurse.
    loader.flatten_mapping(node)
    for key, value in node.value:
        if isinstance(key, yaml.ScalarNode):
            mapping[key.value] = loader.construct_object(value)
            mapping.lines[key.value] = key.start_mark.line + 1


_Loader.add_constructor("tag:yaml.org,2002:map", _construct_mapping)


def load_documents(file: SourceFile) -> list[LocatedMapping]:
    """Return the documents of a file that are mappings. Raises SourceError if it does not parse."""
    text = _ONLY_IN_JSON.sub(" ", file.text) if file.path.endswith(".json") else file.text
    return [
        document for document in safe_yaml.load_all(text, _Loader) if isinstance(document, LocatedMapping)
    ]
