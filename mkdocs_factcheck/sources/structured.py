"""The `key` selector: a dotted path or JSONPath into JSON, TOML or YAML, with values as they are written."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Self

import yaml

from mkdocs_factcheck import limits, safe_yaml
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.files import parse_json, parse_toml


class _Written(float):
    """A number that filters can compare, and that still prints as `3.10`."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


class _AsWritten(safe_yaml.Loader):
    """YAML 1.1 would make 8 of `010`, 90 of `1:30` and false of `no`. Keys are always text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        if isinstance(node, yaml.MappingNode):  # `!!map` can stand before anything.
            self.flatten_mapping(node)
            for key, _ in node.value:
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _scalar(_loader: yaml.SafeLoader, node: yaml.Node) -> object:
    with suppress(ValueError):
        return _Written(node.value)
    return {"true": True, "false": False}.get(node.value.lower(), node.value)


for _type in ("bool", "int", "float"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_type}", _scalar)


def _documents(text: str, syntax: str) -> list[Any]:
    match syntax:
        case "json":
            return [parse_json(text, parse_float=_Written)]
        case "toml":
            return [parse_toml(text, parse_float=_Written)]
        case "yaml":
            return safe_yaml.load_all(text.replace("\xa0", " "), _AsWritten)
    for guess in ("json", "toml", "yaml"):
        with suppress(SourceError):
            if isinstance((documents := _documents(text, guess) or [None])[0], dict | list):
                return documents
    raise SourceError("`key` needs JSON, TOML or YAML, and this is none of them")


class Structured:
    def __init__(self, text: str, syntax: str) -> None:
        self._documents = _documents(text, syntax)

    def select(self, key: str) -> list[Any]:
        """What the path leads to, in every document of the file."""
        find = _by_jsonpath if re.match(r"\$(?:[.\[]|$)", key) else _by_dots
        found: list[Any] = []
        complaint = SourceError(f"nothing is at `{key}`")
        for document in self._documents:
            try:
                found += islice(find(document, key), limits.MATCHES + 1)
            except SourceError as error:
                complaint = error
        if len(found) > limits.MATCHES:
            raise SourceError(f"`{key}` has more than the limit of {limits.MATCHES:,} matches")
        if not found:
            raise complaint
        return found


def as_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        raise SourceError(
            f"the key leads to a table, not a value; add one of: {', '.join(map(str, value))[:200]}"
        )
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _by_dots(node: Any, key: str) -> Iterator[Any]:
    """Steps are names, indexes or `*`. A name may hold dots itself, as `app.kubernetes.io/name` does."""
    steps = [next(filter(None, step)) for step in re.findall(r""""([^"]+)"|'([^']+)'|([^.\[\]"']+)""", key)]
    if not 0 < len(steps) <= limits.NESTING:
        raise SourceError(f"`{key}` is no path")
    return _descend(node, steps)


def _descend(node: Any, steps: list[str]) -> Iterator[Any]:
    if not steps:
        yield node
        return
    table, items = node if isinstance(node, dict) else {}, node if isinstance(node, list) else []
    if steps[0] == "*":
        for child in table.values() or items:
            with suppress(SourceError):
                yield from _descend(child, steps[1:])
        return
    if re.fullmatch(r"-?[0-9]{1,9}", steps[0]) and -len(items) <= int(steps[0]) < len(items):
        yield from _descend(items[int(steps[0])], steps[1:])
        return
    for length in range(1, len(steps) + 1):
        if (name := ".".join(steps[:length])) in table:
            yield from _descend(table[name], steps[length:])
            return
    raise SourceError(f"there is no key `{steps[0]}`{did_you_mean(steps[0], table)}")


def _by_jsonpath(document: Any, path: str) -> Iterator[Any]:
    import jsonpath_rfc9535 as jsonpath

    environment = jsonpath.JSONPathEnvironment()
    for unbounded in ("match", "search"):  # They run patterns with no time limit; `regex` has one.
        del environment.function_extensions[unbounded]
    try:
        yield from (node.value for node in environment.finditer(path, document))
    except jsonpath.JSONPathError as error:
        raise SourceError(f"`{path}` is not valid JSONPath: {error}") from None
