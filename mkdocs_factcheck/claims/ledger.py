"""The stored verdicts. Each page has a file of its own, so that work on different pages always merges."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path

from mkdocs_factcheck.claims import LEDGER_FOLDER, ledger_files
from mkdocs_factcheck.claims.archive import SourceArchive
from mkdocs_factcheck.claims.code_quotes import CodeQuotes
from mkdocs_factcheck.claims.migration import Format1Migration
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.records import FORMAT, Claim, Correction, LedgerFile
from mkdocs_factcheck.claims.statements import fingerprint, read_statements
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

# A page's file is rewritten in full, so saving after every batch of a huge page would take quadratic
# time. A save is therefore delayed by one batch per this many claims.
CLAIMS_PER_DELAYED_BATCH = 500

_EMPTY_FILE = LedgerFile(format=FORMAT)
# A shorter sentence, such as "The default is 30.", means something else on another page.
_MIN_MOVABLE_BYTES = 24


def committed_ledger(project: Project) -> Ledger:
    """Return the ledger that is kept in the repository, beside mkdocs.yml."""
    return Ledger(project, project.root / LEDGER_FOLDER)


def scratch_ledger(project: Project) -> Ledger:
    """Return a ledger that git ignores, for text that is not part of the repository."""
    cache_folder = project.root / project.options.cache_dir
    return Ledger(project, cache_folder.with_name(f"{cache_folder.name}-claims"), is_scratch=True)


def is_in_repository(project: Project, file: Path) -> bool:
    """Whether a file's verdicts go into the committed ledger."""
    return file.is_relative_to(work_tree(project.root) or project.root)


