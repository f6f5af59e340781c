"""A git repository, read through the `git` command and never written."""

import hashlib
import os
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import digest, file_stamp, read_bytes, work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.cache import Cache, cache_key
from mkdocs_factcheck.sources.git.process import BlobReader, run_git

SHALLOW = "the clone is shallow; run `git fetch --unshallow --tags`, or set `fetch-depth: 0` in CI"
SPARSE = "the checkout is sparse; run `git sparse-checkout disable`"

# A mirror also has a ref for each pull request, and no query depends on those.
_REF_FOLDERS = ("refs/heads", "refs/tags", "refs/remotes", "refs/replace")
# The fields with a star are those of the commit of an annotated tag, and empty for a lightweight one.
_TAG_FORMAT = "%(refname:strip=2) %(creatordate:short) %(objectname) %(*objectname) %(*committerdate:short)"


@dataclass(frozen=True, slots=True)
class Tag:
    """A tag of a commit. A lightweight tag has no date of its own, so both dates are its commit's."""

    name: str
    commit: str
    tagged: date
    committed: date
    is_lightweight: bool = False


class Repository:
    """The repository that holds a folder. It memoizes git's answers, so use it for one run.

    Attributes:
        root: The top of the work tree, or the folder itself if it is in none.
        exists: Whether there is a work tree. If not, every question to git raises SourceError.
        name: The name of a related repository. The project's own has none.
        head: The revision whose history and files are meant.
    """

    head = "HEAD"

    def __init__(self, folder: Path, cache: Cache | None = None, name: str | None = None) -> None:
        top = work_tree(folder)
        self.root = top or folder
        self.exists = top is not None
        self.name = name
        self.cache = cache or Cache(None)
        self.blobs = BlobReader(self.root)
        self._blob_ids: dict[str, str] = {}

    def close(self) -> None:
        self.blobs.close()

    def run(self, *arguments: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        """Return what git prints. Text from a page goes after `--`, `--option=` or `--end-of-options`."""
        if not self.exists:
            raise SourceError(f"{relative(self.root)} is not in a git repository")
        return run_git(self.root, arguments, stdin, ok)

    def run_cached(self, *arguments: str) -> str:
        """Like `run`, for a question whose answer changes only with the `state`."""
        key = cache_key("git", self.state, *arguments)
        return self.cache.get_or_compute(key, lambda: self.run(*arguments))

    def run_for_list(self, *arguments: str) -> list[str]:
        """Return the entries that git prints, for a command with `-z`."""
        return self.run(*arguments).split("\0")[:-1]

    def has_file(self, file: Path) -> bool:
        return file.is_file()

    def read_file(self, file: Path, limit: int = limits.SOURCE_BYTES) -> bytes:
        """Return a file of the work tree. Raises SourceError if it cannot be read."""
        return read_bytes(file, limit)

    def blob_id_on_disk(self, path: str) -> str:
        """Return the id that git would give a file's bytes, or an empty text if they cannot be read."""
        if path not in self._blob_ids:
            try:
                content = read_bytes(self.root / path)
            except SourceError:
                return ""
            algorithm = self.config.get("extensions.objectformat", "sha1")
            blob = b"blob %d\0%b" % (len(content), content)
            self._blob_ids[path] = hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()
        return self._blob_ids[path]

    @cached_property
    def state(self) -> str:
        """A digest of everything that history depends on: the refs, and the authors' names."""
        refs = self.run("for-each-ref", "--format=%(objectname) %(refname)", *_REF_FOLDERS)
        mailmaps = [self.root / ".mailmap"]
        if "mailmap.file" in self.config:
            mailmaps.append(self._configured_path(self.config["mailmap.file"]))
        names = [read_bytes(file).hex() for file in mailmaps if file.is_file()]
        return digest(*self._depth_and_head, refs, self.config.get("mailmap.blob", ""), *names)

    @cached_property
    def _depth_and_head(self) -> list[str]:
        """Whether the clone is shallow, then the id of HEAD unless there is no commit yet."""
        return self.run("rev-parse", "--is-shallow-repository", "--revs-only", "HEAD").split()

    @property
    def is_shallow(self) -> bool:
        return self._depth_and_head[0] == "true"

    @property
    def has_commits(self) -> bool:
        return len(self._depth_and_head) > 1

    @property
    def is_partial(self) -> bool:
        """Whether it was cloned with `--filter`, and may lack the contents of old files."""
        return any(name.endswith((".promisor", ".partialclone")) for name in self.config)

    @cached_property
    def config(self) -> dict[str, str]:
        """The settings. Their sections and names are in lower case."""
        settings = {}
        for entry in self.run_for_list("config", "--list", "-z"):
            name, _, value = entry.partition("\n")
            settings[name] = value
        return settings

    def _configured_path(self, setting: str) -> Path:
        return self.root / os.path.expanduser(setting)  # noqa: PTH111 - Unlike pathlib's, it never raises.

    @cached_property
    def untracked(self) -> list[str]:
        """The paths that git neither tracks nor ignores."""
        return self.run_for_list("ls-files", "-z", "--others", "--exclude-standard")

    @cached_property
    def ignored(self) -> list[str]:
        """The paths that git ignores. A wholly ignored folder is one entry, ending in a slash."""
        return self.run_for_list(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )

    @cached_property
    def _ignored_casefolded(self) -> frozenset[str]:
        return frozenset(path.rstrip("/").casefold() for path in self.ignored)

    def ignores(self, file: Path) -> bool:
        """Whether git ignores a file that exists in this work tree. Some file systems ignore case."""
        path = file.relative_to(self.root)
        return any(part.as_posix().casefold() in self._ignored_casefolded for part in (path, *path.parents))

    @property
    def exclude_files(self) -> list[Path]:
        """The files outside the work tree in which git finds patterns to ignore."""
        config_home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        user_file = self.config.get("core.excludesfile", f"{config_home}/git/ignore")
        clone_file = ".git/info/exclude"
        if not (self.root / ".git").is_dir():  # A linked work tree, or a submodule.
            clone_file = self.run("rev-parse", "--git-path", "info/exclude").strip()
        return [self.root / clone_file, self._configured_path(user_file)]

    @cached_property
    def changes(self) -> dict[str, str]:
        """The files that may not be as they were committed, each with a stamp that changes when it does."""
        if self.has_commits:
            # `git status` would read every file whose entry in the index is stale, as in a copied clone.
            options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=none")
            touched = self.run_for_list("diff-index", *options, "HEAD", "--")
        else:
            touched = self.run_for_list("ls-files", "-z")
        return {path: file_stamp(f"{self.root}/{path}") for path in (*touched, *self.untracked)}

    @cached_property
    def deleted(self) -> list[str]:
        """The files that the last commit has, and that were deleted or moved since."""
        missing = [path for path in self.changes if not os.path.lexists(self.root / path)]
        return missing if self.has_commits else []

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tags of commits, by name."""
        tags = {}
        for line in self.run_cached("for-each-ref", f"--format={_TAG_FORMAT}", "refs/tags").splitlines():
            name, tagged, own_id, commit_id, committed = line.split(" ")
            if not tagged:  # A tag of a tree or a blob has no date.
                continue
            tags[name] = Tag(
                name,
                commit=commit_id or own_id,
                tagged=date.fromisoformat(tagged),
                committed=date.fromisoformat(committed or tagged),
                is_lightweight=not commit_id,
            )
        return tags
