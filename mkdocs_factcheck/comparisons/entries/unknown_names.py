"""Report entries that the code does not declare, if most of their siblings are declared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.codebase.history import RemovedDeclaration
from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.comparisons.entries.matching import EntryMatch, MatchedGroup
from mkdocs_factcheck.comparisons.suggestions import did_you_mean
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Edit, Finding, Fix
from mkdocs_factcheck.mentions.entries import StatedText
from mkdocs_factcheck.mentions.entries.names import is_distinctive
from mkdocs_factcheck.mentions.off_topic import is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.code_search import search_code
from mkdocs_factcheck.text.near_names import near_names

_RULE_BY_KIND = {
    DeclarationKind.OPTION: "unknown-option",
    DeclarationKind.ENV: "unknown-name",
    DeclarationKind.SETTING: "unknown-setting",
}
# How many of a group's entries must be declared before the others count as the project's too.
_MIN_DECLARED_SIBLINGS = 3
_MIN_DECLARED_SHARE = 0.7
_MIN_DECLARED_SHARE_ON_REFERENCE = 0.5
_MAX_NAMES_WITH_HINTS = 200  # Each hint searches all declared names.
_FILE_NAME = re.compile(r"\.(?:ya?ml|json|toml|py|go|rs|[jt]s|md|txt|cfg|ini|conf|lock|sh)$")


@dataclass(frozen=True, slots=True)
class _Undeclared:
    group: MatchedGroup
    name: StatedText


def find_unknown_names(subjects: Subjects, groups: Sequence[MatchedGroup]) -> Iterator[Finding]:
    """Report the undeclared options, variables and settings in groups that document the project."""
    by_kind: defaultdict[DeclarationKind, list[_Undeclared]] = defaultdict(list)
    for group in groups:
        for name in _undeclared_names(subjects, group):
            by_kind[group.kind].append(_Undeclared(group, name))
    for kind, undeclared in by_kind.items():
        if not subjects.project.options.ignores(_RULE_BY_KIND[kind]):
            yield from _judge(subjects, kind, undeclared)


def find_wrong_shorthand(project: Project, group: MatchedGroup, match: EntryMatch) -> Iterator[Finding]:
    """Report the `-d` of `-d, --dry-run` if the code gives the option another letter, or none."""
    letters = [name for name in match.entry.names if re.fullmatch(r"-\w", name.text)]
    if len(letters) != 1 or len(match.entry.names) != 2 or not _documents_project(group):
        return
    [letter] = letters
    options = project.code.lookup(DeclarationKind.OPTION, match.name.text).found
    if not any(letter.text in option.names for option in options):
        option = match.declarations[0]
        yield Finding(
            "unknown-option",
            letter.span,
            f"{letter.text} is not short for {match.name.text}",
            f"the code spells it {', '.join(option.names)}",
            evidence=(project.code_evidence(option.location),),
        )


def _undeclared_names(subjects: Subjects, group: MatchedGroup) -> Iterator[StatedText]:
    """Yield the names that the page offers as the project's own, and that have no declaration."""
    if group.kind not in _RULE_BY_KIND or not _documents_project(group):
        return
    is_in_table = group.form == "table"
    initial_cases = {match.name.text[0].isupper() for match in group.matches if match.declarations}
    for match in group.matches:
        name = match.name.text
        # An ordinary word among headings or list items is seldom an entry.
        if match.declarations or not (is_in_table or is_distinctive(name)):
            continue
        if group.form == "list" and not group.is_reference and not _is_marked_up(match.name):
            continue  # A list of plain words or of links may name anything, such as services or pages.
        if name[0].isupper() not in initial_cases:  # A title, such as "ConfigMaps" among lower-case keys.
            continue
        if match.entry.is_retired or is_placeholder_name(name) or _FILE_NAME.search(name):
            continue
        if not why_off_topic(subjects, group.page, match.name.span.start):
            yield match.name


def _is_marked_up(name: StatedText) -> bool:
    """Whether the name is a flag, or is set as code, in bold or in italics."""
    return name.text.startswith("-") or name.page.source[name.span.start - 1] in "`*_>"


