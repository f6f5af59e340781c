"""The project as it was at the base of a change. Nothing is checked out."""

from functools import cached_property
from pathlib import Path

from mkdocs_factcheck import limits
from mkdocs_factcheck.codebase.history import CommitTree, DeclarationHistory
from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.files import decode
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page, TextFile
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.past import PastRepository


class BaseProject(Project):
    """A project with the base's pages and code, and today's config, web pages and related repositories."""

    def __init__(self, present: Project, repository: PastRepository) -> None:
        super().__init__(present.site, mode="offline", is_partial=True)
        self._present = present
        self._past_repository = repository
        self._old_files: dict[Path, TextFile] = {}
        self.repository = repository
        self.now = present.now
        self.cache = present.cache
        self.guard = present.guard
        self.web = present.web

    @cached_property
    def code(self) -> CodeIndex:
        own_tree, *related_trees = self._present.code.trees
        old_tree = CommitTree(self._past_repository, own_tree, self.site.docs_dir)
        return CodeIndex([old_tree, *related_trees], self.cache)

    @cached_property
    def code_history(self) -> DeclarationHistory:
        """Today's history. A sample of commits that starts at the base might miss a name."""
        return self._present.code_history

    def page(self, file: Path) -> Page:
        if not self._may_differ(file):
            return self._present.page(file)
        page = self._old_files.get(file)
        if not isinstance(page, Page):
            page = Page.parse(file, self._old_text(file, limits.PAGE_BYTES))
            self._old_files[file] = page
        return page

    def text(self, file: Path) -> TextFile:
        if not self._may_differ(file) or file == self.site.config_file:
            return self._present.text(file)
        if file.suffix.lower() in MARKDOWN:
            return self.page(file)
        if file not in self._old_files:
            self._old_files[file] = TextFile(file, self._old_text(file, limits.SOURCE_BYTES))
        return self._old_files[file]

    def _may_differ(self, file: Path) -> bool:
        return relative(file, self.repository.root) in self._past_repository.old_blobs

    def _old_text(self, file: Path, limit: int) -> str:
        return decode(self.repository.read_file(file, limit)).text
