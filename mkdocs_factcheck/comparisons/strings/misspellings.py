"""Find words in code spans and examples that are typos of strings in the code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mkdocs_factcheck.codebase.model import CodeLocation, DeclarationKind
from mkdocs_factcheck.comparisons.suggestions import suggesting
from mkdocs_factcheck.comparisons.typos import typo_corrections
from mkdocs_factcheck.findings import Finding, Span
from mkdocs_factcheck.mentions.entries import StatedText
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

# A word of seven characters or more, or a flag without its dashes. Placeholders such as `<address>` and
# `$address` do not match.
_WORD = re.compile(r"(?:(?<![\w<{$-])|(?<=--))[A-Za-z]{2}[A-Za-z_-]{5,}+(?![>}\d])")
_COMPOUND = re.compile(r"[a-z][A-Z]|\w[-_]\w")
_SEPARATED = re.compile(r"[a-z]+(?:[-_][a-z\d]+)+")
_CALLED_KEY = re.compile(r" (?:field|key|option|setting)\b")
_COPIED_LANGUAGES = ("", "sh", "bash", "shell", "console", "yaml", "yml", "toml", "json", "ini", "dockerfile")
_COMMENT_BEFORE = re.compile(r"(?:^|\s)(?:#|//)", re.MULTILINE)
# A shorter, single word must be spelt right elsewhere on its page, since it may be near a string by chance.
_LONG_WORD = 10


class Misspellings:
    """Finds typos of the code's strings, and remembers the result for each word."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._words = project.code.words
        self._near: dict[str, list[str]] = {}

    def find(self, page: Page) -> Iterator[Finding]:
        """Report the misspelt words in the page's code spans and examples."""
        in_examples = Counter(word for code in page.code_blocks for word in _WORD.findall(code.text))
        for code_span in page.layout.code_spans:
            stated = StatedText(page, *code_span)
            is_called_key = _CALLED_KEY.match(page.masked_prose, stated.prose_end)
            # A spelling that the page's examples use may be a name of their own.
            if is_called_key and _SEPARATED.fullmatch(stated.text) and stated.text not in in_examples:
                yield from self._wrong_separator(stated)
            for word in _WORD.finditer(stated.text):
                meant = [] if word[0] in in_examples else self._corrections(word[0], page)
                if meant:
                    yield self._finding(stated.part(*word.span()).span, meant)
        for code in page.code_blocks:
            if code.language not in _COPIED_LANGUAGES:
                continue
            for word in _WORD.finditer(code.text):
                meant = self._corrections(word[0], page) if in_examples[word[0]] == 1 else []
                if not meant:
                    continue
                line_start = code.text.rfind("\n", 0, word.start()) + 1
                if not _COMMENT_BEFORE.search(code.text, line_start, word.start()):
                    yield self._finding(code.span(*word.span()), meant)

    def _corrections(self, word: str, page: Page) -> list[str]:
        if word not in self._near:
            self._near[word] = self._strings_one_edit_away(word)
        is_distinctive = len(word) >= _LONG_WORD or _COMPOUND.search(word)
        return [other for other in self._near[word] if is_distinctive or other in page.source]

    def _strings_one_edit_away(self, word: str) -> list[str]:
        is_nested_path = "__" in word  # Such as `author__name`.
        is_variable = word.isupper()  # These have a comparison of their own.
        if is_nested_path or is_variable:
            return []
        if word in self._words.files_by_string or word in self._declared:
            return []
        lengths = range(len(word) - 1, len(word) + 2)
        similar = [other for length in lengths for other in self._strings.get((word[0], length), ())]
        near = process.extract(word, similar, scorer=OSA.distance, score_cutoff=1)
        meant = typo_corrections(word, [other for other, _, _ in near]) if near else []
        return meant if meant and not self._words.has_in_any_spelling(word) else []

    def _wrong_separator(self, name: StatedText) -> Iterator[Finding]:
        """Report `max-items` if the page calls it a key, and both the page and the code have `max_items`."""
        text, page = name.text, name.page
        meant = text.replace("-", "_") if "-" in text else text.replace("_", "-")
        if text in self._words.files_by_string or meant not in self._words.files_by_string:
            return
        if not re.search(rf"(?<![\w#/-]){meant}(?![\w-])", page.source):
            return
        # As an attribute, a parameter or a flag, this spelling is right too.
        other_use = re.compile(rf"(?:\.|--|def |^[ \t]+(?=\w+: )){text}\b|[(,] ?{text}[=:]", re.MULTILINE)
        if not any(other_use.search(file.text) for file in self._words.files_by_string[meant]):
            yield self._finding(name.span, [meant])

    def _finding(self, span: Span, meant: list[str]) -> Finding:
        location = self._declared.get(meant[0]) or self._words.location(meant[0])
        evidence = (self._project.code_evidence(location),)
        return suggesting(
            Finding("unknown-name", span, f"the code has no `{span.text}`", evidence=evidence), meant
        )

    @cached_property
    def _declared(self) -> dict[str, CodeLocation]:
        """The names that the index knows, many of which a library derives from those of fields."""
        locations: dict[str, CodeLocation] = {}
        for kind in (DeclarationKind.SETTING, DeclarationKind.ENV, DeclarationKind.OPTION):
            for declaration in self._project.code.all(kind).found:
                locations |= {name.lstrip("-"): declaration.location for name in declaration.names}
        return locations

    @cached_property
    def _strings(self) -> dict[tuple[str, int], list[str]]:
        """The strings of the code, by their first letter and their length."""
        strings = defaultdict(list)
        for string in self._words.files_by_string.keys() | self._declared.keys():
            if "." not in string and "/" not in string:  # `tls-key` is not a typo of the file name `tls.key`.
                strings[string[:1], len(string)].append(string)
        return strings
