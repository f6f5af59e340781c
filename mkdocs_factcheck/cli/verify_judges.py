"""Run the judges of `verify`: show what is planned, ask for consent, and report progress and usage."""

import sys

from mkdocs_factcheck.claims.jobs import JobRunner
from mkdocs_factcheck.claims.ledger import Ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.research import Research
from mkdocs_factcheck.claims.single_pass import SinglePassRun
from mkdocs_factcheck.claims.two_pass import TwoPassRun
from mkdocs_factcheck.cli.common import agrees, say, show_progress
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.llm.api import KEY, Usage
from mkdocs_factcheck.llm.local.judge import DEFAULT_MODEL
from mkdocs_factcheck.wording import pluralize


def judge_with_claude(
    ledger: Ledger,
    pages: list[PageClaims],
    research: Research,
    *,
    budget: int | None,
    refresh: bool,
    yes: bool,
) -> list[str]:
    """Run both passes, and return a message for each cause that left work undone."""
    usage = ledger.project.claude.usage
    jobs = JobRunner(usage, budget, report_progress)
    run = TwoPassRun(ledger, pages, research, jobs, refresh)
    plan = run.estimate()
    if plan.calls:
        say(f"Planned with {ledger.project.options.model}: {plan}.")
        sent = "the text and code from this repository" if research.about_code else "the text"
        if not agrees(f"Send {sent} to Claude, and pay for these calls?", yes):
            raise FactcheckError("nothing was sent")
    try:
        run.find_claims()
        if plan.statements and not jobs.stop_reason:
            remaining = run.estimate()
            say(f"To judge: {remaining}.")
            exceeds_plan = usage.answered_calls + remaining.calls > plan.calls
            if exceeds_plan and not agrees("That is more than planned. Go on?", yes):
                jobs.stop_reason = "you chose not to go on"
        run.judge_claims()
    finally:
        say(_describe_usage(usage))

    if run.reworded:
        say(f"Claude reworded {pluralize(len(run.reworded), 'claim')}; whole sentences are used instead of:")
        for text in run.reworded:
            say(f'    "{text}"')
    errors = list(run.failures.values())
    if jobs.stop_reason:
        command = "the same command without --refresh" if refresh else "the same command"
        errors.append(f"stopped early: {jobs.stop_reason}; {command} resumes from here")
    return errors


def judge_locally(
    ledger: Ledger, pages: list[PageClaims], model: str | None, *, refresh: bool, yes: bool
) -> None:
    """Show the planned work, ask for consent, and run the local model's single pass."""
    model = model or DEFAULT_MODEL
    run = SinglePassRun(ledger, pages, model, refresh=refresh)
    say(f"Planned with {model}: {pluralize(run.claims_due, 'claim')}, in a single pass on this machine.")
    question = f"{KEY} is not set. Use the local judge, which may have to be downloaded?"
    if run.claims_due and not agrees(question, yes):
        raise FactcheckError("nothing was judged")
    run.judge_claims(report_progress)


def report_progress(done: int, total: int, label: str) -> None:
    """Show a counter on a terminal. A log gets a line for each tenth of the work."""
    if sys.stderr.isatty():
        show_progress(done, total, label)
    elif done and 10 * done // total > 10 * (done - 1) // total:
        say(f"{label}: {done} of {total}", err=True)


def _describe_usage(usage: Usage) -> str:
    calls = pluralize(usage.calls, "call")
    if usage.answered_calls < usage.calls:
        calls += f" ({usage.calls - usage.answered_calls:,} unanswered)"
    tokens = f"{usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"
    if usage.cache_write_tokens or usage.cache_read_tokens:
        tokens += f", {usage.cache_write_tokens:,} tokens written to the cache"
        tokens += f" and {usage.cache_read_tokens:,} read from it"
    searches = "1 web search" if usage.searches == 1 else f"{usage.searches:,} web searches"
    return f"Used {calls}, {tokens}, and {searches}."
