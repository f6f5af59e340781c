"""`baseline`: capture what sources say now."""

from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.common import (
    config_option,
    has_terminal,
    say,
    show_progress,
    target_option,
    yes_option,
)
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.facts.assessor import FactAssessor
from mkdocs_factcheck.facts.baselines import baseline_file, save_baseline, warning_if_ignored
from mkdocs_factcheck.facts.declared import gather_facts
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize


@click.command()
@config_option
@target_option
@yes_option
def baseline(config_file: Path | None, targets: tuple[str, ...], yes: bool) -> None:
    """Capture what web sources say now, as baselines to commit.

    A file or git fact gets a baseline only when --target names it.
    """
    with open_project(config_file, targets) as project:
        wanted = [
            assessment
            for assessment in assess_facts(project)
            if targets or assessment.fact.spec.url or assessment.baseline
        ]
        unread = [assessment for assessment in wanted if assessment.reading is None]
        for assessment in unread:
            fact = assessment.fact
            say(f"{fact.id}: no baseline was taken from {fact.source}: {assessment.error}", err=True)

        changed = [assessment for assessment in wanted if _needs_new_baseline(assessment, project)]
        saved = 0
        for assessment in changed:
            show_new_baseline(assessment)
            if yes or (has_terminal() and click.confirm("Save this baseline?")):
                write_baseline(project, assessment)
                saved += 1

        current = len(wanted) - len(unread) - len(changed)
        say(f"Saved {pluralize(saved, 'baseline')}; {current} already current.")
        if changed and not yes and not has_terminal():
            say("There is no terminal to prompt in; pass --yes to save what is shown.", err=True)
        warning = warning_if_ignored(project, wanted[0].fact) if wanted else None
        if warning:
            say(f"warning: {warning}", err=True)
    raise SystemExit(1 if unread or saved < len(changed) else 0)


def open_project(config_file: Path | None, targets: tuple[str, ...], *, offline: bool = False) -> Project:
    """Return a project that refetches its web pages, or with `offline` fetches nothing."""
    site = load_site(config_file).with_flags(offline=offline)
    return Project(site, "refresh", targets=frozenset(targets), progress=show_progress)


def assess_facts(project: Project) -> list[Assessment]:
    """Compare the site's facts with their sources, and print any malformed markers."""
    pages = engine.load_pages(project, engine.select_files(project.site)).pages
    facts, bad_markers = gather_facts(project, pages)
    for finding in bad_markers:
        say(f"{finding.span}: {finding.message}", err=True)
    return FactAssessor(project, pages).assess(facts)


def _needs_new_baseline(assessment: Assessment, project: Project) -> bool:
    """Whether to save a baseline. If the source is unchanged, only `--target` can refresh it."""
    reading, old = assessment.reading, assessment.baseline
    if reading is None:
        return False
    if old is None:
        return True
    if project.targets:
        return reading.as_baseline(assessment.fact, project.today) != old
    return assessment.has_drifted or reading.page_hash != old.page_hash


def show_new_baseline(assessment: Assessment) -> None:
    """Print the fact's old and new values, with the quote from its source."""
    reading = assessment.reading
    if reading is None:
        return
    if assessment.baseline:
        old = assessment.baseline.value
    else:
        old = "damaged" if assessment.error else "none"
    say(f"{assessment.fact.id}: baseline {old} -> {reading.value}")
    say(f'    source: "{reading.quote}" ({assessment.fact.source})')
    if reading.caveat:
        say(f"    {reading.caveat}")


def write_baseline(project: Project, assessment: Assessment) -> None:
    fact, reading = assessment.fact, assessment.reading
    if reading:
        save_baseline(project, fact, reading.as_baseline(fact, project.today))
        say(f"    wrote {relative(baseline_file(project, fact))}")