def _documents_project(group: MatchedGroup) -> bool:
    """Whether enough entries are declared to show that the group is about this project."""
    named = [
        match
        for match in group.matches
        if match.declarations or group.form == "table" or is_distinctive(match.name.text)
    ]
    declared = sum(1 for match in named if match.declarations)
    if group.is_reference:
        return group.form != "sentence" and declared >= _MIN_DECLARED_SHARE_ON_REFERENCE * len(named)
    if group.kind is not DeclarationKind.OPTION and group.scope is None:
        return False
    return declared >= _MIN_DECLARED_SIBLINGS and declared >= _MIN_DECLARED_SHARE * len(named)


def _judge(subjects: Subjects, kind: DeclarationKind, undeclared: list[_Undeclared]) -> Iterator[Finding]:
    """Report each undeclared name, unless it may be declared in a way that is not indexed."""
    project = subjects.project
    names = list(dict.fromkeys(entry.name.text for entry in undeclared))
    removed = project.code_history.find_removed(kind, names)
    in_code = _written_in_code(subjects, names)
    hinted = set(names[:_MAX_NAMES_WITH_HINTS])
    for entry in undeclared:
        name = entry.name.text
        doubt = _doubt(project, entry)
        if not doubt and name in in_code and name not in removed:
            doubt = "the code has this word, but no declaration of it was understood"
        if not doubt:
            near = _near_names(project, entry) if name in hinted else []
            yield _finding(entry, near, removed.get(name))
        elif entry.group.is_reference:
            yield Finding("cannot-check", entry.name.span, f"{name} was not compared: {doubt}")


def _doubt(project: Project, entry: _Undeclared) -> str | None:
    """Return why the name may be declared although the index lacks it."""
    kind, name = entry.group.kind, entry.name.text
    unknown = project.code.lookup(kind, name).unknown
    if entry.group.scope is not None:
        unknown += project.code.members(kind, entry.group.scope).named(name).unknown
    if unknown:
        return unknown[0].reason
    for other_kind in _RULE_BY_KIND:
        if project.code.lookup(other_kind, name).found:
            return f"the code declares it, but not beside the other entries or not as a {kind}"
    return None


def _written_in_code(subjects: Subjects, names: list[str]) -> set[str]:
    """Return the names that the code has as words. A library that is not understood may declare those."""
    name_by_word = {_word_in_code(name): name for name in names}
    words = sorted(name_by_word)
    found: set[str] = set()
    try:
        for subject in subjects.all:
            found.update(search_code(subjects.history(subject), words, r"[\w-]+"))
    except SourceError:  # Outside git, only the declarations are known.
        return set()
    found |= {word.lstrip("-") for word in found}
    return {name for name in names if _word_in_code(name) in found}


def _word_in_code(name: str) -> str:
    """Return the word to search the code for.

    Code often has a flag without its dashes, and a key without the prefix of its section.
    """
    return re.split(r"[./]", name.lstrip("-"))[-1]


def _near_names(project: Project, entry: _Undeclared) -> list[str]:
    kind, scope = entry.group.kind, entry.group.scope
    declared = project.code.all(kind) if scope is None else project.code.members(kind, scope)
    documented = {name.text for match in entry.group.matches for name in match.entry.names}
    known = {name for declaration in declared.found for name in declaration.names}
    return near_names(entry.name.text, known - documented)


def _finding(entry: _Undeclared, near: list[str], removed: RemovedDeclaration | None) -> Finding:
    kind, span = entry.group.kind, entry.name.span
    advice = []
    if removed:
        advice.append(f"it was {removed.summary}")
    if near:
        advice.append(did_you_mean(near[:3]))
    finding = Finding(
        _RULE_BY_KIND[kind],
        span,
        f"the code has no {kind} `{entry.name.text}`",
        "; ".join(advice) or "correct or remove it",
        expected=near[0] if len(near) == 1 else None,
        evidence=(removed.evidence,) if removed else (),
    )
    if len(near) == 1 and span.text == entry.name.text:
        return finding.with_fix(Fix((Edit(span, near[0]),), safe=False))
    return finding
