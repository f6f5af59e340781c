"""The check that all `fact-*` rules share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkdocs_factcheck.facts.assessment import Assessment
from mkdocs_factcheck.facts.assessor import FactAssessor
from mkdocs_factcheck.facts.baselines import warning_if_ignored
from mkdocs_factcheck.facts.declared import gather_facts
from mkdocs_factcheck.findings import Finding, Level, Outcome, Status
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import join_some


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    """Yield each fact's result and findings, and a finding for each invalid marker."""
    facts, bad_markers = gather_facts(project, pages)
    if not project.targets:
        yield from bad_markers
        if not facts:
            return
    assessments = FactAssessor(project, pages).assess(facts)
    # With `ci`, a fact that was not checked fails the build.
    unchecked_level = Level.WARN if project.options.ci else Level.IGNORE
    for assessment in assessments:
        yield assessment.result()
        yield from assessment.findings()
        yield from _not_understood(assessment, unchecked_level)
        for gap in assessment.gaps:
            problem = f"part of the citation scope of {assessment.fact.label} was not checked: {gap}"
            yield Finding("cannot-check", assessment.fact.declared_at(project), problem)
    yield from _not_read(assessments, unchecked_level)

    with_baseline = [assessment.fact for assessment in assessments if assessment.baseline]
    warning = warning_if_ignored(project, with_baseline[0]) if with_baseline else None
    if warning:
        yield Finding("cannot-check", project.config_span("baseline_dir"), warning)


def _not_understood(assessment: Assessment, level: Level) -> Iterator[Finding]:
    """Yield a finding for each citation that was only partly understood, naming the unclear part."""
    for citation in assessment.unchecked_citations:
        problem = f"{assessment.fact.label} went unchecked: {citation.comparison.reason}"
        advice = "write the value as its source does, or narrow the fact with `regex`"
        finding = assessment.finding("cannot-check", citation, problem, advice)
        # At the lowest level, the engine would report equal messages once.
        yield replace(finding, level=Level.INFO if level is Level.IGNORE else level)


def _not_read(assessments: Sequence[Assessment], level: Level) -> Iterator[Finding]:
    """Yield one finding for each reason why sources were not read."""
    by_cause: defaultdict[str, list[Assessment]] = defaultdict(list)
    for assessment in assessments:
        if assessment.status is Status.UNCHECKED and assessment.error:
            by_cause[str(assessment.error)].append(assessment)
    advice = "pages were compared with the baseline instead"
    if level.fails:
        advice = "`ci` asks for every fact to be read"
    for cause, group in by_cause.items():
        names = join_some((assessment.fact.label for assessment in group), most=5)
        span = group[0].citations[0].span
        yield Finding("cannot-check", span, f"{names} went unchecked: {cause}", advice, level=level)
