"""Check a command line that runs one of the project's programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Lookup, UnknownNames
from mkdocs_factcheck.comparisons.command_lines.mistakes import (
    AbsentName,
    UnlistedCommands,
    Verdict,
    near_declarations,
    wrong_default,
    wrong_values,
)
from mkdocs_factcheck.comparisons.command_lines.programs import Programs
from mkdocs_factcheck.findings import Confirmation
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord

# Libraries add these themselves.
BUILT_IN_FLAGS = ("--help", "-h", "-help", "--version", "-version", "-V")
_BUILT_IN_COMMANDS = ("help", "completion", "version")
# Commands of these names take another command line as their arguments.
_PASSES_ARGUMENTS_ON = re.compile(r"run|exec|x|shell|ssh|test")
_COMMAND_NAME = re.compile(r"[a-z][a-z\d]*(?:[-_][a-z\d]+)*")


@dataclass(frozen=True, slots=True)
class _FlagUse:
    """A flag on a command line.

    `depth` counts the commands before it. `value` is None unless it certainly belongs to the flag.
    """

    name: ShellWord
    value: ShellWord | None
    depth: int


@dataclass
class _Invocation:
    """A command line, split into declared commands and flags.

    `unknown_command` is an undeclared word in the position of a subcommand.
    """

    commands: list[Declaration]
    flags: list[_FlagUse] = field(default_factory=list)
    unknown_command: ShellWord | None = None

    @property
    def title(self) -> str:
        return f"`{' '.join(command.name for command in self.commands)}`"


def check_invocation(programs: Programs, line: CommandLine, start: int) -> list[Verdict]:
    """Check the words from `start` on. If programs share a name, use the one with the fewest mistakes."""
    alternatives = []
    for program in programs.named(line.words[start]):
        invocation = _split(programs, program, line.words[start + 1 :])
        mistakes = list(_Checker(programs, line, invocation).mistakes())
        alternatives.append((mistakes, invocation))
    mistakes, invocation = min(alternatives, key=lambda alternative: len(alternative[0]))
    if mistakes or invocation.unknown_command or not _is_recognized(programs, invocation, every_flag=True):
        return mistakes
    evidence = programs.project.code_evidence(invocation.commands[-1].location)
    if line.is_help_entry:
        return [Confirmation("name", line.span(line.words[-1]), evidence)]
    return [Confirmation("example", line.span(line.words[start], line.words[-1]), evidence)]


def _split(programs: Programs, program: Declaration, words: Sequence[ShellWord]) -> _Invocation:
    """Split a program's arguments into subcommands and flags, up to the first word that ends parsing."""
    invocation = _Invocation([program])
    pending = list(reversed(words))
    while pending:
        word = pending.pop()
        command = invocation.commands[-1]
        subcommands = programs.subcommands(command)
        named = subcommands.named(word.text).found
        if word.text == "--":
            break
        if named:
            invocation.commands.append(named[0])
        elif word.flag:
            value = word.attached_value or _take_value(programs, invocation, word.flag, pending)
            invocation.flags.append(_FlagUse(word.flag, value, len(invocation.commands)))
        elif word.text.startswith("-"):
            continue
        elif subcommands.found:
            invocation.unknown_command = word
            break
        elif _passes_arguments_on(command, subcommands):
            break
    return invocation


def _passes_arguments_on(command: Declaration, subcommands: Lookup) -> bool:
    """Whether the flags after a command's first argument may be those of another command."""
    if _PASSES_ARGUMENTS_ON.fullmatch(command.name):
        return True
    # The Python readers index every positional argument as an unknown subcommand, so those prove nothing.
    return any(names.parent and not names.location.path.endswith(".py") for names in subcommands.unknown)


def _take_value(
    programs: Programs, invocation: _Invocation, flag: ShellWord, pending: list[ShellWord]
) -> ShellWord | None:
    """Remove the next word if it may be the flag's value, and return it if it certainly is."""
    if not pending or pending[-1].text.startswith("-"):
        return None
    takes_value = {option.takes_value for option in _declared(programs, invocation.commands, flag.text)}
    if takes_value == {True}:
        return pending.pop()
    subcommands = programs.subcommands(invocation.commands[-1])
    if takes_value != {False} and subcommands.found and not subcommands.named(pending[-1].text).found:
        pending.pop()
    return None


def _declared(programs: Programs, commands: Sequence[Declaration], name: str) -> list[Declaration]:
    """Return the options with this name, from the innermost command that has any."""
    for command in reversed(commands):
        found = [option for option in programs.options(command).found if name in option.names]
        if found:
            return found
    return []


def _is_recognized(programs: Programs, invocation: _Invocation, *, every_flag: bool = False) -> bool:
    """Whether a subcommand or a flag shows that the command line is one of this program."""
    are_declared = [
        bool(_declared(programs, invocation.commands, flag.name.text)) for flag in invocation.flags
    ]
    if every_flag and not all(are_declared):
        return False
    return len(invocation.commands) > 1 or any(are_declared)


