"""Split the shell code of a page into commands and words, in spite of prompts, output and placeholders."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.syntax import Grammar
from mkdocs_factcheck.mentions.command_lines.model import ShellWord

_BASH = Grammar("tree_sitter_bash")

# Such as `$`, `(venv) user@host:~/app$` or `PS>`. A `#` is treated as a comment.
_PROMPT = re.compile(
    r"[ \t]*(?:\([\w.-]+\) ?)?(?:(?:[\w.-]+@[^\s$]+|~\S*)? ?[$%❯]|(?:PS|C:)[^>\n]{0,80}>|>) "
)
_LOGICAL_LINE = re.compile(r"(?:[^\n]*\\[ \t]*\n)*[^\n]*")
_PLACEHOLDER = re.compile(
    r"""
      <[^\s<>(][^<>\n]{0,80}>         # <name>
    | \$?\{\{[^\n{}]{0,200}\}\}       # {{ name }}
    | \[(?!-)[^\n\[\]]{0,80}\]        # [NAME]
    | [^\x00-\x7f]                    # With these gone, an offset in bytes is one in characters.
    """,
    re.VERBOSE,
)
# The brackets of an optional flag in a usage line.
_OPTIONAL_FLAG = re.compile(r"(?<!\S)\[(-[^\n\[\]]{0,80})\]")
_NOT_LITERAL = re.compile(r"[$*?`{}<>\[\]…]|\.\.\.")


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its continuations, and its offset."""
    for line in _LOGICAL_LINE.finditer(text):
        if line[0]:
            yield line.start(), line[0]


def prompt_width(line: str) -> int:
    """Return the length of the prompt at the start of a line, or 0."""
    prompt = _PROMPT.match(line)
    return prompt.end() if prompt else 0


def split_commands(line: str, offset: int) -> list[tuple[ShellWord, ...]]:
    """Return the words of each command in a line that starts at an offset."""
    if len(line) > limits.COMMAND_LINE_CHARACTERS:
        return []
    code = _OPTIONAL_FLAG.sub(r" \1 ", line)
    code = _PLACEHOLDER.sub(lambda placeholder: "_" * len(placeholder[0]), code)
    code = re.sub(r"\\[ \t]*(?:\n|$)", lambda continuation: " " * len(continuation[0]), code)
    commands = []
    for command in _BASH.find(_BASH.parse(code.encode()), "command"):
        nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
        commands.append(tuple(_word(node, line, offset) for node in nodes))
    return commands


def plain_word(text: str, start: int) -> ShellWord:
    """Return the text as a word, which is literal unless it has a variable, a placeholder or a wildcard."""
    return ShellWord(text, start, is_literal=not _NOT_LITERAL.search(text))


def _word(node: Node, line: str, offset: int) -> ShellWord:
    start, end = node.start_byte, node.end_byte
    if node.type in ("string", "raw_string"):
        start, end = start + 1, end - 1
    return plain_word(line[start:end], offset + start)
