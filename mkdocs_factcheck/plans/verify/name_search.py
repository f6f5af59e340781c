"""The base class of the searches for added and removed names."""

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
    """A search's outcome. `status` is None if the name proves nothing: it is old, or may be chance."""

    status: ItemStatus | None
    evidence: str = ""
    file: DiffFile | None = None
    is_new: bool = True


class NameSearch:
    """A search for one name of a change: in `files`, or if there are none, in all of `indexes`."""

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

    def in_category(self, files: Iterable[DiffFile], limit: int = FEW_FILES) -> list[DiffFile]:
        """Return the files of the change's category. A name in a changelog or test is not in the code."""
        category = self.change.category
        return [
            DiffFile(file.index, file.path, self.change.is_comment)
            for file in dict.fromkeys(files)
            # Rust keeps its tests beside the code.
            if category_of(file.path) == category or (category == "tests" and file.path.endswith(".rs"))
        ][:limit]


def new_lines(file: DiffFile, found: list[int], found_before: list[int]) -> list[int]:
    """Return the found line numbers whose text is new to the file, or all of them if none is."""
    old = set(map(file.before.line, found_before))
    return [number for number in dict.fromkeys(found) if file.after.line(number) not in old] or found
