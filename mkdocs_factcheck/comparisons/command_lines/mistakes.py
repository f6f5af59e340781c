"""Turn the wrong words on command lines into findings, where the evidence is strong enough."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind, Default
from mkdocs_factcheck.comparisons.suggestions import did_you_mean
from mkdocs_factcheck.findings import Confirmation, Edit, Finding, Fix
from mkdocs_factcheck.mentions.command_lines.model import CommandLine, ShellWord
from mkdocs_factcheck.mentions.off_topic import is_placeholder_name, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.text.near_names import near_names
from mkdocs_factcheck.values import compare_texts
from mkdocs_factcheck.wording import join_some

_PLAIN_VALUE = re.compile(r"[A-Za-z][\w.-]*")
_PLACEHOLDER_VALUES = ("value", "string", "strings", "name", "type", "option", "flag")
_DECIDED_ELSEWHERE = ("", "null", "0", "false")
_MOST_CHOICES_SHOWN = 12

# What is said to lack a flag that appears without its command.
THE_CODE = "the code"


@dataclass(frozen=True, slots=True)
class AbsentName:
    """A flag or a subcommand that the code certainly lacks.

    Attributes:
        owner: What lacks it, as the message says: a command, or `THE_CODE`.
        declaration: The command that lacks it, if there is one.
        near: The declarations that it may be a typo of, keyed by the near name.
        is_certain: Whether to report it even without a near name or a removal in git.
    """

    line: CommandLine
    word: ShellWord
    kind: DeclarationKind
    owner: str
    declaration: Declaration | None
    near: dict[str, Declaration]
    is_certain: bool


@dataclass(frozen=True, slots=True)
class WrongValue:
    """A value that is not among its option's choices."""

    line: CommandLine
    word: ShellWord
    option: Declaration
    choices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class WrongDefault:
    """A default in pasted help that differs from the code's."""

    line: CommandLine
    word: ShellWord
    option: Declaration
    actual: Default


@dataclass(frozen=True, slots=True)
class UnlistedCommands:
    """The subcommands that pasted help lacks. `word` is the last one listed."""

    line: CommandLine
    word: ShellWord
    owner: str
    missing: tuple[Declaration, ...]


Verdict = AbsentName | WrongValue | WrongDefault | UnlistedCommands | Confirmation


def near_declarations(name: str, declarations: Iterable[Declaration]) -> dict[str, Declaration]:
    """Return the declarations that a name may be a typo of, keyed by the near name."""
    by_name: dict[str, Declaration] = {}
    for declaration in declarations:
        by_name |= dict.fromkeys(declaration.names, declaration)
    # Go's standard flags have a second spelling with one dash, and `-v` is not near `-V`.
    candidates = [other for other in by_name if len(other) > 2 and f"-{other}" not in by_name]
    return {other: by_name[other] for other in near_names(name, candidates)}


def wrong_values(line: CommandLine, value: ShellWord, options: Sequence[Declaration]) -> Iterator[WrongValue]:
    """Yield each item of a value, such as `a,b`, that is not a choice of any of these options."""
    choices: dict[str, None] = {}
    for option in options:
        if not option.choices:
            return
        choices |= dict.fromkeys(option.choices)
    allowed = {choice.lower() for choice in choices}
    if not options or not value.is_literal or value.text.lower() in allowed:
        return
    for item in re.finditer("[^,]+", value.text):
        if item[0].lower() not in allowed and _is_meant_literally(item[0], options[0], choices):
            yield WrongValue(line, ShellWord(item[0], value.start + item.start()), options[0], tuple(choices))


def wrong_default(
    line: CommandLine, stated: ShellWord, options: Sequence[Declaration]
) -> Iterator[WrongDefault]:
    """Yield the default that pasted help states, if it differs from the option's."""
    actual = options[0].default if len(options) == 1 else None
    if actual and actual.text not in _DECIDED_ELSEWHERE and compare_texts(stated.text, actual.text).differs:
        yield WrongDefault(line, stated, options[0], actual)


