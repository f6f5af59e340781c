"""Compare a code block of a plan with one file, line by line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.codebase.text_search.blocks import block_size, is_stub
from mkdocs_factcheck.codebase.text_search.comments import without_comment_marks, without_comments
from mkdocs_factcheck.codebase.text_search.source_text import WORD, Tokens, extension, indentation, tokenize
from mkdocs_factcheck.plans.paths import is_prose
from mkdocs_factcheck.plans.verify.diff_index import DiffFile

_DEFINITION = re.compile(
    r"""
    (?>(?:(?:export|default|async|pub|public|private|static|local)[ ])*)
    (?: (?:def|function\*?|class|fn|func(?:[ ]\([^()]*+\))?|interface|struct|enum|trait|type)[ ](\w+)
      | (?:const|let|var)[ ](\w+)
      | (\w+)\(\)[ ]*\{                                  # A shell function.
      | ([A-Z][A-Z\d_]++)[ ]*[:=]                        # A constant.
      | (?:await[ ])?(?:test|it)\([ ]*['"`]([^'"`]++)    # A test, named by its description.
    )""",
    re.VERBOSE,
)
_HEADING = re.compile(r"#{1,6} +(.+)")
_ELISION = re.compile(
    r"[\[(<]?(?:\.\.\.|…)(?: .*|[\])>])?"  # ... more of the same
    r"|[\[(<](?:existing|rest of|keep|unchanged)\b.*"  # [existing code]
    r"|<[^<>=/ ]* [^<>=/]*>"  # <your text here>
)
_COMPOUND_NAME = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]")
# To count as a rewrite, added lines must number at least this share of the missing ones.
_SIMILAR_COUNT = 0.7


@dataclass(frozen=True, slots=True)
class PlannedLine:
    """A line of a code block. `definition` is its enclosing definition or section; `weight`, its letters."""

    text: str
    tokens: Tokens
    definition: str
    weight: int


def planned_lines(texts: Sequence[str], code_path: str = "") -> list[PlannedLine]:
    """Return the distinct, meaningful lines of a block: as code if `code_path` is given, else as prose."""
    kept = without_comments(texts, extension(code_path)) if code_path else texts
    lines: dict[Tokens, PlannedLine] = {}
    definition, outermost = "", 1_000
    previous_token: Tokens = ()
    for written, text in zip(texts, map(str.strip, kept), strict=True):
        defined = (_DEFINITION if code_path else _HEADING).match(text)
        if defined and (indentation(written) <= outermost or text.startswith(("def ", "async def "))):
            definition = defined[defined.lastindex or 0]
            outermost = min(outermost, indentation(written))
        # Lists get renumbered.
        tokens = tokenize(text if code_path else re.sub(r"^(?:\d+\.|[-+]) ", "", text))
        if _ELISION.fullmatch(text) or (written.strip() and not tokens):
            previous_token = ()
        elif tokens:
            if code_path and len(tokens) == 1:  # A lone word is found anywhere, so it needs its neighbour.
                tokens = previous_token + tokens
            previous_token = tokens[-1:]
            weight = sum(len(token) for token in tokens if WORD.match(token))
            if weight > 1 and WORD.search(text):
                lines.setdefault(tokens, PlannedLine(text, tokens, definition, weight))
    return list(lines.values())


def lines_for(file: DiffFile, texts: Sequence[str]) -> list[PlannedLine]:
    """Return the lines of a block, read in the same way as the file is."""
    if is_prose(file.path):
        return planned_lines(texts)
    if file.with_comments:
        return planned_lines([without_comment_marks(text) for text in texts])
    return planned_lines(texts, file.path)


def weight_of(lines: Iterable[PlannedLine]) -> int:
    return sum(line.weight for line in lines)


class CodeMatch:
    """Which lines of a block a file has.

    Attributes:
        found: Where the file has each line now. Optional lines are left out unless it has them.
        added: The lines that it has more often than before.
        missing: The lines that it never had.
        context_weight: The weight of the lines that were there before, and only locate the new ones.
    """

    def __init__(
        self, file: DiffFile, texts: Sequence[str], is_optional: Callable[[DiffFile, PlannedLine], bool]
    ) -> None:
        if not lines_for(file, texts):  # The block is nothing but comments.
            file = DiffFile(file.index, file.path, with_comments=True)
        self.file = file
        found = {line: file.after.find(*line.tokens) for line in lines_for(file, texts)}
        self.found = {line: found[line] for line in found if found[line] or not is_optional(file, line)}
        self._old_counts = {line: len(file.before.find(*line.tokens)) for line in self.found}
        self.added = [line for line, count in self._old_counts.items() if len(found[line]) > count]
        self.missing = [line for line, count in self._old_counts.items() if not found[line] and not count]
        self.weight = weight_of(self.added)
        self.context_weight = weight_of(self.found) - self.weight - weight_of(self.missing)

    @property
    def share(self) -> float:
        """The share of the new lines that were added. One that the file repeats counts for less."""
        added = sum(line.weight / len(self.found[line]) for line in self.added)
        return added / (added + weight_of(self.missing) or 1)

    @property
    def is_old(self) -> bool:
        """Whether the whole block was there at the base, even if a common line now occurs more often."""
        if not self.added and not self.missing:
            return True
        return all(self._old_counts.values()) and self.weight * 4 <= self.context_weight

    @property
    def first_line(self) -> int | None:
        """The line number at which the block starts, preferring a line that occurs only once."""
        for line in self.added:
            if len(self.found[line]) == 1:
                return self.found[line][0]
        numbers = (number for line in self.added for number in self.found[line])
        return next((number for number in numbers if number in self.file.versions.added_lines), None)

    @property
    def misses_a_name(self) -> bool:
        """Whether a missing line uses an identifier that the file lacks, so the line may be essential."""
        source = self.file.after
        words = [word for line in self.missing for word in WORD.findall(line.text)]
        used = filter(_COMPOUND_NAME.search, words)
        return not source.is_prose and not all(map(source.find, used))

    def definitions(self) -> tuple[list[str], list[str]]:
        """Return the names that the block defines: those new in the file, and those that it lacks."""
        added, missing = Counter[str](), Counter[str]()
        for line in self.added:
            added[line.definition] += line.weight // len(self.found[line])
        for line in self.missing:
            missing[line.definition] += line.weight
        source = self.file.after
        new, lacking = [], []
        for name in filter(None, added | missing):
            numbers = source.find(*tokenize(name))
            has_body = missing[name] * 3 <= added[name]  # If so, it was only renamed.
            if not has_body and (not numbers or any(is_stub(source, number) for number in numbers[:20])):
                lacking.append(name)
            elif numbers and not self.file.before.find(*tokenize(name)):
                new.append(name)
        return new, lacking

    def is_variable(self, name: str) -> bool:
        """Whether one line assigns the name. Such a name is more often renamed than left out."""
        lines = [line for line in self.found if line.definition == name]
        return len(lines) == 1 and bool(re.match(r"[^(]*=(?!.*=>)", lines[0].text))

    def replaced_share(self) -> float:
        """Return the share of the missing lines in whose place about as many other lines were added."""
        added_lines = self.file.versions.added_lines
        replaced: list[PlannedLine] = []
        gap: list[PlannedLine] = []
        line_above = 0
        for line, numbers in self.found.items():
            if not numbers and not self._old_counts[line]:
                gap.append(line)
            elif len(numbers) == 1:
                between = range(line_above + 1, numbers[0]) if gap else ()
                added_between = sum(number in added_lines for number in between)
                if len(gap) * _SIMILAR_COUNT <= added_between <= len(gap) * 5 + 5:
                    replaced += gap
                line_above, gap = numbers[0], []
        return weight_of(replaced) / (weight_of(self.missing) or 1)

    def has_other_bodies(self, new_names: list[str]) -> bool:
        """Whether the missing lines belong to new definitions that have other bodies of similar length."""
        source = self.file.after
        planned = Counter(line.definition for line in self.found)
        missing = Counter(line.definition for line in self.missing)
        rewritten = set()
        for name in new_names:
            size = max(block_size(source, number) for number in source.find(*tokenize(name))[:20])
            other_lines = size - (planned[name] - missing[name])
            if planned[name] > 1 and other_lines >= missing[name] * _SIMILAR_COUNT:
                rewritten.add(name)
        unexplained = [line for line in self.missing if line.definition not in rewritten]
        return bool(rewritten) and weight_of(unexplained) * 5 <= weight_of(self.found)

    def word_overlap(self, replaced: Sequence[str]) -> float:
        """Return the greatest share of the missing lines' words that one window of new lines has.

        The same share of the words that are new to the file must be there too. Otherwise any edit to a
        line would satisfy a plan to change one word of it.
        """
        planned = _lowercase_words(line.text for line in self.missing)
        wanted = {word for word in planned if len(word) > 2 or word.isdigit()}
        wanted.difference_update(_lowercase_words(replaced))
        novel = wanted - self.file.before.words
        added = _lowercase_words(self.file.versions.added_lines.values())
        width = 2 * (len(planned) + sum(len(line.tokens) for line in self.added)) + 10
        best = 0.0
        for start in range(0, len(added) if wanted else 0, width // 4):
            shared = wanted.intersection(added[start : start + width])
            novel_share = len(shared & novel) / len(novel) if novel else 1
            best = max(best, min(len(shared) / len(wanted), novel_share))
        return best if novel or self.added else min(best, 0.5)


def _lowercase_words(texts: Iterable[str]) -> list[str]:
    return WORD.findall("\n".join(texts).lower())
