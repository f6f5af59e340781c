"""The flags, values and subcommands in the output of `--help` that was pasted into a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from mkdocs_factcheck.mentions.command_lines import shell
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord
from mkdocs_factcheck.mentions.examples import Example

# Text that starts with a flag, perhaps after a title such as "Global options:".
LIST_OF_FLAGS = re.compile(r"\s*(?:(?:\w+ )?(?:options|flags):\s*)?--?[a-z][\w-]*[ ,=\n]", re.IGNORECASE)
_USAGE_LABEL = re.compile(r"\s*usage: +", re.IGNORECASE)
# A command that asks for help, or a usage line with its optional parts.
_INTRODUCES_HELP = re.compile(r" (?:--help|-h)\s*$| \[")
# The frames that Rich draws, with its mark for a required option.
_FRAME = re.compile(r"│ \*|[│╭╮╰╯─]")
_FLAGS_OF_ENTRY = re.compile(
    r"""
    [ \t]{0,8}
    (?: -[\w-]+ (?:[ =][^\s,-][^\s,]*)? (?: ,[ ] | [ ]{1,2}(?=--) ) ){0,3}    # -f FILE,
    (?P<last> -[\w-]+ )                                                      # --file
    (?: [ =] [\[{] (?P<choices> [\w.-]+ (?:[|,][\w.-]+)+ ) [\]}] )?          # [text|json]
    """,
    re.VERBOSE,
)
_FLAG = re.compile(r"(?<!\S)--?[A-Za-z][\w-]*")
_CHOICE = re.compile(r"[\w.-]+")
# `(default "text")`, `[default: 30]`
_DEFAULT = re.compile(r"""[(\[]default:? "?([^\s"()\[\];]+)"?[)\];]""")
_COMMANDS_TITLE = re.compile(r"\s*(?:\w+ )?(?:sub)?commands:?\s*", re.IGNORECASE)
_COMMAND_ENTRY = re.compile(r" {2,4}([a-z][\w-]*)(?:, [\w-]+)* {2,}\S")
_ELISION = re.compile(r"(?m)^[\s#\[(<]*(?:\.\.\.|…|snip)")
_WRAPPED_LINES = re.compile(r"(?:\n[ \t]{9,}[^\s-].*)*")


@dataclass
class _Help:
    """The help of one command. Offsets are in the text of its code block."""

    command: tuple[ShellWord, ...]
    flag_entries: list[re.Match[str]] = field(default_factory=list)
    subcommands: list[ShellWord] = field(default_factory=list)


def entries_in_help(example: Example, programs: re.Pattern[str]) -> Iterator[CommandLine]:
    """Yield each flag and subcommand that the help lists, after the words of the command that it is for.

    Flags whose command is not known make one command line together.
    """
    page, code = example.page, example.code
    text = _FRAME.sub(lambda frame: " " * len(frame[0]), code.text)
    for pasted in _find_help(text, programs, _command_of_section(example, programs)):
        if not pasted.command:
            flags = [words[0] for entry in pasted.flag_entries for words in _flags_and_choices(entry)]
            yield CommandLine(page, code, tuple(dict.fromkeys(flags)), is_help_entry=True)
            continue
        for entry in pasted.flag_entries:
            default = _stated_default(entry)
            for words in _flags_and_choices(entry):
                stated_default = default if len(words) == 1 else None
                yield CommandLine(
                    page, code, pasted.command + words, is_help_entry=True, stated_default=stated_default
                )
        for subcommand in pasted.subcommands:
            yield CommandLine(page, code, (*pasted.command, subcommand), is_help_entry=True)
        if pasted.subcommands and pasted.command[0].is_literal and not _ELISION.search(text):
            yield CommandLine(page, code, pasted.command, listed_subcommands=tuple(pasted.subcommands))


def _command_of_section(example: Example, programs: re.Pattern[str]) -> tuple[ShellWord, ...]:
    """Return the command in the nearest heading that names one. Its words have no offsets."""
    for heading in reversed(example.page.headings_above(example.code.block)):
        if programs.match(heading):
            return tuple(ShellWord(word, 0, is_literal=False) for word in heading.split())
    return ()


def _find_help(text: str, programs: re.Pattern[str], of_section: tuple[ShellWord, ...]) -> list[_Help]:
    """Split a code block into the help of each command.

    Flags at the very start belong to the section's command, or to an unknown one.
    """
    leading = _Help(of_section)
    found = [leading if LIST_OF_FLAGS.match(text) else _Help(())]
    is_listing_commands = False
    for offset, line in shell.logical_lines(text):
        current = found[-1]
        is_unindented = not line[0].isspace()
        is_title = _COMMANDS_TITLE.fullmatch(line) is not None
        if is_unindented or is_title:
            is_listing_commands = is_title
        flags = _FLAGS_OF_ENTRY.match(text, offset)
        subcommand = _COMMAND_ENTRY.match(line) if is_listing_commands else None
        starts_anew = shell.prompt_width(line) or (is_unindented and _INTRODUCES_HELP.search(line))
        is_open = bool(current.command) or current is leading
        if is_open and flags:
            current.flag_entries.append(flags)
        elif is_open and subcommand:
            current.subcommands.append(ShellWord(subcommand[1], offset + subcommand.start(1)))
        elif not is_open or starts_anew:
            found.append(_Help(_helped_command(line, offset) if programs.search(line) else ()))
    return [pasted for pasted in found if pasted.flag_entries or pasted.subcommands]


def _flags_and_choices(entry: re.Match[str]) -> Iterator[tuple[ShellWord, ...]]:
    """Yield each spelling of a flag, and then the last one with each value that is listed for it."""
    for flag in _FLAG.finditer(entry.string, entry.start(), entry.end("last")):
        yield (ShellWord(flag[0], flag.start()),)
    if entry["choices"]:
        last = ShellWord(entry["last"], entry.start("last"))
        for choice in _CHOICE.finditer(entry.string, *entry.span("choices")):
            yield last, ShellWord(choice[0], choice.start())


def _stated_default(entry: re.Match[str]) -> ShellWord | None:
    """Return the default in a flag's line, or in the lines onto which its description is wrapped."""
    text = entry.string
    line_end = (text + "\n").index("\n", entry.end())
    wrapped = _WRAPPED_LINES.match(text, line_end)
    default = _DEFAULT.search(text, entry.end(), wrapped.end() if wrapped else line_end)
    return ShellWord(default[1], default.start(1)) if default else None


def _helped_command(line: str, offset: int) -> tuple[ShellWord, ...]:
    """Return the program and subcommands of a line that introduces help, or an empty tuple."""
    if not _INTRODUCES_HELP.search(line):
        return ()
    label = _USAGE_LABEL.match(line)
    width = label.end() if label else shell.prompt_width(line)
    commands = shell.split_commands(line[width:], offset + width)
    if len(commands) != 1:
        return ()
    return tuple(takewhile(lambda word: word.is_literal and not word.flag, commands[0]))
