"""Classify a step's code blocks: new text, old text, commands or illustration."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.code_blocks import read_code_block
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.plans.model import CodeChange, FileChange, PlannedChange
from mkdocs_factcheck.plans.parse.steps import BY_HAND, HEAD_LENGTH
from mkdocs_factcheck.plans.parse.verbs import EDITING_VERBS, leading_verb
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.words import single_spaced

_SHELLS = ("bash", "sh", "shell", "zsh", "console", "shell-session", "powershell", "fish")
_ILLUSTRATION = re.compile(
    r"^(?:expected|output|result|example|usage|run|try|verify|check|confirm|commit)\b"
    r"|\b(?:temporar\w+|for example|e\.g\.|outputs?|prints?|should (?:see|show|print)):?$"
    r"|\b(?:then run|and run|message):?$|\btemporarily\b"
)
_OLD = re.compile(
    r"^(?:old|before|current(?:ly)?|original|existing|find|locate|was|from|the (?:current|existing|old))\b"
    r"|\b(?:from|currently(?: \w+)?|replace|change|find|after|before)(?: (?:this|these)(?: \w+)?)?:$"
)
_NEW = re.compile(r"\b(?:with|to|new|add|insert|append|becomes?|replacement)\b")
_REMOVED = re.compile(r"(?:^|, |and |then )(?:delete|remove|drop)\b")
_COMMAND = re.compile(
    r"\$ |\./|[A-Z_]+=\S* |(?:git|cd|ls|cat|rm|mv|cp|mkdir|chmod|touch|ln|grep|rg|find|sed|awk|diff|wc|head"
    r"|tail|rsync|curl|npm|npx|pnpm|yarn|bun|node|pip|uv|poetry|python3?|pytest|tox|ruff|mypy|make|cargo|go"
    r"|mvn|gradle|docker|kubectl|helm|terraform|bash|sh|gh|mkdocs|alembic)(?: (?![=:])|$)"
)
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?")  # <<'EOF'
_REDIRECTION = re.compile(r"(?:>>?|\btee(?: -a)?) *['\"]?([^\s'\"<>|;&]+)")  # > path, tee -a path
# `# src/app.py`, `<!-- File: docs/a.md -->`
_CAPTION_COMMENT = re.compile(r"\s*(?:#|//|--|<!--|/\*) *(?:[Ff]ile: *)?(\S+)(?: *(?:-->|\*/))?\s*")


@dataclass(frozen=True, slots=True)
class PlanSnippet:
    """A code block. `file` is the one that the block itself names, in its title or a first comment."""

    language: str
    lines: tuple[str, ...]
    file: str | None = None

    @classmethod
    def read(cls, page: Page, block: Block) -> PlanSnippet:
        code = read_code_block(page, block)
        lines = single_spaced(code.text).split("\n")
        caption = _CAPTION_COMMENT.fullmatch(lines[0][:HEAD_LENGTH])
        paths = paths_in(code.title) or paths_in(caption[1] if caption else "")
        return cls(code.language, tuple(lines), paths[0] if paths else None)

    @property
    def starts_with_command(self) -> bool:
        lines = map(str.strip, self.lines)
        statements = (line for line in lines if line and not line.startswith("# "))
        return self.language in (*_SHELLS, "", "text") and bool(_COMMAND.match(next(statements, "")))

    @property
    def is_commands(self) -> bool:
        """Whether it looks like commands to type at a prompt, judging by the block alone."""
        is_script = self.lines[0].lstrip().startswith("#!")
        return self.starts_with_command or (self.language in _SHELLS and not is_script)

    @property
    def is_sentences(self) -> bool:
        """Whether it reads as prose, which source code can have only in a comment or docstring."""
        text = " ".join(self.lines)
        return bool(re.search(r"\w+ \w+ \w+\.(?: |$)", text)) and not re.search(r"[={};\"#]|//", text)

    def marked_lines(self, sign: str) -> tuple[str, ...]:
        """Return the lines that a diff adds (`+`) or removes (`-`)."""
        lines = [line.strip() for line in self.lines]
        return tuple(line[1:] for line in lines if line.startswith(sign) and not line.startswith(sign * 3))


def purpose_after(introduction: str) -> Literal["new", "old", "removed", "illustration"]:
    """Return the purpose of a code block, judging by the sentence that introduces it."""
    text = re.sub(r" *\([^()]*\)", "", introduction[-HEAD_LENGTH:].lower()).strip()
    if _ILLUSTRATION.search(text) or (BY_HAND.search(text) and leading_verb(text) not in EDITING_VERBS):
        return "illustration"
    old, announces_new = _OLD.search(text), _NEW.search(text)
    if old and (old.start() > 0 or not announces_new):
        return "old"
    return "removed" if _REMOVED.search(text) and not announces_new else "new"


def changes_by_commands(snippet: PlanSnippet) -> Iterator[PlannedChange]:
    """Yield the files that commands write, move or delete. The commands are read, and never run."""
    lines = iter("\n".join(snippet.lines).replace("\\\n", " ").split("\n"))
    folder = ""
    for line in lines:
        if heredoc := _HEREDOC.search(line):
            body = _lines_until(lines, heredoc[1])
            if files := _in_repository(folder, _REDIRECTION.findall(line)[:1]):
                yield CodeChange(body, files=tuple(files))
            continue
        for command in re.split(r"&&|;", line.strip().removeprefix("$ ")):
            match _arguments(command):
                case ["cd", target]:
                    folder = "" if target.startswith(("/", "~")) else posixpath.join(folder, target)
                case ["git", "rm", *names] if "--cached" not in command:
                    yield from (FileChange("delete", path) for path in _in_repository(folder, names))
                case ["git", "mv", old, new] if len(both := _in_repository(folder, [old, new])) == 2:
                    yield FileChange("move", *both)


def _lines_until(lines: Iterator[str], terminator: str) -> tuple[str, ...]:
    return tuple(takewhile(lambda line: line.strip() != terminator, lines))


def _arguments(command: str) -> list[str]:
    """Return the words of a command without its options."""
    if not command.lstrip().startswith(("cd ", "git rm ", "git mv ")):
        return []
    try:
        return [word for word in shlex.split(command[:10_000], comments=True) if not word.startswith("-")]
    except ValueError:
        return []


def _in_repository(folder: str, names: list[str]) -> list[str]:
    """Return the paths of those names that are neither absolute nor computed."""
    paths = []
    for name in names:
        path = posixpath.join(folder, name)
        if not re.search(r"^[/~]|[$<>`]", path):
            paths += paths_in(path, is_path=True)
    return paths
