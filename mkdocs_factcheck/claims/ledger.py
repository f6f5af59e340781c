"""The committed verdicts. Each page has a file of its own, so that work on different pages always merges."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from .. import limits
from ..config import validate
from ..errors import FactcheckError, SourceError
from ..findings import relative
from ..pages import Page
from ..project import Project
from ..site import absolute
from ..sources.files import parse_json, read_text, write_bytes
from ..sources.git import work_tree
from . import FOLDER
from .archive import Archive
from .records import FORMAT, Claim, Correction, Stored
from .sheet import Sheet
from .statements import fingerprint, read_statements

_UP = "__parent__"
_FILE_BYTES = 200 * limits.MEGABYTE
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
        self._versions: dict[Path, tuple[int, int] | None] = {}
        self._sheets: dict[Path, Sheet] = {}
        self._unsaved = Counter[Sheet]()

    @cached_property
    def files(self) -> dict[Path, Path]:
        """The ledger's files, by the page that each is about."""
        top, files = self.folder / "claims", {}
        self.project.watched.update(top.glob("**/"))  # A folder changes when a page gets its first verdicts.
        for file in sorted(top.rglob("*.json")):
            parts = file.relative_to(top).with_suffix("").parts
            files[
                absolute(self.project.root.joinpath(*(".." if part == _UP else part for part in parts)))
            ] = file
        return files

    def file_for(self, page: Path) -> Path:
        parts = relative(page, self.project.root).replace(":", "").split("/")
        return self.folder.joinpath("claims", *(_UP if part == ".." else part for part in parts[:-1])) / (
            f"{parts[-1]}.json"
        )

    def corrections(self, page: Page) -> tuple[Correction, ...]:
        """Few pages have any, so a file is parsed only if it has the word."""
        file = self._file_of(page)
        return (
            self._load(file).corrections if file and '"corrections"' in read_text(file, _FILE_BYTES) else ()
        )

    def sheet(self, page: Page) -> Sheet:
        """The page's claims, with those whose sentences have moved here from other pages."""
        sheet = self._own_sheet(page)
        if self._strays:
            sheet.adopt(lambda sentence: self._strays.get(sentence, {}).values())
        return sheet

    def concerns(self, page: Page) -> bool:
        """Whether any claim may be about the page."""
        return page.file in self.files or bool(self._strays or self._orphans)

    def save_batch(self, sheets: Iterable[Sheet]) -> None:
        """A huge page may wait for a few more batches, or for `flush`."""
        for sheet in dict.fromkeys(sheets):
            self._unsaved[sheet] += 1
            if self._unsaved[sheet] > len(sheet.claims) // _CLAIMS_PER_DELAY:
                self.save(sheet)

    def flush(self) -> None:
        for sheet in list(self._unsaved):
            self.save(sheet)

    def save(self, sheet: Sheet) -> None:
        self._unsaved.pop(sheet, None)
        file, former = self.file_for(sheet.page.file), self._file_of(sheet.page)
        stored = sheet.stored()
        if former is None and stored == Stored(format=FORMAT):
            return
        if self.is_scratch and not (self.folder / ".gitignore").exists():
            write_bytes(self.folder / ".gitignore", b"*\n")
        if former != file or stored != self._load(file):
            # A verification can take an hour, in which someone may review or switch branches.
            if _version(file) != self._versions.get(file):
                raise FactcheckError(f"{relative(file)} changed while this command ran; run it again")
            write_bytes(file, stored.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n")
            self._versions[file] = _version(file)
        if former and former != file and file.exists() and not (former.exists() and former.samefile(file)):
            former.unlink(missing_ok=True)
        self.files[sheet.page.file], self._contents[file] = file, stored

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
            name, file = relative(page.file, self.project.root), self._file_of(page)
            self._sheets[page.file] = Sheet(page, name, self._load(file) if file else Stored(format=FORMAT))
        return self._sheets[page.file]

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
        return by_sentence

    def _readable(self, pages: Iterable[Path]) -> Iterator[tuple[Path, Path, Stored]]:
        for page in list(pages):
            with suppress(FactcheckError):  # It is reported with its own page.
                yield page, self.files[page], self._load(self.files[page])

    def _load(self, file: Path) -> Stored:
        if file not in self._contents:
            self.project.watched.add(file)
            self._versions[file] = _version(file)
            self._contents[file] = _read(file)
        return self._contents[file]


def _version(file: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := file.stat()).st_mtime_ns, status.st_size
    return None


def _read(file: Path) -> Stored:
    text = read_text(file, _FILE_BYTES)
    with suppress(ValidationError):
        if (stored := Stored.model_validate_json(text)).format == FORMAT:
            return stored
    # The slow way finds out what is wrong.
    if re.search(r"^<{7} ", text, re.MULTILINE):
        raise FactcheckError(f"{relative(file)} has a merge conflict; keep one side, and run `verify` again")
    try:
        data = parse_json(text)
    except SourceError as error:
        raise FactcheckError(f"{relative(file)}: {error}") from None
    if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
        raise FactcheckError(
            f"{relative(file)} has format {data['format']}, and this version reads only format {FORMAT}; "
            "upgrade mkdocs-factcheck"
        )
    return validate(Stored, data, relative(file))
