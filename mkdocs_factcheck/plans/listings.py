"""What a step's code blocks are: new text, old text, commands or mere illustration."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.plans.model import Claim, CodeClaim, FileClaim
from mkdocs_factcheck.plans.paths import paths_in
from mkdocs_factcheck.plans.words import single_spaced
from mkdocs_factcheck.text.characters import normalize_spaces

Purpose = Literal["new", "old", "removed", "shown"]

_SHELLS = ("bash", "sh", "shell", "zsh", "console", "shell-session", "powershell", "fish")
_SHOWN = re.compile(
    r"^(?:expected|output|result|example|usage|run|verify|check|confirm|commit)\b"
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
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?")
_WRITTEN = re.compile(r"(?:>>?|\btee(?: -a)?) *['\"]?([^\s'\"<>|;&]+)")
_CAPTION = re.compile(
    r"""\s*(?:#|//|--|<!--|/\*) *(?:[Ff]ile: *)?(\S+)(?: *(?:-->|\*/))?\s*|.*\btitle="([^"]+)".*"""
)


@dataclass(frozen=True, slots=True)
class Listing:
    """A code block. `file` is one that the block names itself, in a title or a first comment."""

    language: str
    lines: tuple[str, ...]
    file: str | None = None

    @classmethod
    def of(cls, page: Page, block: Block) -> Listing:
        lines = single_spaced(normalize_spaces(page.source[block.start : block.end])).split("\n")
        captions = lines[:2]
        if lines[0].startswith(("```", "~~~")):
            quoted = lines[-1].count(">")
            lines = [line.split(">", quoted)[-1] for line in lines[1:-1]]
        named = (found[1] or found[2] for line in captions if (found := _CAPTION.fullmatch(line[:300])))
        file = next((path for name in named for path in paths_in(name)), None)
        return cls(block.label.lower(), tuple(lines), file)

    @property
    def is_commands(self) -> bool:
        """Whether it is to be typed at a prompt, as far as the block alone tells."""
        first = next((line.strip() for line in self.lines if line.strip() and line.strip()[:2] != "# "), "")
        return self.language in (*_SHELLS, "", "text") and bool(_COMMAND.match(first))

    @property
    def is_shell(self) -> bool:
        return self.language in _SHELLS and not "".join(self.lines[:1]).lstrip().startswith("#!")

    def as_patch(self, files: tuple[str, ...]) -> CodeClaim:
        changes = [line.strip() for line in self.lines if not line.lstrip().startswith(("+++", "---"))]
        added, removed = (tuple(line[1:] for line in changes if line.startswith(sign)) for sign in "+-")
        return CodeClaim(added, removed, files)


def purpose_after(lead: str) -> Purpose:
    """What a block is, by the last sentence above it."""
    lead = re.sub(r" *\([^()]*\)", "", lead[-300:].lower()).strip()
    if _SHOWN.search(lead):
        return "shown"
    if (old := _OLD.search(lead)) and (old.start() or not _NEW.search(lead)):
        return "old"
    return "removed" if _REMOVED.search(lead) and not _NEW.search(lead) else "new"


def claims_of_commands(listing: Listing) -> Iterator[Claim]:
    """The files that commands write, move or delete. They are read, and never run."""
    lines = iter("\n".join(listing.lines).replace("\\\n", " ").split("\n"))
    folder = ""
    for line in lines:
        if heredoc := _HEREDOC.search(line):
            body = []
            while (text := next(lines, heredoc[1])).strip() != heredoc[1]:
                body.append(text)
            if (written := _WRITTEN.search(line)) and (paths := _within(folder, [written[1]])):
                yield CodeClaim(tuple(body), files=tuple(paths))
            continue
        for command in re.split(r"&&|;", line.strip().removeprefix("$ ")):
            match _arguments(command):
                case ["cd", target]:
                    folder = "" if target.startswith(("/", "~")) else posixpath.join(folder, target)
                case ["git", "rm", *names] if "--cached" not in command:
                    yield from (FileClaim("delete", path) for path in _within(folder, names))
                case ["git", "mv", old, new] if len(both := _within(folder, [old, new])) == 2:
                    yield FileClaim("move", *both)


def _arguments(command: str) -> list[str]:
    if not command.lstrip().startswith(("cd ", "git rm ", "git mv ")):
        return []
    try:
        return [word for word in shlex.split(command[:10_000], comments=True) if not word.startswith("-")]
    except ValueError:
        return []


def _within(folder: str, names: list[str]) -> list[str]:
    """Those of the names that are plainly in the repository."""
    joined = (posixpath.join(folder, name) for name in names)
    return [
        path
        for name in joined
        if not re.search(r"^[/~]|[$<>`]", name)
        for path in paths_in(name, is_sure=True)
    ]
