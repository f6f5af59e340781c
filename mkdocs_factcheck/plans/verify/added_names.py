"""Check that a diff adds a name, as the right kind of thing and in the right place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.text_search import blocks
from mkdocs_factcheck.codebase.text_search.interfaces import ROUTE, find_route_end
from mkdocs_factcheck.codebase.text_search.kinds import MANIFEST
from mkdocs_factcheck.codebase.text_search.source_text import WORD, SourceText, extension
from mkdocs_factcheck.plans.model import CHANGED, DONE, NOT_DONE, PARTIAL, UNVERIFIABLE
from mkdocs_factcheck.plans.paths import PROGRAM_EXTENSIONS, paths_in
from mkdocs_factcheck.plans.verify import names
from mkdocs_factcheck.plans.verify.diff_index import DiffFile
from mkdocs_factcheck.plans.verify.name_search import FEW_FILES, MANY_FILES, NameResult, NameSearch, new_lines
from mkdocs_factcheck.plans.words import shorten
from mkdocs_factcheck.wording import join_some

_IMPORT = re.compile(r"\s*+(?:import |from [\w.]+ import |(?:const|let|var) [^=]*+= require\()")
_STRING = re.compile(r"""(["'`])(?>(?:\\.|(?!\1)[^\\])*)\1""")
_VERSION_PIN = r"(?:@v?|==)\d"


class AddedNameSearch(NameSearch):
    def run(self, *, is_planned: bool, is_planned_elsewhere: bool) -> NameResult:
        """Search for the name.

        Args:
            is_planned: Some item adds the name, so an item that only mentions it gets no credit.
            is_planned_elsewhere: The plan wants it in other files too, so a match there does not count here.
        """
        self._is_planned = is_planned
        result = self._search(self.files)
        if result.status is NOT_DONE:
            must_be_here = is_planned_elsewhere or self.name.value or not names.is_distinctive(self.name)
            result = self._result_if_absent() if self.files and must_be_here else self._search_other_files()
        if result.status in (DONE, CHANGED):
            return self._check_owner(result)
        if result.status is PARTIAL:
            return result
        return self._find_as_file() or result

    def _search(self, files: Iterable[DiffFile]) -> NameResult:
        """Return the first DONE or PARTIAL result among the files, or else the most informative one."""
        best = NameResult(NOT_DONE)
        for result in map(self._search_file, files):
            if result.status in (DONE, PARTIAL):
                return result
            if result.status is not NOT_DONE and best.status is not UNVERIFIABLE:
                best = result
        return best

    def _search_other_files(self) -> NameResult:
        name, other = self.name, self._search(self._candidates())
        if other.status is DONE and not self._is_new_use_of_old_name(other):
            if not self.files:
                return other
            if name.is_required and name.role != "use" and self._is_defined_in(other.file):
                return replace(other, status=CHANGED, evidence=f"elsewhere, {other.evidence}")
        if other.status is NOT_DONE or (self.files and name.is_required):
            return self._result_if_absent()
        return other if other.status in (PARTIAL, UNVERIFIABLE) else NameResult(None, other.evidence)

    def _search_file(self, file: DiffFile) -> NameResult:
        name, before, after = self.name, file.before, file.after
        found = names.find_uses(name, after)
        if not found or self._is_only_imported(file, found):
            return self._find_route_end(file) or NameResult(NOT_DONE)
        if not name.value and after.find_name(names.spelling(name)):
            found_before = before.find_name(names.spelling(name))
        else:
            found_before = names.find_uses(name, before, by_last_part=True)
        if kind := names.kind_in(name, after):
            created = names.find_as_kind(name, kind, after)
            created_before = names.find_as_kind(name, kind, before)
            if len(created) <= len(created_before) and len(found) > len(found_before):
                place = file.at(new_lines(file, found, found_before)[0])
                doubt = f"{self.quoted} at {place} is not plainly a new {kind.noun}"
                return NameResult(UNVERIFIABLE, doubt, file)
            found, found_before = created, created_before
        if len(found) <= len(found_before):
            return NameResult(None)
        return self._judge_new_lines(file, new_lines(file, found, found_before), is_new=not found_before)

    def _judge_new_lines(self, file: DiffFile, numbers: list[int], *, is_new: bool) -> NameResult:
        name, after = self.name, file.after
        evidence = f"{self.quoted} at {file.at(numbers[0])}"
        if name.value:
            value = f"`{shorten(name.value)}`"
            if not any(names.is_plainly_set(name, after.line(number)) for number in numbers):
                return NameResult(UNVERIFIABLE, f"{evidence} is not plainly set to {value}", file)
            evidence = f"{self.quoted} is {value} at {file.at(numbers[0])}"
            if stale := self._stale_pins(file):
                return NameResult(PARTIAL, f"{evidence}, and not at {file.at(stale[0])}", file)
        is_asked_for = name.is_required or self.change.category != "code"
        if is_asked_for and any(blocks.is_stub(after, number) for number in numbers[:20]):
            return NameResult(PARTIAL, f"{evidence} does nothing yet", file)
        if self._must_be_code(file) and all(self._is_only_named(after, number) for number in numbers):
            return NameResult(UNVERIFIABLE, f"{evidence} is only named there", file)
        if is_asked_for or (is_new and not self._is_planned):
            return NameResult(DONE, evidence, file, is_new)
        return NameResult(None)

    def _must_be_code(self, file: DiffFile) -> bool:
        """Whether the name must appear as an identifier in source code, though the item gives no kind."""
        name = self.name
        is_program = extension(file.path) in PROGRAM_EXTENSIONS and not MANIFEST.search(file.path)
        is_plain = name.text.isidentifier() and not (name.kind or name.value or file.with_comments)
        return is_program and is_plain and (name.is_required or self.change.category == "code")

    def _is_only_named(self, source: SourceText, number: int) -> bool:
        """Whether the line has the name only in a string, or only to assign it nothing."""
        name, line = self.name, source.line(number)
        is_in_long_string = sum(above.count('"""') for above in source.lines[: number - 1]) % 2
        if not is_in_long_string and name.text in WORD.findall(_STRING.sub("", line)):
            return not name.owner and line.startswith(name.text) and bool(blocks.ASSIGNS_NOTHING.search(line))
        # Environment variables, list members and keys are normally written as strings.
        whole_string = re.search(rf"(['\"]){name.text}\1(?P<key>:|\] *=)?", line)
        may_be_string = name.text.isupper() or name.owner or not name.is_required
        return not (whole_string and (may_be_string or whole_string["key"]))

    def _is_only_imported(self, file: DiffFile, found: list[int]) -> bool:
        """Whether a name to define or test is only imported. In `__init__.py` an import is an export."""
        is_to_be_defined = self.name.role == "definition" and not file.path.endswith("__init__.py")
        is_to_be_tested = self.change.category == "tests" and not self.name.is_required
        lines = map(file.after.line, found)
        return (is_to_be_defined or is_to_be_tested) and all(map(_IMPORT.match, lines))

    def _stale_pins(self, file: DiffFile) -> list[int]:
        """Return the version pins that were left unchanged, though an identical line was updated."""
        text, before, after = names.spelling(self.name), file.before, file.after
        pins = after.matching(after.find_name(text), _VERSION_PIN)
        old_pins = before.matching(before.find_name(text), _VERSION_PIN)
        replaced = Counter(before.line(number).strip() for number in old_pins)
        replaced -= Counter(after.line(number).strip() for number in pins)
        return [number for number in pins if after.line(number).strip() in replaced]

    def _find_route_end(self, file: DiffFile) -> NameResult | None:
        route = ROUTE.fullmatch(self.name.text)
        ends = find_route_end(file.after, route["path"]) if route else []
        if route and len(ends) > len(find_route_end(file.before, route["path"])):
            return NameResult(UNVERIFIABLE, f"only the end of {self.quoted} is at {file.at(ends[-1])}", file)
        return None

    def _find_as_file(self) -> NameResult | None:
        """Return DONE if the name is a module, script or similar, and a file of that name was added."""
        if not self.name.kind or not self.name.kind.may_be_file:
            return None
        stem = names.spelling(self.name)
        added = [file for index in self.indexes for file in index.added_by_name.get(stem, [])]
        for file in self.in_category(file for file in added if not self.files or file in self.files):
            if file.versions.added_lines and not blocks.has_only_stubs(file.after):
                return NameResult(DONE, f"{file} was added", file)
        return None

    def _result_if_absent(self) -> NameResult:
        """Return the result for a name that no file gained."""
        name, change = self.name, self.change
        if not name.is_required and (name.value or paths_in(name.text) or not names.is_literal(name)):
            return NameResult(None)
        if not self.files and (older := self._unchanged_file_with_name()):
            if name.is_required and change.category == "code" and not name.value and len(change.names) > 1:
                return NameResult(NOT_DONE, f"no changed file gained {self.quoted}")
            return NameResult(None, f"{self.quoted} was in {older} at the base already")
        where = join_some(map(str, self.files)) or f"the changed {change.category}"
        value = f" set to `{shorten(name.value + name.unit)}`" if name.value else ""
        return NameResult(NOT_DONE, f"no {self.quoted}{value} in {where}")

    def _check_owner(self, result: NameResult) -> NameResult:
        """Return UNVERIFIABLE if the name was added outside its planned function or class, else `result`."""
        owner = self.name.owner
        if not owner.isidentifier():
            return result
        member = replace(self.name, text=names.spelling(self.name).removeprefix(f"{owner}."))
        has_seen_owner = False
        for index in self.indexes:
            for file in (index.changed_with([owner]) + index.unchanged_with([owner]))[:FEW_FILES]:
                lines = names.owner_lines(self.name, file.after)
                if lines.intersection(names.find_uses(member, file.after)):
                    return result
                has_seen_owner |= bool(lines)
        if has_seen_owner and not self.change.is_comment:
            return NameResult(UNVERIFIABLE, f"{result.evidence}, outside `{owner}`", result.file)
        return result

    def _candidates(self) -> Iterator[DiffFile]:
        """Yield the changed files with the name, then those with its value, since its case may differ."""
        limit = MANY_FILES if self.name.kind else FEW_FILES  # A class has many uses, but one definition.
        for index in self.indexes:
            with_name = index.changed_with(self.words) or index.changed_with(self.words[-1:])
            yield from self.in_category(with_name, limit)
            yield from self.in_category(index.changed_with(WORD.findall(self.name.value)))

    def _unchanged_file_with_name(self) -> DiffFile | None:
        unchanged = [file for index in self.indexes for file in index.unchanged_with(self.words)]
        files = self.in_category(unchanged)
        return next((file for file in files if names.find_uses(self.name, file.after)), None)

    def _is_defined_in(self, file: DiffFile | None) -> bool:
        word = self.words[-1]
        return file is not None and bool(blocks.defines(file.after, word) or file.after.find(word, "="))

    def _is_new_use_of_old_name(self, result: NameResult) -> bool:
        """Whether the match is only a new use of a name that existed at the base, which proves nothing."""
        name = self.name
        if self.change.category != "code" or name.value:
            return False
        # "Add `timeout` to `fetch`" is shown by a file that has both.
        others = [names.words_of_name(other) for other in self.change.names if other != name]
        has_both = any(result.file in index.changed_with(words) for index in self.indexes for words in others)
        if name.is_required and (has_both or self._is_defined_in(result.file)):
            return False
        at_base = [file for index in self.indexes for file in index.changed_with(self.words, at_base=True)]
        was_used = any(names.find_uses(name, file.before) for file in self.in_category(at_base))
        return was_used or self._unchanged_file_with_name() is not None
