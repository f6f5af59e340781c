"""A word in a code span that is a slip away from a string of the code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz.distance import OSA

from mkdocs_factcheck.comparisons.suggestions import suggesting
from mkdocs_factcheck.comparisons.symbols.typos import typo_corrections
from mkdocs_factcheck.findings import Finding
from mkdocs_factcheck.mentions.entries import StatedText
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

# Flags, variables and blanks to fill in are no such words.
_WORD = re.compile(r"(?<![\w<{$-])[A-Za-z][a-z][A-Za-z_-]{5,}+(?![>}\d])")
_SEPARATED = re.compile(r"[a-z]+(?:[-_][a-z\d]+)+")
_CALLED_KEY = re.compile(r" (?:field|key|option|setting)\b")
# A shorter word must be spelt right elsewhere on its page, since it may be near a string by chance.
_LONG_WORD = 10


class Misspellings:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._words = project.code.words

    def find(self, page: Page) -> Iterator[Finding]:
        for code in page.layout.code_spans:
            stated = StatedText(page, *code)
            if _SEPARATED.fullmatch(stated.text) and _CALLED_KEY.match(page.masked_prose, code.prose_end):
                yield from self._wrong_separator(stated)
            for word in _WORD.finditer(stated.text):
                yield from self._typo(stated.part(*word.span()))

    def _typo(self, word: StatedText) -> Iterator[Finding]:
        text, page = word.text, word.page
        if text in self._words.files_by_string:
            return
        lengths = range(len(text) - 1, len(text) + 2)
        similar = [other for length in lengths for other in self._strings.get((text[0], length), ())]
        near = [other for other in similar if OSA.distance(text, other, score_cutoff=1) == 1]
        meant = [
            other for other in typo_corrections(text, near) if len(text) >= _LONG_WORD or other in page.source
        ]
        if meant and not _is_in_example(word) and not self._words.has_in_any_spelling(text):
            yield self._finding(word, meant)

    def _wrong_separator(self, name: StatedText) -> Iterator[Finding]:
        """Report `max-items` if the page calls it a key, and both the page and the code have `max_items`."""
        text, page = name.text, name.page
        meant = text.replace("-", "_") if "-" in text else text.replace("_", "-")
        if text in self._words.files_by_string or meant not in self._words.files_by_string:
            return
        if not re.search(rf"(?<![\w#/-]){meant}(?![\w-])", page.source) or _is_in_example(name):
            return
        # As an attribute, a parameter or a flag, this spelling is right too.
        other_use = re.compile(rf"(?:\.|--|def |^[ \t]+(?=\w+: )){text}\b|[(,] ?{text}[=:]", re.MULTILINE)
        if not any(other_use.search(file.text) for file in self._words.files_by_string[meant]):
            yield self._finding(name, [meant])

    def _finding(self, word: StatedText, meant: list[str]) -> Finding:
        evidence = (self._project.code_evidence(self._words.location(meant[0])),)
        return suggesting(
            Finding("unknown-name", word.span, f"the code has no `{word.text}`", evidence=evidence), meant
        )

    @cached_property
    def _strings(self) -> dict[tuple[str, int], list[str]]:
        """The strings of the code, by their first letter and their length."""
        strings = defaultdict(list)
        for string in self._words.files_by_string:
            strings[string[0], len(string)].append(string)
        return strings


def _is_in_example(word: StatedText) -> bool:
    """Whether the page's examples use this spelling, so that it may be a name of their own."""
    return any(word.text in code.text for code in word.page.code_blocks)
