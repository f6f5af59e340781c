"""The files behind a build's pages."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from ..errors import SourceError
from ..site import MARKDOWN, Site, absolute
from ..sources.files import decode, read_bytes
from ..sources.git import work_tree


class Sources:
    """MkDocs and its plugins read UTF-8 alone, so they get a copy of a page that is saved otherwise."""

    def __init__(self) -> None:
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
        data, text = b"", None
        with suppress(SourceError):
            if (decoded := decode(data := read_bytes(Path(path)))).encoding == "utf-8":
                return path
            text = decoded.text
        if not data:
            return path
        self._folder = self._folder or TemporaryDirectory(prefix="factcheck_")
        copy = Path(self._folder.name, str(len(self._originals)), Path(path).name)
        copy.parent.mkdir()
        # What is no text at all is a finding, and no reason to stop the build before the report is written.
        copy.write_bytes((text or data.decode(errors="replace")).encode())
        self._originals[str(copy)] = path
        return str(copy)

    def restore(self, files: Files) -> None:
        """Plugins look for a page's includes and its history by its path, so only the copy's text stays."""
        for file, path in _on_disk(files):
            if path in self._originals:
                file.content_string = file.content_string
                file.abs_src_path = self._originals[path]

    def trace_copies(self, site: Site, files: Files, config: MkDocsConfig) -> None:
        """The monorepo plugin builds from a temporary copy of every page, and gen-files of those it edits."""
        self._copied_from |= getattr(config.plugins.get("monorepo"), "files_source_dir", {})
        for file, path in _on_disk(files):
            if (
                file.generated_by == "mkdocs-gen-files"
                and (own := site.root / config.docs_dir / file.src_uri).is_file()
            ):
                self._copied_from[path] = str(own)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def of(self, file: File) -> Path | None:
        """The file that the author edits, as the engine names it."""
        if not (path := file.abs_src_path):
            return None
        if path not in self._sources:
            original = self._originals.get(path, path)
            source = absolute(self._copied_from.get(original, original))
            self._sources[path] = source.resolve() if source.is_symlink() else source
        return self._sources[path]

    def to_check(self, site: Site, files: Files, *, drafts: bool) -> list[Path]:
        """What the command line checks, less what this build leaves out, plus what it adds."""
        built: set[Path] = set()
        left_out: set[Path] = set()
        hidden = [InclusionLevel.EXCLUDED, *([] if drafts else [InclusionLevel.DRAFT])]
        for file, _ in _on_disk(files):
            if source := self.of(file):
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
