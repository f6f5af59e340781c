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
    FileAction,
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

    def has_evidence_in(self, files: Sequence[str]) -> bool:
        return self.result.status is not NOT_DONE and not set(files).isdisjoint(self.result.files)


# The results of the steps that edit a file, by section and path. The section None is the whole plan.
_StepsByFile = defaultdict[tuple[int | None, str], list[_Part]]


def verify_items(items: Sequence[PlanItem], locator: PathLocator) -> list[AuditRow]:
    """Return each item with its status and evidence."""
    checker = _ItemChecker(items, locator)
    checked = [(item, list(checker.check_changes(item))) for item in items]
    steps_by_file: _StepsByFile = defaultdict(list)
    for item, parts in checked:
        if item.listed_file:
            continue
        for part in parts:
            for path in {*part.result.files, *part.paths}:
                steps_by_file[item.section, path].append(part)
                steps_by_file[None, path].append(part)
    return [AuditRow(item, checker.result_of(item, parts, steps_by_file)) for item, parts in checked]


def _waive_if_optional(item: PlanItem, result: ItemResult, paths: Sequence[str]) -> ItemResult:
    """Turn missing work into UNVERIFIABLE if the item is manual or conditional."""
    if result.status not in (NOT_DONE, PARTIAL):
        return result
    if item.is_manual:
        return outside_diff(f"{result.evidence}, but it is a manual step; {_ASK_TO_CONFIRM}")
    if item.is_conditional or (paths and item.conditional_files.issuperset(paths)):
        return outside_diff(f"{result.evidence}, but it has a condition; check whether that applies")
    return result


def _result_of_listed_file(
    file: FileChange, file_result: ItemResult, described: list[_Part], steps: list[_Part]
) -> ItemResult:
    """Return the result of an entry in a list of files.

    Args:
        file_result: Whether the file itself was added or changed, whatever it contains.
        described: The results of the entry's own description of the file.
        steps: The results of the steps that edit the file.
    """
    if file_result.is_outside_diff or file.action in ("delete", "move"):
        return file_result
    if file_result.status is NOT_DONE:
        return _result_of_untouched_file(file, file_result, steps)

    if any(step.result.status.is_delivered and step.has_evidence_in(file_result.files) for step in steps):
        # The description only summarises the steps, so it cannot count against a delivered one.
        described = [part for part in described if part.result.status.is_delivered]
    content_results = _content_results(file, file_result.files, described + steps)
    if file_result.status is UNVERIFIABLE or file_result.is_weak:
        by_content = combine(content_results or [file_result])
        return replace(by_content, files=file_result.files + by_content.files)
    undelivered = [result for result in content_results if not result.status.is_delivered]
    return combine([file_result, *undelivered])


def _result_of_untouched_file(file: FileChange, file_result: ItemResult, steps: list[_Part]) -> ItemResult:
    """Return the steps' result if they found the code in another file or at the base, else `file_result`."""
    step_results = [step.result for step in steps if step.paths == file.files]
    by_steps = combine(step_results or [file_result])
    if by_steps.status is CHANGED or by_steps.is_outside_diff:
        return by_steps
    return file_result


def _content_results(file: FileChange, changed_paths: Sequence[str], parts: list[_Part]) -> list[ItemResult]:
    """Return the conclusive results that concern a listed file, which the diff has at `changed_paths`."""
    parts = [part for part in parts if not part.result.is_weak]
    relevant = [part for part in parts if part.has_evidence_in(changed_paths)]
    if not relevant:  # A missing change that could be in several files counts against those with no evidence.
        relevant = [part for part in parts if file.path in part.paths and part.result.status is NOT_DONE]
    relevant += [part for part in parts if part.paths == file.files]
    return [part.result for part in relevant if part.result.status is not UNVERIFIABLE]


