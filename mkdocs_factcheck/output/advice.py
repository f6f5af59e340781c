"""Whether the build passes, and what to do next."""

from collections import Counter
from typing import NamedTuple

from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Finding, Level, Report, Status
from mkdocs_factcheck.output.grouping import NAME_RULES
from mkdocs_factcheck.wording import pluralize


class BuildVerdict(NamedTuple):
    """The headline of a report. `tone` names its colour and icon in the style sheets."""

    tone: str
    headline: str


class _Step(NamedTuple):
    """An action that resolves failing findings. The `{}` in `sentence` is for a count of `noun`."""

    noun: str
    sentence: str


_APPLY = _Step("stale value", "Run `mkdocs-factcheck apply` to review {}.")
_FIX_BY_HAND = _Step("finding", "Fix {} by hand.")
_STEP_BY_RULE = {
    "fact-error": _Step("citation", "Fix the source of {}; `mkdocs-factcheck get` tries one out."),
    "fact-new": _Step("citation", "Run `mkdocs-factcheck baseline` to record the source of {}."),
    "bad-marker": _Step("marker", "Correct {} that cannot be read."),
    "human-input": _Step("HUMAN_INPUT marker", "Fill in {}."),
    "claim-unreviewed": _Step("claim", "Run `mkdocs-factcheck review` to approve or reject {}."),
}
_MOST_URGENT_FIRST = (_APPLY, *_STEP_BY_RULE.values(), _FIX_BY_HAND)

_SILENCE_NAMES = "List a name that is right under `known_names` to silence it everywhere."
_CHECK_ONLINE = "Run `mkdocs-factcheck check --ci` where every source can be reached."
_GATE_CHANGES = "Run `mkdocs-factcheck check --since origin/main` in CI to fail a change that breaks a page."
_ADD_PLUGIN = "Add `factcheck` to `plugins` to see the findings in the pages under `mkdocs serve`."
_CITE_A_VALUE = "Cite a first value: `mkdocs-factcheck check --uncited` lists those with no source."


def verdict(report: Report) -> BuildVerdict:
    """Return a headline that says whether the findings fail every build, a strict one or none."""
    counts = report.counts
    failing = counts[Level.ERROR] + counts[Level.WARN]
    findings_fail = "1 finding fails" if failing == 1 else f"{failing:,} findings fail"
    if counts[Level.ERROR]:
        return BuildVerdict("bad", f"{findings_fail} the build")
    if failing:
        return BuildVerdict("warn", f"{findings_fail} a strict build")

    unconfirmed = sum(fact.status is not Status.OK for fact in report.facts)
    if unconfirmed:
        facts_are = "1 fact is" if unconfirmed == 1 else f"{unconfirmed:,} facts are"
        return BuildVerdict("info", f"A strict build passes, but {facts_are} not confirmed")
    return BuildVerdict("ok", "A strict build passes")


def next_steps(report: Report) -> list[str]:
    """Return the steps for the report page: the fixes, and once the build passes, how to check more."""
    steps = fixing_steps(report)
    if not report.ok:
        return steps
    if any(fact.status is Status.UNCHECKED for fact in report.facts):
        steps.append(_CHECK_ONLINE)
    if not report.facts:
        steps.append(_CITE_A_VALUE)
    return steps


def fixing_steps(report: Report) -> list[str]:
    """Return what to do about the findings, the most urgent first."""
    steps = _steps_for_failures(report)
    with_edits = [finding for finding in report.findings if _can_apply(finding)]
    if with_edits and not any(finding.level.fails for finding in with_edits):
        edits = pluralize(len(with_edits), "suggested edit")
        steps.append(f"Run `mkdocs-factcheck apply` to review {edits}.")
    if any(finding.rule in NAME_RULES for finding in report.findings):
        steps.append(_SILENCE_NAMES)
    if report.affected:
        statements = pluralize(len(report.affected), "statement")
        steps.append(f"Reread {statements} about the changed code, listed by `--format markdown`.")
    return steps


def first_run_steps(report: Report) -> list[str]:
    """Return how to set the check up on a site that does not use it yet."""
    if report.confirmations or report.facts:
        return [_GATE_CHANGES, _ADD_PLUGIN]
    return [_GATE_CHANGES, _ADD_PLUGIN, _CITE_A_VALUE]


def _steps_for_failures(report: Report) -> list[str]:
    counts = Counter(_step_for(finding) for finding in report.findings if finding.level.fails)
    sentences: list[str] = []
    for step in _MOST_URGENT_FIRST:
        if not counts[step]:
            continue
        noun = step.noun
        if step is _FIX_BY_HAND and sentences:
            noun = f"other {noun}"
        sentences.append(step.sentence.format(pluralize(counts[step], noun)))
    return sentences


def _step_for(finding: Finding) -> _Step:
    if _can_apply(finding):
        return _APPLY
    return _STEP_BY_RULE.get(finding.rule, _FIX_BY_HAND)


def _can_apply(finding: Finding) -> bool:
    return finding.fix is not None and RULES[finding.rule].fixable
