from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.baseline import capture, preview, reading_afresh, survey
from mkdocs_factcheck.cli.common import config_option, has_terminal, say, target_option, yes_option
from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.facts import edits
from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.findings import Finding, Level, Status
from mkdocs_factcheck.output.text import describe
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize


@click.command()
@config_option
@target_option
@click.option("--dry-run", is_flag=True, help="Show the edits, and change nothing.")
@yes_option
def apply(config_file: Path | None, targets: tuple[str, ...], dry_run: bool, yes: bool) -> None:
    """Fix stale values in the pages, and refresh their baselines.

    With --yes, only values that a marker or a rule points at are edited: a bare match in a citation scope
    may be another number, so it waits for a person.
    """
    asks = has_terminal() and not yes and not dry_run
    acts = asks or (yes and not dry_run)
    with reading_afresh(config_file, targets) as project:
        assessments = survey(project)
        stale = [*(finding for each in assessments for finding in _stale(each, project)), *_others(project)]
        chosen, dismissed = _choose(stale, project, asks=asks, acts=acts)
        mended = _save(chosen, project)
        waiting = set(stale) - {*mended, *dismissed}
        drifted = [each for each in assessments if each.status is Status.DRIFT]
        still_cited = {finding.fact for finding in waiting}
        settled = [each for each in drifted if each.fact.id not in still_cited]
        refreshed = _refresh(settled, project, asks=asks, acts=acts)
    unread = [each for each in assessments if each.status is Status.ERROR]
    for each in unread:
        say(f"{each.fact.label} was left alone: {each.error}", err=True)
    left = f"; {len(waiting)} left" if waiting else ""
    done = f"Mended {pluralize(len(mended), 'value')} and refreshed {pluralize(refreshed, 'baseline')}{left}."
    say(f"Found {pluralize(len(stale), 'stale value')}, and changed nothing." if dry_run else done)
    if (stale or drifted) and not acts and not dry_run:
        say("There is no terminal to ask at; pass --yes to make the edits that are sure.", err=True)
    raise SystemExit(1 if waiting or unread or refreshed < len(drifted) else 0)


def _stale(assessment: Assessment, project: Project) -> list[Finding]:
    places = {citation.span for citation in assessment.stale}
    return [
        finding
        for finding in assessment.findings()
        if finding.rule in ("fact-drift", "fact-mismatch") and finding.span in places
        if not project.options.ignores(finding.rule)
    ]


def _others(project: Project) -> list[Finding]:
    """The findings of the other rules that know their mend. Pages are shared, so each is read only once."""
    if project.targets:
        return []
    levels = project.options.rules | {
        rule.id: Level.IGNORE for rule in RULES.values() if not rule.fixable or rule.id.startswith("fact-")
    }
    site = replace(project.site, options=project.options.model_copy(update={"rules": levels}))
    others = replace(project, site=site)
    others.page_cache = project.page_cache
    with others:
        report = engine.run(others, engine.select_files(site))
    return [finding for finding in report.findings if finding.fix]


def _choose(
    stale: Sequence[Finding], project: Project, *, asks: bool, acts: bool
) -> tuple[list[Finding], list[Finding]]:
    """Show each edit. Return the findings to mend, and those that a person dismissed."""
    chosen: list[Finding] = []
    dismissed: list[Finding] = []
    for finding in stale:
        _show(finding, project)
        if finding.fix and asks:
            (chosen if click.confirm("Make this edit?") else dismissed).append(finding)
        elif finding.fix and acts and finding.fix.safe:
            chosen.append(finding)
    return chosen, dismissed


def _refresh(drifted: Sequence[Assessment], project: Project, *, asks: bool, acts: bool) -> int:
    """Show each new baseline, and return how many were saved."""
    refreshed = 0
    for each in drifted:
        preview(each)
        # Whoever has been through a fact's edits has seen its new value.
        is_agreed = each.stale or not asks or click.confirm("The pages agree. Refresh the baseline?")
        if acts and is_agreed:
            capture(project, each)
            refreshed += 1
    return refreshed


def _show(finding: Finding, project: Project) -> None:
    click.echo(describe(replace(finding, advice="" if finding.fix else finding.advice)))
    if not finding.fix:
        say("    this one needs an edit by hand")
        return
    text, spans = project.text(finding.span.file), sorted(edit.span for edit in finding.fix.edits)
    start = max(text.line_range(spans[0].start)[0], spans[0].start - 100)
    end = min(text.line_range(spans[-1].end)[1], spans[-1].end + 100)
    say(f"    - {text.source[start:end].strip()}")
    say(f"    + {edits.edited(text.source, finding.fix.edits, start, end).strip()}")
    if not finding.fix.safe:
        say("    the source may mean another value or unit than this, so a person has to confirm it")


def _save(chosen: Sequence[Finding], project: Project) -> list[Finding]:
    """Write each file whole or not at all, and return the findings that are mended."""
    by_file: defaultdict[Path, list[Finding]] = defaultdict(list)
    for finding in chosen:
        by_file[finding.span.file].append(finding)
    mended: list[Finding] = []
    for file, findings in by_file.items():
        wanted = [edit for finding in findings if finding.fix for edit in finding.fix.edits]
        try:
            edits.save(project.text(file), wanted)
            mended += findings
        except FactcheckError as error:
            say(str(error), err=True)
    return mended
