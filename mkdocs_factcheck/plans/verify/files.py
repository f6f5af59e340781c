"""Check that files were created, changed, deleted or moved."""

import posixpath
from collections.abc import Collection

from mkdocs_factcheck.codebase.text_search.blocks import has_only_stubs
from mkdocs_factcheck.plans.model import (
    CHANGED,
    DONE,
    NOT_DONE,
    PARTIAL,
    UNVERIFIABLE,
    FileChange,
    ItemResult,
    outside_diff,
)
from mkdocs_factcheck.plans.paths import suffixes_of
from mkdocs_factcheck.plans.verify.diff_index import DiffFile
from mkdocs_factcheck.plans.verify.locations import DiffPath, PathLocator
from mkdocs_factcheck.wording import pluralize

_INTERCHANGEABLE = (
    (".js", ".cjs", ".mjs", ".ts", ".mts", ".jsx", ".tsx"),
    (".yml", ".yaml"),
    (".md", ".mdx", ".rst"),
)
_COMMON_NAMES = ("index.", "__init__.", "main.", "mod.", "README", "test")
_MAY_BE_EMPTY = (".", "__init__.", "py.typed")


class FileChecker:
    """Checks file changes. It needs all the plan's `changes`: one task may delete what another creates."""

    def __init__(self, locator: PathLocator, changes: Collection[FileChange]) -> None:
        self._locator = locator
        self._created = {change.path for change in changes if change.action == "create"}
        self._deleted = {change.path for change in changes if change.action == "delete"}
        self._planned = {path for change in changes for path in change.files}

    def check(self, change: FileChange) -> ItemResult:
        location = self._locator.find(change.path)
        if isinstance(location, ItemResult):
            return location
        if temporary := self.check_temporary(change.path):
            return temporary
        if change.action == "create":
            return self._check_creation(location)
        if change.action == "delete":
            return self._check_deletion(location)
        if change.action == "move":
            return self._check_move(location, change.destination)
        return self._check_edit(location, change)

    def check_temporary(self, path: str) -> ItemResult | None:
        """Return the result for a file that the plan both creates and deletes, and that neither side has."""
        if path not in self._created or path not in self._deleted:
            return None
        location = self._locator.find(path)
        if isinstance(location, ItemResult) or location.before or location.after:
            return None
        if location.path in location.index.diff.ever_added:
            return ItemResult(DONE, f"{location} was added and later deleted, as planned", (str(location),))
        advice = "check whether commits were squashed"
        return outside_diff(f"{location} was to be added and deleted, but no commit has it; {advice}")

    def substitute_for(self, location: DiffPath) -> DiffPath | None:
        """Return a new file that is clearly the missing one, in another folder or with another extension."""
        if location.current or not location.index.has_base:
            return None
        diff, name = location.index.diff, posixpath.basename(location.path)
        same_name = [] if location.before else diff.after.by_name.get(name, [])
        candidates = [path for path in same_name if not diff.before.under(path)]
        # A name such as `index.js` says little, so the folder must agree too. A test's name says enough.
        if (len(same_name) > 1 or name.startswith(_COMMON_NAMES)) and not name.startswith(("test_", "test-")):
            folder_and_name = location.path.split("/")[-2:]
            candidates = [path for path in candidates if path.split("/")[-2:] == folder_and_name]
        stem, extension = posixpath.splitext(location.path)
        for group in _INTERCHANGEABLE:
            variants = [stem + other for other in group if extension in group]
            changed = [path for path in variants if path in diff.changed]
            candidates += [path for path in changed if path not in diff.before.files]
        candidates = [path for path in candidates if path not in self._planned]
        return DiffPath(location.index, candidates[0], is_exact=False) if len(candidates) == 1 else None

    def _check_creation(self, location: DiffPath) -> ItemResult:
        old = set(location.before)
        if new := [path for path in location.after if path not in old]:
            return _check_new_files(location, new)
        if location.after and not location.is_exact:
            return ItemResult(NOT_DONE, f"no such file was added; {location} is an older one")
        if location.after:
            state = "changed" if location.changed else "did not change"
            advice = "check that it is what was planned"
            problem = f"{location} was already there at the base, and {state}; {advice}"
            return ItemResult(UNVERIFIABLE, problem, location.display_all(location.changed), is_weak=True)
        if substitute := self.substitute_for(location):
            return _check_new_files(substitute, substitute.after)
        return ItemResult(NOT_DONE, f"{location} does not exist")

    def _check_deletion(self, location: DiffPath) -> ItemResult:
        diff = location.index.diff
        gone = location.display_all(path for path in location.before if path not in diff.after.files)
        if location.after and gone:
            return ItemResult(PARTIAL, f"{location} still has {pluralize(len(location.after), 'file')}", gone)
        if location.after:
            return ItemResult(NOT_DONE, f"{location} is still there")
        if not gone and location.path in diff.ever_added:
            return ItemResult(DONE, f"{location} was there, and is gone")
        if not gone:
            return outside_diff(f"{location} was not there at the base either; check the path and the base")
        moved_to = diff.moves.get(location.path)
        if moved_to and moved_to not in self._planned:
            files = gone + location.display_all([moved_to])
            return ItemResult(CHANGED, f"{location} moved to {moved_to}", files)
        size = "" if location.before == [location.path] else f" ({pluralize(len(gone), 'file')})"
        return ItemResult(DONE, f"{location} was deleted{size}", gone)

    def _check_move(self, source: DiffPath, destination: str) -> ItemResult:
        folder, name = posixpath.split(source.path)
        if "/" not in destination and not source.index.diff.after.under(destination):
            destination = posixpath.join(folder, destination)
        target = self._locator.find(destination)
        if isinstance(target, ItemResult):
            return target
        within_target = DiffPath(target.index, f"{target.path}/{name}")
        if "*" not in name and (within_target.after or (destination.endswith("/") and "." in name)):
            target = within_target
        old = set(target.before).difference(target.changed[:1])
        arrived = target.display_all(path for path in target.after if path not in old)
        files = source.display_all(source.before) + arrived
        if source.after and arrived and not target.before:
            return ItemResult(PARTIAL, f"{target} was added, but {source} is still there", files)
        if source.after:
            return ItemResult(NOT_DONE, f"{source} is still there")
        if arrived:
            return ItemResult(DONE, f"{source} moved to {target}", files)
        if not source.before and target.after:
            return outside_diff(f"{target} was already there at the base; check the base")
        if source.current:
            evidence = f"{source} moved to {source.current[0]} instead"
            return ItemResult(CHANGED, evidence, (*files, *source.current))
        status = PARTIAL if source.before else NOT_DONE
        return ItemResult(status, f"{source} is gone, and {target} does not exist", files)

    def _check_edit(self, location: DiffPath, change: FileChange) -> ItemResult:
        """Check that a file was modified. That alone proves nothing, so a changed file's result is weak."""
        is_created_by_plan = change.path in self._created
        is_absent_at_base = location.index.has_base and not location.before
        if is_absent_at_base and (is_created_by_plan or change.action == "test"):
            creation = self._check_creation(location)
            if not is_created_by_plan or not creation.status.is_delivered:
                return creation
        location = self.substitute_for(location) or location
        if not location.current:
            if self._deleted.intersection(suffixes_of(location.path)):
                return self._check_deletion(location)
            state = "was deleted" if location.before else "does not exist"
            return ItemResult(NOT_DONE, f"{location} {state}")
        if not location.changed:
            return ItemResult(NOT_DONE, f"{location} did not change")
        state = "changed" if location.before else _was_added(location)
        problem = f"{location} {state}, which alone proves nothing; check that it holds the planned change"
        return ItemResult(UNVERIFIABLE, problem, location.display_all(location.changed), is_weak=True)


def _was_added(location: DiffPath) -> str:
    return "was added" if location.index.has_base else "exists"


def _check_new_files(location: DiffPath, paths: list[str]) -> ItemResult:
    status, added = DONE, f"{location} {_was_added(location)}"
    if not location.is_exact:
        status, added = CHANGED, f"{added} in its place"
    files, file = location.display_all(paths), DiffFile(location.index, location.path)
    if paths != [location.path]:
        return ItemResult(status, f"{added} ({pluralize(len(paths), 'file')})", files)
    if not file.is_readable:
        return ItemResult(status, added, files)
    is_empty = not any(map(str.strip, file.after.lines))
    if is_empty and not posixpath.basename(file.path).startswith(_MAY_BE_EMPTY):
        return ItemResult(PARTIAL, f"{added}, but has no content", files)
    if has_only_stubs(file.after):  # Weak, since the plan may ask for stubs.
        return ItemResult(PARTIAL, f"{added}, but its functions do nothing yet", files, is_weak=True)
    return ItemResult(status, f"{added} ({pluralize(len(file.after.text.splitlines()), 'line')})", files)
