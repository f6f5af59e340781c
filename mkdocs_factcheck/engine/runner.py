"""Run the rules that are switched on."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mkdocs_factcheck import parallel
from mkdocs_factcheck.engine.findings_cache import cached_outcomes
from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Confirmation, Finding, Outcome
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context, Rule


def run_rules(project: Project, pages: Sequence[Page]) -> list[Outcome]:
    """Return the outcomes of all rules. Those of the cacheable rules come from the cache if they can."""
    context = Context(project, pages)
    rules = _enabled_rules(project)
    cacheable = [rule for rule in rules if rule.cacheable]
    outcomes: list[Outcome] = []
    if cacheable:
        outcomes += cached_outcomes(project, pages, lambda: _run_in_parallel(cacheable, context))
    for rule in rules:
        if not rule.cacheable:
            outcomes += run_rule(rule, context)
    return outcomes


def run_rule(rule: Rule, context: Context) -> list[Outcome]:
    """Return the rule's outcomes, without those in the kinds of page that it skips."""
    page_by_file = {page.file: page for page in context.pages}
    outcomes = []
    for outcome in rule.check(context):
        if isinstance(outcome, Finding | Confirmation):
            page = page_by_file.get(outcome.span.file)
            if page and _skips(rule, context.project, page, outcome.span.start):
                continue
        outcomes.append(outcome)
    return outcomes


def _skips(rule: Rule, project: Project, page: Page, offset: int) -> bool:
    if rule.skips_generated and page_kinds.is_generated(project, page):
        return True
    if not rule.skips_past:
        return False
    block = page.block_at(offset)
    return block is not None and page_kinds.describes_past(project, page, block)


def _enabled_rules(project: Project) -> list[Rule]:
    """Return the rules that are on. Of those that share a check, one stands for all."""
    rules = [rule for rule in RULES.values() if not project.options.ignores(rule.id)]
    if project.targets:
        rules = [rule for rule in rules if rule.id.startswith("fact-")]
    return list({rule.check: rule for rule in rules}.values())


def _run_in_parallel(rules: Iterable[Rule], context: Context) -> list[Outcome]:
    project = context.project

    def run_and_report_watched(rule: Rule) -> tuple[list[Outcome], set[Path]]:
        return run_rule(rule, context), project.watched

    project.cache.close()  # A database connection must not cross a fork.
    size = sum(len(page.source) for page in context.pages)
    outcomes: list[Outcome] = []
    for found, watched in parallel.map_in_processes(run_and_report_watched, list(rules), characters=size):
        outcomes += found
        project.watched.update(watched)
    return outcomes
