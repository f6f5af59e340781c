"""A report in a few words: the verdict, and what to do next."""

from collections import Counter
from typing import NamedTuple

from mkdocs_factcheck.findings import Finding, Level, Report, Status
from mkdocs_factcheck.wording import pluralize


class _Step(NamedTuple):
    """The sentence takes a count of the noun."""

    noun: str
    sentence: str


_BY_HAND = _Step("finding", "Fix {}, as described below.")
_APPLY = _Step("stale value", "Run `mkdocs-factcheck apply` to review {}.")
# The most pressing come first.
_STEPS = {
    "fact-drift": _APPLY,
    "fact-mismatch": _APPLY,
    "release-date": _APPLY,
    "runtime-version": _APPLY,
    "fact-error": _Step("citation", "Fix the source behind {}; `mkdocs-factcheck get` tries one out."),
    "fact-new": _Step("citation", "Run `mkdocs-factcheck baseline` to record the source of {}."),
    "bad-marker": _Step("marker", "Correct {} that cannot be read."),
    "human-input": _Step("HUMAN_INPUT marker", "Fill in {}."),
    "claim-unreviewed": _Step("claim", "Run `mkdocs-factcheck review` to approve or reject {}."),
}


class Verdict(NamedTuple):
    tone: str
    headline: str


def verdict(report: Report) -> Verdict:
    counts = report.counts
    if failing := counts[Level.ERROR] + counts[Level.WARN]:
        tone, build = ("bad", "the build") if counts[Level.ERROR] else ("warn", "a strict build")
        verb = "fails" if failing == 1 else "fail"
        return Verdict(tone, f"{pluralize(failing, 'finding')} {verb} {build}")
    if unconfirmed := sum(fact.status is not Status.OK for fact in report.facts):
        facts = f"{pluralize(unconfirmed, 'fact')} {'is' if unconfirmed == 1 else 'are'}"
        return Verdict("info", f"A strict build passes, but {facts} not confirmed")
    return Verdict("ok", "A strict build passes")


def next_steps(report: Report) -> list[str]:
    failing = [finding for finding in report.findings if finding.level.fails]
    steps = Counter(map(_step_for, failing))
    lines: list[str] = []
    for step in dict.fromkeys([*_STEPS.values(), _BY_HAND]):
        if steps[step]:
            noun = f"other {step.noun}" if step is _BY_HAND and lines else step.noun
            lines.append(step.sentence.format(pluralize(steps[step], noun)))
    if not failing and any(fact.status is Status.UNCHECKED for fact in report.facts):
        lines.append("Run `mkdocs-factcheck check --ci` where every source can be reached.")
    if not failing and not report.facts:
        lines.append("Cite a first value: `mkdocs-factcheck check --uncited` lists those with no source.")
    return lines


def _step_for(finding: Finding) -> _Step:
    step = _STEPS.get(finding.rule, _BY_HAND)
    # `apply` has nothing to offer where a finding carries no edit, such as a fact that nothing cites.
    return _BY_HAND if step is _APPLY and finding.fix is None else step
