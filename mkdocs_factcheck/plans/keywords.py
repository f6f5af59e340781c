"""The plain words of an item, held against the lines that its file gained or lost."""

from __future__ import annotations

from mkdocs_factcheck.plans.ground import File
from mkdocs_factcheck.plans.model import EditClaim, Proof, Standing
from mkdocs_factcheck.plans.words import stems_of
from mkdocs_factcheck.wording import join_some

_MOST_WORDS = 0.7


class Echo:
    """The keywords of a claim that a file's changed lines have too."""

    def __init__(self, claim: EditClaim, file: File) -> None:
        self._claim, self._file = claim, file
        self._lines = file.ground.changed_stems(file.path, is_lost=claim.removes)
        stems = self._lines.keys()
        is_new_file = stems and not file.then.text and not file.now.is_scaffold
        in_path = stems_of(file.path) if is_new_file else set()
        self._echoed = [word for word in claim.keywords if stems >= stems_of(word) - in_path]

    @property
    def share(self) -> float:
        return len(self._echoed) / len(self._claim.keywords) if self._claim.keywords else 1

    def proof(self, *, is_sole_file: bool) -> Proof | None:
        """It takes most of the words, and one that the other side of the diff does not have at all."""
        file = self._file
        other_side = file.now if self._claim.removes else file.then
        fresh = [word for word in self._echoed if not stems_of(word) <= other_side.stems]
        is_enough = self.share >= _MOST_WORDS and (is_sole_file or len(self._echoed) > 1)
        if not (file.ground.has_range and fresh and is_enough):
            return None
        words = join_some(f"“{word}”" for word in (*fresh, *self._echoed))
        if self._claim.removes:
            return Proof(Standing.DONE, f"the lines with {words} are gone from {file}", (str(file),))
        number = max(self._lines.get(stem, 0) for stem in stems_of(fresh[0]))
        return Proof(Standing.DONE, f"new lines at {file.at(number)} have {words}", (str(file),))
