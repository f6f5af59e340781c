"""Map a build's pages to their source files."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_factcheck.config.site import MARKDOWN, Site
from mkdocs_factcheck.files import absolute, work_tree


class PageSources:
    """Finds the file that the author edits for each page, even if a plugin builds it from a copy."""

    def __init__(self, site: Site, files: Files, config: MkDocsConfig) -> None:
        self._site = site
        self._originals = _originals_of_copies(site, files, config)
        self._resolved: dict[str, Path] = {}

    def source(self, file: File) -> Path | None:
        """Return the file that the author edits, as the engine names it. A page made in memory has none."""
        path = file.abs_src_path
        if not path:
            return None
        if path not in self._resolved:
            original = absolute(self._originals.get(path, path))
            self._resolved[path] = self._site.link_target(original)
        return self._resolved[path]

    def files_to_check(self, files: Files, *, with_drafts: bool) -> list[Path]:
        """Return the files that the command line checks, adjusted for pages this build excludes or adds."""
        unpublished = {InclusionLevel.EXCLUDED}
        if not with_drafts:
            unpublished.add(InclusionLevel.DRAFT)
        built: set[Path] = set()
        left_out: set[Path] = set()
        for file in files:
            source = self.source(file) if file.src_uri.endswith(MARKDOWN) else None
            if source and file.inclusion in unpublished:
                left_out.add(source)
            elif source:
                built.add(source)

        site = self._site
        listed = [file for file in site.page_files() if file in built or file not in left_out]
        # A page outside the repository is one that a plugin wrote to a temporary folder.
        repository = work_tree(site.root) or site.root
        added = sorted(file for file in built.difference(listed) if file.is_relative_to(repository))
        return [*listed, *site.without_excluded(added)]


def _originals_of_copies(site: Site, files: Files, config: MkDocsConfig) -> dict[str, str]:
    """Return the original path of each page that is built from a temporary copy.

    The monorepo plugin copies every page, and gen-files copies those that it edits.
    """
    originals = dict(getattr(config.plugins.get("monorepo"), "files_source_dir", {}))
    for file in files:
        if file.generated_by == "mkdocs-gen-files" and file.abs_src_path:
            original = site.root / config.docs_dir / file.src_uri
            if original.is_file():
                originals[file.abs_src_path] = str(original)
    return originals
