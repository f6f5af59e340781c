"""Distinguish the findings that a change caused from those that the base already had."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mkdocs_factcheck.config.site import MARKDOWN
from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.engine.runner import run_rule, without_shared_checks
from mkdocs_factcheck.engine.since.causes import CauseFinder
from mkdocs_factcheck.engine.since.change import Change
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context


@dataclass(frozen=True, eq=False)
class _PlacedFinding:
    """A finding with the text of its line, which identifies it even after lines have moved."""

    finding: Finding
    line_text: str


def raise_new_findings(change: Change, pages: Sequence[Page], findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings, with each new one raised to at least `warn` and given its cause."""
    candidates = [finding for finding in findings if _may_be_new(change, finding)]
    files = _pages_showing(candidates, pages)
    new = _missing_at_base(change, files, candidates)
    if new and len(files) < len(pages):
        # A rule may draw on other pages, so it gets all of them before anything fails.
        suspect_rules = {finding.rule for finding in new}
        suspects = [finding for finding in candidates if finding.rule in suspect_rules]
        confirmed = set(_missing_at_base(change, [page.file for page in pages], suspects))
        new = [finding for finding in new if finding in confirmed]

    causes = CauseFinder(change)
    raised = {finding: _at_least_warn(causes.explain(finding)) for finding in new}
    return [raised.get(finding, finding) for finding in findings]


def _may_be_new(change: Change, finding: Finding) -> bool:
    rule = RULES[finding.rule]
    if not rule.reads_repository:
        return False
    if finding.level.fails and not rule.cacheable:  # It fails already, and its sources are slow to read.
        return False
    return not change.touches_only_prose or change.file_at(finding.span.file) is not None


def _at_least_warn(finding: Finding) -> Finding:
    return finding if finding.level.fails else replace(finding, level=Level.WARN)


def _pages_showing(findings: Iterable[Finding], pages: Sequence[Page]) -> list[Path]:
    """Return the pages that have these findings, or that may include a file of code that has one."""
    files = {finding.span.file for finding in findings}
    included_names = {file.name for file in files.difference(page.file for page in pages)}
    showing = []
    for page in pages:
        if page.file in files or any(name in page.source for name in included_names):
            showing.append(page.file)
    return showing


def _missing_at_base(change: Change, files: Sequence[Path], findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings that their rules do not report on the base's version of these pages."""
    if not findings:
        return []
    old_findings = _check_base(change, [*files, *_pages_moved_from(change, findings)], findings)
    old = [_place(change.base_project, finding) for finding in old_findings]
    new = [_place(change.project, finding) for finding in findings]

    # Each old finding accounts for one new one, so a further copy of an old mistake is new.
    old, new = _cancel(old, new, lambda placed: (placed.finding.span.file, placed.line_text))
    old, new = _cancel(old, new, lambda placed: placed.finding.span.file)
    moved_away = [placed for placed in old if _has_left_its_file(change, placed)]
    _, new = _cancel(moved_away, new, lambda placed: None)
    return [placed.finding for placed in new]


def _pages_moved_from(change: Change, findings: Sequence[Finding]) -> list[Path]:
    """Return the pages that lost a line with a finding's words: they were renamed, or the text moved."""
    texts = {finding.text.partition("\n")[0].strip() for finding in findings}
    files = []
    for changed in change.files.values():
        if changed.path.endswith(MARKDOWN):
            lost = "\n".join(line.text for line in changed.changed_lines if line.is_removed)
            if any(text in lost for text in texts):
                files.append(change.root / changed.path)
    return files


def _check_base(change: Change, files: Sequence[Path], findings: Sequence[Finding]) -> list[Finding]:
    """Run the rules of these findings on the base's version of these files."""
    pages = []
    for file in dict.fromkeys(files):
        with suppress(SourceError):
            pages.append(change.base_project.page(file))
    context = Context(change.base_project, pages)

    rule_ids = sorted({finding.rule for finding in findings})
    found = []
    for rule in without_shared_checks(RULES[rule_id] for rule_id in rule_ids):
        found += [outcome for outcome in run_rule(rule, context) if isinstance(outcome, Finding)]
    return list(dict.fromkeys(found))


def _place(project: Project, finding: Finding) -> _PlacedFinding:
    return _PlacedFinding(finding, _line_text(project, finding.span))


def _line_text(project: Project, span: Span) -> str:
    try:
        file = project.text(span.file)
    except SourceError:
        return ""
    start, end = file.line_range(span.start)
    return file.source[start:end].strip()


def _cancel(
    old: list[_PlacedFinding], new: list[_PlacedFinding], place_of: Callable[[_PlacedFinding], Hashable]
) -> tuple[list[_PlacedFinding], list[_PlacedFinding]]:
    """Pair off old and new findings with the same rule, words and place. Return those left of each."""

    def key_of(placed: _PlacedFinding) -> Hashable:
        return placed.finding.rule, tuple(placed.finding.text.split()), place_of(placed)

    def without(findings: list[_PlacedFinding], others: list[_PlacedFinding]) -> list[_PlacedFinding]:
        partners = Counter(key_of(placed) for placed in others)
        left = []
        for placed in findings:
            partners[key_of(placed)] -= 1
            if partners[key_of(placed)] < 0:
                left.append(placed)
        return left

    return without(old, new), without(new, old)


def _has_left_its_file(change: Change, old: _PlacedFinding) -> bool:
    changed = change.file_at(old.finding.span.file)
    return changed is not None and old.line_text in changed.removed_texts
