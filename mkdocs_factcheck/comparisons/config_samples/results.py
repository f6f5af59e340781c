"""Turn compared keys and values into findings. An absent key is reported only with further evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_factcheck.codebase.model import ANY_KEY, Declaration, DeclarationKind
from mkdocs_factcheck.comparisons.config_samples.trees import AllowedKeys, SettingTrees
from mkdocs_factcheck.comparisons.suggestions import suggesting
from mkdocs_factcheck.findings import Confirmation, Finding, Span
from mkdocs_factcheck.mentions.off_topic import is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.text.near_names import near_names
from mkdocs_factcheck.values import compare_texts
from mkdocs_factcheck.wording import join_some

_PLAIN_WORD = re.compile(r"[A-Za-z][\w-]*")
_NO_VALUE = ("null", "none", "string", "value", "true", "false")
_DECIDED_ELSEWHERE = ("", "null", "0")


@dataclass(frozen=True)
class AbsentKey:
    """A key that the code does not have where the page puts it.

    Attributes:
        offset: Where the page shows it. The span may be in an included file.
        allowed: The keys that the code has there; none if the place is not known.
        belongs: Where the code has it instead, in words, with that declaration.
        is_among_declared: Enough keys around it are declared to report it with no other evidence.
        is_case_sensitive: Another letter case is known to be wrong.
        is_in_own_file: The sample's title or table names the project.
    """

    page: Page
    offset: int
    span: Span
    parent: str
    allowed: AllowedKeys
    belongs: tuple[str, Declaration] | None = None
    is_among_declared: bool = False
    is_case_sensitive: bool = False
    is_in_own_file: bool = False


class SettingResults:
    """Collects the findings and confirmations for settings."""

    def __init__(self, subjects: Subjects, trees: SettingTrees) -> None:
        self._trees = trees
        self._subjects = subjects
        self._project = subjects.project
        self._outcomes: list[Finding | Confirmation] = []
        self._absent: list[AbsentKey] = []

    def confirm(self, span: Span, declaration: Declaration) -> None:
        self._outcomes.append(Confirmation("name", span, self._project.code_evidence(declaration.location)))

    def add_absent(self, key: AbsentKey) -> None:
        """Record an absent key for `outcomes` to judge, unless it is a placeholder or off topic."""
        name = key.span.text
        is_name = _PLAIN_WORD.fullmatch(name) and not is_placeholder_name(name)
        if is_name and not why_off_topic(self._subjects, key.page, key.offset):
            self._absent.append(key)

    def compare_value(
        self, page: Page, offset: int, span: Span, key: str, declarations: Sequence[Declaration]
    ) -> None:
        """Compare a value with the choices of its key, if every declaration of the key has choices."""
        value = span.text
        if not all(declaration.choices for declaration in declarations) or not _PLAIN_WORD.fullmatch(value):
            return
        choices = [choice for declaration in declarations for choice in declaration.choices or ()]
        evidence = self._project.code_evidence(declarations[0].location)
        if value.lower() in map(str.lower, choices):
            self._outcomes.append(Confirmation("choices", span, evidence))
            return
        is_placeholder = (
            value.lower() in _NO_VALUE or is_placeholder_name(value) or (value.isupper() and "_" in value)
        )
        if not is_placeholder and not why_off_topic(self._subjects, page, offset):
            allowed = join_some((f"`{choice}`" for choice in choices if choice), most=8)
            finding = Finding(
                "wrong-choices",
                span,
                f"`{key}` cannot be `{value}`",
                f"use one of {allowed}",
                evidence=(evidence,),
            )
            self._outcomes.append(suggesting(finding, near_names(value, set(choices))))

    def compare_default(
        self, page: Page, offset: int, span: Span, key: str, declarations: Sequence[Declaration]
    ) -> None:
        """Compare a stated default with that of its key, if all declarations of the key agree on it."""
        actual = declarations[0].default
        if not actual or any(
            not other.default or other.default.text != actual.text for other in declarations
        ):
            return
        comparison = compare_texts(span.text, actual.text, name=key)
        evidence = self._project.code_evidence(actual.location)
        if comparison.agrees:
            self._outcomes.append(Confirmation("default", span, evidence))
        is_wrong = comparison.differs and actual.text not in _DECIDED_ELSEWHERE
        if is_wrong and not why_off_topic(self._subjects, page, offset):
            problem = f"{key} defaults to {actual.text}, but the page says {span.text}"
            self._outcomes.append(
                Finding("wrong-default", span, problem, "correct the comment", actual.text, (evidence,))
            )

    def outcomes(self) -> list[Finding | Confirmation]:
        """Return all outcomes, with a finding for each absent key that the code or its history explains."""
        unexplained = []
        for key in self._absent:
            finding = self._explain_by_code(key)
            if finding:
                self._outcomes.append(finding)
            else:
                unexplained.append(key)
        return self._outcomes + self._explain_by_history(unexplained)

    def _explain_by_code(self, key: AbsentKey) -> Finding | None:
        """Return a finding if the key is a typo, or is declared at another depth."""
        name = key.span.text
        near = near_names(name, key.allowed.by_name.keys() - {ANY_KEY})
        if near and not key.is_case_sensitive and name.lower() in map(str.lower, near):
            return None  # Many libraries accept a key in any case.
        is_anchored = key.parent or key.is_among_declared or key.is_in_own_file
        if near and not is_anchored and self._trees.is_quoted_in_code(name):
            return None  # The sample may be of another type, which has this very key.
        if near:
            evidence = self._project.code_evidence(key.allowed.by_name[near[0]][0].location)
            return suggesting(Finding("unknown-setting", key.span, _problem(key), evidence=(evidence,)), near)
        if key.belongs:
            where, declaration = key.belongs
            evidence = self._project.code_evidence(declaration.location)
            return Finding(
                "unknown-setting", key.span, _problem(key), f"it belongs {where}", evidence=(evidence,)
            )
        return None

    def _explain_by_history(self, keys: list[AbsentKey]) -> list[Finding]:
        """Return a finding for each key that was removed, or that is among declared keys."""
        names = {key.span.text for key in keys}
        removed = self._project.code_history.find_removed(DeclarationKind.SETTING, names) if names else {}
        findings = []
        for key in keys:
            name = key.span.text
            siblings = [declaration for group in key.allowed.by_name.values() for declaration in group]
            old = removed.get(name)
            if old and self._was_the_same_key(key, old.declaration, siblings):
                advice = f"it was {old.summary}"
                findings.append(
                    Finding("unknown-setting", key.span, _problem(key), advice, evidence=(old.evidence,))
                )
            elif key.is_among_declared and name.lower() not in map(str.lower, key.allowed.by_name):
                advice = "its keys are " + join_some((f"`{other}`" for other in key.allowed.by_name), most=8)
                evidence = self._project.code_evidence(siblings[0].location)
                findings.append(
                    Finding("unknown-setting", key.span, _problem(key), advice, evidence=(evidence,))
                )
        return findings

    def _was_the_same_key(self, key: AbsentKey, old: Declaration, siblings: list[Declaration]) -> bool:
        """Whether a removed declaration is the key that the page means."""
        if siblings:
            return any(sibling.parent == old.parent for sibling in siblings)
        # The place is not known, so the name must be gone altogether, or at least as a key.
        if key.is_in_own_file and self._trees.keys_in([old.parent]).by_name:
            return not self._trees.is_looked_up(key.span.text)
        return not self._trees.is_word_in_code(old.name)


def _problem(key: AbsentKey) -> str:
    holder = f"`{key.parent}`" if key.parent else "the configuration"
    return f"{holder} has no key `{key.span.text}`"
