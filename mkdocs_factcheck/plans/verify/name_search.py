"""What the searches for an added and for a removed name share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.plans.model import DescribedChange, ItemStatus, PlannedName
from mkdocs_factcheck.plans.paths import category_of
from mkdocs_factcheck.plans.verify.diff_index import DiffFile, DiffIndex
from mkdocs_factcheck.plans.verify.names import words_of_name
from mkdocs_factcheck.plans.words import shorten

FEW_FILES = 8
MANY_FILES = 200


@dataclass(frozen=True, slots=True)
class NameResult:
    """`status` is None if the name proves nothing: it was there before, or may be there by chance."""

    status: ItemStatus | None
    evidence: str = ""
    file: DiffFile | None = None
    is_new: bool = True


class NameSearch:
    """A search for one name of a change: in `files`, or with none in all of `indexes`."""

    def __init__(
        self,
        name: PlannedName,
        change: DescribedChange,
        files: Sequence[DiffFile],
        indexes: Sequence[DiffIndex],
    ) -> None:
        self.name = name
        self.change = change
        self.files = files
        self.indexes = indexes
        self.words = words_of_name(name)
        self.quoted = f"`{shorten(name.text)}`"

    def of_right_category(self, files: Iterable[DiffFile], limit: int = FEW_FILES) -> list[DiffFile]:
        """Filter files: a name in the changelog or in a test does not show that the code has it."""
        category = self.change.category
        return [
            DiffFile(file.index, file.path, self.change.is_comment)
            for file in dict.fromkeys(files)
            # Rust keeps its tests beside the code.
            if category_of(file.path) == category or (category == "tests" and file.path.endswith(".rs"))
        ][:limit]


def new_lines(file: DiffFile, found: list[int], found_before: list[int]) -> list[int]:
    """Return those of the found lines that the file did not have before, as far as can be told."""
    old = set(map(file.before.line, found_before))
    return [number for number in dict.fromkeys(found) if file.after.line(number) not in old] or found
