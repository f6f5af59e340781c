"""The `command` and `args` of containers, in Kubernetes manifests and Compose files."""

from collections.abc import Iterator

import yaml

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.mentions.command_lines.model import ShellWord
from mkdocs_factcheck.mentions.command_lines.shell import plain_word

_KEYS = ("entrypoint", "command", "args")
_DOCKER_RUN = (ShellWord("docker", 0, is_literal=False), ShellWord("run", 0, is_literal=False))


def container_commands(text: str) -> Iterator[tuple[ShellWord, ...]]:
    """Yield the words that each container in a YAML text is started with. The program may be missing."""
    if not any(f"{key}:" in text for key in _KEYS):
        return
    try:
        safe_yaml.load_all(text)  # It refuses what is too deep or too large to compose.
    except SourceError:
        return
    pending = list(yaml.compose_all(text, safe_yaml.Loader))
    seen = set()
    for node in pending:  # It grows as collections are opened.
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            pending += [value for _, value in node.value]
            words = _words_of(node)
            if words:
                yield words


def _words_of(container: yaml.MappingNode) -> tuple[ShellWord, ...]:
    values = {key.value: value for key, value in container.value if isinstance(key, yaml.ScalarNode)}
    words = []
    for key in _KEYS:
        items = values.get(key)
        if not isinstance(items, yaml.SequenceNode):
            continue
        for item in items.value:
            if isinstance(item, yaml.ScalarNode):
                words.append(_word_of(item))
    image = values.get("image")
    if words and isinstance(image, yaml.ScalarNode) and values.keys().isdisjoint(("entrypoint", "command")):
        # The arguments go to the image's own entry point, as they do in `docker run IMAGE ARGS`.
        return (*_DOCKER_RUN, _word_of(image), *words)
    return tuple(words)


def _word_of(scalar: yaml.ScalarNode) -> ShellWord:
    quotes = 1 if scalar.style else 0
    return plain_word(scalar.value, scalar.start_mark.index + quotes)
