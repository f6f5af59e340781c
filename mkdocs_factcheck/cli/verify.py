import sys
from dataclasses import replace
from pathlib import Path

import click

from mkdocs_factcheck import limits
from mkdocs_factcheck.claims.ledger import Ledger, belongs, ledger_of, scratch_ledger
from mkdocs_factcheck.claims.records import stamp
from mkdocs_factcheck.claims.schedule import Schedule
from mkdocs_factcheck.claims.scope import confidential_files, pages_at, with_included
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.claims.single_pass import SinglePassRun
from mkdocs_factcheck.claims.standing import check_sheet, damage, stands_refuted
from mkdocs_factcheck.claims.two_pass import TwoPassRun
from mkdocs_factcheck.cli.common import agrees, config_option, say, show_progress, yes_option
from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.site import Site, load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, decode
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.claude import KEY, has_key
from mkdocs_factcheck.llm.local import judge as local_judge
from mkdocs_factcheck.llm.local.model import is_installed
from mkdocs_factcheck.output.claim_results import EXCEPTIONS, RESULTS, Results
from mkdocs_factcheck.output.text import describe
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

_STDIN = "-"
# A turn of research on eight claims takes minutes.
_MODEL_TIMEOUT = 600


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True))
@config_option
@click.option("--judge", type=click.Choice(["claude", "local"]), help="By default Claude, if there is a key.")
@click.option("--model", metavar="NAME", help="The judge's model; for the local one, a hub name or a folder.")
@click.option("--out", type=click.Path(path_type=Path, file_okay=False), help="Where to write the results.")
@click.option(
    "--budget", metavar="CALLS", type=click.IntRange(min=0), help="Start no work past this many calls."
)
@click.option("--refresh", is_flag=True, help="Judge every claim again.")
@yes_option
def verify(
    paths: tuple[str, ...],
    config_file: Path | None,
    judge: str | None,
    model: str | None,
    out: Path | None,
    budget: int | None,
    refresh: bool,
    yes: bool,
) -> None:
    """Check the claims in pages against sources, and remember the verdicts.

    PATHS are Markdown files or folders; - is standard input.
    """
    site = _with_model_options(load_site(config_file), model)
    judge, is_fallback = judge or _default_judge(), judge is None
    _check_ready(site, judge)
    folder = _out_folder(site, out)
    with Project(site, "refresh" if refresh else "live", is_partial=True) as project:
        ledger, sheets = _open(project, paths, judge)
        existing = [relative(folder / name) for name in (RESULTS, EXCEPTIONS) if (folder / name).exists()]
        may_write = not existing or agrees(f"Overwrite {' and '.join(existing)}?", yes)
        try:
            if judge == "claude":
                problems = _with_claude(ledger, sheets, budget, refresh, yes)
            else:
                problems = _with_local_model(ledger, sheets, model, refresh, yes or not is_fallback)
        finally:
            ledger.flush()
        with ledger.editing(*sheets):  # Even with nothing to judge, a sentence or a page may have moved.
            results = Results.of(sheets, stamp(project.now))
        for sheet in sheets:
            for finding in check_sheet(sheet, ledger.archive, needs_sign_off=False):
                # The advice names `review`, which knows only the committed ledger.
                click.echo(describe(replace(finding, advice="") if ledger.is_scratch else finding))
        if damaged := sum(bool(damage(row.claim, ledger.archive)) for row in results.rows):
            problems.append(f"{pluralize(damaged, 'claim')} still cannot be trusted; see above")
    say(f"{pluralize(len(results.rows), 'claim')}: {results.tally}.")
    if unread := sum(len(sheet.unread()) for sheet in sheets):
        say(f"Not searched for claims: {pluralize(unread, 'sentence')}.")
    if may_write:
        results.write(folder)
        say(f"Wrote {relative(folder / RESULTS)} and {relative(folder / EXCEPTIONS)}.")
    for problem in problems:
        say(f"error: {problem}", err=True)
    raise SystemExit(1 if any(stands_refuted(row.claim) for row in results.rows) else 2 if problems else 0)


def _with_model_options(site: Site, model: str | None) -> Site:
    options = site.options
    timeout = _MODEL_TIMEOUT if options.model_timeout == Options().model_timeout else options.model_timeout
    return replace(
        site, options=options.model_copy(update={"model": model or options.model, "model_timeout": timeout})
    )


def _default_judge() -> str:
    return "local" if not has_key() and is_installed() else "claude"


