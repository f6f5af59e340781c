"""A repository as it was at an earlier commit, seen without checking that commit out."""

from functools import cached_property
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.repository import Repository

_FILE_MODES = ("100644", "100755")
_ABSENT_MODE = "000000"


class PastRepository(Repository):
    """A file that has not changed since the commit is read from the work tree, and any other from git."""

    def __init__(self, present: Repository, commit: str) -> None:
        super().__init__(present.root, present.cache, present.name)
        self._present = present
        self.head = commit
        self.blobs = present.blobs
        self.changes = {}
        self.untracked = []
        self.config = present.config
        self.state = digest(self._present.state, commit)

    @cached_property
    def old_blobs(self) -> dict[str, str | None]:
        """The paths that may differ in the work tree, each with its blob at the commit.

        A path that was added since has None. Links and submodules count as unchanged.
        """
        blobs: dict[str, str | None] = dict.fromkeys(self._present.untracked)
        fields = self.run_for_list("diff-index", "-z", "--no-renames", "--ignore-submodules", self.head, "--")
        for details, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, _new_mode, old_blob, new_blob, _status = details.removeprefix(":").split()
            # Git gives no id for a file whose time has changed, as all have in a copied clone.
            if not new_blob.strip("0"):
                new_blob = self._present.blob_id_on_disk(path)
            if old_mode == _ABSENT_MODE:
                blobs[path] = None
            elif old_mode in _FILE_MODES and old_blob != new_blob:
                blobs[path] = old_blob
        return blobs

    def has_file(self, file: Path) -> bool:
        path = relative(file, self.root)
        if path in self.old_blobs:
            return self.old_blobs[path] is not None
        return super().has_file(file)

    def read_file(self, file: Path, limit: int = limits.SOURCE_BYTES) -> bytes:
        path = relative(file, self.root)
        if path not in self.old_blobs:
            return super().read_file(file, limit)
        blob = self.old_blobs[path]
        if blob is None:
            raise SourceError(f"{relative(file)} did not exist in commit {self.head[:8]}")
        return self.blobs.read(blob, limit)
