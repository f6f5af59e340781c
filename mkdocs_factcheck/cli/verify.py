"""`verify`: judge the claims in pages, and store the verdicts."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import click

from mkdocs_factcheck import engine, limits
from mkdocs_factcheck.claims.code_research import CodeResearch
from mkdocs_factcheck.claims.integrity import describe_damage
from mkdocs_factcheck.claims.ledger import Ledger, committed_ledger, is_in_repository, scratch_ledger
from mkdocs_factcheck.claims.page_claims import PageClaims, PlacedClaim
from mkdocs_factcheck.claims.page_findings import findings_for_page
from mkdocs_factcheck.claims.page_selection import confidential_files, pages_at, with_included
from mkdocs_factcheck.claims.records import timestamp
from mkdocs_factcheck.claims.research import Research
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.claims.web_research import WebResearch
from mkdocs_factcheck.cli.common import agrees, config_option, say, yes_option
from mkdocs_factcheck.cli.verify_judges import judge_locally, judge_with_claude
from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.config.site import Site, load_site
from mkdocs_factcheck.engine.since import Change, find_affected
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, decode
from mkdocs_factcheck.findings import Finding, relative
from mkdocs_factcheck.llm.claude import KEY, has_key
from mkdocs_factcheck.llm.local.model import is_installed
from mkdocs_factcheck.output.claim_results import EXCEPTIONS_FILE, RESULTS_FILE, VerifyResults
from mkdocs_factcheck.output.text import describe
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

_STDIN = "-"
# A turn of research on eight claims takes minutes.
_MODEL_TIMEOUT_SECONDS = 600


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(allow_dash=True))
@config_option
@click.option("--code", is_flag=True, help="Judge against the repository's code, and not the web.")
@click.option("--since", metavar="REF", help="With --code: only what the changes since REF affect.")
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
    code: bool,
    since: str | None,
    judge: str | None,
    model: str | None,
    out: Path | None,
    budget: int | None,
    refresh: bool,
    yes: bool,
) -> None:
    """Judge the claims in pages against the web or the code, and store the verdicts.

    PATHS are Markdown files or folders; - is standard input. With --since, the default is the whole site.
    """
    _require_valid_usage(paths, code, since, judge)
    site = _with_model_options(load_site(config_file), model)
    chosen_judge = "claude" if code else judge or _default_judge()
    _require_judge(site, chosen_judge, code)
    out_folder = _choose_out_folder(site, out)

    with Project(site, "refresh" if refresh else "live", is_partial=True) as project:
        pages = _select_pages(project, paths, for_claude=chosen_judge == "claude")
        ledger = _choose_ledger(project, pages, has_stdin=_STDIN in paths)
        loaded = [ledger.claims_for(page) for page in pages]
        research = _choose_research(ledger, loaded, code, since)
        statements: set[Statement] = set()
        for page_claims in loaded:
            statements.update(research.statements_to_verify(page_claims) if since else page_claims.statements)
        may_write = _may_write_results(out_folder, yes)
        try:
            if chosen_judge == "claude":
                errors = judge_with_claude(ledger, loaded, research, budget=budget, refresh=refresh, yes=yes)
            else:
                judge_locally(ledger, loaded, model, refresh=refresh, yes=yes or judge == "local")
                errors = []
        finally:
            ledger.flush()
        ledger.synchronize(*loaded)
        outcome = _Outcome(ledger, loaded, statements)
        outcome.print()
        errors += outcome.errors()

    if may_write:
        outcome.results().write(out_folder)
        say(f"Wrote {relative(out_folder / RESULTS_FILE)} and {relative(out_folder / EXCEPTIONS_FILE)}.")
    for error in errors:
        say(f"error: {error}", err=True)
    if outcome.has_refuted_claim():
        raise SystemExit(1)
    raise SystemExit(2 if errors else 0)


@dataclass(frozen=True)
class _Outcome:
    """The verdicts after a run, limited to the statements that the run covered."""

    ledger: Ledger
    pages: list[PageClaims]
    statements: set[Statement]

    def results(self) -> VerifyResults:
        files = [page_claims.page.file for page_claims in self.pages]
        return VerifyResults(files, self._places(), timestamp(self.ledger.project.now))

    def print(self) -> None:
        for finding in self._findings:
            if self.ledger.is_scratch:  # The advice names `review`, which knows only the committed ledger.
                finding = replace(finding, advice="")
            click.echo(describe(finding))
        results = self.results()
        say(f"{pluralize(len(results.places), 'claim')}: {results.describe_counts()}.")
        unsearched = {statement for page_claims in self.pages for statement in page_claims.unsearched_prose()}
        unsearched &= self.statements
        if unsearched:
            say(f"Not searched for claims: {pluralize(len(unsearched), 'sentence')}.")

    def errors(self) -> list[str]:
        damaged = [placed for placed in self._places() if describe_damage(placed.claim, self.ledger.archive)]
        if damaged:
            return [f"{pluralize(len(damaged), 'claim')} still cannot be trusted; see above"]
        return []

    def has_refuted_claim(self) -> bool:
        return any(finding.rule == "claim-refuted" for finding in self._findings)

    @cached_property
    def _findings(self) -> list[Finding]:
        findings: list[Finding] = []
        for page_claims in self.pages:
            findings += findings_for_page(self.ledger, page_claims, needs_sign_off=False)
        spans = {statement.span for statement in self.statements}
        return [finding for finding in findings if finding.span in spans]

    def _places(self) -> list[PlacedClaim]:
        places = [placed for page_claims in self.pages for placed in page_claims.first_places()]
        return [placed for placed in places if placed.statement in self.statements]


def _require_valid_usage(paths: tuple[str, ...], code: bool, since: str | None, judge: str | None) -> None:
    if since and not code:
        raise click.UsageError("--since needs --code")
    if code and judge == "local":
        raise click.UsageError("--code needs Claude, since the local judge cannot read code")
    if since and _STDIN in paths:
        raise click.UsageError("--since takes pages of the repository, and not standard input")
    if not paths and not since:
        raise click.MissingParameter(param_hint="'PATHS...'", param_type="argument")


def _with_model_options(site: Site, model: str | None) -> Site:
    """Apply `--model`, and allow a long turn unless the config has its own `model_timeout`."""
    changes: dict[str, object] = {}
    if model:
        changes["model"] = model
    if site.options.model_timeout == Options().model_timeout:
        changes["model_timeout"] = _MODEL_TIMEOUT_SECONDS
    return replace(site, options=site.options.model_copy(update=changes))


def _default_judge() -> str:
    return "local" if not has_key() and is_installed() else "claude"


def _require_judge(site: Site, judge: str, code: bool) -> None:
    if site.options.offline:
        raise FactcheckError("`verify` needs the network, and the config says `offline: true`")
    if code and not has_key():
        raise FactcheckError(f"`verify --code` needs Claude: set {KEY}")
    is_available = has_key() if judge == "claude" else is_installed()
    if not is_available:
        install = "" if is_installed() else "pip install 'mkdocs-factcheck[local]' and "
        raise FactcheckError(f"`verify` needs a judge: set {KEY} for Claude, or {install}use `--judge local`")


def _choose_out_folder(site: Site, out: Path | None) -> Path:
    """Return `--out` or the working directory, but not the docs folder, where results would be published."""
    folder = absolute(out or Path.cwd())
    if not site.docs_dir or not folder.resolve().is_relative_to(site.docs_dir.resolve()):
        return folder
    if out or site.root.is_relative_to(site.docs_dir):
        name = relative(folder)
        raise FactcheckError(f"{name} is in the docs folder, which is published; give another --out")
    return site.root


def _may_write_results(folder: Path, yes: bool) -> bool:
    files = [folder / RESULTS_FILE, folder / EXCEPTIONS_FILE]
    existing = [relative(file) for file in files if file.exists()]
    return not existing or agrees(f"Overwrite {' and '.join(existing)}?", yes)


def _select_pages(project: Project, paths: tuple[str, ...], *, for_claude: bool) -> list[Page]:
    """Return the pages at the paths, and their includes. Confidential ones are withheld from Claude."""
    pages = []
    for path in dict.fromkeys(paths):
        pages += [_read_standard_input()] if path == _STDIN else pages_at(project, path)
    if not paths:
        pages = [project.page(file) for file in engine.select_files(project.site)]
    pages = with_included(project, pages)

    withheld = confidential_files(project, pages) if for_claude else set()
    for page in pages:
        if page.file in withheld:
            say(f"Skipped {relative(page.file)}: {_why_withheld(page)}.", err=True)
    pages = [page for page in pages if page.file not in withheld]
    if not pages:
        raise FactcheckError("there is no page to verify")
    return pages


def _why_withheld(page: Page) -> str:
    try:
        page.read_options()
    except FactcheckError as error:
        return f"its options cannot be read, so it may be confidential: {error}"
    return "a confidential page goes only to `--judge local`"


def _read_standard_input() -> Page:
    data = sys.stdin.buffer.read(limits.PAGE_BYTES + 1)
    if not data.strip() or len(data) > limits.PAGE_BYTES:
        megabytes = limits.PAGE_BYTES // limits.MEGABYTE
        raise FactcheckError(f"standard input is empty, or larger than {megabytes} MB")
    return Page.parse(absolute("stdin"), decode(data).text)


def _choose_ledger(project: Project, pages: list[Page], *, has_stdin: bool) -> Ledger:
    if not has_stdin and all(is_in_repository(project, page.file) for page in pages):
        return committed_ledger(project)
    ledger = scratch_ledger(project)
    say(f"Not all of this text is in the repository, so its verdicts go to {relative(ledger.folder)}.")
    return ledger


def _choose_research(ledger: Ledger, pages: list[PageClaims], code: bool, since: str | None) -> Research:
    if not code:
        return WebResearch(ledger, pages)
    if not since:
        return CodeResearch(ledger)
    change = Change(ledger.project, since)
    return CodeResearch(ledger, find_affected(change, [page_claims.page for page_claims in pages]))
