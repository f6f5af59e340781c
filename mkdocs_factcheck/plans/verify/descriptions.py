"""Check a change that a plan describes in words, by its names and keywords."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from mkdocs_factcheck.codebase.text_search.blocks import has_only_stubs
from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText, tokenize
from mkdocs_factcheck.plans.model import (
    CHANGED,
    DONE,
    MAX_NAMES,
    NOT_DONE,
    PARTIAL,
    UNVERIFIABLE,
    CodeChange,
    DescribedChange,
    ItemResult,
    PlannedChange,
    PlannedName,
)
from mkdocs_factcheck.plans.verify.added_names import AddedNameSearch
from mkdocs_factcheck.plans.verify.diff_index import DiffFile, DiffIndex
from mkdocs_factcheck.plans.verify.name_search import NameResult
from mkdocs_factcheck.plans.verify.names import is_distinctive, spelling, words_of_name
from mkdocs_factcheck.plans.verify.removed_names import RemovedNameSearch
from mkdocs_factcheck.plans.words import stems_of
from mkdocs_factcheck.wording import join_some

_SOME_KEYWORDS = 0.5
_MOST_KEYWORDS = 0.7
_ASK_TO_CHECK = "check that this is the planned change"

_Results = dict[PlannedName, NameResult]


class DescriptionChecker:
    """Checks described changes. It needs all the plan's `changes`, to credit each name to the right item."""

    def __init__(self, changes: Collection[PlannedChange], indexes: Sequence[DiffIndex]) -> None:
        self._indexes = indexes
        self._mentions: Counter[str] = Counter()
        self._planned: set[str] = set()
        self._planned_files: defaultdict[str, set[str]] = defaultdict(set)
        for change in changes:
            if isinstance(change, CodeChange):
                self._planned.update(WORD.findall("\n".join(change.lines)))
            for name in change.names if isinstance(change, DescribedChange) else ():
                self._mentions[spelling(name)] += 1
                if name.is_required and not name.is_removed:
                    self._planned.add(spelling(name))
                    self._planned_files[spelling(name)].update(change.files if len(change.files) == 1 else ())

    def check(self, change: DescribedChange, files: Sequence[DiffFile]) -> ItemResult | None:
        """Search `files`, or else the whole diff, for the names and keywords. None means no evidence."""
        if len(change.names) > MAX_NAMES:
            problem = f"it has more than {MAX_NAMES} names; split it into several items"
            return ItemResult(UNVERIFIABLE, problem)
        results = {name: self._search(name, change, files) for name in change.names}
        touched = tuple(dict.fromkeys(str(result.file) for result in results.values() if result.file))
        delivered = {name: result for name, result in results.items() if result.status in (DONE, CHANGED)}
        missing = {name: result for name, result in results.items() if result.status in (NOT_DONE, PARTIAL)}
        if len(delivered) >= 3 * len(missing):  # One of many names may be spelled differently.
            missing = {name: result for name, result in missing.items() if name.is_required}
        is_conclusive = self._is_conclusive(change, delivered)
        statuses = {result.status for result in (delivered | missing).values()}

        if missing and (is_conclusive or PARTIAL in statuses):
            evidence = "; ".join(_evidence(group.values()) for group in (missing, delivered) if group)
            return ItemResult(PARTIAL, evidence, touched)
        if missing and _shows_absence(change, files, missing, delivered):
            return ItemResult(NOT_DONE, _evidence(missing.values()))
        if missing:
            doubt = f"{_evidence(missing.values())}; check whether it goes by another name"
            return ItemResult(UNVERIFIABLE, doubt, touched)
        if doubts := _evidence(result for result in results.values() if result.status is UNVERIFIABLE):
            return ItemResult(UNVERIFIABLE, f"{doubts}; {_ASK_TO_CHECK}", touched)
        if is_conclusive:
            status = CHANGED if CHANGED in statuses else DONE
            return ItemResult(status, _evidence(delivered.values()), touched)
        if by_keywords := _check_keywords(change, files, delivered.values()):
            return by_keywords
        hints = _evidence(results.values())
        return ItemResult(UNVERIFIABLE, f"{hints}; {_ASK_TO_CHECK}", touched) if hints else None

    def _search(self, name: PlannedName, change: DescribedChange, files: Sequence[DiffFile]) -> NameResult:
        text = spelling(name)
        if not words_of_name(name) or (name.is_removed and _stays_within_new_name(name, change)):
            return NameResult(None)
        if name.is_removed:
            result = RemovedNameSearch(name, change, files, self._indexes).run()
        else:
            search = AddedNameSearch(name, change, files, self._indexes)
            result = search.run(
                is_planned=text in self._planned, is_planned_elsewhere=len(self._planned_files[text]) > 1
            )
        is_in_code = result.file and not result.file.after.is_prose and result.status is not PARTIAL
        return result if is_in_code or not name.is_guess else NameResult(None)

    def _is_conclusive(self, change: DescribedChange, delivered: _Results) -> bool:
        """Whether the names that were delivered cannot be there by chance."""
        is_code = change.category == "code"
        names = [name for name in delivered if name.role != "location" or not is_code]
        new = [name for name in names if delivered[name].is_new]
        mentioned_once = [name for name in new if self._mentions[spelling(name)] == 1]
        has_own_name = is_code and any(map(is_distinctive, mentioned_once))
        return has_own_name or len(new) >= 2 or any(name.is_required for name in names)


