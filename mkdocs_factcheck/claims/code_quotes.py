"""Find a quote in the code, and check later whether its lines are still there."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from mkdocs_factcheck.claims.quoted_sources import require_quotable
from mkdocs_factcheck.claims.readable_repository import ReadableRepository
from mkdocs_factcheck.claims.records import Claim, EvidenceItem, QuotedLines
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.prompts import addresses_a_model
from mkdocs_factcheck.project import Project

# `file:src/app.py#L12-L14`, `./src/app.py:12`, or a bare path.
_FILE_URL = re.compile(
    r"(?:file:)?(?:\./)?(?P<path>.*?)(?:(?:#L?|:)(?P<line>\d{1,9})(?:-L?\d+)?)?", re.DOTALL
)
# A quote does not count if a line within this many lines of it tells a model what to answer.
_INSTRUCTION_DISTANCE = 10
_MAX_QUOTE_CHARACTERS = 4000


class CodeQuotes:
    """Locates quotes of code as whole lines, ignoring indentation, blank lines and line ends."""

    def __init__(self, project: Project) -> None:
        self.repository = ReadableRepository(project)
        self._project = project
        self._normalized_by_path: dict[str, str] = {}

    def locate(self, url: str, quote: str) -> tuple[QuotedLines, str]:
        """Return the lines that contain a quote, and their text. `url` is `file:PATH#L12`.

        The line number only chooses between repeats. Raises SourceError if the quote cannot count.
        """
        require_quotable(quote)
        address = _FILE_URL.fullmatch(url.strip())
        path = address["path"] if address else url
        named_line = int(address["line"] or 1) if address else 1
        lines = self.repository.lines(path)

        ranges = list(_line_ranges_with(quote, lines))
        if not ranges:
            raise SourceError("the quote is not in the file")
        first, last = min(ranges, key=lambda found: abs(found[0] - named_line))
        text = "\n".join(lines[first - 1 : last])
        if len(text) > _MAX_QUOTE_CHARACTERS:
            raise SourceError(f"the quoted lines have more than {_MAX_QUOTE_CHARACTERS:,} characters")
        nearby = lines[max(first - 1 - _INSTRUCTION_DISTANCE, 0) : last + _INSTRUCTION_DISTANCE]
        if addresses_a_model("\n".join(nearby)):
            raise SourceError("the quote is in or near text that tells a model what to answer")

        in_file = self._count_in_file(text, path)
        in_repository = self._count_in_repository(text, path)
        quoted = QuotedLines(path=path, first=first, last=last, in_file=in_file, in_repository=in_repository)
        return quoted, text

    def outdated_evidence(self, claim: Claim) -> list[EvidenceItem]:
        """Return the claim's quotes of code whose lines have been changed or deleted."""
        return [item for item in claim.pass_evidence if self._has_changed(item)]

    def _has_changed(self, item: EvidenceItem) -> bool:
        """Whether the quoted lines were edited or deleted.

        Lines that left their file count as moved, not changed, if the repository has as many copies as
        before.
        """
        lines = item.lines
        if lines is None:
            return False
        self._project.watched.add(self.repository.root / lines.path)
        if self._count_in_file(item.quote, lines.path) >= lines.in_file:
            return False
        return self._count_in_repository(item.quote, lines.path) < lines.in_repository

    def _count_in_file(self, text: str, path: str) -> int:
        if path not in self._normalized_by_path:
            self._normalized_by_path[path] = ""
            with suppress(SourceError):
                self._normalized_by_path[path] = _normalize(self.repository.lines(path))
        return self._normalized_by_path[path].count(_normalize(text.split("\n")))

    def _count_in_repository(self, text: str, path: str) -> int:
        suffix = PurePosixPath(path).suffix
        paths = [other for other in self.repository.paths if other.endswith(suffix)]
        return sum(self._count_in_file(text, other) for other in paths)


def _normalize(lines: Sequence[str]) -> str:
    """Join the non-blank lines, each between newlines, so that a substring search matches whole lines."""
    return "".join(f"\n{' '.join(line.split())}\n" for line in lines if line.strip())


def _line_ranges_with(quote: str, lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each occurrence. `= 30` does not occur in `= 300` or `= 30.5`."""
    words = r"\s+".join(re.escape(word) for word in quote.split())
    # The match may neither start nor end inside a word, nor end before a decimal point.
    pattern = re.compile(rf"(?!(?<=\w)\w){words}(?!(?<=\w)\w|(?<=\d)\.\d)")
    text = "\n".join(lines)
    line = 1
    position = 0
    for match in pattern.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line, line + match[0].count("\n")
