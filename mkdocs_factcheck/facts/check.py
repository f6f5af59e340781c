"""The `fact-*` rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mkdocs_factcheck.facts.declared import gather
from mkdocs_factcheck.findings import Finding, Level, Outcome, Status
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import join_some

if TYPE_CHECKING:
    from mkdocs_factcheck.facts.assessment import Assessment


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    facts, bad_markers = gather(project, pages)
    if not project.targets:
        yield from bad_markers
    if not facts and not project.targets:
        return
    from mkdocs_factcheck.facts.baselines import ignored_by_git
    from mkdocs_factcheck.facts.survey import Survey

    assessments = Survey(project, pages).assess(facts)
    for assessment in assessments:
        yield assessment.result()
        yield from assessment.findings()
        for gap in assessment.gaps:
            problem = f"part of the citation scope of {assessment.fact.label} was not checked: {gap}"
            yield Finding("cannot-check", assessment.fact.declared_at(project), problem)
    yield from _unchecked(assessments, fails=project.options.ci)
    remembered = next((each.fact for each in assessments if each.baseline), None)
    if remembered and (warning := ignored_by_git(project, remembered)):
        yield Finding("cannot-check", project.config_span("baseline_dir"), warning)


def _unchecked(assessments: Sequence["Assessment"], *, fails: bool) -> Iterator[Finding]:
    by_cause: defaultdict[str, list[Assessment]] = defaultdict(list)
    for assessment in assessments:
        if assessment.status is Status.UNCHECKED:
            by_cause[str(assessment.error)].append(assessment)
    for cause, group in by_cause.items():
        names = join_some((each.fact.label for each in group), most=5)
        yield Finding(
            "cannot-check",
            group[0].citations[0].span,
            f"{names} went unchecked: {cause}",
            "`ci` asks for every fact to be read"
            if fails
            else "pages were held against the baseline instead",
            level=Level.WARN if fails else Level.IGNORE,
        )
