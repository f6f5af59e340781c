"""`apply`: fix what pages say, and refresh the baselines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.baseline import assess_facts, open_project, show_new_baseline, write_baseline
from mkdocs_factcheck.cli.common import config_option, has_terminal, say, target_option, yes_option
from mkdocs_factcheck.engine.cited import without_cited_values
from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.facts.edits import check_result, edits_of, save_edits, with_edits
from mkdocs_factcheck.findings import Finding, Level, Status
from mkdocs_factcheck.output.text import describe
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

_FACT_RULES = ("fact-drift", "fact-mismatch")
# How much of a long line is shown on each side of an edit.
_MARGIN = 100


@dataclass
class _EditDecisions:
    """Which edits were accepted or dismissed. Without a terminal or --yes, none is accepted."""

    asks: bool
    may_write: bool
    accepts_all: bool = False
    accepted: list[Finding] = field(default_factory=list)
    dismissed: list[Finding] = field(default_factory=list)

    def decide(self, finding: Finding) -> None:
        if finding.fix is None or not self.may_write:
            return
        if not self.asks:
            if finding.fix.safe:
                self.accepted.append(finding)
        elif self.accepts_all or self._ask():
            self.accepted.append(finding)
        else:
            self.dismissed.append(finding)

    def _ask(self) -> bool:
        answers = click.Choice(["y", "yes", "n", "no", "a", "all"], case_sensitive=False)
        question = "Make this edit? [y]es, [N]o, [a]ll that remain"
        answer = click.prompt(question, default="n", type=answers, show_choices=False, show_default=False)
        self.accepts_all = answer.startswith("a")
        return not answer.startswith("n")


@click.command()
@config_option
@target_option
@click.option("--dry-run", is_flag=True, help="Show the edits, and change nothing.")
@click.option("--offline", is_flag=True, help="Fetch nothing. Facts from the web are left alone.")
@yes_option
def apply(
    config_file: Path | None, targets: tuple[str, ...], dry_run: bool, offline: bool, yes: bool
) -> None:
    """Fix stale values in the pages, and refresh their baselines.

    With --yes, only safe edits are made: one value that a marker, a pattern or a rule points at, of the same
    kind and unit as its source. All others wait for a person.
    """
    asks = has_terminal() and not yes and not dry_run
    decisions = _EditDecisions(asks, may_write=asks or (yes and not dry_run))
    with open_project(config_file, targets, offline=offline) as project:
        assessments = assess_facts(project)
        stale = _stale_citations(assessments, project) + _fixable_findings(assessments, project)
        for finding in stale:
            _show_edit(finding, project)
            decisions.decide(finding)
        fixed = _save(decisions, assessments, project)
        waiting = set(stale) - {*fixed, *decisions.dismissed}

        drifted = [assessment for assessment in assessments if assessment.status is Status.DRIFT]
        unsettled = {finding.fact for finding in waiting}
        settled = [assessment for assessment in drifted if assessment.fact.id not in unsettled]
        refreshed = _refresh_baselines(settled, decisions, project)

    unread = [assessment for assessment in assessments if assessment.status is Status.ERROR]
    for assessment in unread:
        say(f"{assessment.fact.label} was left alone: {assessment.error}", err=True)
    if dry_run:
        say(f"Found {pluralize(len(stale), 'stale value')}, and changed nothing.")
    else:
        left = f"; {len(waiting)} left" if waiting else ""
        say(f"Fixed {pluralize(len(fixed), 'value')} and refreshed {pluralize(refreshed, 'baseline')}{left}.")
        if (stale or drifted) and not decisions.may_write:
            say("There is no terminal to prompt in; pass --yes to make the edits that are safe.", err=True)
    is_done = not waiting and not unread and refreshed == len(drifted)
    raise SystemExit(0 if is_done else 1)


def _stale_citations(assessments: Sequence[Assessment], project: Project) -> list[Finding]:
    """Return the findings for citations that are wrong, or that cannot be compared after a drift."""
    rules = [rule for rule in _FACT_RULES if not project.options.ignores(rule)]
    stale = []
    for assessment in assessments:
        spans = {citation.span for citation in assessment.citations if not citation.comparison.agrees}
        for finding in assessment.findings():
            if finding.rule in rules and finding.span in spans:
                stale.append(finding)
    return stale


def _fixable_findings(assessments: Sequence[Assessment], project: Project) -> list[Finding]:
    """Run the other fixable rules, and return the findings that come with a fix."""
    if project.targets:
        return []
    skipped = [rule.id for rule in RULES.values() if not rule.fixable or rule.id in _FACT_RULES]
    levels = project.options.rules | dict.fromkeys(skipped, Level.IGNORE)
    site = replace(project.site, options=project.options.model_copy(update={"rules": levels}))
    with replace(project, site=site) as others:
        others.page_cache = project.page_cache  # The edits must refer to the text that this run saves.
        report = engine.run(others, engine.select_files(site))
    citations = [citation.span for assessment in assessments for citation in assessment.citations]
    return [finding for finding in without_cited_values(report.findings, citations) if finding.fix]


def _show_edit(finding: Finding, project: Project) -> None:
    if not finding.fix:
        click.echo(describe(finding))
        say("    this one needs an edit by hand")
        return
    click.echo(describe(replace(finding, advice="")))
    text = project.text(finding.span.file)
    spans = sorted(edit.span for edit in finding.fix.edits)
    line_start, _ = text.line_range(spans[0].start)
    _, line_end = text.line_range(spans[-1].end)
    start = max(line_start, spans[0].start - _MARGIN)
    end = min(line_end, spans[-1].end + _MARGIN)
    say(f"    - {text.source[start:end].strip()}")
    say(f"    + {with_edits(text.source, finding.fix.edits, start, end).strip()}")
    if not finding.fix.safe:
        say("    this may not be the edit that the page needs, so a person has to confirm it")


def _save(decisions: _EditDecisions, assessments: Sequence[Assessment], project: Project) -> list[Finding]:
    """Write the accepted edits, each file in full or not at all. Return the findings that were fixed."""
    by_file: defaultdict[Path, list[Finding]] = defaultdict(list)
    for finding in decisions.accepted:
        by_file[finding.span.file].append(finding)
    assessments_by_file: defaultdict[Path, list[Assessment]] = defaultdict(list)
    for assessment in assessments:
        for file in {page.file for page, _ in assessment.fact.markers}:
            assessments_by_file[file].append(assessment)

    fixed: list[Finding] = []
    for file, findings in by_file.items():
        text = project.text(file)
        try:
            if isinstance(text, Page) and not decisions.asks:
                check_result(text, findings, assessments_by_file[file])
            save_edits(text, edits_of(findings))
        except FactcheckError as error:
            say(str(error), err=True)
        else:
            fixed += findings
    return fixed


def _refresh_baselines(drifted: Sequence[Assessment], decisions: _EditDecisions, project: Project) -> int:
    """Show each new baseline, and return how many were saved."""
    refreshed = 0
    for assessment in drifted:
        show_new_baseline(assessment)
        # A user who was asked about a fact's edits has already seen its new value.
        needs_consent = decisions.asks and not decisions.accepts_all and not assessment.wrong_citations
        if needs_consent and not click.confirm("The pages agree. Refresh the baseline?"):
            continue
        if decisions.may_write:
            write_baseline(project, assessment)
            refreshed += 1
    return refreshed
