"""A report in a few words: the verdict, and what to do next."""

from collections import Counter
from typing import NamedTuple

from ..findings import Level, Report, Status
from ..wording import counted

_BY_HAND = ("finding", "Mend {}, as described below.")
_APPLY = ("stale value", "Run `mkdocs-factcheck apply` to review {}.")
# What each rule counts, and the step that it calls for. The most pressing come first.
_STEPS = {
    "fact-drift": _APPLY,
    "fact-mismatch": _APPLY,
    "fact-error": ("citation", "Mend the source behind {}; `mkdocs-factcheck get` tries one out."),
    "fact-new": ("citation", "Run `mkdocs-factcheck baseline` to record the source of {}."),
    "bad-marker": ("marker", "Correct {} that cannot be read."),
    "human-input": ("HUMAN_INPUT marker", "Fill in {}."),
    "claim-unreviewed": ("claim", "Run `mkdocs-factcheck review` to approve or reject {}."),
}


class Verdict(NamedTuple):
    tone: str
    headline: str


def verdict(report: Report) -> Verdict:
    counts = report.counts
    unchecked = sum(fact.status is not Status.OK for fact in report.facts)
    if failing := counts[Level.ERROR] + counts[Level.WARN]:
        verb, build = "fails" if failing == 1 else "fail", "the" if counts[Level.ERROR] else "a strict"
        return Verdict(
            "bad" if counts[Level.ERROR] else "warn", f"{counted(failing, 'finding')} {verb} {build} build"
        )
    if unchecked:
        verb = "is" if unchecked == 1 else "are"
        return Verdict(
            "info", f"A strict build passes, but {counted(unchecked, 'fact')} {verb} not confirmed"
        )
    return Verdict("ok", "A strict build passes")


def next_steps(report: Report) -> list[str]:
    failing = [finding for finding in report.findings if finding.level.fails]
    # `apply` has nothing to offer where a finding carries no edit, such as a fact that nothing cites.
    steps = Counter(
        _BY_HAND if step is _APPLY and finding.mend is None else step
        for finding in failing
        for step in [_STEPS.get(finding.rule, _BY_HAND)]
    )
    lines: list[str] = []
    for step in dict.fromkeys([*_STEPS.values(), _BY_HAND]):
        if steps[step]:
            noun = f"other {step[0]}" if step is _BY_HAND and lines else step[0]
            lines.append(step[1].format(counted(steps[step], noun)))
    if not failing and any(fact.status is Status.UNCHECKED for fact in report.facts):
        lines.append("Run `mkdocs-factcheck check --ci` where every source can be reached.")
    if not failing and not report.facts:
        lines.append("Cite a first value: `mkdocs-factcheck check --uncited` lists those with no source.")
    return lines
