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
from mkdocs_factcheck.facts import baselines
from mkdocs_factcheck.facts.assessment import Assessment, has_drifted
from mkdocs_factcheck.facts.declared import gather
from mkdocs_factcheck.facts.survey import Survey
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
    with reading_afresh(config_file, targets) as project:
        assessments = [each for each in survey(project) if targets or each.fact.spec.url or each.baseline]
        unread = [each for each in assessments if each.reading is None]
        changed = [each for each in assessments if _is_news(each, project)]
        for each in unread:
            say(f"{each.fact.id}: no baseline was taken from {each.fact.source}: {each.error}", err=True)
        saved = 0
        for each in changed:
            preview(each)
            if yes or (has_terminal() and click.confirm("Save this baseline?")):
                capture(project, each)
                saved += 1
        current = len(assessments) - len(unread) - len(changed)
        say(f"Saved {pluralize(saved, 'baseline')}; {current} already current.")
        if changed and not yes and not has_terminal():
            say("There is no terminal to ask at; pass --yes to save what is shown.", err=True)
        if assessments and (warning := baselines.ignored_by_git(project, assessments[0].fact)):
            say(f"warning: {warning}", err=True)
    raise SystemExit(1 if unread or saved < len(changed) else 0)


def reading_afresh(config_file: Path | None, targets: tuple[str, ...]) -> Project:
    return Project(load_site(config_file), "refresh", targets=frozenset(targets), progress=show_progress)


def survey(project: Project) -> list[Assessment]:
    pages = engine.load_pages(project, engine.select_files(project.site)).pages
    facts, bad_markers = gather(project, pages)
    for finding in bad_markers:
        say(f"{finding.span}: {finding.message}", err=True)
    return Survey(project, pages).assess(facts)


def _is_news(assessment: Assessment, project: Project) -> bool:
    """An unchanged value keeps its file as it is, unless it was asked for by name."""
    fact, reading, old = assessment.fact, assessment.reading, assessment.baseline
    if reading is None or old is None:
        return reading is not None
    if project.targets:
        return reading.as_baseline(fact, project.today) != old
    return has_drifted(fact, reading, old) or reading.page_hash != old.page_hash


def preview(assessment: Assessment) -> None:
    if reading := assessment.reading:
        old = assessment.baseline.value if assessment.baseline else "damaged" if assessment.error else "none"
        say(f"{assessment.fact.id}: baseline {old} -> {reading.value}")
        say(f'    source: "{reading.quote}" ({assessment.fact.source})')
        if reading.caveat:
            say(f"    {reading.caveat}")


def capture(project: Project, assessment: Assessment) -> None:
    if reading := assessment.reading:
        baselines.save(project, assessment.fact, reading.as_baseline(assessment.fact, project.today))
        say(f"    wrote {relative(baselines.file_of(project, assessment.fact))}")
