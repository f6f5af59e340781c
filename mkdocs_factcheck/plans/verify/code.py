"""Check that the code blocks of a plan are in the diff."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from mkdocs_factcheck.codebase.text_search.blocks import is_placeholder
from mkdocs_factcheck.codebase.text_search.source_text import WORD, Tokens, tokenize
from mkdocs_factcheck.plans.model import (
    CHANGED,
    DONE,
    NOT_DONE,
    PARTIAL,
    UNVERIFIABLE,
    CodeChange,
    DescribedChange,
    ItemResult,
    PlannedChange,
)
from mkdocs_factcheck.plans.paths import category_of, is_prose
from mkdocs_factcheck.plans.verify.code_match import (
    CodeMatch,
    PlannedLine,
    lines_for,
    planned_lines,
    weight_of,
)
from mkdocs_factcheck.plans.verify.diff_index import DiffFile, DiffIndex
from mkdocs_factcheck.plans.words import shorten
from mkdocs_factcheck.wording import join_some, pluralize

# Thresholds for the share of a block's new lines that were added, weighted by length.
_COMPLETE = 0.8
_HALF = 0.5
_BEGUN = 0.25
# Other lines with this share of the plan's words count as a rewording.
_REWORDED = 0.75
# A match with fewer letters than this may be chance.
_DISTINCTIVE_LETTERS = 40
_MAX_CANDIDATES = 5
_VARIABLE_KEYWORDS = ("const ", "let ", "var ")
_DESIGN_DOCUMENT = re.compile(r"(?i)(?:^|[/_-])(?:plans?|specs?|designs?|adrs?|rfcs?|proposals?)[/._-]")


class CodeChecker:
    """Checks code blocks. It needs all the plan's `changes`, since later steps may replace earlier code."""

    def __init__(self, changes: Sequence[PlannedChange], indexes: Sequence[DiffIndex]) -> None:
        self._indexes = indexes
        self._positions = {change: position for position, change in enumerate(changes)}
        self._line_counts: Counter[Tokens] = Counter()
        # The position of the last change that replaces a line, and of the last that writes a name in a file.
        self._replaced_at: defaultdict[Tokens, int] = defaultdict(lambda: -1)
        self._written_at: defaultdict[tuple[str, str], int] = defaultdict(lambda: -1)
        for position, change in enumerate(changes):
            if isinstance(change, CodeChange):
                self._line_counts.update(line.tokens for line in planned_lines(change.lines))
                self._replaced_at.update(dict.fromkeys(map(tokenize, change.replaced), position))
            places = product(change.files or [""], _names_written_by(change))
            self._written_at.update(dict.fromkeys(places, position))

    def check(self, change: CodeChange, files: Sequence[DiffFile]) -> ItemResult | None:
        """Look for the code in `files`, and if it is not there, in the other changed files."""
        result = _grade(change, self._best_match(change, files))
        if change.replaced and (not change.lines or (result and result.is_weak)):
            return self._check_removal(change, files) or result
        if result and result.status is not NOT_DONE:
            return result
        other_match = self._best_match(change, self._other_files(change, files))
        elsewhere = _grade(change, other_match)
        if not other_match or not elsewhere:
            return result
        if not change.files:
            return None if elsewhere.status is NOT_DONE else elsewhere
        if elsewhere.status.is_delivered and other_match.share >= _HALF:
            return replace(elsewhere, status=CHANGED, evidence=f"elsewhere, {elsewhere.evidence}")
        return result

    def _best_match(self, change: CodeChange, files: Sequence[DiffFile]) -> CodeMatch | None:
        if change.is_comment:
            files = [*files, *(replace(file, with_comments=True) for file in files)]
        is_optional = partial(self._is_superseded, change, self._positions[change])
        matches = [CodeMatch(file, change.lines, is_optional) for file in files]
        return max(matches, key=lambda match: (match.weight, match.context_weight), default=None)

    def _is_superseded(self, change: CodeChange, position: int, file: DiffFile, line: PlannedLine) -> bool:
        """Whether a later step replaces the line: it says so, fills a stub, or rewrites the definition."""

        def is_written_later(name: str) -> bool:
            return any(self._written_at[path, name] > position for path in (*change.files, ""))

        if self._replaced_at[tokenize(line.text)] >= position:
            return True
        if file.after.is_prose or (line.definition and not file.after.find(*tokenize(line.definition))):
            return False
        if change.is_stub or is_placeholder(line.text):
            return is_written_later("")
        return bool(line.definition) and is_written_later(line.definition)

    def _other_files(self, change: CodeChange, files: Sequence[DiffFile]) -> list[DiffFile]:
        """Return other changed files that may have the code; none if the block is not distinctive."""
        lines = planned_lines(change.lines)
        unique = weight_of(line for line in lines if self._line_counts[line.tokens] < 2)
        if change.files and unique < max(_DISTINCTIVE_LETTERS, weight_of(lines) / 2):
            return []
        words = WORD.findall(" ".join(line.text for line in lines))
        similar = [DiffFile(index, path) for index in self._indexes for path in index.changed_like(words, 20)]
        others = [file for file in similar if file not in files and _may_contain(file.path, change)]
        return others[:_MAX_CANDIDATES]

    def _check_removal(self, change: CodeChange, files: Sequence[DiffFile]) -> ItemResult | None:
        """Check a change that only removes lines."""
        staying = set(map(tokenize, change.lines))
        texts = [text for text in change.replaced if tokenize(text) not in staying]
        if not change.files:
            words = WORD.findall(max(texts, key=len, default=""))
            candidates = []
            for index in self._indexes:
                candidates += index.changed_with(words, at_base=True) or index.unchanged_with(words)
            files = candidates[:_MAX_CANDIDATES]
        old_lines = {}
        for file in (replace(file, with_comments=True) for file in files):
            old_lines[file] = [line for line in lines_for(file, texts) if file.before.find(*line.tokens)]
        if not any(old_lines.values()):
            return None
        file, old = max(old_lines.items(), key=lambda entry: weight_of(entry[1]))
        before, after = file.before, file.after
        left = [line for line in old if len(after.find(*line.tokens)) >= len(before.find(*line.tokens))]
        share_gone = 1 - weight_of(left) / weight_of(old)
        if share_gone >= _COMPLETE:
            count = f"{len(old) - len(left)} of {pluralize(len(old), 'old line')}"
            return ItemResult(DONE, f"{count} gone from {file}", (str(file),))
        problem = f"{file} still has {_quote([left[0].text])}"
        if share_gone >= _BEGUN:
            return ItemResult(PARTIAL, problem, (str(file),))
        return ItemResult(NOT_DONE, problem)


