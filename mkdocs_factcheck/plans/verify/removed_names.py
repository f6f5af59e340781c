"""Check that a diff removes a name."""

from mkdocs_factcheck.codebase.text_search import blocks
from mkdocs_factcheck.codebase.text_search.interfaces import ROUTE
from mkdocs_factcheck.codebase.text_search.kinds import DROP_ANYTHING, find_in_patterns
from mkdocs_factcheck.codebase.text_search.source_text import SourceText
from mkdocs_factcheck.plans.model import DONE, NOT_DONE, PARTIAL
from mkdocs_factcheck.plans.verify import names
from mkdocs_factcheck.plans.verify.diff_index import DiffFile
from mkdocs_factcheck.plans.verify.name_search import MANY_FILES, NameResult, NameSearch, new_lines
from mkdocs_factcheck.wording import join_some


class RemovedNameSearch(NameSearch):
    def run(self) -> NameResult:
        files = self.files or self._candidates()
        if dropped := next(filter(None, map(self._find_migration, files)), None):
            return dropped
        # Where the name had its kind or owner, only that counts: a parameter may share a function's name.
        lines = {file: (self._find_exactly(file.before), self._find_exactly(file.after)) for file in files}
        if not any(before for before, _ in lines.values()):
            lines = {file: self._find_before_and_after(file) for file in files}
        reduced, left = [], []
        for file, (before, after) in lines.items():
            is_absent_at_head = self.files and not after and not file.index.has_base
            if len(after) < len(before) or is_absent_at_head:
                reduced.append(file)
            if after:
                left.append(file.at(after[0]))
        if not left and reduced:
            return NameResult(DONE, f"{self.quoted} is gone from {join_some(map(str, reduced))}", reduced[0])
        if not left:
            return NameResult(None, f"{self.quoted} was not there at the base either")
        if not self.name.is_required:
            return NameResult(None)
        evidence = f"{self.quoted} is still at {join_some(left)}"
        return NameResult(PARTIAL, evidence, reduced[0]) if reduced else NameResult(NOT_DONE, evidence)

    def _candidates(self) -> list[DiffFile]:
        files = []
        for index in self.indexes:
            at_base = index.changed_with(self.words, at_base=True)
            files += at_base or index.changed_with(self.words[-1:], at_base=True)
            files += index.changed_with(self.words) + index.unchanged_with(self.words)
        return self.in_category(files, MANY_FILES)

    def _find_migration(self, file: DiffFile) -> NameResult | None:
        """Find a new migration that drops the table or column. Older migrations keep it."""
        name = self.name
        if file.path not in file.index.diff.changed or file.after.is_prose:
            return None
        patterns = name.kind.dropped_by if name.kind else DROP_ANYTHING
        found = find_in_patterns(file.after, names.spelling(name), patterns)
        found_before = find_in_patterns(file.before, names.spelling(name), patterns)
        names_table = name.owner.isidentifier() and file.path.endswith(".sql")
        is_other_table = names_table and blocks.table_lines(file.after, name.owner).isdisjoint(found)
        if is_other_table or len(found) <= len(found_before):
            return None
        place = file.at(new_lines(file, found, found_before)[0])
        return NameResult(DONE, f"{self.quoted} is dropped at {place}", file)

    def _find_exactly(self, source: SourceText) -> list[int]:
        """Return the lines with the name as its kind and in its owner; none if the item gives neither."""
        name, kind = self.name, names.kind_in(self.name, source)
        if not name.owner.isidentifier():
            return names.find_as_kind(name, kind, source) if kind else []
        found = names.find_as_kind(name, kind, source) if kind else names.find_uses(name, source)
        return sorted(names.owner_lines(name, source).intersection(found))

    def _find_before_and_after(self, file: DiffFile) -> tuple[list[int], list[int]]:
        text, before, after = names.spelling(self.name), file.before, file.after
        if blocks.defines(before, text.rpartition(".")[2]) or text.startswith("--") or ROUTE.fullmatch(text):
            found_before, found = names.find_uses(self.name, before), names.find_uses(self.name, after)
        else:  # The parts of a dotted name may remain for other reasons.
            found_before, found = before.find_name(text), after.find_name(text)
        if blocks.defines(before, text) and not blocks.defines(after, text):
            # After a function is deleted, the remaining uses may be calls to another of the same name.
            is_imported = after.matching(found, r"\b(?:import|require|use)\b")
            if is_imported or len(after.find(".", text)) == len(found):
                return found_before, []
        return found_before, found
