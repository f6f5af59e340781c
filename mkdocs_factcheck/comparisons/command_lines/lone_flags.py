"""Check flags that a page shows without their program: in prose, in pasted help, or as a container's `args`.

Such a flag may be any tool's. It is taken for the project's only if it is a slip away from one of its flags,
was one itself, or shares a sentence with its command, and neither the page nor the code passes it to another
program.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Lookup, UnknownNames
from mkdocs_factcheck.comparisons.command_lines.invocations import BUILT_IN_FLAGS
from mkdocs_factcheck.comparisons.command_lines.mistakes import (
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
_MIN_LENGTH_FOR_SLIP = len("--abcdef")
_LONG_FLAG = re.compile(r"(?<![\w-])--?[a-z][\w-]+")
_SOURCE_SUFFIXES = (".py", ".go", ".rs", ".ts", ".js", ".sh")


class LoneFlags:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._code = programs.code
        self._near: dict[str, dict[str, Declaration]] = {}
        self._foreign_flags: dict[Page, set[str]] = {}
        self._allowed: set[tuple[Page, str]] = set()

    def allow_flags_of(self, line: CommandLine) -> None:
        """Note the flags of a command line that could not be checked in full. They may well exist."""
        self._allowed.update((line.page, word.flag.text) for word in line.words if word.flag)

    def check(self, line: CommandLine) -> Iterator[Verdict]:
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
            for wrong in wrong_values(line, value, options) if value else ():
                # A flag of one word, such as `--format`, may be another tool's, with other values.
                if "-" in flag.text.lstrip("-") or near_names(wrong.word.text, wrong.choices):
                    yield wrong

    def _may_be_own(self, line: CommandLine) -> bool:
        """Whether it is flags in prose, or else help or a container's arguments, mostly the project's."""
        if not self._options.found:
            return False
        if not line.code:
            return line.words[0].flag is not None
        flags = [word.flag.text for word in line.words if word.flag]
        declared = [
            name for name in flags if "-" in name.lstrip("-") and self._code.lookup(_OPTION, name).found
        ]
        is_container = line.code.language in ("yaml", "yml")
        return (is_container or line.is_help_entry) and len(declared) >= 2 and 2 * len(declared) >= len(flags)

    def _check_absent(self, line: CommandLine, flag: ShellWord) -> Iterator[AbsentName]:
        name = flag.text
        if (line.page, name) in self._allowed or self._is_foreign(line, name):
            return
        if any(names.could_be(name) for names in self._narrow_unknowns):
            return
        near = self._near_options(name)
        if not name.startswith("--") and f"-{name}" not in near:
            return
        if near and (len(name) < _MIN_LENGTH_FOR_SLIP or self._is_in_code(name)):
            near = {}
        sibling = None if near else self._program_beside(line, flag)
        yield AbsentName(line, flag, _OPTION, "the project", sibling, near, is_certain=sibling is not None)

    def _program_beside(self, line: CommandLine, flag: ShellWord) -> Declaration | None:
        """Return the program of a command line in the sentence of a flag that no code has at all."""
        if line.code:
            return None
        page = line.page
        sentence = page.sentence_at(flag.start)
        siblings: list[Declaration] = []
        for span in page.code_spans_between(sentence.prose_start, sentence.prose_end):
            first, _, rest = page.text_of(span).partition(" ")
            if rest:
                siblings += self._programs.named(ShellWord(first, span.prose_start))
        return siblings[0] if siblings and not self._code.words.has_in_any_spelling(flag.text) else None

    def _near_options(self, name: str) -> dict[str, Declaration]:
        """Return the options that are a slip away, and whose commands certainly lack the name."""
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
        """What is unknown everywhere or about some names, without the commands that take any flag."""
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
            commands = [text for text in texts if " -" in text and re.match(r"[\s$]*[\w./]+[\w-]* ", text)]
            foreign = [text for text in commands if not self._programs.pattern.search(text)]
            self._foreign_flags[page] = set(_LONG_FLAG.findall(" ".join(foreign)))
        return name in self._foreign_flags[page]
