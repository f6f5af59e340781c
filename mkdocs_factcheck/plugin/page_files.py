"""The files behind a build's pages."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_factcheck.config.site import MARKDOWN, Site
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.files import absolute, decode, read_bytes, work_tree


class PageFiles:
    """Which file each page comes from, through the copies that plugins make.

    MkDocs and its plugins read UTF-8 alone, so they get a copy of a page that is saved otherwise.
    """

    def __init__(self, site: Site) -> None:
        self._site = site
        self._readable: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        self._copied_from: dict[str, str] = {}
        self._sources: dict[str, Path] = {}
        self._folder: TemporaryDirectory[str] | None = None

    def recode(self, files: Files) -> None:
        for file, path in _on_disk(files):
            if path not in self._readable:
                self._readable[path] = self._as_utf8(path)
            file.abs_src_path = self._readable[path]

    def _as_utf8(self, path: str) -> str:
        try:
            data = read_bytes(Path(path))
        except SourceError:
            return path
        try:
            if (decoded := decode(data)).encoding == "utf-8":
                return path
            text = decoded.text
        except SourceError:  # It is a finding, and no reason to stop the build before the report is written.
            text = data.decode(errors="replace")
        self._folder = self._folder or TemporaryDirectory(prefix="factcheck_")
        copy = Path(self._folder.name, str(len(self._originals)), Path(path).name)
        copy.parent.mkdir()
        copy.write_bytes(text.encode())
        self._originals[str(copy)] = path
        return str(copy)

    def restore(self, files: Files) -> None:
        """Plugins look for a page's includes and its history by its path, so only the copy's text stays."""
        for file, path in _on_disk(files):
            if path in self._originals:
                file.content_string = file.content_string
                file.abs_src_path = self._originals[path]

    def trace_copies(self, files: Files, config: MkDocsConfig) -> None:
        """The monorepo plugin builds from a temporary copy of every page, and gen-files of those it edits."""
        self._copied_from |= getattr(config.plugins.get("monorepo"), "files_source_dir", {})
        for file, path in _on_disk(files):
            if file.generated_by == "mkdocs-gen-files":
                own = self._site.root / config.docs_dir / file.src_uri
                if own.is_file():
                    self._copied_from[path] = str(own)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def source(self, file: File) -> Path | None:
        """The file that the author edits, as the engine names it."""
        if not (path := file.abs_src_path):
            return None
        if path not in self._sources:
            original = self._originals.get(path, path)
            self._sources[path] = self._site.link_target(absolute(self._copied_from.get(original, original)))
        return self._sources[path]

    def to_check(self, files: Files, *, drafts: bool) -> list[Path]:
        """What the command line checks, less what this build leaves out, plus what it adds."""
        site = self._site
        built: set[Path] = set()
        left_out: set[Path] = set()
        hidden = [InclusionLevel.EXCLUDED, *([] if drafts else [InclusionLevel.DRAFT])]
        for file, _ in _on_disk(files):
            if source := self.source(file):
                (left_out if file.inclusion in hidden else built).add(source)
        listed = [file for file in site.page_files() if file in built or file not in left_out]
        # A page outside the repository is one that a plugin wrote to a temporary folder.
        top = work_tree(site.root) or site.root
        added = sorted(file for file in built.difference(listed) if file.is_relative_to(top))
        return [*listed, *site.without_excluded(added)]


def _on_disk(files: Files) -> Iterator[tuple[File, str]]:
    for file in files:
        if file.src_uri.endswith(MARKDOWN) and file.abs_src_path:
            yield file, file.abs_src_path
