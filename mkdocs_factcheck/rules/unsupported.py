"""`unsupported`: a number, a date or an appeal to experience with no evidence, on a page that requires it."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.evidence.search import find_support
from mkdocs_factcheck.findings import Finding, Level, Support
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule, release_date, runtime_version, timeline


def check(context: Context) -> Iterator[Finding | Support]:
    project = context.project
    is_listed = project.site.matcher(project.options.require_evidence)
    pages = [page for page in context.pages if page.options.require_evidence or is_listed(page.file)]
    # The engine would drop the findings on generated pages, but only after their links were fetched.
    pages = [page for page in pages if not page_kinds.is_generated(project, page)]
    if pages:
        yield from find_support(context.subjects, pages, _settled_by_other_rules(context.subjects, pages))


def _settled_by_other_rules(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """Yield what the log, the tags or a manifest supports, and what another rule reports as wrong."""
    outcomes = [*release_date.judge(subjects, pages), *timeline.judge(subjects, pages)]
    # Today's manifest neither supports nor refutes what a post says of its own day.
    page_by_file = {page.file: page for page in pages}
    for outcome in runtime_version.judge(subjects, pages):
        page = page_by_file[outcome.span.file]
        block = page.block_at(outcome.span.start)
        if block and not page_kinds.describes_past(subjects.project, page, block):
            outcomes.append(outcome)

    for outcome in outcomes:
        is_unreported = isinstance(outcome, Finding) and (
            outcome.rule == "cannot-check" or subjects.project.options.ignores(outcome.rule)
        )
        if not is_unreported:
            yield outcome


RULE = Rule(
    id="unsupported",
    level=Level.WARN,
    summary="A number, date or experience has no evidence",
    check=check,
    skips_generated=True,
)
