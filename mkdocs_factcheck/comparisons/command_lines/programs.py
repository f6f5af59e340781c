"""The project's programs, their trees of commands, and where a command line starts to run one."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_factcheck.codebase.model import TOP_LEVEL, Declaration, DeclarationKind, Lookup
from mkdocs_factcheck.mentions.command_lines.model import ShellWord
from mkdocs_factcheck.mentions.subjects import Subjects, compact

# The words that may precede a program, each followed by a space: `sudo -u acme `, `DEBUG=1 uv run `.
_RUNNERS = re.compile(
    r"""
    (?: (?: sudo (?:[ ]-u[ ]\S+ | [ ]-[A-Z]+)* | env | time | exec | nohup | watch | xargs | \w+=\S*
          | RUN (?:[ ]--\S+)*
          | npx | bunx | uvx | (?:npm|pnpm|yarn)[ ](?:exec|dlx) | pnpm | yarn
          | (?:uv|pipx|poetry|pdm|hatch|pipenv|go)[ ]run
          | (?:\S*/)? (?: python[\d.]* (?:[ ]-m)? | manage\.py | django-admin )
        ) [ ]
    )*
    """,
    re.VERBOSE,
)
_CONTAINER_RUNNER = re.compile(r"(?:sudo )?(?:docker|docker-compose|podman|kubectl) .*\b(?:run|exec) ")
_MAX_WORDS_BEFORE_PROGRAM = 40


class Programs:
    """The project's programs, with cached lookups of their subcommands and options."""

    def __init__(self, subjects: Subjects) -> None:
        self.project = subjects.project
        self.code = subjects.project.code
        self._own_names = [compact(name) for name in subjects.own_names]
        self._members: dict[tuple[DeclarationKind, str], Lookup] = {}
        self._by_name: dict[str, list[Declaration]] = defaultdict(list)
        for program in self.members(DeclarationKind.COMMAND, TOP_LEVEL).found:
            for name in program.names:
                self._by_name[name].append(program)
        names = "|".join(map(re.escape, self._by_name)) or "(?!)"
        # Matches in any text that may run one of the programs.
        self.pattern = re.compile(rf"(?<![\w-])(?:{names})(?![\w-])")

    def members(self, kind: DeclarationKind, scope: str) -> Lookup:
        if (kind, scope) not in self._members:
            self._members[kind, scope] = self.code.members(kind, scope)
        return self._members[kind, scope]

    def subcommands(self, command: Declaration) -> Lookup:
        return self.members(DeclarationKind.COMMAND, command.scope) if command.scope else Lookup()

    def options(self, command: Declaration) -> Lookup:
        return self.members(DeclarationKind.OPTION, command.scope) if command.scope else Lookup()

    def descendants(self, command: Declaration) -> list[Declaration]:
        """Return a command's subcommands at every depth."""
        commands = [command]
        for outer in commands:  # It grows as subcommands are found.
            commands += [inner for inner in self.subcommands(outer).found if inner not in commands]
        return commands[1:]

    def named(self, word: ShellWord) -> list[Declaration]:
        """Return the programs that a word such as `./bin/acme`, `acme.exe` or `org/acme:1.2` names."""
        file_name = re.split(r"[/\\]", word.text)[-1]
        return self._by_name.get(re.split(r"[:@]|\.exe$", file_name)[0], [])

    def is_distinctive(self, program: Declaration) -> bool:
        """Whether no other tool is likely to have the program's name."""
        name = compact(program.name)
        is_named_for_project = any(own.startswith(name) or name.startswith(own) for own in self._own_names)
        return is_named_for_project or re.search("[-_]", program.name) is not None

    def position_in(self, words: Sequence[ShellWord]) -> int | None:
        """Return the index of the word that runs one of the programs, or None."""
        before = ""
        for position, word in enumerate(words[:_MAX_WORDS_BEFORE_PROGRAM]):
            if self.named(word):
                if _RUNNERS.fullmatch(before) and not word.text.endswith(":"):
                    return position
                if _CONTAINER_RUNNER.match(before) and self._runs_in_container(words, position):
                    return position
            before += f"{word.text} "
        return None

    def _runs_in_container(self, words: Sequence[ShellWord], position: int) -> bool:
        """Whether a word is the program or its image, and not a container or volume of the same name."""
        word, previous = words[position], words[position - 1]
        if previous.text == "--" or previous.text.endswith("manage.py") or "_" in word.text:
            return not previous.flag
        following = [other.text for other in words[position + 1 : position + 2]]
        return any(
            self.subcommands(program).named(text).found for program in self.named(word) for text in following
        )
