"""The committed verdicts. Each page has a file of its own, so that work on different pages always merges."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.claims import FOLDER
from mkdocs_factcheck.claims.archive import Archive
from mkdocs_factcheck.claims.ledger_files import (
    file_name,
    hide_from_git,
    locked,
    may_have_corrections,
    page_named,
    read,
    write,
)
from mkdocs_factcheck.claims.records import FORMAT, Claim, Correction, Stored
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.statements import fingerprint, read_statements
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import work_tree
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

_EMPTY = Stored(format=FORMAT)
# A shorter sentence, such as "The default is 30.", means something else on another page.
_PORTABLE_LENGTH = 24
# A page's file is written whole. To do that after every batch of a huge page would take quadratic time.
_CLAIMS_PER_DELAY = 500


def ledger_of(project: Project) -> Ledger:
    return Ledger(project, project.root / FOLDER)


def scratch_ledger(project: Project) -> Ledger:
    """A ledger that git ignores, for text that is no part of the repository."""
    cache = project.root / project.options.cache_dir
    return Ledger(project, cache.with_name(f"{cache.name}-claims"), is_scratch=True)


def belongs(project: Project, file: Path) -> bool:
    """Whether a file's verdicts go into the committed ledger."""
    return file.is_relative_to(work_tree(project.root) or project.root)


