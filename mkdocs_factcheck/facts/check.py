"""The `fact-*` rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..findings import Finding, Level, Outcome, Status
from ..pages import Page
from ..project import Project
from ..wording import listed
from .declared import gather

if TYPE_CHECKING:
    from .assessment import Assessment


def check(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    facts, bad_markers = gather(project, pages)
    if not project.targets:
        yield from bad_markers
    if not facts and not project.targets:
        return
    from .baselines import ignored_by_git
    from .survey import Survey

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
        yield Finding("cannot-check", project.in_config("baseline_dir"), warning)


def _unchecked(assessments: Sequence["Assessment"], *, fails: bool) -> Iterator[Finding]:
    by_cause: defaultdict[str, list[Assessment]] = defaultdict(list)
    for assessment in assessments:
        if assessment.status is Status.UNCHECKED:
            by_cause[str(assessment.error)].append(assessment)
    for cause, group in by_cause.items():
        names = listed((each.fact.label for each in group), most=5)
        yield Finding(
            "cannot-check",
            group[0].citations[0].span,
            f"{names} went unchecked: {cause}",
            "`ci` asks for every fact to be read"
            if fails
            else "pages were held against the baseline instead",
            level=Level.WARN if fails else Level.IGNORE,
        )
