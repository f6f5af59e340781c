"""All that may support a statement: the `evidence` files, the commits, and the pages that it links to."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.errors import NotChecked, SourceError
from mkdocs_factcheck.evidence import passages
from mkdocs_factcheck.evidence.passages import Library, Passage
from mkdocs_factcheck.findings import Evidence, relative
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.sources import documents
from mkdocs_factcheck.sources.git.repository import SPARSE
from mkdocs_factcheck.sources.web.client import WebRequest
from mkdocs_factcheck.values import read_date
from mkdocs_factcheck.wording import describe_error

_NO_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".mp4", ".mov", ".zip", ".gz")


class Dossier:
    """`claimants` are the pages that need evidence, which are none for themselves or for each other.

    `gaps` says why a log or a part of the checkout is out of reach, and `unread` why an evidence file is.
    """

    def __init__(self, subjects: Subjects, claimants: Collection[Path]) -> None:
        self._subjects, self._project, self._claimants = subjects, subjects.project, claimants
        self._linked: dict[str, Library | str] = {}
        self.gaps: list[str] = []
        self.unread: list[str] = []

    @cached_property
    def files(self) -> Library:
        return Library(self._file_passages())

    @cached_property
    def commits(self) -> Library:
        return Library(self._commit_passages())

    def _commit_passages(self) -> Iterator[Passage]:
        for subject in self._subjects.all:
            try:
                yield from passages.of_commits(self._subjects.history(subject))
            except SourceError as error:
                self.gaps.append(str(error))

    def _file_passages(self) -> Iterator[Passage]:
        site, globs = self._project.site, self._project.options.evidence
        is_claimant = site.matcher(self._project.options.require_evidence)
        found = {glob: site.glob([glob]) for glob in globs}
        self.unread += (f"`evidence` names no file with `{glob}`" for glob in globs if not found[glob])
        with suppress(SourceError):
            if globs and any(map(site.matcher(globs), self._subjects.history(OWN).left_out)):
                self.gaps.append(SPARSE)
        for file in sorted({file for files in found.values() for file in files}):
            if file in self._claimants or is_claimant(file) or file.suffix.lower() in _NO_TEXT:
                continue
            self._project.watched.add(file)
            try:
                yield from self._read(file)
            except SourceError as error:
                self.unread.append(f"an evidence file was left out: {describe_error(relative(file), error)}")

    def _read(self, file: Path) -> Iterator[Passage]:
        name = relative(file, self._project.root)
        if file.suffix.lower() in MARKDOWN:
            page = self._project.page(file)
            return iter(()) if page.options.require_evidence else passages.of_page(page, name)
        dated = read_date(file.stem[:10])
        days = dated.days[:1] if dated and dated.day and dated.days else ()
        origin = Evidence(name, "", "passage", private=True)
        return passages.of_plain_text(documents.from_file(file).text, origin, days)

    def linked(self, url: str) -> Library | str:
        """The passages of a web page, or why it could not be read."""
        if url not in self._linked:
            request = WebRequest(url)
            try:
                text = documents.from_response(self._project.web.get(request)).text
                self._linked[url] = Library(
                    passages.of_text(text, Evidence(url, ""), text.partition("\n")[0][:200])
                )
            except NotChecked as error:
                self._linked[url] = f"they link to web pages, and {error}"
            except SourceError as error:
                self._project.web.forget(request)
                self._linked[url] = describe_error(request.url, error)
        return self._linked[url]