class Ledger:
    """Raises FactcheckError where a page's own file cannot be read, so that it is never overwritten."""

    def __init__(self, project: Project, folder: Path, *, is_scratch: bool = False) -> None:
        self.project, self.folder, self.is_scratch = project, folder, is_scratch
        self.archive = Archive(folder / "sources", project.cache)
        self._contents: dict[Path, Stored] = {}
        self._sheets: dict[Path, Sheet] = {}
        self._waiting: dict[Sheet, list[Callable[[], None]]] = {}

    @cached_property
    def files(self) -> dict[Path, Path]:
        """The ledger's files, by the page that each is about."""
        top, root = self.folder / "claims", self.project.root
        self.project.watched.update(top.glob("**/"))  # A folder changes when a page gets its first verdicts.
        return {page_named(file.relative_to(top), root): file for file in sorted(top.rglob("*.json"))}

    def corrections(self, page: Page) -> tuple[Correction, ...]:
        """Few pages have any, so a file is parsed only if it has the word."""
        file = self._file_of(page)
        return self._load(file).corrections if file and may_have_corrections(file) else ()

    def sheet(self, page: Page) -> Sheet:
        """The page's claims, with those whose sentences have moved here from other pages."""
        sheet = self._own_sheet(page)
        if self._strays:
            sheet.adopt(self._strays)
        return sheet

    def concerns(self, page: Page) -> bool:
        """Whether any claim may be about the page."""
        return page.file in self.files or bool(self._strays or self._orphans)

    def unreadable_orphans(self) -> Iterator[FactcheckError]:
        """What is wrong with the files of vanished pages. One may hold the verdicts of a renamed page."""
        for file in [file for page, file in self.files.items() if not page.exists()]:
            try:
                self._load(file)
            except FactcheckError as error:
                yield error

    @contextmanager
    def editing(self, *sheets: Sheet) -> Iterator[None]:
        """Bring the sheets up to date, and save what is done to them within, while other commands wait.

        A verification can take an hour, in which others review the page, so this is the only way to save.
        """
        if self.is_scratch:
            hide_from_git(self.folder)
        with locked(self.folder):
            for sheet in sheets:
                self._catch_up(sheet)
            yield
            for sheet in sheets:
                self._save(sheet)

    def submit(self, sheet: Sheet, change: Callable[[], None]) -> None:
        """Make a change that can safely be repeated. On a huge page, it waits for more, or for `flush`."""
        self._waiting.setdefault(sheet, []).append(change)
        if len(self._waiting[sheet]) > len(sheet.claims) // _CLAIMS_PER_DELAY:
            self._apply(sheet)

    def flush(self) -> None:
        for sheet in list(self._waiting):
            self._apply(sheet)

    def _apply(self, sheet: Sheet) -> None:
        with self.editing(sheet):
            for change in self._waiting[sheet]:
                change()
        del self._waiting[sheet]

    def _catch_up(self, sheet: Sheet) -> None:
        file = self._file_for(sheet.page)
        if file.exists():
            self.files[sheet.page.file], self._contents[file] = file, read(file)
        else:
            self.files.pop(sheet.page.file, None)
        sheet.load(self._stored(sheet.page))
        sheet.adopt(self._strays)

    def _save(self, sheet: Sheet) -> None:
        file, former, stored = self._file_for(sheet.page), self._file_of(sheet.page), sheet.stored()
        if former is None and stored == _EMPTY:
            return
        if former != file or stored != self._load(file):
            write(file, stored)
        if former and former.exists() and not former.samefile(file):  # The page was renamed.
            former.unlink()
        self.files[sheet.page.file], self._contents[file] = file, stored

    def _file_for(self, page: Page) -> Path:
        return self.folder / "claims" / file_name(page.file, self.project.root)

    def find(self, claim_id: str) -> tuple[Sheet, Claim]:
        """The claim with that id: where it stands today, or else where it stood."""
        claim_id = claim_id.lower().removeprefix("claim-")
        if (sheet := self._index.get(claim_id)) is None or claim_id not in sheet.claims:
            for file in self.files.values():
                self._load(file)  # The claim may be in a file that cannot be read, which is then the cause.
            raise FactcheckError(
                f"no claim has the id `{claim_id}`; `mkdocs-factcheck review list` shows them"
            )
        return sheet, sheet.claims[claim_id]

    @cached_property
    def _index(self) -> dict[str, Sheet]:
        sheets = list(self.sheets())
        former = {claim_id: sheet for sheet in sheets for claim_id in sheet.claims}
        return former | {claim.id: sheet for sheet in sheets for claim in sheet.live()}

    def page_files(self) -> list[Path]:
        """Every page that may have claims."""
        site = self.project.site
        in_site = site.page_files() if site.config_file else []
        return list(dict.fromkeys([*in_site, *(file for file in self.files if file.is_file())]))

    def sheets(self) -> Iterator[Sheet]:
        for file in self.page_files():
            with suppress(FactcheckError):
                if self.concerns(page := self.project.page(file)):
                    yield self.sheet(page)

    def _own_sheet(self, page: Page) -> Sheet:
        if page.file not in self._sheets:
            self._sheets[page.file] = Sheet(page, relative(page.file, self.project.root), self._stored(page))
        return self._sheets[page.file]

    def _stored(self, page: Page) -> Stored:
        return self._load(file) if (file := self._file_of(page)) else _EMPTY

    def _file_of(self, page: Page) -> Path | None:
        """The page's file, or that of a vanished page most of whose sentences are in this one."""
        if page.file in self.files or not self._orphans:
            return self.files.get(page.file)
        marks = {fingerprint(statement.text) for statement in read_statements(page)}
        votes = Counter(orphan for mark in sorted(marks) for orphan in self._orphans.get(mark, ()))
        return next((file for (file, size), shared in votes.most_common() if shared * 2 > size), None)

    @cached_property
    def _orphans(self) -> dict[str, list[tuple[Path, int]]]:
        """By a sentence's fingerprint, the files of vanished pages that had it, and how many they had."""
        orphans = defaultdict(list)
        for _, file, stored in self._readable(page for page in self.files if not page.exists()):
            marks = {mark for marks in stored.read.values() for mark in marks}
            marks = marks or {fingerprint(claim.sentence) for claim in stored.claims}
            for mark in marks:
                orphans[mark].append((file, len(marks)))
        return orphans

    @cached_property
    def _strays(self) -> dict[str, dict[str, Claim]]:
        """By sentence and id, the latest record of each claim that has left its page."""
        strays: list[Claim] = []
        for page, _, stored in self._readable(self.files):
            try:
                staying = self._own_sheet(self.project.page(page)).wordings if page.exists() else {}
            except SourceError:
                continue
            strays += (claim for claim in stored.claims if claim.sentence not in staying)
        by_sentence: defaultdict[str, dict[str, Claim]] = defaultdict(dict)
        for claim in sorted(strays, key=lambda claim: claim.changed_at):
            if len(claim.sentence.encode()) >= _PORTABLE_LENGTH:
                by_sentence[claim.sentence][claim.id] = claim
        return dict(by_sentence)

    def _readable(self, pages: Iterable[Path]) -> Iterator[tuple[Path, Path, Stored]]:
        for page in list(pages):
            with suppress(FactcheckError):  # `sheet` or `unreadable_orphans` tells of it.
                yield page, self.files[page], self._load(self.files[page])

    def _load(self, file: Path) -> Stored:
        if file not in self._contents:
            self.project.watched.add(file)
            self._contents[file] = read(file)
        return self._contents[file]