def _stays_within_new_name(old: PlannedName, change: DescribedChange) -> bool:
    """Whether the removed name is part of its replacement, as when `run` becomes `jobs.run`."""
    new_names = " ".join(name.text for name in change.names if not name.is_removed)
    return bool(SourceText("", new_names, is_prose=True).find(*tokenize(old.text)))


def _evidence(results: Iterable[NameResult]) -> str:
    return join_some(result.evidence for result in results if result.evidence)


def _shows_absence(
    change: DescribedChange, files: Sequence[DiffFile], missing: _Results, delivered: _Results
) -> bool:
    """Whether the missing names show that the work is absent, rather than spelled differently."""
    if any(name.is_required for name in missing):
        return True
    if delivered or not (files or any(map(is_distinctive, missing))):
        return False
    return not (change.keywords and any(has_keywords(change, file, _SOME_KEYWORDS) for file in files))


def changed_keywords(change: DescribedChange, file: DiffFile) -> list[str]:
    """Return the keywords that are in the lines which the file gained, or for a removal, lost."""
    stems = file.versions.removed_stems if change.is_removal else set(file.versions.added_stems)
    if stems and not file.before.text and not has_only_stubs(file.after):
        stems = stems | stems_of(file.path)  # A new file's name says what it is about.
    return [keyword for keyword in change.keywords if stems_of(keyword) <= stems]


def has_keywords(change: DescribedChange, file: DiffFile, share: float) -> bool:
    """Whether the file's changed lines have at least this share of the keywords."""
    return len(changed_keywords(change, file)) >= share * len(change.keywords)


def _check_keywords(
    change: DescribedChange, files: Sequence[DiffFile], delivered: Collection[NameResult]
) -> ItemResult | None:
    """Return DONE if a file's changed lines have enough of the keywords, or else None.

    A file that gained one of the names needs some keywords. Any other needs most, and one must be new.
    """
    for file in files or sorted({result.file for result in delivered if result.file}, key=str):
        if names_here := [result for result in delivered if result.file == file]:
            if has_keywords(change, file, _SOME_KEYWORDS):
                return ItemResult(DONE, _evidence(names_here), (str(file),))
            continue
        found = changed_keywords(change, file)
        is_enough = has_keywords(change, file, _MOST_KEYWORDS) and len(found) >= min(len(files), 2)
        if not found or not is_enough or not file.index.has_base:
            continue
        other_side = stems_of("\n".join(file.after.lines if change.is_removal else file.before.lines))
        if fresh := [keyword for keyword in found if not stems_of(keyword) <= other_side]:
            words = join_some(f"“{keyword}”" for keyword in fresh + found)
            if change.is_removal:
                return ItemResult(DONE, f"the lines with {words} are gone from {file}", (str(file),))
            number = max(file.versions.added_stems.get(stem, 0) for stem in stems_of(fresh[0]))
            return ItemResult(DONE, f"new lines at {file.at(number)} have {words}", (str(file),))
    return None
