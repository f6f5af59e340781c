"""YAML from files that others wrote: no tag runs code, and no document can exhaust the stack or memory."""

from typing import TYPE_CHECKING, Any

import yaml

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError

if TYPE_CHECKING:
    _Fastest = yaml.SafeLoader
else:
    _Fastest = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Loader(_Fastest):
    """Reads what stands behind an unknown tag as if it had none, and leaves dates and decimals as text."""


def untagged(loader: yaml.SafeLoader, node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return loader.construct_mapping(node, deep=True)
    if isinstance(node, yaml.SequenceNode):
        return loader.construct_sequence(node, deep=True)
    return node.value


Loader.add_multi_constructor("", lambda loader, _suffix, node: untagged(loader, node))
Loader.add_constructor("tag:yaml.org,2002:timestamp", untagged)
Loader.add_constructor("tag:yaml.org,2002:float", untagged)


def load_all(text: str, loader: type[Loader] = Loader) -> list[Any]:
    try:
        _refuse_excess(text)
        return list(yaml.load_all(text, loader))
    except yaml.MarkedYAMLError as error:
        where = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        has_tab = error.problem_mark and text[error.problem_mark.index :].startswith("\t")
        problem = "YAML cannot be indented with tabs" if has_tab else error.problem
        raise SourceError(f"invalid YAML{where}: {problem}") from None
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise SourceError(f"invalid YAML: {str(error).splitlines()[0]}") from None


def load(text: str, loader: type[Loader] = Loader) -> Any:
    return next(iter(load_all(text, loader)), None)


def _refuse_excess(text: str) -> None:
    """Count nodes as if every alias were written out, before any is."""
    nodes = 0
    sizes: dict[str | None, int] = {}
    unfinished: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, nodes))
            sizes[event.anchor] = limits.YAML_NODES  # An alias within its own anchor has no end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unfinished.pop()
            sizes[anchor] = nodes - before
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(unfinished) > limits.NESTING:
            raise SourceError(f"YAML is nested deeper than the limit of {limits.NESTING} levels")
        if nodes > limits.YAML_NODES:
            raise SourceError(f"YAML, with its aliases, exceeds the limit of {limits.YAML_NODES:,} nodes")