class _ItemChecker:
    def __init__(self, items: Sequence[PlanItem], locator: PathLocator) -> None:
        changes = [change for item in items for change in item.all_changes]
        self._locator = locator
        self._files = FileChecker(locator, [change for change in changes if isinstance(change, FileChange)])
        self._code = CodeChecker(changes, locator.indexes)
        self._descriptions = DescriptionChecker(changes, locator.indexes)
        planned_paths = [path for change in changes for path in change.files]
        locator.main_index.preload({location.path for location in self._locations(planned_paths)})

    def check_changes(self, item: PlanItem) -> Iterator[_Part]:
        file_changes = [change for change in item.changes if isinstance(change, FileChange)]
        created = {change.path for change in file_changes if change.action == "create"}
        for change in item.changes:
            if isinstance(change, FileChange):
                result: ItemResult | None = self._files.check(change)
            else:
                result = self._check_content(change)
            if result is None:
                continue
            is_about_new_file = created and created.issuperset(change.files)
            if result.status is UNVERIFIABLE and is_about_new_file and isinstance(change, DescribedChange):
                # Any one of its keywords in that file supports the description.
                files = self._files_at(change.files)
                is_supported = any(not change.keywords or changed_keywords(change, file) for file in files)
                result = replace(result, is_weak=result.is_weak or is_supported)
            yield _Part(_waive_if_optional(item, result, change.files), change.files)

    def result_of(self, item: PlanItem, parts: list[_Part], steps_by_file: _StepsByFile) -> ItemResult:
        if item.is_too_long:
            advice = "split it into several items"
            return outside_diff(f"it has more than {MAX_PROSE:,} characters of text; {advice}")
        file = item.listed_file
        if not file:
            return self._result_of_step(item, parts)
        result = self._files.check(file)
        if not self._files.check_temporary(file.path):
            section = item.section if item.task else None
            steps = [part for path in (file.path, *result.files) for part in steps_by_file[section, path]]
            result = _result_of_listed_file(file, result, parts, list(dict.fromkeys(steps)))
        return _waive_if_optional(item, result, file.files)

    def _result_of_step(self, item: PlanItem, parts: list[_Part]) -> ItemResult:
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
            with_words = self._locator.main_index.changed_with(WORD.findall(text))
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
        hidden += filter(None, map(self._files.check_temporary, change.files))
        if hidden and len(hidden) == len(change.files):
            return combine(hidden)
        locations = self._locations(change.files)
        is_absent = locations and not any(location.current for location in locations)
        if is_absent and isinstance(change, DescribedChange) and change.is_removal:
            return combine(self._files.check(FileChange("delete", path)) for path in change.files)
        files = self._files_at(change.files)
        for file in files:
            if not file.is_readable:
                hidden.append(outside_diff(f"{file} is not text, or too large to read; check it by hand"))
        if isinstance(change, CodeChange):
            result = self._code.check(change, files)
        else:
            files = [replace(file, with_comments=change.is_comment) for file in files]
            result = self._descriptions.check(change, files)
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
        """Decide by whether the files changed at all, when their content is inconclusive."""
        # A new file is all that "Write tests in test_x.py" asks for.
        asks_only_for_file = (
            isinstance(change, DescribedChange)
            and change.names_its_files
            and change.category != "code"
            and not (change.names or change.keywords or change.is_removal)
        )
        action: FileAction = "test" if asks_only_for_file else "modify"
        results = [self._files.check(FileChange(action, path)) for path in change.files]
        if touched := [result for result in results if result.status is not NOT_DONE]:
            return doubt or replace(touched[0], is_weak=isinstance(change, CodeChange))
        if results:
            return combine(results)
        if doubt is None and isinstance(change, CodeChange) and change.lines:
            return ItemResult(NOT_DONE, "no changed file has its code")
        return doubt

    def _locations(self, paths: Sequence[str]) -> list[DiffPath]:
        found = [location for location in map(self._locator.find, paths) if isinstance(location, DiffPath)]
        return [self._files.substitute_for(location) or location for location in found]

    def _files_at(self, paths: Sequence[str]) -> list[DiffFile]:
        files = []
        for location in self._locations(paths):
            current = location.current or [location.path]
            if len(current) > 1:
                current = (location.changed or current)[:_MAX_FILES_OF_A_FOLDER]
            files += [DiffFile(location.index, path) for path in current]
        return files
