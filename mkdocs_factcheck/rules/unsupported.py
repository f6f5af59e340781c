"""`unsupported`: a number, a date or an appeal to experience with no evidence, on a page that requires it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mkdocs_factcheck.findings import Finding, Level, Support
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule

if TYPE_CHECKING:
    from mkdocs_factcheck.mentions.subjects import Subjects


def check(context: Context) -> Iterator[Finding | Support]:
    is_listed = context.project.site.matcher(context.project.options.require_evidence)
    strict = [page for page in context.pages if page.options.require_evidence or is_listed(page.file)]
    if not strict:  # Most sites require no evidence, and need none of these imports.
        return
    from mkdocs_factcheck.evidence.search import search
    from mkdocs_factcheck.mentions import page_kinds

    if strict := [page for page in strict if not page_kinds.is_generated(context.project, page)]:
        subjects = context.subjects
        yield from search(subjects, strict, _settled(subjects, strict))


def _settled(subjects: "Subjects", pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """What the log, the tags or a manifest bears out, and what the report shows them to refute."""
    from mkdocs_factcheck.rules import release_date, runtime_version, timeline

    options = subjects.project.options
    return (
        verdict
        for rule in (release_date, timeline, runtime_version)
        for verdict in rule.judge(subjects, pages)
        if isinstance(verdict, Support)
        or (verdict.rule != "cannot-check" and not options.ignores(verdict.rule))
    )


RULE = Rule(
    id="unsupported",
    level=Level.WARN,
    summary="A number, date or experience has no evidence",
    check=check,
)
