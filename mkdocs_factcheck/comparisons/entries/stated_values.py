"""Compare an entry's default and choices with those of its declarations."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_factcheck.codebase.model import Declaration, Default
from mkdocs_factcheck.comparisons.entries.matching import EntryMatch
from mkdocs_factcheck.findings import Confirmation, Edit, Finding, Fix
from mkdocs_factcheck.mentions.entries import StatedChoices, StatedDefault, StatedText
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.text.near_names import near_names
from mkdocs_factcheck.values import compare_texts, rewrite_text
from mkdocs_factcheck.wording import join_some

# Code declares these defaults when the real one is computed later.
_NO_VALUE = ("null", "")
_OFF_OR_ABSENT = re.compile(
    r"""["'`]?(?:false|no|off|disabled|none|null|nil|unset|blank|empty(?: \w+)?|\[\]|\{\}|\(\))?["'`]?""",
    re.IGNORECASE,
)
_LIST_OF_ONE = re.compile(r"""[\[(] ?("[^"]+"|'[^']+'),? ?[\])]""")
_CONSTANT_NAME = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+(?:/.*)?")
_MOST_CHOICES_SHOWN = 12


def compare_default(project: Project, match: EntryMatch) -> Iterator[Finding | Confirmation]:
    """Confirm the default, refute it, or say why it could not be compared."""
    stated_defaults = match.entry.defaults
    if not stated_defaults:
        return
    actual_defaults = [declaration.default for declaration in match.declarations if declaration.default]
    confirmations = [
        Confirmation("default", stated.value.span, project.code_evidence(actual.location))
        for stated in stated_defaults
        if (actual := _agreeing_default(match, stated, actual_defaults))
    ]
    if confirmations:
        yield from confirmations
        return
    stated = next((default for default in stated_defaults if default.is_certain), stated_defaults[0])
    doubt = _why_not_refuted(match, stated, actual_defaults)
    if doubt:
        yield Finding(
            "cannot-check", stated.value.span, f"the default of {match.name.text} was not compared: {doubt}"
        )
    else:
        yield _wrong_default(project, match, stated.value, actual_defaults)


def _agreeing_default(
    match: EntryMatch, stated: StatedDefault, actual_defaults: list[Default]
) -> Default | None:
    for actual in actual_defaults:
        if actual.text in _NO_VALUE and _OFF_OR_ABSENT.fullmatch(stated.value.text):
            return actual
        if compare_texts(_without_brackets(stated.value.text), actual.text, name=match.name.text).agrees:
            return actual
    return None


def _without_brackets(text: str) -> str:
    """Return the item of a list of one, which is how the index stores such a list."""
    single = _LIST_OF_ONE.fullmatch(text)
    return single[1] if single else text


def _why_not_refuted(match: EntryMatch, stated: StatedDefault, actual_defaults: list[Default]) -> str | None:
    """Return why a default that does not agree with the code may still be right."""
    text = stated.value.text
    if not stated.is_certain or _CONSTANT_NAME.fullmatch(text):
        return "the page describes it, or gives it with a condition"
    if match.may_be_namesake:
        return "the code does not declare it beside the other entries"
    if not actual_defaults or _has_scope_without_default(match.declarations):
        return "the code computes it"
    for actual in actual_defaults:
        if actual.text in _NO_VALUE:
            return "the declaration leaves it unset, so it is decided elsewhere"
        if actual.text in ("0", "false") and _OFF_OR_ABSENT.fullmatch(text):
            return f"the code has {actual.text}, which may mean the same"
        comparison = compare_texts(text, actual.text, name=match.name.text)
        if not comparison.differs:
            return comparison.reason
    return None


def _has_scope_without_default(declarations: tuple[Declaration, ...]) -> bool:
    """Whether any scope declares the name with no known default."""
    with_default = {declaration.parent for declaration in declarations if declaration.default}
    return any(declaration.parent not in with_default for declaration in declarations)


