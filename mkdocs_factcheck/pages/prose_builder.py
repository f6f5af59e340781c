"""Collect a page's prose piece by piece, with where each piece came from."""

from collections.abc import Mapping

from mkdocs_factcheck.pages.layout import Block, Layout, TextKind


def reference_key(label: str) -> str:
    """Return the form in which the labels of reference links are compared."""
    return " ".join(label.lower().split())


class ProseBuilder:
    """Appends text to a layout. `references` has the URL of each link that the page defines."""

    def __init__(self, layout: Layout, references: Mapping[str, str]) -> None:
        self.layout = layout
        self.references = references
        self.length = 0
        # For each open tag such as `<div>`, whether its content is raw HTML rather than Markdown.
        self.open_containers: list[bool] = []
        self._pieces: list[str] = []

    @property
    def prose(self) -> str:
        return "".join(self._pieces)

    @property
    def is_in_raw_html(self) -> bool:
        return bool(self.open_containers) and self.open_containers[-1]

    def append(self, text: str, source_offset: int) -> None:
        """Append text from an offset in the source. Leading and repeated spaces are dropped."""
        if text.startswith(" ") and (not self._pieces or self._pieces[-1].endswith((" ", "\n"))):
            stripped = text.lstrip(" ")
            source_offset += len(text) - len(stripped)
            text = stripped
        if text:
            self.layout.prose_offsets.append(self.length)
            self.layout.source_offsets.append(source_offset)
            self._pieces.append(text)
            self.length += len(text)

    def end_block(
        self, kind: TextKind, start: int, end: int, prose_start: int, depth: int, label: str
    ) -> None:
        """Make a block of what was appended since `prose_start`, and start a new line."""
        prose_end = self.length
        if prose_end > prose_start and self._pieces[-1].endswith(" "):
            prose_end -= 1
        self.layout.blocks.append(Block(kind, start, end, prose_start, prose_end, depth, label))
        self._pieces.append("\n")
        self.length += 1
