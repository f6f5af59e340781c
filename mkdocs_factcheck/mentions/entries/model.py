"""What a page says about an option, a variable or a setting."""

from dataclasses import dataclass, field
from typing import Literal

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page


@dataclass(frozen=True, slots=True)
class StatedText:
    """A name or a value, as it appears in a page's prose."""

    page: Page = field(repr=False)
    prose_start: int
    prose_end: int

    @property
    def text(self) -> str:
        return self.page.layout.prose[self.prose_start : self.prose_end]

    @property
    def span(self) -> Span:
        return self.page.prose_span(self.prose_start, self.prose_end)

    @property
    def is_code(self) -> bool:
        return self.page.masked_prose[self.prose_start : self.prose_end] != self.text

    def part(self, start: int, end: int) -> "StatedText":
        """Return `text[start:end]`."""
        return StatedText(self.page, self.prose_start + start, self.prose_start + end)


@dataclass(frozen=True, slots=True)
class StatedDefault:
    """A default that a page states.

    `is_certain` is false for a description ("the hostname") or a value with a condition ("5 on Linux").
    """

    value: StatedText
    is_certain: bool = True


@dataclass(frozen=True, slots=True)
class StatedChoices:
    """The allowed values that a page states. `is_complete` is false if they are only examples."""

    values: tuple[StatedText, ...]
    is_complete: bool

    @property
    def span(self) -> Span:
        return self.values[0].page.prose_span(self.values[0].prose_start, self.values[-1].prose_end)


@dataclass(frozen=True, slots=True)
class ReferenceEntry:
    """The documentation of one option, variable or setting.

    `names` are its spellings, such as `-p` and `--port`. `is_retired` says that the description calls it
    deprecated or removed.
    """

    names: tuple[StatedText, ...]
    defaults: tuple[StatedDefault, ...] = ()
    choices: StatedChoices | None = None
    is_retired: bool = False


@dataclass(frozen=True, slots=True)
class EntryGroup:
    """Sibling entries: those of one table or list, or all sections or definitions of a page."""

    page: Page = field(repr=False)
    form: Literal["table", "list", "definitions", "sections", "sentence"]
    entries: tuple[ReferenceEntry, ...]