def _wrong_default(
    project: Project, match: EntryMatch, stated: StatedText, actual_defaults: list[Default]
) -> Finding:
    name = match.name.text
    different = list({actual.text: actual for actual in actual_defaults}.values())
    in_code = join_some([actual.text for actual in different], " or ")
    finding = Finding(
        "wrong-default",
        stated.span,
        f"{name} defaults to {in_code}, but the page says {stated.text}",
        "correct the page",
        expected=different[0].text,
        evidence=tuple(project.code_evidence(actual.location) for actual in different[:3]),
    )
    has_markup = stated.span.text != stated.text
    rewritten = rewrite_text(stated.text, different[0].text, name=name)
    if has_markup or len(different) > 1:
        return finding
    fix = Fix((Edit(stated.span, rewritten.text),), safe=rewritten.is_safe and _is_stated_once(stated))
    return replace(finding, advice="run `mkdocs-factcheck apply`").with_fix(fix)


def _is_stated_once(stated: StatedText) -> bool:
    """Whether the value is not repeated next to it, as it is in "`3600` (one hour)" or a link's target."""
    page = stated.page
    following = page.layout.prose[stated.prose_end : stated.prose_end + 20].partition("\n")[0]
    is_link = any(
        link.prose_end > stated.prose_start
        for link in page.links_between(stated.prose_start - 1, stated.prose_end - 1)
    )
    return not is_link and re.match(r" ?(?:$|[.)])", following) is not None


def compare_choices(project: Project, match: EntryMatch) -> Iterator[Finding | Confirmation]:
    """Confirm the allowed values, refute them, or say why they could not be compared."""
    stated = match.entry.choices
    if not stated:
        return
    name = match.name.text
    declared = [declaration for declaration in match.declarations if declaration.choices]
    closest = min(declared, key=lambda declaration: _count_differences(stated, declaration), default=None)
    if closest is None or len(_not_allowed(stated, closest)) == len(stated.values):
        problem = f"the choices of {name} were not compared: the code shows no such list"
        yield Finding("cannot-check", stated.span, problem)
        return

    evidence = project.code_evidence(closest.location)
    allowed = join_some(closest.choices or (), most=_MOST_CHOICES_SHOWN)
    not_allowed = _not_allowed(stated, closest)
    missing = _missing(stated, closest)
    for value in not_allowed:
        finding = Finding(
            "wrong-choices",
            value.span,
            f"{name} does not take {value.text}",
            f"it takes {allowed}",
            allowed,
            (evidence,),
        )
        near = near_names(value.text, missing)
        if len(near) == 1:
            finding = finding.with_fix(Fix((Edit(value.span, near[0]),), safe=False))
        yield finding
    if not_allowed:
        return
    if missing and stated.is_complete and not _are_named_in_block(missing, stated):
        problem = f"{name} also takes {join_some(missing, most=_MOST_CHOICES_SHOWN)}"
        yield Finding("wrong-choices", stated.span, problem, "complete the list", allowed, (evidence,))
    else:
        yield Confirmation("choices", stated.span, evidence)


def _are_named_in_block(values: list[str], stated: StatedChoices) -> bool:
    """Whether the list's paragraph or cell goes on to name these values, as in "it also takes `x`"."""
    page = stated.values[0].page
    block = page.block_at(stated.span.start)
    return block is not None and all(f"`{value}`" in page.source[block.start : block.end] for value in values)


def _count_differences(stated: StatedChoices, declaration: Declaration) -> tuple[int, int]:
    return len(_not_allowed(stated, declaration)), len(_missing(stated, declaration))


def _not_allowed(stated: StatedChoices, declaration: Declaration) -> list[StatedText]:
    allowed = {choice.lower() for choice in declaration.choices or ()}
    return [
        value
        for value in stated.values
        if value.text.lower() not in allowed and not _OFF_OR_ABSENT.fullmatch(value.text)
    ]


def _missing(stated: StatedChoices, declaration: Declaration) -> list[str]:
    listed = {value.text.lower() for value in stated.values}
    return [
        choice
        for choice in declaration.choices or ()
        if choice.lower() not in listed and choice not in _NO_VALUE
    ]
