"""Give each item of a plan its status, from the results of its changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mkdocs_factcheck.codebase.text_search.source_text import WORD, tokenize
from mkdocs_factcheck.plans.model import (
    CHANGED,
    DONE,
    MAX_PROSE,
    NOT_DONE,
    PARTIAL,
    UNVERIFIABLE,
    AuditRow,
    CodeChange,
    DescribedChange,
    FileChange,
    ItemResult,
    PlanItem,
    combine,
    outside_diff,
)
from mkdocs_factcheck.plans.paths import category_of
from mkdocs_factcheck.plans.verify.code import CodeChecker
from mkdocs_factcheck.plans.verify.descriptions import DescriptionChecker, changed_keywords
from mkdocs_factcheck.plans.verify.diff_index import DiffFile
from mkdocs_factcheck.plans.verify.files import FileChecker
from mkdocs_factcheck.plans.verify.locations import DiffPath, PathLocator
from mkdocs_factcheck.plans.verify.name_search import FEW_FILES
from mkdocs_factcheck.plans.words import shorten

_MAX_FILES_OF_A_FOLDER = 50
_ASK_TO_CONFIRM = "confirm it with whoever was to do it"


class _Part(NamedTuple):
    """The result of one change, with the paths that the plan gives for it."""

    result: ItemResult
    paths: tuple[str, ...]


def verify_items(items: Sequence[PlanItem], locator: PathLocator) -> list[AuditRow]:
    checker = _ItemChecker(items, locator)
    parts_by_item = [list(checker.check_changes(item)) for item in items]
    # What the steps do to each file: by section, and under None for the whole plan.
    steps_by_file: defaultdict[tuple[int | None, str], list[_Part]] = defaultdict(list)
    for item, parts in zip(items, parts_by_item, strict=True):
        for part in [] if item.listed_file else parts:
            for path in {*part.result.files, *part.paths}:
                steps_by_file[item.section, path].append(part)
                steps_by_file[None, path].append(part)

    rows = []
    for item, parts in zip(items, parts_by_item, strict=True):
        if item.is_too_long:
            result = outside_diff(
                f"it has more than {MAX_PROSE:,} characters of text; split it into several items"
            )
        elif item.listed_file:
            result = checker.files.check(item.listed_file)
            section = item.section if item.task else None
            paths = (item.listed_file.path, *result.files)
            steps = [part for path in paths for part in steps_by_file[section, path]]
            if not checker.files.check_temporary(item.listed_file.path):
                result = _result_of_listed_file(item.listed_file, result, parts, list(dict.fromkeys(steps)))
            result = _excuse(item, result, item.listed_file.files)
        else:
            result = checker.result_of_step(item, parts)
        rows.append(AuditRow(item, result))
    return rows


def _excuse(item: PlanItem, result: ItemResult, paths: Sequence[str]) -> ItemResult:
    """Leave missing work to a person if the item need not show in the diff."""
    if result.status not in (NOT_DONE, PARTIAL):
        return result
    if item.is_manual:
        return outside_diff(f"{result.evidence}, but it is a manual step; {_ASK_TO_CONFIRM}")
    if item.is_conditional or (paths and item.conditional_files.issuperset(paths)):
        return outside_diff(f"{result.evidence}, but it has a condition; check whether that applies")
    return result


def _result_of_listed_file(
    file: FileChange, result: ItemResult, own: list[_Part], steps: list[_Part]
) -> ItemResult:
    """A file in a list takes its status from the steps that edit it, and from its `own` description."""
    if result.is_outside_diff or file.action in ("delete", "move"):
        return result
    if result.status is NOT_DONE:  # Its code may have gone to another file, or been there before.
        by_steps = combine([step.result for step in steps if step.paths == file.files] or [result])
        return by_steps if by_steps.status is CHANGED or by_steps.is_outside_diff else result

    def is_in_file(part: _Part) -> bool:
        return part.result.status is not NOT_DONE and not set(result.files).isdisjoint(part.result.files)

    if any(step.result.status.is_delivered and is_in_file(step) for step in steps):
        # The description only sums up the steps.
        own = [part for part in own if part.result.status.is_delivered]
    parts = [part for part in own + steps if not part.result.is_weak]
    relevant = list(filter(is_in_file, parts))
    if not relevant:  # A step for any of several files counts against those that show no other.
        relevant = [part for part in parts if file.path in part.paths and part.result.status is NOT_DONE]
    relevant += [part for part in parts if part.paths == file.files]
    decided = [part.result for part in relevant if part.result.status is not UNVERIFIABLE]
    if result.status is not UNVERIFIABLE and not result.is_weak:
        return combine([result, *(other for other in decided if not other.status.is_delivered)])
    whole = combine(decided or [result])
    return replace(whole, files=result.files + whole.files)


class _ItemChecker:
    def __init__(self, items: Sequence[PlanItem], locator: PathLocator) -> None:
        changes = [change for item in items for change in item.all_changes]
        self._locator = locator
        self.files = FileChecker(locator, [change for change in changes if isinstance(change, FileChange)])
        self._code = CodeChecker(changes, locator.indexes)
        self._descriptions = DescriptionChecker(changes, locator.indexes)
        planned_paths = [path for change in changes for path in change.files]
        locator.home.preload({location.path for location in self._locations(planned_paths)})

    def check_changes(self, item: PlanItem) -> Iterator[_Part]:
        file_changes = [change for change in item.changes if isinstance(change, FileChange)]
        created = {change.path for change in file_changes if change.action == "create"}
        for change in item.changes:
            result = (
                self.files.check(change) if isinstance(change, FileChange) else self._check_content(change)
            )
            if result is None:
                continue
            is_about_new_file = created and created.issuperset(change.files)
            if result.status is UNVERIFIABLE and is_about_new_file and isinstance(change, DescribedChange):
                # Any one of its keywords in that file supports the description.
                files = self._files_at(change.files)
                is_supported = any(not change.keywords or changed_keywords(change, file) for file in files)
                result = replace(result, is_weak=result.is_weak or is_supported)
            yield _Part(_excuse(item, result, change.files), change.files)

    def result_of_step(self, item: PlanItem, parts: list[_Part]) -> ItemResult:
        if item.is_manual and not parts:
            return outside_diff(f"no diff shows this; {_ASK_TO_CONFIRM}")
        vague = ItemResult(UNVERIFIABLE, "it names no file or code to look for; read the diff for it")
        result = combine([part.result for part in parts] or [vague])
        if result.status is UNVERIFIABLE and not result.is_outside_diff:
            return self._find_given_texts(item) or result
        return result

    def _find_given_texts(self, item: PlanItem) -> ItemResult | None:
        """Return DONE if the diff adds every text that the item gives, and it requires no other name."""
        described = [change for change in item.changes if isinstance(change, DescribedChange)]
        required = {name.text for change in described for name in change.names if name.is_required}
        if not item.given_texts or not required.issubset(item.given_texts):
            return None
        paths = [path for change in item.changes for path in change.files]
        results = []
        for text in item.given_texts:
            tokens = tokenize(text)
            with_words = self._locator.home.changed_with(WORD.findall(text))
            outside_tests = [file for file in with_words if category_of(file.path) != "tests"]
            files = self._files_at(paths) or outside_tests[:FEW_FILES]
            gained = [
                file for file in files if len(file.after.find(*tokens)) > len(file.before.find(*tokens))
            ]
            if not gained:
                return None
            place = gained[0].at(gained[0].after.find(*tokens)[0])
            results.append(ItemResult(DONE, f"`{shorten(text)}` at {place}", tuple(map(str, gained))))
        return combine(results)

    def _check_content(self, change: CodeChange | DescribedChange) -> ItemResult | None:
        # The results for those of its files whose content the diff does not show.
        hidden = [found for found in map(self._locator.find, change.files) if isinstance(found, ItemResult)]
        hidden += filter(None, map(self.files.check_temporary, change.files))
        if hidden and len(hidden) == len(change.files):
            return combine(hidden)
        locations = self._locations(change.files)
        is_absent = locations and not any(location.current for location in locations)
        if is_absent and isinstance(change, DescribedChange) and change.is_removal:
            return combine(self.files.check(FileChange("delete", path)) for path in change.files)
        files = self._files_at(change.files)
        for file in files:
            if not file.is_readable:
                hidden.append(outside_diff(f"{file} is not text, or too large to read; check it by hand"))
        if isinstance(change, CodeChange):
            result = self._code.check(change, files)
        else:
            result = self._descriptions.check(
                change, [replace(file, with_comments=change.is_comment) for file in files]
            )
        if hidden and not (result and result.status.is_delivered):
            return hidden[0]
        if result is None or (result.status is UNVERIFIABLE and not result.is_outside_diff):
            return self._check_files_only(change, result)
        if is_absent and result.status is NOT_DONE:
            return replace(result, evidence=f"{locations[0]} does not exist")
        return result

    def _check_files_only(
        self, change: CodeChange | DescribedChange, doubt: ItemResult | None
    ) -> ItemResult | None:
        """Where their content decides nothing, files that did not change at all still do."""
        # A new file is all that "Write tests in test_x.py" asks for.
        asks_only_for_file = (
            isinstance(change, DescribedChange)
            and change.names_its_files
            and change.category != "code"
            and not (change.names or change.keywords or change.is_removal)
        )
        results = [
            self.files.check(FileChange("test" if asks_only_for_file else "modify", path))
            for path in change.files
        ]
        if touched := [result for result in results if result.status is not NOT_DONE]:
            return doubt or replace(touched[0], is_weak=isinstance(change, CodeChange))
        if results:
            return combine(results)
        if doubt is None and isinstance(change, CodeChange) and change.lines:
            return ItemResult(NOT_DONE, "no changed file has its code")
        return doubt

    def _locations(self, paths: Sequence[str]) -> list[DiffPath]:
        found = [location for location in map(self._locator.find, paths) if isinstance(location, DiffPath)]
        return [self.files.substitute_for(location) or location for location in found]

    def _files_at(self, paths: Sequence[str]) -> list[DiffFile]:
        files = []
        for location in self._locations(paths):
            current = location.current or [location.path]
            if len(current) > 1:
                current = (location.changed or current)[:_MAX_FILES_OF_A_FOLDER]
            files += [DiffFile(location.index, path) for path in current]
        return files