def _check_ready(site: Site, judge: str) -> None:
    if site.options.offline:
        raise FactcheckError("`verify` has to fetch its sources, and the config says `offline: true`")
    if not (has_key() if judge == "claude" else is_installed()):
        extra = "" if is_installed() else "pip install 'mkdocs-factcheck[local]' and "
        raise FactcheckError(f"`verify` needs a judge: set {KEY} for Claude, or {extra}use `--judge local`")


def _out_folder(site: Site, out: Path | None) -> Path:
    """In the docs folder, the results would be published."""
    folder = absolute(out or Path.cwd())
    if not site.docs_dir or not folder.resolve().is_relative_to(site.docs_dir.resolve()):
        return folder
    if out or site.root.is_relative_to(site.docs_dir):
        raise FactcheckError(
            f"{relative(folder)} is in the docs folder, which is published; give another --out"
        )
    return site.root


def _open(project: Project, paths: tuple[str, ...], judge: str) -> tuple[Ledger, list[Sheet]]:
    named = (
        [_standard_input()] if path == _STDIN else pages_at(project, path) for path in dict.fromkeys(paths)
    )
    pages = with_included(project, (page for pages in named for page in pages))
    secret = confidential_files(project, pages) if judge == "claude" else set()
    for page in pages:
        if page.file in secret:
            say(f"Skipped {relative(page.file)}: {_why_withheld(page)}.", err=True)
    pages = [page for page in pages if page.file not in secret]
    if not pages:
        raise FactcheckError("there is no page to verify")
    if _STDIN not in paths and all(belongs(project, page.file) for page in pages):
        ledger = ledger_of(project)
    else:
        ledger = scratch_ledger(project)
        say(f"Not all of this text is in the repository, so its verdicts go to {relative(ledger.folder)}.")
    return ledger, [ledger.sheet(page) for page in pages]


def _why_withheld(page: Page) -> str:
    try:
        page.read_options()
    except FactcheckError as error:
        return f"its options cannot be read, so it may be confidential: {error}"
    return "a confidential page goes only to `--judge local`"


def _standard_input() -> Page:
    data = sys.stdin.buffer.read(limits.PAGE_BYTES + 1)
    if not data.strip() or len(data) > limits.PAGE_BYTES:
        raise FactcheckError(
            f"standard input is empty, or larger than {limits.PAGE_BYTES // limits.MEGABYTE} MB"
        )
    return Page.parse(absolute("stdin"), decode(data).text)


def _progress(done: int, total: int, what: str) -> None:
    if sys.stderr.isatty():
        show_progress(done, total, what)
    elif done and (done == total or done * 10 // total > (done - 1) * 10 // total):
        say(f"{what}: {done} of {total}", err=True)


def _with_claude(
    ledger: Ledger, sheets: list[Sheet], budget: int | None, refresh: bool, yes: bool
) -> list[str]:
    usage, model = ledger.project.claude.usage, ledger.project.options.model
    schedule = Schedule(usage, budget, _progress)
    run = TwoPassRun(ledger, sheets, refresh, schedule)
    if (plan := run.estimate()).calls:
        say(f"Planned with {model}: {plan}.")
        if not agrees("Send the text to Claude, and pay for these calls?", yes):
            raise FactcheckError("nothing was sent")
    try:
        run.find_claims()
        if plan.sentences and not schedule.stopped:
            found = run.estimate()
            say(f"To judge: {found}.")
            is_more = usage.calls + found.calls > plan.calls
            if is_more and not agrees("That is more than planned. Go on?", yes):
                schedule.stopped = "you chose not to go on"
        run.judge_claims()
    finally:
        tokens = f"{usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"
        searches = f"{usage.searches:,} web search{'' if usage.searches == 1 else 'es'}"
        say(f"Used {pluralize(usage.calls, 'call')}, {tokens}, and {searches}.")
    if run.reworded:
        say(f"Claude reworded {pluralize(len(run.reworded), 'claim')}; whole sentences take the place of:")
        for text in run.reworded:
            say(f'    "{text}"')
    command = "the same command without --refresh" if refresh else "the same command"
    stop = [f"stopped early: {schedule.stopped}; {command} goes on from here"] if schedule.stopped else []
    return [*run.failures.values(), *stop]


def _with_local_model(
    ledger: Ledger, sheets: list[Sheet], model: str | None, refresh: bool, yes: bool
) -> list[str]:
    model = model or local_judge.DEFAULT_MODEL
    run = SinglePassRun(ledger, sheets, model, refresh=refresh)
    claims = pluralize(len(run.cases), "claim")
    say(f"Planned with {model}: {claims}, in a single pass on this machine.")
    question = f"{KEY} is not set. Use the local judge, which may have to be downloaded?"
    if run.cases and not agrees(question, yes):
        raise FactcheckError("nothing was judged")
    run.judge_claims(_progress)
    return []
