"""Were the files of a plan created, deleted and moved?"""

from __future__ import annotations

import posixpath
from collections.abc import Collection

from mkdocs_factcheck.plans.model import FileClaim, Proof, Standing
from mkdocs_factcheck.plans.paths import tails_of
from mkdocs_factcheck.plans.places import Place, Places, out_of_sight
from mkdocs_factcheck.wording import pluralize

_KIN = (("js", "cjs", "mjs", "ts", "mts", "jsx", "tsx"), ("yml", "yaml"), ("md", "mdx", "rst"))


class Files:
    """`claims` are all that the plan makes, since one task may delete what another creates."""

    def __init__(self, places: Places, claims: Collection[FileClaim]) -> None:
        self._places = places
        self._created = {claim.path for claim in claims if claim.action == "create"}
        self._deleted = {claim.path for claim in claims if claim.action == "delete"}
        self._named = {path for claim in claims for path in claim.files}

    def prove(self, claim: FileClaim) -> Proof:
        if isinstance(place := self._places.find(claim.path), Proof):
            return place
        if passing := self.passing(claim.path, is_due=claim.action != "delete"):
            return passing
        if claim.action == "create":
            return self._creation(place)
        if claim.action == "delete":
            return self._deletion(place)
        return self._move(place, claim.to) if claim.action == "move" else self._change(place, claim)

    def passing(self, path: str, *, is_due: bool = True) -> Proof | None:
        """The proof for a file that the plan both creates and deletes, and that neither side has."""
        if path not in self._created or path not in self._deleted:
            return None
        if isinstance(place := self._places.find(path), Proof) or place.before or place.after:
            return None
        if place.path in place.ground.diff.ever_added:
            return Proof(Standing.DONE, f"{place} was added and later deleted, as planned", (str(place),))
        verb = "to come and go" if is_due else "to go again"
        return out_of_sight(f"{place} was {verb}, and no commit has it; check whether commits were squashed")

    def stand_in(self, place: Place) -> str | None:
        """A new file that the plan does not name, and that is plainly the missing one in another place."""
        diff, name = place.ground.diff, posixpath.basename(place.path)
        if place.current or not place.ground.has_range:
            return None
        namesakes = [] if place.before else diff.after.by_name.get(name, [])
        new = [path for path in namesakes if not diff.before.under(path)]
        # A name such as `index.js` says little where there are many; then the folder must agree too.
        if len(namesakes) > 1 or name.startswith(("index.", "__init__.", "main.", "mod.", "README", "test")):
            folder = posixpath.basename(posixpath.dirname(place.path))
            new = [
                path for path in new if posixpath.basename(posixpath.dirname(path)) == folder or _is_own(name)
            ]
        stem = place.path.rpartition(".")[0]
        for kin in _KIN:
            if stem and name.rpartition(".")[2] in kin:
                paths = (f"{stem}.{extension}" for extension in kin)
                new += [path for path in paths if path in diff.changed and path not in diff.before.files]
        new = [path for path in new if path not in self._named]
        return new[0] if len(new) == 1 else None

    def _creation(self, place: Place) -> Proof:
        ground, before = place.ground, set(place.before)
        if new := [path for path in place.after if path not in before]:
            return _added(place, new, Standing.DONE if place.exact else Standing.CHANGED)
        if place.after and not place.exact:
            return Proof(Standing.NOT_DONE, f"no such file was added; {place} is an older one")
        if place.after:
            state = "changed" if place.changed else "did not change"
            problem = f"{place} was already there at the base, and {state}; check that it is what was planned"
            return Proof(Standing.UNVERIFIABLE, problem, _shown(place, place.changed), weak=True)
        if other := self.stand_in(place):
            moved = Place(ground, other, exact=False)
            return _added(moved, moved.after, Standing.CHANGED)
        return Proof(Standing.NOT_DONE, f"{place} does not exist")

    def _deletion(self, place: Place) -> Proof:
        diff, before, after = place.ground.diff, place.before, place.after
        gone = _shown(place, [path for path in before if path not in diff.after.files])
        if after and gone:
            return Proof(Standing.PARTIAL, f"{place} still has {pluralize(len(after), 'file')}", gone)
        if after:
            return Proof(Standing.NOT_DONE, f"{place} is still there")
        if not gone:
            if place.path in diff.ever_added:
                return Proof(Standing.DONE, f"{place} was there, and is gone")
            return out_of_sight(f"{place} was not there at the base either; check the path and the base")
        if (heir := diff.moves.get(place.path)) and heir not in self._named:
            return Proof(Standing.CHANGED, f"{place} moved to {heir}", (*gone, *_shown(place, [heir])))
        size = f" ({pluralize(len(gone), 'file')})" if before != [place.path] else ""
        return Proof(Standing.DONE, f"{place} was deleted{size}", gone)

    def _move(self, source: Place, to: str) -> Proof:
        name = posixpath.basename(source.path)
        if "/" not in to and not source.ground.diff.after.under(to):
            to = posixpath.join(posixpath.dirname(source.path), to)
        if isinstance(target := self._places.find(to), Proof):
            return target
        if (within := Place(target.ground, f"{target.path}/{name}")).after or (to[-1] == "/" and "." in name):
            target = within if "*" not in name else target
        old = set(target.before)
        arrived = _shown(
            target, [path for path in target.after if path not in old or path in target.changed[:1]]
        )
        files = (*_shown(source, source.before), *arrived)
        if source.after:
            if arrived and not old:
                return Proof(Standing.PARTIAL, f"{target} was added, but {source} is still there", files)
            return Proof(Standing.NOT_DONE, f"{source} is still there")
        if arrived:
            return Proof(Standing.DONE, f"{source} moved to {target}", files)
        if not source.before and target.after:
            return out_of_sight(f"{target} was already there at the base; check the base")
        if moved := source.current:
            return Proof(Standing.CHANGED, f"{source} moved to {moved[0]} instead", (*files, *moved))
        standing = Standing.PARTIAL if source.before else Standing.NOT_DONE
        return Proof(standing, f"{source} is gone, and {target} does not exist", files)

    def _change(self, place: Place, claim: FileClaim) -> Proof:
        """A touched file proves nothing, so this is never more than a weak proof of a changed one."""
        is_own = claim.action == "test" and claim.path not in self._created
        if not place.before and place.ground.has_range and (is_own or claim.path in self._created):
            proof = self._creation(place)
            if is_own or not proof.standing.is_delivered:
                return proof
        if other := self.stand_in(place):
            place = Place(place.ground, other)
        if not place.current and not self._deleted.isdisjoint(tails_of(place.path)):
            return self._deletion(place)
        if not place.current:
            return Proof(Standing.NOT_DONE, f"{place} {'was deleted' if place.before else 'does not exist'}")
        if changed := place.changed:
            state = "exists" if not place.ground.has_range else "changed" if place.before else "was added"
            problem = f"{place} {state}, which alone proves nothing; check that it holds the planned change"
            return Proof(Standing.UNVERIFIABLE, problem, _shown(place, changed), weak=True)
        return Proof(Standing.NOT_DONE, f"{place} did not change")