class Ledger:
    """Loads and saves the claims of pages, and follows renamed pages and moved statements.

    Methods raise FactcheckError if a page's own file cannot be read, so that it is never overwritten.
    An *orphan* is a file whose page no longer exists.
    """

    def __init__(self, project: Project, folder: Path, *, is_scratch: bool = False) -> None:
        self.project = project
        self.folder = folder
        self.is_scratch = is_scratch
        self.archive = SourceArchive(folder / "sources", project.cache)
        self.code_quotes = CodeQuotes(project)
        self._statements_of = cache(read_statements)
        self._content_by_file: dict[Path, LedgerFile] = {}
        self._claims_by_page: dict[Path, PageClaims] = {}
        self._pending_changes: dict[PageClaims, list[Callable[[], None]]] = {}

    def claims_for(self, page: Page) -> PageClaims:
        """Return the page's claims, with those whose statements have moved here from other pages."""
        page_claims = self._own_claims(page)
        page_claims.adopt(self._moved_claims)
        return page_claims

    def may_have_claims_for(self, page: Page) -> bool:
        """Whether `claims_for` could return any claims. This does not split the page into statements."""
        return page.file in self._file_by_page or bool(self._moved_claims or self._orphans)

    def corrections(self, page: Page) -> tuple[Correction, ...]:
        """Return the page's corrections. Few pages have any, so a text search precedes parsing."""
        file = self._existing_file(page)
        if file and ledger_files.may_have_corrections(file):
            return self._load(file).corrections
        return ()

    def orphan_errors(self) -> Iterator[FactcheckError]:
        """Yield an error for each unreadable orphan, since it may hold the verdicts of a renamed page."""
        for page_file in self._vanished_pages():
            try:
                self._load(self._file_by_page[page_file])
            except FactcheckError as error:
                yield error

    def page_files(self) -> list[Path]:
        """Return every page that may have claims."""
        site = self.project.site
        in_site = site.page_files() if site.config_file else []
        in_ledger = [file for file in self._file_by_page if file.is_file()]
        return list(dict.fromkeys(in_site + in_ledger))

    def find(self, claim_id: str) -> tuple[PageClaims, Claim]:
        """Return the claim with that id, and the page that makes it now, or else the one that used to."""
        claim_id = claim_id.lower().removeprefix("claim-")
        page_claims = self._page_claims_by_id.get(claim_id)
        if page_claims and claim_id in page_claims.claims:
            return page_claims, page_claims.claims[claim_id]
        for file in self._file_by_page.values():
            self._load(file)  # Raises if a file is unreadable, since the claim may be in that file.
        raise FactcheckError(f"no claim has the id `{claim_id}`; `mkdocs-factcheck review list` shows them")

    @contextmanager
    def editing(self, *pages: PageClaims) -> Iterator[None]:
        """Lock the ledger, reload the pages' claims, and save them when the block ends.

        This is the only way to save, because others may review a page during a long verification.
        """
        if self.is_scratch:
            ledger_files.hide_from_git(self.folder)
        with ledger_files.locked(self.folder):
            for page_claims in pages:
                self._reload(page_claims)
            yield
            for page_claims in pages:
                self._save(page_claims)

    def synchronize(self, *pages: PageClaims) -> None:
        """Load what other commands have saved, and save the moves of pages and statements."""
        with self.editing(*pages):
            pass

    def submit(self, page_claims: PageClaims, change: Callable[[], None]) -> None:
        """Apply and save an idempotent change. On a huge page it is queued until more arrive, or `flush`."""
        pending = self._pending_changes.setdefault(page_claims, [])
        pending.append(change)
        if len(pending) > len(page_claims.claims) // CLAIMS_PER_DELAYED_BATCH:
            self._apply_pending(page_claims)

    def flush(self) -> None:
        """Apply and save all queued changes."""
        for page_claims in list(self._pending_changes):
            self._apply_pending(page_claims)

    def _apply_pending(self, page_claims: PageClaims) -> None:
        with self.editing(page_claims):
            for change in self._pending_changes[page_claims]:
                change()
        del self._pending_changes[page_claims]

    def _reload(self, page_claims: PageClaims) -> None:
        page = page_claims.page
        file = self._own_file(page)
        if file.exists():
            self._file_by_page[page.file] = file
            self._content_by_file[file] = ledger_files.read(file)
        else:
            self._file_by_page.pop(page.file, None)
        page_claims.load(self._stored_for(page))
        page_claims.adopt(self._moved_claims)

    def _save(self, page_claims: PageClaims) -> None:
        file = self._own_file(page_claims.page)
        old_file = self._existing_file(page_claims.page)
        content = page_claims.to_ledger_file()
        if old_file is None and content == _EMPTY_FILE:
            return
        # A file is not rewritten just to upgrade its format, so that older releases can still read it.
        if old_file == file and content == self._load(file).model_copy(update={"format": FORMAT}):
            return
        ledger_files.write(file, content)
        if old_file and old_file.exists() and not old_file.samefile(file):  # The page was renamed.
            old_file.unlink()
        self._file_by_page[page_claims.page.file] = file
        self._content_by_file[file] = content

    def _own_claims(self, page: Page) -> PageClaims:
        if page.file not in self._claims_by_page:
            name = relative(page.file, self.project.root)
            page_claims = PageClaims(page, name, self._statements_of(page), self._stored_for(page))
            self._claims_by_page[page.file] = page_claims
        return self._claims_by_page[page.file]

    def _stored_for(self, page: Page) -> LedgerFile:
        file = self._existing_file(page)
        if file is None:
            return _EMPTY_FILE
        stored = self._load(file)
        if stored.format == 1:
            migration = Format1Migration(self.project.repository, file, self._page_file_of(file))
            return migration.apply(stored, self._statements_of(page))
        return stored

    def _own_file(self, page: Page) -> Path:
        return self.folder / "claims" / ledger_files.file_name_for(page.file, self.project.root)

    def _page_file_of(self, file: Path) -> Path:
        return ledger_files.page_file_for(file.relative_to(self.folder / "claims"), self.project.root)

    def _existing_file(self, page: Page) -> Path | None:
        """Return the page's file, or an orphan most of whose statements are in this page."""
        if page.file in self._file_by_page or not self._orphans:
            return self._file_by_page.get(page.file)
        statements = self._statements_of(page)
        texts = {text for statement in statements for text in (statement.text, statement.plain_text)}
        shared_statements = Counter[tuple[Path, int]]()
        for key in sorted(fingerprint(text) for text in texts):
            shared_statements.update(self._orphans.get(key, ()))
        for (orphan, total), shared in shared_statements.most_common():
            if shared > total / 2:
                return orphan
        return None

    @cached_property
    def _file_by_page(self) -> dict[Path, Path]:
        top = self.folder / "claims"
        self.project.watched.update(top.glob("**/"))  # A folder changes when a page gets its first verdicts.
        return {self._page_file_of(file): file for file in sorted(top.rglob("*.json"))}

    def _vanished_pages(self) -> list[Path]:
        return [page_file for page_file in self._file_by_page if not page_file.exists()]

    @cached_property
    def _orphans(self) -> dict[str, list[tuple[Path, int]]]:
        """Maps a statement's fingerprint to the orphans that have it, each with its statement count."""
        orphans = defaultdict(list)
        for page_file, stored in self._load_readable(self._vanished_pages()).items():
            keys = {key for searched in stored.searched.values() for key in searched}
            if not keys:
                keys = {fingerprint(claim.sentence) for claim in stored.claims}
            for key in keys:
                orphans[key].append((self._file_by_page[page_file], len(keys)))
        return orphans

    @cached_property
    def _moved_claims(self) -> dict[str, list[Claim]]:
        """Maps statement text to the latest record of each claim that has left its page."""
        left: list[Claim] = []
        for page_file, stored in self._load_readable(self._file_by_page).items():
            with suppress(SourceError):  # What an unreadable page still says is unknown.
                left += self._claims_that_left(page_file, stored)
        left.sort(key=lambda claim: claim.changed_at)
        latest = {(claim.sentence, claim.id): claim for claim in left}
        claims_by_text = defaultdict(list)
        for claim in latest.values():
            if len(claim.sentence.encode()) >= _MIN_MOVABLE_BYTES:
                claims_by_text[claim.sentence].append(claim)
        return dict(claims_by_text)

    def _claims_that_left(self, page_file: Path, stored: LedgerFile) -> list[Claim]:
        if not page_file.exists():
            return list(stored.claims)
        page_claims = self._own_claims(self.project.page(page_file))
        claims = page_claims.claims.values()
        return [claim for claim in claims if claim.sentence not in page_claims.statements_by_text]

    @cached_property
    def _page_claims_by_id(self) -> dict[str, PageClaims]:
        pages = []
        for file in self.page_files():
            with suppress(FactcheckError):
                page = self.project.page(file)
                if self.may_have_claims_for(page):
                    pages.append(self.claims_for(page))
        ever_made = {claim_id: page_claims for page_claims in pages for claim_id in page_claims.claims}
        still_made = {
            claim.id: page_claims for page_claims in pages for claim in page_claims.claims_in_page()
        }
        return ever_made | still_made

    def _load_readable(self, page_files: Iterable[Path]) -> dict[Path, LedgerFile]:
        """Return the content for each page. `claims_for` and `orphan_errors` report what is skipped here."""
        content_by_page = {}
        for page_file in page_files:
            with suppress(FactcheckError):
                content_by_page[page_file] = self._load(self._file_by_page[page_file])
        return content_by_page

    def _load(self, file: Path) -> LedgerFile:
        if file not in self._content_by_file:
            self.project.watched.add(file)
            self._content_by_file[file] = ledger_files.read(file)
        return self._content_by_file[file]
