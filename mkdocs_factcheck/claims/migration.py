"""Read a ledger file of format 1, whose keys have no markup.

A record stored as `102` may have been made for `10<sup>2</sup>`, or for a plain `102` that gained its markup
later. The file does not say which, so the page's git history decides.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mkdocs_factcheck.claims.integrity import is_edited_by_hand, with_checksum
from mkdocs_factcheck.claims.records import Claim, LedgerFile
from mkdocs_factcheck.claims.statements import Statement, fingerprint, read_statements
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.git.repository import Repository


class Format1Migration:
    """Converts the keys of one ledger file to format 2. `page_file` is the page that it belongs to."""

    def __init__(self, repository: Repository, file: Path, page_file: Path) -> None:
        self._repository = repository
        self._file = file
        self._page_file = page_file
        self._texts_by_commit: dict[str, set[str]] = {}

    def apply(self, stored: LedgerFile, statements: Sequence[Statement]) -> LedgerFile:
        """Re-key each record to its statement with markup, if the markup was there when it was stored."""
        with_markup = [statement for statement in statements if statement.text != statement.plain_text]
        if not with_markup:
            return stored
        times_in_page = Counter(statement.plain_text for statement in statements)
        claims = list(stored.claims)
        indexes_by_text: dict[str, list[int]] = {}
        for index, claim in enumerate(claims):
            indexes_by_text.setdefault(claim.sentence, []).append(index)
        searched = dict(stored.searched.get("claude", {}))

        for statement in with_markup:
            indexes = indexes_by_text.get(statement.plain_text, [])
            if times_in_page[statement.plain_text] > 1:  # Each section then has records of its own.
                indexes = [index for index in indexes if claims[index].section == statement.section]
            for index in indexes:
                if self._was_stored_for(claims[index], statement):
                    claims[index] = _rekey(claims[index], statement)
            self._copy_search_notes(searched, statement)
        return stored.model_copy(update={"claims": tuple(claims), "searched": {"claude": searched}})

    def _was_stored_for(self, claim: Claim, statement: Statement) -> bool:
        if claim.sentence != statement.plain_text or is_edited_by_hand(claim):
            return False
        return self._page_had(statement, when_file_gained=claim.checksum)

    def _copy_search_notes(self, searched: dict[str, int], statement: Statement) -> None:
        """Copy a statement's search record to its new key. Keys are the text, or the text and section."""
        for section in ((), (statement.section,)):
            old_key = fingerprint(statement.plain_text, *section)
            if old_key in searched and self._page_had(statement, when_file_gained=old_key):
                searched[fingerprint(statement.text, *section)] = searched[old_key]

    def _page_had(self, statement: Statement, when_file_gained: str) -> bool:
        """Whether the page had the statement, with its markup, when the ledger file gained a text.

        If that text is not committed, the answer is yes only if the page is no newer than the ledger file.
        """
        with suppress(SourceError):
            commit = self._first_commit_with(when_file_gained)
            if commit:
                return statement.text in self._texts_at(commit)
        with suppress(OSError):
            return statement.page.file.stat().st_mtime_ns <= self._file.stat().st_mtime_ns
        return False

    def _first_commit_with(self, text: str) -> str | None:
        path = relative(self._file, self._repository.root)
        options = ("--reverse", "--format=%H", "--no-textconv", "--no-renames", f"-S{text}")
        commits = self._repository.run_cached("log", *options, "--", f":(literal){path}").split()
        return commits[0] if commits else None

    def _texts_at(self, commit: str) -> set[str]:
        """Return the texts of the statements that the page had in a commit."""
        if commit not in self._texts_by_commit:
            path = relative(self._page_file, self._repository.root)
            source = self._repository.run_cached("cat-file", "blob", f"{commit}:{path}")
            page = Page.parse(self._page_file, source.removeprefix("\ufeff"))
            self._texts_by_commit[commit] = {statement.text for statement in read_statements(page)}
        return self._texts_by_commit[commit]


def _rekey(claim: Claim, statement: Statement) -> Claim:
    """Return the claim under the statement's new key. Its id, passes and review stay."""
    text = statement.text if claim.text == claim.sentence else claim.text
    return with_checksum(claim.model_copy(update={"sentence": statement.text, "text": text}))