class _Checker:
    """Finds the mistakes in one invocation."""

    def __init__(self, programs: Programs, line: CommandLine, invocation: _Invocation) -> None:
        self._programs = programs
        self._line = line
        self._invocation = invocation
        self._command = invocation.commands[-1]

    def mistakes(self) -> Iterator[Verdict]:
        if self._invocation.unknown_command:
            yield from self._check_subcommand(self._invocation.unknown_command)
            return  # It is not known which command the flags are for.
        for flag in self._invocation.flags:
            yield from self._check_flag(flag)
        if self._line.listed_subcommands:
            yield from self._check_listing(self._line.listed_subcommands)

    def _check_listing(self, listed: Sequence[ShellWord]) -> Iterator[UnlistedCommands]:
        """Report the subcommands that pasted help omits, if it lists at least half of them."""
        help_text = self._line.code.text if self._line.code else ""
        shown = {*_BUILT_IN_COMMANDS, *re.findall(r"[\w-]+", help_text)}
        subcommands = self._programs.subcommands(self._command).found
        public = [command for command in subcommands if not command.is_hidden]
        missing = tuple(command for command in public if shown.isdisjoint(command.names))
        if 0 < 2 * len(missing) <= len(public):
            yield UnlistedCommands(self._line, listed[-1], self._invocation.title, missing)

    def _check_subcommand(self, word: ShellWord) -> Iterator[AbsentName]:
        subcommands = self._programs.subcommands(self._command)
        is_name = word.is_literal and _COMMAND_NAME.fullmatch(word.text)
        if not is_name or word.text in _BUILT_IN_COMMANDS or not subcommands.named(word.text).is_absent:
            return
        # Directly after the program, the word may be output or a user's script. Prose may invent a command.
        is_misplaced = any(
            word.text in command.names for command in self._programs.descendants(self._command)
        )
        is_surely_command = len(self._invocation.commands) > 1 or is_misplaced or self._line.is_help_entry
        is_certain = is_surely_command and self._line.code is not None
        near = near_declarations(word.text, subcommands.found)
        if near or is_certain or self._programs.is_distinctive(self._command):
            yield self._absent(word, DeclarationKind.COMMAND, near, is_certain)

    def _check_flag(self, flag: _FlagUse) -> Iterator[Verdict]:
        name = flag.name.text
        options = self._options_at(flag.depth)
        declared = _declared(self._programs, self._invocation.commands, name)
        if flag.value:
            yield from wrong_values(self._line, flag.value, declared)
        if self._line.stated_default:
            yield from wrong_default(self._line, self._line.stated_default, declared)
        if name in BUILT_IN_FLAGS or not options.named(name).is_absent:
            return
        if self._is_accepted_otherwise(name, options):
            return
        is_own = self._programs.is_distinctive(self._invocation.commands[0])
        is_certain = is_own or _is_recognized(self._programs, self._invocation)
        near = near_declarations(name, options.found)
        # Without options in the index, the program's library may be one that is not understood.
        if options.found and (is_certain or near):
            yield self._absent(flag.name, DeclarationKind.OPTION, near, is_certain)

    def _options_at(self, depth: int) -> Lookup:
        """Return the options that are accepted after this many commands."""
        found: list[Declaration] = []
        unknown: list[UnknownNames] = []
        for position, command in enumerate(self._invocation.commands, start=1):
            options = self._programs.options(command)
            # cobra finds the subcommand first, so its flags may come before its name.
            is_in_reach = position == depth or (position > depth and command.location.path.endswith(".go"))
            if is_in_reach or position < depth:
                found += [option for option in options.found if is_in_reach or option.is_inherited]
                unknown += [names for names in options.unknown if is_in_reach or names.is_inherited]
        return Lookup(tuple(found), tuple(unknown))

    def _is_accepted_otherwise(self, name: str, options: Lookup) -> bool:
        """Whether the name is combined short flags, an abbreviation, or a flag of a deeper subcommand."""
        if not name.startswith("--") and len(name) > 2:
            return not options.named(f"-{name}").found
        if name.startswith("--") and any(self._abbreviates(name, option) for option in options.found):
            return True
        descendants = self._programs.descendants(self._command)
        return any(not self._programs.options(command).named(name).is_absent for command in descendants)

    def _abbreviates(self, name: str, option: Declaration) -> bool:
        """Whether the name is a prefix of an argparse option. argparse accepts such abbreviations."""
        is_prefix = any(full_name.startswith(name) for full_name in option.names)
        if not is_prefix or not option.location.path.endswith(".py"):
            return False
        files = [tree.file(option.location.path) for tree in self._programs.code.trees]
        return not any(re.search(r"\b(?:click|typer)\b", file.text) for file in files if file)

    def _absent(
        self, word: ShellWord, kind: DeclarationKind, near: dict[str, Declaration], is_certain: bool
    ) -> AbsentName:
        return AbsentName(self._line, word, kind, self._invocation.title, self._command, near, is_certain)
