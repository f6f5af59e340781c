"""The source files of an earlier commit."""

from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.work_tree import is_code
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.decoding import decode_cached
from mkdocs_factcheck.sources.git.past import PastRepository


class CommitTree(SourceTree):
    """The code at a commit. Files that have changed since are read from git, the rest from the work tree.

    The index caches by content, so a file that is the same in two trees is parsed once.
    """

    def __init__(self, repository: PastRepository, work_tree: SourceTree, docs_dir: Path | None) -> None:
        docs_folder = relative(docs_dir, repository.root) if docs_dir else None
        self._repository = repository
        self._work_tree = work_tree
        # The blob of each source file that may have been edited or deleted since.
        self.changed_blobs: dict[str, str] = {}
        for path, blob in repository.old_blobs.items():
            if blob and is_code(path, docs_folder):
                self.changed_blobs[path] = blob
        unchanged = [path for path in work_tree.paths if path not in repository.old_blobs]
        super().__init__([*unchanged, *self.changed_blobs], self._text_at_commit, work_tree.repo)

    def _text_at_commit(self, path: str) -> str:
        if path not in self.changed_blobs:
            return self._work_tree.read(path).text
        content = self._repository.blobs.read(self.changed_blobs[path], limits.CODE_BYTES)
        return decode_cached(content, self._repository.cache)
