"""Mistakes in shell examples: an unclosed quote or substitution, and a missing line continuation."""

import re

from mkdocs_factcheck.codebase.syntax import Grammar
from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake, has_elision

_BASH = Grammar("tree_sitter_bash")
_PROMPT = re.compile(r"(?m)^[ \t]*+(?:\(\w+\) )?[$❯] ")
_COMMAND_START = re.compile(r"[ \t]*+(?:[a-z./~][\w./~-]*(?:\s|$)|\w+=)")
_EMPTY_LINES = re.compile(r"(?>(?:[ \t]*+(?:#[^\n]*+)?\n)*)")
# One command: it ends at a line end that is not escaped and not in quotes, or at a quote that has no end.
_COMMAND = re.compile(r"""(?>(?:\\(?s:.)|'[^']*+'|"(?>(?:\\(?s:.)|[^"\\])*)"|(?<!\S)#[^\n]*+|[^'"\\\n])*)""")
_QUOTED_IN_ONE_LINE = re.compile(r"""\\.|'[^'\n]*+'|"(?>(?:\\.|[^"\\\n])*)"|(?<!\S)#.*""")
_OPTION_LINE = re.compile(r"\n[ \t]+--?[a-z]")


def find_shell_mistake(text: str) -> ExampleMistake | None:
    """Return the first mistake in the commands of a script or a terminal session."""
    prompts = list(_PROMPT.finditer(text))
    for prompt, following in zip(prompts, [*prompts[1:], None], strict=False):
        command = _COMMAND.match(text, prompt.end(), following.start() if following else len(text))
        mistake = _mistake_in(command) if command else None
        if mistake:
            return mistake
    # With no prompts, every line is a command until one does not look like one: that is output.
    position = 0
    while not prompts and position < len(text):
        comments = _EMPTY_LINES.match(text, position)
        command = _COMMAND.match(text, comments.end() if comments else position)
        if not command or not _COMMAND_START.match(command[0]) or "<<" in command[0]:
            return None
        mistake = _mistake_in(command)
        if mistake:
            return mistake
        position = command.end() + 1
    return None


def _mistake_in(command: re.Match[str]) -> ExampleMistake | None:
    rest = command.string[command.end() : command.endpos]
    if rest.startswith(("'", '"')):
        return _unclosed_quote(command, rest)
    lines = command[0].split("\n")
    if "$(" in command[0] and ")" not in command[0] + rest and not has_elision(command[0]):
        return ExampleMistake(_line_of(command), "`$(` is not closed")
    is_continued = len(lines) > 1 and lines[-2].endswith("\\")
    has_lost_backslash = is_continued and not re.search(r"#|\.\.\.|[|&]\s*$", lines[-1])
    if _OPTION_LINE.match(rest) and (has_lost_backslash or re.search(r"\\[ \t]+$", lines[-1])):
        return ExampleMistake(
            _line_of(command) + len(lines) - 1, "the command goes on below, so this line must end in `\\`"
        )
    return None


def _unclosed_quote(command: re.Match[str], rest: str) -> ExampleMistake | None:
    whole = command[0] + rest
    if "<<" in whole or not _BASH.parse(whole.encode(errors="replace")).has_error:
        return None
    for index, line in enumerate(whole.split("\n")):
        unquoted = _QUOTED_IN_ONE_LINE.sub("", line)
        if re.search("['\"]", unquoted):
            is_apostrophe = re.search(r"\w'\w", line)
            if is_apostrophe or has_elision(unquoted):
                return None
            return ExampleMistake(_line_of(command) + index, "a quote is not closed")
    return None


def _line_of(command: re.Match[str]) -> int:
    return command.string.count("\n", 0, command.start())
