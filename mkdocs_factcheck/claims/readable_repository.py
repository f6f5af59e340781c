"""The files of the repository that a model may see."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.claims import LEDGER_FOLDER
from mkdocs_factcheck.claims.page_selection import confidential_files, readable_pages
from mkdocs_factcheck.codebase.source_tree import SourceTree
from mkdocs_factcheck.codebase.work_tree import list_files
from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.includes import IncludeResolver
from mkdocs_factcheck.project import Project

_SECRET = re.compile(
    r"""
    (?:^|/)
    (?: \.env (?! .*\.(?:example|sample|template|dist)$ ) (?:rc|\.[^/]*)?
      | \.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)
      | id_(?:rsa|dsa|ecdsa|ed25519)
      | \.?(?:credentials|secrets?) (?:\.(?:json|ya?ml|toml|ini|txt))?
      | [^/]+ \.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)
      | \.(?:ssh|aws|gnupg)/.*
    )$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+[A-Za-z0-9+/]{40}")
# These hold the text of pages, private sources, and the verdicts of the other pass.
_OWN_OUTPUT = re.compile(rf"(?:^|/)(?:{LEDGER_FOLDER}/(?:claims|sources)/|fact-check-results\.json$)")
_PACKAGE_MARKER = "data/sift-manifest.json"


class ReadableRepository:
    """The project's own repository as it is on disk, within the limits on paths that pages have.

    Also withheld are files that look like secrets, the documentation itself, what confidential pages
    include, the `evidence` files, and this tool's own output. It is thread-safe once `paths` is read.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self.root = project.repository.root

    @cached_property
    def paths(self) -> list[str]:
        return sorted(path for path in self._listed_paths if not self._is_withheld(path))

    def lines(self, path: str) -> list[str]:
        """Return a file's lines. Raises the same SourceError for a withheld file as for a missing one."""
        if path not in self._tree.paths:
            raise SourceError("that file is not in the repository, or may not be read")
        return self._tree.read(path).lines

    def search(self, text: str, paths: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Yield the path and number of each line that has the text, in any letter case."""
        wanted = text.lower()
        for path in paths:
            file = self._tree.file(path)
            if file is None or wanted not in file.text.lower():
                continue
            for number, line in enumerate(file.lines, 1):
                if wanted in line.lower():
                    yield path, number

    def may_show(self, path: str) -> bool:
        """Whether lines of a file may be sent, even if it has been deleted."""
        if (self.root / path).exists():
            return self._tree.file(path) is not None
        return not path.startswith("../") and not self._is_withheld(path)

    def is_generated(self, path: str) -> bool:
        return self._tree.read(path).is_generated

    @cached_property
    def _tree(self) -> SourceTree:
        return SourceTree(self.paths, self._read)

    def _read(self, path: str) -> str:
        """Return a file's text. Raises SourceError if it links to a withheld file or has a private key."""
        real_file = self._project.guard.admit(self.root / path)
        if relative(real_file, self.root.resolve()) not in self._tree.paths:
            raise SourceError("that is a link to a file that may not be read")
        text = read_text(real_file, limits.CODE_BYTES)
        if _PRIVATE_KEY.search(text):
            raise SourceError("that file holds a private key, and may not be read")
        return text

    def _is_withheld(self, path: str) -> bool:
        if path.lower().endswith(MARKDOWN) or _SECRET.search(path) or _OWN_OUTPUT.search(path):
            return True
        return path in self._private_paths or path.startswith(self._withheld_folders)

    @cached_property
    def _listed_paths(self) -> list[str]:
        return list_files(self._project.repository, self._project.guard)

    @cached_property
    def _private_paths(self) -> set[str]:
        """What confidential pages include, and the `evidence` files, which only the web passes get."""
        project = self._project
        files: list[Path] = project.site.glob(project.options.evidence)
        resolver = IncludeResolver(project)
        for page in readable_pages(project, confidential_files(project, ())):
            with suppress(SourceError):
                files += resolver.named_files(page)
        return {relative(file.resolve(), self.root.resolve()) for file in files}

    @cached_property
    def _withheld_folders(self) -> tuple[str, ...]:
        """The built site, the cache and exported packages, in case git does not ignore them."""
        site = self._project.site
        folders = [str((site.settings or {}).get("site_dir") or "site"), site.options.cache_dir]
        prefixes = [f"{relative(site.root / folder, self.root)}/" for folder in folders]
        for path in self._listed_paths:
            if path.endswith(f"/{_PACKAGE_MARKER}"):
                prefixes.append(path.removesuffix(_PACKAGE_MARKER))
        return tuple(prefixes)