def _is_meant_literally(value: str, option: Declaration, choices: Collection[str]) -> bool:
    """Whether a value is a plain word, and not a placeholder such as `LEVEL` or `string`."""
    is_metavariable = value.isupper() and not any(choice.isupper() for choice in choices)
    is_description = value in _PLACEHOLDER_VALUES or option.name.removesuffix("s").endswith(f"-{value}")
    is_placeholder = is_metavariable or is_description or is_placeholder_name(value)
    return _PLAIN_VALUE.fullmatch(value) is not None and not is_placeholder


def report(subjects: Subjects, verdicts: Iterable[Verdict]) -> list[Finding | Confirmation]:
    """Convert verdicts to findings and confirmations. Skip placeholders and off-topic text."""
    outcomes: list[Finding | Confirmation] = []
    for verdict in verdicts:
        if isinstance(verdict, Confirmation):
            outcomes.append(verdict)
        elif why_off_topic(subjects, verdict.line.page, verdict.line.page_offset(verdict.word)):
            continue
        elif isinstance(verdict, WrongValue):
            outcomes.append(_wrong_choice(subjects.project, verdict))
        elif isinstance(verdict, WrongDefault):
            outcomes.append(_wrong_default(subjects.project, verdict))
        elif isinstance(verdict, UnlistedCommands):
            outcomes.append(_unlisted_commands(subjects.project, verdict))
        elif not is_placeholder_name(verdict.word.text):
            outcomes += _unknown_option(subjects.project, verdict)
    return list(dict.fromkeys(outcomes))


def _unknown_option(project: Project, absent: AbsentName) -> Iterator[Finding]:
    """Report the name if it is a typo, was removed, or is certainly meant as the project's."""
    name = absent.word.text
    span = absent.line.span(absent.word)
    noun = "option" if absent.kind is DeclarationKind.OPTION else "subcommand"
    problem = f"{absent.owner} has no {noun} `{name}`"
    if absent.near:
        advice = did_you_mean(absent.near)
        evidence = tuple(project.code_evidence(near.location) for near in absent.near.values())
        yield _with_fix(Finding("unknown-option", span, problem, advice, evidence=evidence), absent.near)
        return
    removed = None
    if not project.code.lookup(absent.kind, name).found:  # History does not show which command had it.
        removed = project.code_history.find_removed(absent.kind, [name]).get(name)
    if removed:
        yield Finding(
            "unknown-option", span, problem, f"it was {removed.summary}", evidence=(removed.evidence,)
        )
    elif absent.is_certain and absent.declaration:
        evidence = (project.code_evidence(absent.declaration.location),)
        yield Finding("unknown-option", span, problem, "correct or remove it", evidence=evidence)


def _wrong_choice(project: Project, wrong: WrongValue) -> Finding:
    near = near_names(wrong.word.text, wrong.choices)
    shown = join_some([f"`{choice}`" for choice in wrong.choices], most=_MOST_CHOICES_SHOWN)
    finding = Finding(
        "wrong-choices",
        wrong.line.span(wrong.word),
        f"`{wrong.option.name}` does not take `{wrong.word.text}`",
        f"it takes {shown}",
        evidence=(project.code_evidence(wrong.option.location),),
    )
    return _with_fix(finding, near)


def _wrong_default(project: Project, wrong: WrongDefault) -> Finding:
    return Finding(
        "wrong-default",
        wrong.line.span(wrong.word),
        f"{wrong.option.name} defaults to {wrong.actual.text}, but the page says {wrong.word.text}",
        "paste the help again",
        expected=wrong.actual.text,
        evidence=(project.code_evidence(wrong.actual.location),),
    )


def _unlisted_commands(project: Project, unlisted: UnlistedCommands) -> Finding:
    names = join_some([f"`{command.name}`" for command in unlisted.missing], most=_MOST_CHOICES_SHOWN)
    return Finding(
        "wrong-choices",
        unlisted.line.span(unlisted.line.listed_subcommands[0], unlisted.word),
        f"{unlisted.owner} also has {names}",
        "paste the help again",
        evidence=(project.code_evidence(unlisted.missing[0].location),),
    )


def _with_fix(finding: Finding, candidates: Collection[str]) -> Finding:
    """Offer the only candidate as a fix. It is a guess, so a person has to confirm it."""
    if len(candidates) != 1:
        return finding
    (replacement,) = candidates
    fix = Fix((Edit(finding.span, replacement),), safe=False)
    return replace(finding, expected=replacement).with_fix(fix)
