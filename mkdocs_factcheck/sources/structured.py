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

_JSONPATH_START = re.compile(r"\$(?:[.\[]|$)")
_PATH_STEP = re.compile(r"""  "[^"]+"  |  '[^']+'  |  [^.\[\]"']+  """, re.VERBOSE)
_LIST_INDEX = re.compile(r"-?[0-9]{1,9}")
# These JSONPath functions run patterns with no time limit, so they are disabled. `regex` has a limit.
_PATTERN_FUNCTIONS = ("match", "search")


class _WrittenNumber(float):
    """A number that JSONPath's filters can compare, and that still prints as `3.10`."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text


class _AsWrittenLoader(safe_yaml.Loader):
    """Keeps scalars as written, and keys as text. YAML 1.1 reads `010` as 8 and `no` as false."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        if isinstance(node, yaml.MappingNode):  # `!!map` can tag any node.
            self.flatten_mapping(node)
            for key, _ in node.value:
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _construct_scalar(_loader: yaml.SafeLoader, node: yaml.Node) -> object:
    with suppress(ValueError):
        return _WrittenNumber(node.value)
    if node.value.lower() in ("true", "false"):
        return node.value.lower() == "true"
    return node.value


_AsWrittenLoader.add_constructor("tag:yaml.org,2002:bool", _construct_scalar)
_AsWrittenLoader.add_constructor("tag:yaml.org,2002:int", _construct_scalar)
_AsWrittenLoader.add_constructor("tag:yaml.org,2002:float", _construct_scalar)


class Structured:
    """A parsed JSON, TOML or YAML text. `syntax` names which; if it is empty, each is tried."""

    def __init__(self, text: str, syntax: str) -> None:
        self._documents = _parse(text, syntax) if syntax else _parse_any(text)

    def select(self, key: str) -> list[Any]:
        """Return what the path leads to, in every document. Raises SourceError if that is nothing."""
        find = _find_by_jsonpath if _JSONPATH_START.match(key) else _find_by_dotted_path
        found: list[Any] = []
        last_error = SourceError(f"nothing is at `{key}`")
        for document in self._documents:
            try:
                found += islice(find(document, key), limits.MATCHES + 1)
            except SourceError as error:
                last_error = error
        if len(found) > limits.MATCHES:
            raise SourceError(f"`{key}` has more than the limit of {limits.MATCHES:,} matches")
        if not found:
            raise last_error
        return found


def as_text(value: object) -> str:
    """Return a selected value as a page would write it. Raises SourceError for a table."""
    if isinstance(value, dict):
        keys = ", ".join(str(key) for key in value)
        raise SourceError(f"the key leads to a table, not a value; add one of: {keys[:200]}")
    if isinstance(value, list):
        return ", ".join(as_text(item) for item in value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return str(value)


def _parse(text: str, syntax: str) -> list[Any]:
    if syntax == "json":
        return [parse_json(text, parse_float=_WrittenNumber)]
    if syntax == "toml":
        return [parse_toml(text, parse_float=_WrittenNumber)]
    return safe_yaml.load_all(text.replace("\xa0", " "), _AsWrittenLoader)


def _parse_any(text: str) -> list[Any]:
    for syntax in ("json", "toml", "yaml"):
        with suppress(SourceError):
            documents = _parse(text, syntax)
            if documents and isinstance(documents[0], dict | list):
                return documents
    raise SourceError("`key` needs JSON, TOML or YAML, and this is none of them")


def _find_by_dotted_path(document: Any, key: str) -> Iterator[Any]:
    """Yield the values at a dotted path, whose steps are names, indexes or `*`.

    A name may itself contain dots, as `app.kubernetes.io/name` does.
    """
    steps = [_unquoted(step) for step in _PATH_STEP.findall(key)]
    if not 0 < len(steps) <= limits.NESTING:
        raise SourceError(f"`{key}` is not a path")
    return _descend(document, steps)


def _unquoted(step: str) -> str:
    return step[1:-1] if step.startswith(("'", '"')) else step


def _descend(node: Any, steps: list[str]) -> Iterator[Any]:
    """Yield what the steps lead to from a node."""
    if not steps:
        yield node
        return
    step = steps[0]
    table = node if isinstance(node, dict) else {}
    items = node if isinstance(node, list) else []

    if step == "*":
        for child in table.values() or items:
            with suppress(SourceError):
                yield from _descend(child, steps[1:])
        return
    if _LIST_INDEX.fullmatch(step) and -len(items) <= int(step) < len(items):
        yield from _descend(items[int(step)], steps[1:])
        return
    for step_count in range(1, len(steps) + 1):
        name = ".".join(steps[:step_count])
        if name in table:
            yield from _descend(table[name], steps[step_count:])
            return
    raise SourceError(f"there is no key `{step}`{did_you_mean(step, table)}")


def _find_by_jsonpath(document: Any, path: str) -> Iterator[Any]:
    import jsonpath_rfc9535 as jsonpath  # It is slow to import, and few facts need it.

    environment = jsonpath.JSONPathEnvironment()
    for function in _PATTERN_FUNCTIONS:
        del environment.function_extensions[function]
    try:
        for node in environment.finditer(path, document):
            yield node.value
    except jsonpath.JSONPathError as error:
        if error.token and error.token.value in _PATTERN_FUNCTIONS and f"{error.token.value}(" in path:
            advice = "select the values with `key`, and narrow them with `regex`"
            raise SourceError(f"JSONPath's `{error.token.value}()` is not supported; {advice}") from None
        raise SourceError(f"`{path}` is not valid JSONPath: {error}") from None
