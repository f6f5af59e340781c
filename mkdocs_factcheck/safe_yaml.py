"""YAML from files that others wrote: no tag runs code, and no document can exhaust the stack or memory."""

from typing import TYPE_CHECKING, Any

import yaml

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError

if TYPE_CHECKING:
    _SafeLoader = yaml.SafeLoader
else:
    _SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # PyYAML may be built without libyaml.


class Loader(_SafeLoader):
    """Ignores unknown tags, and leaves dates and decimals as text."""


def untagged(loader: yaml.SafeLoader, node: yaml.Node) -> Any:
    """Return a node as a plain dict, list or string, whatever its tag."""
    if isinstance(node, yaml.MappingNode):
        return loader.construct_mapping(node, deep=True)
    if isinstance(node, yaml.SequenceNode):
        return loader.construct_sequence(node, deep=True)
    return node.value


Loader.add_multi_constructor("", lambda loader, _suffix, node: untagged(loader, node))
Loader.add_constructor("tag:yaml.org,2002:timestamp", untagged)
Loader.add_constructor("tag:yaml.org,2002:float", untagged)


def load_all(text: str, loader: type[Loader] = Loader) -> list[Any]:
    """Return every document in the text. Raises SourceError if it is invalid or over a limit."""
    try:
        _check_limits(text)
        return list(yaml.load_all(text, loader))
    except yaml.MarkedYAMLError as error:
        raise SourceError(_describe(error, text)) from None
    except (yaml.YAMLError, ValueError, KeyError) as error:
        first_line = str(error).splitlines()[0]
        raise SourceError(f"invalid YAML: {first_line}") from None


def load(text: str, loader: type[Loader] = Loader) -> Any:
    """Return the first document in the text, or None if it is empty."""
    documents = load_all(text, loader)
    return documents[0] if documents else None


def _describe(error: yaml.MarkedYAMLError, text: str) -> str:
    mark = error.problem_mark
    if mark is None:
        return f"invalid YAML: {error.problem}"
    problem = error.problem
    if text.startswith("\t", mark.index):
        problem = "YAML cannot be indented with tabs"
    return f"invalid YAML at line {mark.line + 1}: {problem}"


def _check_limits(text: str) -> None:
    """Count the nodes as if every alias were expanded, without expanding any."""
    node_count = 0
    size_by_anchor: dict[str | None, int] = {}
    # The anchor of each mapping or list that is still open, and the count at its start.
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, node_count))
            size_by_anchor[event.anchor] = limits.YAML_NODES  # An alias within its own anchor has no end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, count_at_start = open_collections.pop()
            size_by_anchor[anchor] = node_count - count_at_start

        if isinstance(event, yaml.AliasEvent):
            node_count += size_by_anchor.get(event.anchor, 1)
        else:
            node_count += 1

        if len(open_collections) > limits.NESTING:
            raise SourceError(f"YAML is nested deeper than the limit of {limits.NESTING} levels")
        if node_count > limits.YAML_NODES:
            raise SourceError(f"YAML, with its aliases, exceeds the limit of {limits.YAML_NODES:,} nodes")
