"""The entries of tables, lists and sections, compared with the declarations that they document."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.comparisons.entries.matching import MatchedGroup, match_groups
from mkdocs_factcheck.comparisons.entries.references import References
from mkdocs_factcheck.comparisons.entries.stated_values import compare_choices, compare_default
from mkdocs_factcheck.comparisons.entries.unknown_names import find_unknown_names, find_wrong_shorthand
from mkdocs_factcheck.findings import Confirmation, Finding
from mkdocs_factcheck.mentions.off_topic import is_in_comparison, why_off_topic
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page


def compare(subjects: Subjects, pages: Sequence[Page]) -> list[Finding | Confirmation]:
    """Check the names, defaults and choices of all entries, and find what reference pages omit."""
    project = subjects.project
    references = References(project)
    groups = [group for page in pages for group in match_groups(project, page, references)]
    outcomes: list[Finding | Confirmation] = []
    for group in groups:
        outcomes += _compare_declared_entries(subjects, group)
    outcomes += find_unknown_names(subjects, groups)
    outcomes += references.find_undocumented(groups)
    return outcomes


def _compare_declared_entries(subjects: Subjects, group: MatchedGroup) -> Iterator[Finding | Confirmation]:
    project = subjects.project
    for match in group.matches:
        if not match.declarations or _may_be_about_something_else(subjects, group, match.name.span.start):
            continue
        yield from find_wrong_shorthand(project, group, match)
        yield Confirmation("name", match.name.span, project.code_evidence(match.declarations[0].location))
        for outcome in (*compare_default(project, match), *compare_choices(project, match)):
            is_skip = isinstance(outcome, Finding) and outcome.rule == "cannot-check"
            if group.is_reference or not is_skip:
                yield outcome


def _may_be_about_something_else(subjects: Subjects, group: MatchedGroup, offset: int) -> bool:
    """Whether a declared name may stand for its past self, or for another tool's option of the same name."""
    if group.form == "sentence":
        return why_off_topic(subjects, group.page, offset) is not None
    return not group.is_reference and is_in_comparison(group.page, offset)
