"""Compare the environment variables that pages name with those that the code reads.

A name that the code lacks is a finding only with a reason to believe that it is this project's: it has the
project's prefix, it is a typo of a declared name, or git shows that the code once declared it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from mkdocs_factcheck.codebase.history import RemovedDeclaration
from mkdocs_factcheck.codebase.model import DeclarationKind, Lookup
from mkdocs_factcheck.comparisons.variables.code_text import VariablesInText, search_variables
from mkdocs_factcheck.comparisons.variables.prefixes import missing_with_prefix, own_prefixes
from mkdocs_factcheck.comparisons.variables.spelling import likely_meant, typos_of
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Confirmation, Edit, Finding, Fix, skipped
from mkdocs_factcheck.mentions.off_topic import OffTopic, is_placeholder_name, text_around, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.variables import VariableMention, find_variables, readers_own_variables
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import MASK

_ENV = DeclarationKind.ENV
# A word such as the N in `ACME_WORKER_N` stands for something that the reader chooses.
_PLACEHOLDER_WORD = re.compile(r"_(?:X|N|SOME\w*)(?:_|$)")
# Readers name the secrets of their CI service themselves.
_NAMES_A_SECRET = re.compile(
    r"\b(?:repository|repo|organi[sz]ation|github|gitlab|actions|ci|as an?|as) secrets?\b"
    rf"|\bsecrets? (?:named |called )?{MASK}|{MASK} secrets?\b",
    re.IGNORECASE,
)
_MAX_NAMES_WITH_HINTS = 200  # Each hint searches all declared names.
_MAX_HINTS = 3


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Confirm the declared variables on the pages, and report the project's own that the code lacks."""
    mentions = list(find_variables(subjects, pages))
    if not mentions:
        return []
    return list(_VariableComparison(subjects, mentions).outcomes())


class _VariableComparison:
    """Compares all mentions at once, so that git is searched once."""

    def __init__(self, subjects: Subjects, mentions: list[VariableMention]) -> None:
        self._subjects = subjects
        self._project = subjects.project
        self._mentions = mentions
        self._lookup = cache(lambda name: self._project.code.lookup(_ENV, name))
        self._readers_own = cache(readers_own_variables)

    def outcomes(self) -> Iterator[Finding | Confirmation]:
        suspects = []
        for mention in self._mentions:
            lookup: Lookup = self._lookup(mention.name)
            if lookup.found:
                yield Confirmation(
                    "name", mention.span, self._project.code_evidence(lookup.found[0].location)
                )
            elif self._is_suspect(mention, lookup):
                suspects.append(mention)
        if not suspects:
            return
        cues = {self._prefix_of(mention.name) or mention.name for mention in suspects}
        try:
            text = search_variables(self._subjects, cues)
        except SourceError as error:
            prefixed = [mention for mention in suspects if self._prefix_of(mention.name)]
            yield from (skipped(mention.span, error) for mention in prefixed[:1])
        else:
            yield from self._findings(suspects, text)

    @cached_property
    def _declared(self) -> set[str]:
        names: set[str] = set()
        for declaration in self._project.code.all(_ENV).found:
            names.update(declaration.names)
        return names

    @cached_property
    def _prefixes(self) -> list[str]:
        return sorted(own_prefixes(self._subjects, self._declared), key=len)

    def _prefix_of(self, name: str) -> str | None:
        return next((prefix for prefix in self._prefixes if name.startswith(prefix)), None)

    def _is_suspect(self, mention: VariableMention, lookup: Lookup) -> bool:
        """Return whether the page offers an undeclared name as a variable that may be the project's today."""
        name = mention.name
        has_prefix = self._prefix_of(name) is not None
        # Code that computes any name at all does not add the prefix. If it did, its text would show that.
        if any(not has_prefix or names.pattern != ".*" for names in lookup.unknown):
            return False
        if not has_prefix and not mention.is_surely_variable:
            return False
        is_placeholder = is_placeholder_name(name) or _PLACEHOLDER_WORD.search(name)
        if is_placeholder or name in self._readers_own(mention.page):
            return False
        if _NAMES_A_SECRET.search(text_around(mention.page, mention.offset)):
            return False
        off_topic = why_off_topic(self._subjects, mention.page, mention.offset)
        return off_topic is None or (has_prefix and off_topic is OffTopic.OTHER_TOOL)

    def _findings(self, suspects: list[VariableMention], text: VariablesInText) -> Iterator[Finding]:
        names = list(dict.fromkeys(mention.name for mention in suspects))
        confirmed = {mention.name for mention in self._mentions} & self._declared
        removed = self._removed(names, text)
        ours_and_missing = set(removed)
        for prefix in self._prefixes:
            ours_and_missing |= missing_with_prefix(prefix, names, confirmed, self._declared, text)

        own_names = {name for name in self._declared | text.names if self._prefix_of(name)}
        hints_by_name: dict[str, list[str]] = {name: [] for name in ours_and_missing}
        lacking = [name for name in names if name in ours_and_missing or not text.has(name)]
        for name in lacking[:_MAX_NAMES_WITH_HINTS]:
            if name in ours_and_missing:
                hints_by_name[name] = likely_meant(name, own_names - {name})
            elif not self._prefix_of(name) and (typos := typos_of(name, self._declared)):
                hints_by_name[name] = typos

        for mention in suspects:
            if mention.name in hints_by_name:
                yield self._finding(mention, hints_by_name[mention.name], removed.get(mention.name))

    def _removed(self, names: list[str], text: VariablesInText) -> dict[str, RemovedDeclaration]:
        """Return the names that were once declared. One with the prefix counts even if a test has it."""
        candidates = [name for name in names if self._prefix_of(name)]
        # Where most variables have the prefix, the others are those of libraries, which may still read them.
        with_prefix = sum(1 for name in self._declared if self._prefix_of(name))
        if with_prefix <= len(self._declared) / 2:
            candidates += [name for name in names if not self._prefix_of(name) and not text.has(name)]
        return self._project.code_history.find_removed(_ENV, candidates)

    def _finding(
        self, mention: VariableMention, hints: list[str], removed: RemovedDeclaration | None
    ) -> Finding:
        problem = f"the code has no {mention.name}"
        evidence = []
        if removed:
            problem += f": it was {removed.summary}"
            evidence.append(removed.evidence)
        advice = "check its spelling, or drop it if it was removed"
        if hints:
            advice = f"did you mean {' or '.join(hints[:_MAX_HINTS])}?"
        elif removed:
            advice = "name what took its place, or drop the mention"
        if len(hints) != 1:
            return Finding("unknown-name", mention.span, problem, advice, evidence=tuple(evidence))

        [meant] = hints
        declarations = self._lookup(meant).found[:1]
        evidence += [self._project.code_evidence(declaration.location) for declaration in declarations]
        finding = Finding("unknown-name", mention.span, problem, advice, meant, tuple(evidence))
        # The page may mean a variable that is yet to be written, so a person confirms the edit.
        return finding.with_fix(Fix((Edit(mention.span, meant),), safe=False))
