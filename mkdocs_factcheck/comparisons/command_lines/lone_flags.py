"""Check flags that a page shows without their program: in prose, in pasted help, or as a container's `args`.

Such a flag may belong to any tool. It counts as the project's only if it is a typo of a declared flag, was
once declared, or shares a sentence with the project's command, and if neither the page nor the code passes it
to another program.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Lookup, UnknownNames
from mkdocs_factcheck.comparisons.command_lines.invocations import BUILT_IN_FLAGS
from mkdocs_factcheck.comparisons.command_lines.mistakes import (
    THE_CODE,
    AbsentName,
    Verdict,
    near_declarations,
    wrong_values,
)
from mkdocs_factcheck.comparisons.command_lines.programs import Programs
from mkdocs_factcheck.findings import Confirmation
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord
from mkdocs_factcheck.mentions.command_lines.shell import logical_lines
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.text.near_names import near_names

_OPTION = DeclarationKind.OPTION
# Shorter flags, such as `--user` and `--users`, are too often near each other by chance.
_MIN_LENGTH_FOR_TYPO = len("--abcdef")
_LONG_FLAG = re.compile(r"(?<![\w-])--?[a-z][\w-]+")
_SOURCE_SUFFIXES = (".py", ".go", ".rs", ".ts", ".js", ".sh")


class LoneFlags:
    """Checks flags against the options of all the project's commands."""

    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._code = programs.code
        self._near: dict[str, dict[str, Declaration]] = {}
        self._foreign_flags: dict[Page, set[str]] = {}
        self._allowed: set[tuple[Page, str]] = set()

    def allow_flags_of(self, line: CommandLine) -> None:
        """Exempt the flags of a command line that could not be checked in full, since they may exist."""
        self._allowed.update((line.page, word.flag.text) for word in line.words if word.flag)

    def check(self, line: CommandLine) -> Iterator[Verdict]:
        """Yield the verdicts on the long flags of a line that names no program."""
        if not self._may_be_own(line):
            return
        for word, following in zip_longest(line.words, line.words[1:]):
            flag = word.flag
            if not flag or flag.text in BUILT_IN_FLAGS or not _LONG_FLAG.fullmatch(flag.text):
                continue
            options = self._code.lookup(_OPTION, flag.text).found
            if not options:
                yield from self._check_absent(line, flag)
                continue
            if self._is_foreign(line, flag.text):
                continue
            yield Confirmation(
                "name", line.span(flag), self._programs.project.code_evidence(options[0].location)
            )
            value = word.attached_value
            if not value and following and all(option.takes_value for option in options):
                value = following
            if not value:
                continue
            for wrong in wrong_values(line, value, options):
                # A flag of one word, such as `--format`, may be another tool's, with other values.
                if "-" in flag.text.lstrip("-") or near_names(wrong.word.text, wrong.choices):
                    yield wrong

    def _may_be_own(self, line: CommandLine) -> bool:
        """Whether the line's flags may be the project's.

        In prose the line must start with a flag. In help or a container's arguments, most must be declared.
        """
        if not self._options.found:
            return False
        if not line.code:
            return line.words[0].flag is not None
        flags = [word.flag.text for word in line.words if word.flag]
        declared = [
            name for name in flags if "-" in name.lstrip("-") and self._code.lookup(_OPTION, name).found
        ]
        is_container = line.code.language in ("yaml", "yml")
        is_mostly_declared = len(declared) >= 2 and 2 * len(declared) >= len(flags)
        return (is_container or line.is_help_entry) and is_mostly_declared

    def _check_absent(self, line: CommandLine, flag: ShellWord) -> Iterator[AbsentName]:
        name = flag.text
        if (line.page, name) in self._allowed or self._is_foreign(line, name):
            return
        if any(names.could_be(name) for names in self._narrow_unknowns):
            return
        near = self._near_options(name)
        if not name.startswith("--") and f"-{name}" not in near:
            return
        if near and (len(name) < _MIN_LENGTH_FOR_TYPO or self._is_in_code(name)):
            near = {}
        sibling = None if near else self._program_beside(line, flag)
        yield AbsentName(line, flag, _OPTION, THE_CODE, sibling, near, is_certain=sibling is not None)

    def _program_beside(self, line: CommandLine, flag: ShellWord) -> Declaration | None:
        """Return a program that is run in the flag's sentence, unless the code mentions the flag."""
        if line.code:
            return None
        page = line.page
        sentence = page.sentence_at(flag.start)
        siblings: list[Declaration] = []
        for span in page.code_spans_between(sentence.prose_start, sentence.prose_end):
            first, _, rest = page.text_of(span).partition(" ")
            if rest:
                siblings += self._programs.named(ShellWord(first, span.prose_start))
        if not siblings or self._code.words.has_in_any_spelling(flag.text):
            return None
        return siblings[0]

    def _near_options(self, name: str) -> dict[str, Declaration]:
        """Return the options with a near name whose commands certainly lack this name."""
        if name not in self._near:
            near = near_declarations(name, self._options.found)
            self._near[name] = {
                other: option
                for other, option in near.items()
                if self._programs.members(_OPTION, option.parent).named(name).is_absent
            }
        return self._near[name]

    @cached_property
    def _options(self) -> Lookup:
        return self._code.all(_OPTION)

    @cached_property
    def _narrow_unknowns(self) -> list[UnknownNames]:
        """The patterns of computed option names, except those of commands that accept any flag."""
        return [names for names in self._options.unknown if not names.parent or not names.could_be("--?")]

    def _is_in_code(self, name: str) -> bool:
        """Whether the code has the flag in a string, as it does to pass it to another program."""
        for tree in self._code.trees:
            if any(tree.paths_containing(f'"{name}"', suffix) for suffix in _SOURCE_SUFFIXES):
                return True
        return False

    def _is_foreign(self, line: CommandLine, name: str) -> bool:
        """Whether the page shows the flag on the command line of another program."""
        page = line.page
        if page not in self._foreign_flags:
            texts = [page.text_of(span) for span in page.layout.code_spans]
            for block in page.code_blocks:
                texts += [text for _, text in logical_lines(block.text)]
            # A command starts with a program's name and has a flag, as in `$ curl --silent`.
            commands = [text for text in texts if " -" in text and re.match(r"[\s$]*[\w./]+[\w-]* ", text)]
            foreign = [text for text in commands if not self._programs.pattern.search(text)]
            self._foreign_flags[page] = set(_LONG_FLAG.findall(" ".join(foreign)))
        return name in self._foreign_flags[page]