def _names_written_by(change: PlannedChange) -> set[str]:
    """Return the functions and classes that a change defines, and an empty name if it writes anything."""
    if isinstance(change, CodeChange) and not change.is_prose:
        lines = planned_lines(change.lines, code_path="code")
        return {"", *(line.definition for line in lines if not line.text.startswith(_VARIABLE_KEYWORDS))}
    if isinstance(change, DescribedChange) and change.category == "code":
        return {"", *(name.text.removesuffix("()") for name in change.names if name.is_required)}
    return set()


def _may_contain(path: str, change: CodeChange) -> bool:
    """Whether the file is of the change's category. Design documents only quote the work, so never count."""
    if is_prose(path) and _DESIGN_DOCUMENT.search(path):
        return False
    if categories := {category_of(file) for file in change.files if not file.endswith("/")}:
        return category_of(path) in categories
    return is_prose(path) == change.is_prose


def _grade(change: CodeChange, match: CodeMatch | None) -> ItemResult | None:
    """Turn a match into a status and its evidence. Return None if there was nothing to compare."""
    if not match or not match.found:
        return None
    file, files = match.file, (str(match.file),)
    if match.is_old:
        problem = f"its code was in {file} at the base already; check the base"
        return ItemResult(UNVERIFIABLE, problem, files, is_weak=True, is_outside_diff=True)
    new, lacking = match.definitions()
    total = pluralize(len(match.added) + len(match.missing), "new line")
    count = f"{len(match.added)} of {total} in {file.at(match.first_line)}"
    if new:
        count += f", with {_quote(new)}"
    if not lacking and match.share >= _COMPLETE and not match.misses_a_name:
        return ItemResult(DONE, count, files)

    missing = _quote(lacking or [max(match.missing, key=lambda line: line.weight).text])
    overlap = match.word_overlap(change.replaced)
    has_its_definitions = not lacking or (match.share >= _HALF and all(map(match.is_variable, lacking)))
    if has_its_definitions and _is_rewritten(match, new, overlap):
        return ItemResult(CHANGED, f"{count}, and the rest is written differently", files)
    if new or (match.share >= _BEGUN and (match.weight >= _DISTINCTIVE_LETTERS or not lacking)):
        return ItemResult(PARTIAL, f"{count}; missing {missing}", files)
    if overlap >= (_REWORDED if lacking else _HALF):
        doubt = f"{count}, but similar words were added; look there for {missing}"
        return ItemResult(UNVERIFIABLE, doubt, files)
    return ItemResult(NOT_DONE, f"{file} lacks {missing}")


def _is_rewritten(match: CodeMatch, new_names: list[str], overlap: float) -> bool:
    """Whether other new lines replace the missing ones: at the same place, or with the same words."""
    if match.has_other_bodies(new_names) or (match.share >= _HALF and match.replaced_share() >= _REWORDED):
        return True
    # With no line in common, shared words count only in long prose. In code, one word may matter.
    is_long_prose = match.file.after.is_prose and weight_of(match.missing) >= _DISTINCTIVE_LETTERS
    is_begun = match.share >= _BEGUN or not all(map(match.is_variable, new_names))
    return (is_begun and overlap >= _REWORDED) or (is_long_prose and overlap >= _COMPLETE)


def _quote(texts: Iterable[str]) -> str:
    return join_some(f"`{shorten(text)}`" for text in texts)
