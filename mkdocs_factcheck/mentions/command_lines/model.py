"""Command lines as pages show them."""

import re
from dataclasses import dataclass, field

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import CodeBlock, Page

_FLAG = re.compile(r"--?[A-Za-z][\w.-]*(?<![.-])(?==|$)")


@dataclass(frozen=True, slots=True)
class ShellWord:
    """A word without its quotes, and the offset at which it starts.

    `is_literal` is false if the word has a variable, a placeholder or a wildcard in it.
    """

    text: str
    start: int
    is_literal: bool = True

    @property
    def flag(self) -> "ShellWord | None":
        """The `--name` of `--name` or `--name=value`."""
        name = _FLAG.match(self.text)
        return ShellWord(name[0], self.start) if name else None

    @property
    def attached_value(self) -> "ShellWord | None":
        """The `value` of `--name=value`."""
        name, equals, value = self.text.partition("=")
        if not equals:
            return None
        quotes = len(value) - len(value.lstrip("\"'"))
        return ShellWord(value.strip("\"'"), self.start + len(name) + 1 + quotes, self.is_literal)


@dataclass(frozen=True, slots=True)
class CommandLine:
    """The words of one command. Their offsets are in the text of `code`, or else in the page's prose.

    Each flag or subcommand in pasted help counts as a command line too, which may have a `stated_default`.
    So does the command that the help is for, with all of its `listed_subcommands`.
    """

    page: Page = field(repr=False)
    code: CodeBlock | None
    words: tuple[ShellWord, ...]
    is_help_entry: bool = False
    stated_default: ShellWord | None = None
    listed_subcommands: tuple[ShellWord, ...] = ()

    def span(self, first: ShellWord, last: ShellWord | None = None) -> Span:
        """Return the span of a word, or from the first word to the last."""
        last = last or first
        end = last.start + len(last.text)
        return self.code.span(first.start, end) if self.code else self.page.prose_span(first.start, end)

    def page_offset(self, word: ShellWord) -> int:
        """Return where the page shows a word. For code, which may be in another file, that is its block."""
        return self.code.block.start if self.code else self.page.source_offset(word.start)