def _is_own(name: str) -> bool:
    """A test's name says what it tests, wherever it is."""
    return name.startswith(("test_", "test-"))


def _shown(place: Place, paths: list[str]) -> tuple[str, ...]:
    return tuple(map(place.ground.shown, paths))


def _added(place: Place, files: list[str], standing: Standing) -> Proof:
    ground, shown = place.ground, _shown(place, files)
    verb = "was added" if ground.has_range else "exists"
    where = " in its place" if standing is Standing.CHANGED else ""
    if files != [place.path]:
        return Proof(standing, f"{place} {verb}{where} ({pluralize(len(files), 'file')})", shown)
    if not ground.is_readable(place.path):
        return Proof(standing, f"{place} {verb}{where}", shown)
    content, name = ground.now(place.path), posixpath.basename(place.path)
    may_be_empty = name.startswith((".", "__init__.", "py.typed"))
    if not may_be_empty and not any(line.strip() for line in content.lines):
        return Proof(Standing.PARTIAL, f"{place} {verb}{where}, but has no content", shown)
    if content.is_scaffold:
        # Weak, since the plan's own code may be just that.
        problem = f"{place} {verb}{where}, but its functions do nothing yet"
        return Proof(Standing.PARTIAL, problem, shown, weak=True)
    return Proof(
        standing, f"{place} {verb}{where} ({pluralize(len(content.text.splitlines()), 'line')})", shown
    )
