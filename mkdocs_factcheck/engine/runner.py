"""Run the rules that are switched on."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mkdocs_factcheck import parallel
from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.engine.findings_cache import cached_outcomes
from mkdocs_factcheck.engine.registry import RULES
from mkdocs_factcheck.findings import Confirmation, Finding, Outcome
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Compare, Context, Rule

# Read before the workers start, or each worker would parse the same files.
_KINDS_THAT_COMPARISONS_SHARE = {DeclarationKind.OPTION, DeclarationKind.ENV, DeclarationKind.SETTING}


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
    for outcome in rule.outcomes(context):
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
    rules = [rule for rule in RULES.values() if not project.options.ignores(rule.id)]
    if project.targets:
        rules = [rule for rule in rules if rule.id.startswith("fact-")]
    return without_shared_checks(rules)


def without_shared_checks(rules: Iterable[Rule]) -> list[Rule]:
    """Return one rule for each check function. A shared check yields the findings of all its rules."""
    return list({rule.check or rule.id: rule for rule in rules}.values())


def _run_in_parallel(rules: Sequence[Rule], context: Context) -> list[Outcome]:
    """Run each comparison and each rule with a check of its own as a task, the slow comparisons first."""
    project = context.project
    size = sum(len(page.source) for page in context.pages)
    comparisons = list(dict.fromkeys(compare for rule in rules for compare in rule.comparisons))
    if comparisons and parallel.pays_for(size):
        project.code.read_in_parallel(_KINDS_THAT_COMPARISONS_SHARE, size)

    def run_task(task: Compare | Rule) -> tuple[list[Any], set[Path]]:
        if isinstance(task, Rule):
            return run_rule(task, context), project.watched
        return context.outcomes_of(task), project.watched

    tasks: list[Compare | Rule] = [*comparisons, *(rule for rule in rules if not rule.comparisons)]
    project.cache.close()  # A database connection must not cross a fork.
    results = parallel.map_in_processes(run_task, tasks, characters=size)

    outcomes: list[Outcome] = []
    for task, (found, watched) in zip(tasks, results, strict=True):
        project.watched.update(watched)
        if isinstance(task, Rule):
            outcomes += found
        else:
            context.compared[task] = found
    for rule in rules:
        if rule.comparisons:
            outcomes += run_rule(rule, context)
    return list(dict.fromkeys(outcomes))  # Each rule that uses a comparison repeats its confirmations.
