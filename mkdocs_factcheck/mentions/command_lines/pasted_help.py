"""The flags, defaults and subcommands in the output of `--help` that was pasted into a page."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mkdocs_factcheck.mentions.command_lines import shell
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord
from mkdocs_factcheck.mentions.examples import Example

_USAGE_LABEL = re.compile(r"\s*usage: +", re.IGNORECASE)
# A command that asks for help, or a usage line with its optional parts.
_INTRODUCES_HELP = re.compile(r" (?:--help|-h)\s*$| \[")
_FLAGS_OF_ENTRY = re.compile(
    r"""
    [ \t]{0,8}
    (?: -[\w-]+ (?:[ =][^\s,-][^\s,]*)? (?: ,[ ] | [ ]{1,2}(?=--) ) ){0,3}    # -f FILE,
    -[\w-]+                                                                  # --file
    """,
    re.VERBOSE,
)
_FLAG = re.compile(r"(?<!\S)--?[A-Za-z][\w-]*")
_DEFAULT = re.compile(r"""[(\[]default:? "?([^\s"()\[\]]+)"?[)\]]""")
_COMMANDS_TITLE = re.compile(r"(?:\w+ )?(?:sub)?commands:\s*", re.IGNORECASE)
_COMMAND_ENTRY = re.compile(r" {2,4}([a-z][\w-]*)(?:, [\w-]+)* {2,}\S")


def entries_in_help(example: Example, programs: re.Pattern[str]) -> Iterator[CommandLine]:
    """Yield each flag and subcommand that the help lists, after the words of the command that it is for."""
    command: tuple[ShellWord, ...] = ()
    is_listing_commands = False
    for offset, line in shell.logical_lines(example.code.text):
        is_unindented = not line[0].isspace()
        if is_unindented:
            is_listing_commands = _COMMANDS_TITLE.fullmatch(line) is not None
        flags = _FLAGS_OF_ENTRY.match(line)
        subcommand = _COMMAND_ENTRY.match(line) if is_listing_commands else None
        if command and flags:
            default = _DEFAULT.search(line)
            stated = ShellWord(default[1], offset + default.start(1)) if default else None
            for flag in _FLAG.finditer(flags[0]):
                word = ShellWord(flag[0], offset + flag.start())
                yield CommandLine(
                    example.page, example.code, (*command, word), is_help_entry=True, stated_default=stated
                )
        elif command and subcommand:
            word = ShellWord(subcommand[1], offset + subcommand.start(1))
            yield CommandLine(example.page, example.code, (*command, word), is_help_entry=True)
        elif not command or shell.prompt_width(line) or (is_unindented and _INTRODUCES_HELP.search(line)):
            command = _helped_command(line, offset) if programs.search(line) else ()


def _helped_command(line: str, offset: int) -> tuple[ShellWord, ...]:
    """Return the program and subcommands of a line that introduces help, and else nothing."""
    if not _INTRODUCES_HELP.search(line):
        return ()
    label = _USAGE_LABEL.match(line)
    width = label.end() if label else shell.prompt_width(line)
    commands = shell.split_commands(line[width:], offset + width)
    if len(commands) != 1:
        return ()
    return tuple(takewhile(lambda word: word.is_literal and not word.flag, commands[0]))
