"""The plain words of an item, held against the lines that its file gained or lost."""

from __future__ import annotations

from .content import stems_of
from .ground import Ground
from .model import EditClaim, Proof, Standing, listed

_MOST_WORDS = 0.7


class Echo:
    def __init__(self, claim: EditClaim, ground: Ground, path: str) -> None:
        self._claim, self._ground, self._path = claim, ground, path
        now, then = ground.now(path), ground.then(path)
        self._without = now if claim.removes else then
        self._lines = then.lines_beyond(now) if claim.removes else ground.added_lines(path)
        if not claim.removes:
            self._lines = [(number, text) for number, text in self._lines if not now.is_stub(number)]
        stems = stems_of("\n".join(text for _, text in self._lines))
        if self._lines and not then.text and not now.is_scaffold:
            stems |= stems_of(path)
        self._echoed = [word for word in claim.keywords if stems_of(word) <= stems]

    @property
    def share(self) -> float:
        return len(self._echoed) / len(self._claim.keywords) if self._claim.keywords else 1

    def proof(self, *, is_sole_file: bool) -> Proof | None:
        """It takes most of the words, and one that the other side of the diff does not have at all."""
        ground, path = self._ground, self._path
        fresh = [word for word in self._echoed if not stems_of(word) <= self._without.stems]
        if not (
            ground.has_range and fresh and self.share >= _MOST_WORDS and (is_sole_file or self._echoed[1:])
        ):
            return None
        wanted = stems_of(fresh[0])
        number = next((number for number, text in self._lines if wanted <= stems_of(text)), None)
        words = listed(f"“{word}”" for word in (*fresh, *self._echoed))
        if self._claim.removes:
            return Proof(
                Standing.DONE,
                f"the lines with {words} are gone from {ground.shown(path)}",
                (ground.shown(path),),
            )
        return Proof(
            Standing.DONE, f"new lines at {ground.shown(path, number)} have {words}", (ground.shown(path),)
        )
