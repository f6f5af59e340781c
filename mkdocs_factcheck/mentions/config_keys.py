"""The keys and values of a sample in YAML, JSON, TOML or Python, with their offsets."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from typing import Any

import tomli
import yaml

from mkdocs_factcheck import limits, safe_yaml
from mkdocs_factcheck.mentions.example_syntax import python
from mkdocs_factcheck.mentions.example_syntax.data import as_json_document
from mkdocs_factcheck.mentions.example_syntax.mistakes import without_elided_lines
from mkdocs_factcheck.pages import CodeBlock

_PLACEHOLDER = re.compile(r"<[A-Z_]+>")
_UNTYPED = ("", "text", "console", "shell", "shell-session", "bash", "sh")
_COMMAND = re.compile(r"\s*+(?:\$ .*|.*<<.*EOF.*)\n")
_HEREDOC_END = re.compile(r"(?ms)^EOF$.*")
_STARTS_AS_JSON = re.compile(r'\s*+[\[{][\[{\s]*+"')
_STARTS_AS_KUBERNETES = re.compile(r"\s*+apiVersion: ")
_SETTINGS_DICT = re.compile(r"(?m)^[A-Z_]+ = \{")
_COMMENTS_ABOVE = re.compile(r"(?m)(?:^[ \t]*+\#.*\n){1,8}\Z")
# `# default: 30`, `(defaults to "disk")`, `# The port. The default is 80.`
_COMMENTED_DEFAULT = re.compile(
    r"""
    (?: [\#(] [ ]? | [.,][ ] ) (?:the[ ])? defaults? (?:[ ]value)? (?: [ ]to | [ ]is | : ) [ ]
    ["'`]? (?P<value> [\w./:-]*\w ) ["'`]? (?: \) | \.?[ ]*$ | \.[ ] )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_COMMENT_REACH = 1000


@dataclass(eq=False)
class SampleKey:
    """A key of a sample. Offsets are in the text of the code block.

    Attributes:
        values: Its value, or those of its list, by offset.
        mappings: Its mapping, or those of its list.
    """

    name: str
    start: int
    values: dict[int, str] = field(default_factory=dict)
    mappings: list[SampleMapping] = field(default_factory=list)


SampleMapping = list[SampleKey]


def read_sample(code: CodeBlock) -> list[SampleMapping]:
    """Return the outermost mappings of a code block, or an empty list if it does not parse as data."""
    root = SampleKey("", 0)
    language, text = _without_command(code.language, without_elided_lines(code.text))
    if len(text) > limits.CONFIG_SAMPLE_CHARACTERS:
        return []
    try:
        if language in ("yaml", "yml"):
            _read_yaml(root, text)
        elif language in ("json", "jsonc"):
            _read_yaml(root, as_json_document(text).replace("\t", " "), shift=-1)
        elif language == "toml":
            data = tomli.loads(_PLACEHOLDER.sub(lambda placeholder: "x" * len(placeholder[0]), text))
            _add_value(root, data, text)
        elif language in ("python", "py", "") and _SETTINGS_DICT.search(text):
            _read_python(root, text)
    except (yaml.YAMLError, ValueError, RecursionError):
        return []
    return root.mappings


def default_in_comment(text: str, key: SampleKey) -> tuple[int, int] | None:
    """Return where a comment beside a key, or right above it, gives its default."""
    line_start = text.rfind("\n", 0, key.start) + 1
    line_end = (text + "\n").index("\n", key.start)
    beside = text.find(" #", key.start, line_end)
    above = _COMMENTS_ABOVE.search(text, max(line_start - _COMMENT_REACH, 0), line_start)
    stated = _COMMENTED_DEFAULT.search(text, beside, line_end) if beside >= 0 else None
    # If the comments above include a commented-out key, they may describe that key instead.
    if not stated and above and not re.search(r"(?m)^\s*# *(?![Dd]efault)[a-z][\w-]*(?::| =)", above[0]):
        stated = _COMMENTED_DEFAULT.search(text, *above.span())
    return stated.span("value") if stated else None


def _without_command(language: str, text: str) -> tuple[str, str]:
    """Return a block's language and text, with spaces in place of a command that prints or takes the data."""
    command = _COMMAND.match(text)
    if command:
        text = re.sub(".", " ", command[0]) + _HEREDOC_END.sub("", text[command.end() :])
    if language in _UNTYPED and _STARTS_AS_JSON.match(text):
        return "json", text
    if language in _UNTYPED and _STARTS_AS_KUBERNETES.match(text):
        return "yaml", text
    shown_file = command and re.search(r"\bcat\b.*\.(ya?ml|toml)\b", command[0])
    return (shown_file[1] if shown_file else language), text


def _read_yaml(root: SampleKey, text: str, shift: int = 0) -> None:
    """Read the parser's events, which have offsets and do not expand aliases."""
    # Each open collection: the key that holds it, and its keys if it is a mapping.
    open_collections: list[tuple[SampleKey, SampleMapping | None]] = [(root, None)]
    awaiting_value: SampleKey | None = None
    for event in yaml.parse(text, safe_yaml.Loader):
        holder, mapping = open_collections[-1]
        if isinstance(event, yaml.CollectionEndEvent):
            open_collections.pop()
        if not isinstance(event, yaml.NodeEvent):
            continue
        scalar = event.value if isinstance(event, yaml.ScalarEvent) else ""
        start = event.start_mark.index + shift if event.start_mark else 0
        if text.startswith(("'", '"'), start - shift):
            start += 1
        if mapping is not None and awaiting_value is None:
            if isinstance(event, yaml.CollectionStartEvent):
                raise ValueError("a key that is a collection, as in a template")
            awaiting_value = SampleKey(scalar, start)
            mapping.append(awaiting_value)
            continue
        key, awaiting_value = awaiting_value or holder, None
        if isinstance(event, yaml.MappingStartEvent):
            key.mappings.append([])
            open_collections.append((key, key.mappings[-1]))
        elif isinstance(event, yaml.SequenceStartEvent):
            open_collections.append((key, None))
        elif scalar:
            key.values[start] = scalar
        if len(open_collections) > limits.NESTING:
            raise ValueError("nested too deeply")


def _read_python(root: SampleKey, text: str) -> None:
    """Read the dicts that a settings module assigns to constants."""
    tree = python.parse(text)
    if not isinstance(tree, ast.Module):
        return
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Dict()) if name.isupper():
                _add_value(root, _plain_value(statement.value), text)


def _plain_value(node: ast.expr) -> Any:
    match node:
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {
                str(key.value): _plain_value(value) for key, value in pairs if isinstance(key, ast.Constant)
            }
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_plain_value(item) for item in items]
        case ast.Constant(value=value):
            return value
    return None


def _add_value(key: SampleKey, value: Any, text: str) -> None:
    """Add parsed data that has no offsets. Each name or value gets its first match after its parent key."""
    if isinstance(value, dict):
        mapping = []
        for name, member in value.items():
            as_key = rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(name)})["']?[ \t]*[=:.\]]"""
            places = re.compile(as_key).finditer(text, text.rfind("\n", 0, key.start) + 1)
            start = next((place.start(1) for place in places if place.start(1) >= key.start), None)
            mapping.append(SampleKey(name, key.start) if start is None else SampleKey(name, start))
            _add_value(mapping[-1], member, text)
        key.mappings.append(mapping)
    elif isinstance(value, list):
        for item in value:
            _add_value(key, item, text)
    elif isinstance(value, str):
        place = re.compile(rf"""["']({re.escape(value)})["']""").search(text, key.start)
        if place:
            key.values[place.start(1)] = value
