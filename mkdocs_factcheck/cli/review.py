"""`review`: decide on verified claims, add evidence, and record corrections."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args

import click

from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.ledger import Ledger, committed_ledger
from mkdocs_factcheck.claims.page_claims import PageClaims
from mkdocs_factcheck.claims.page_selection import page_at, pages_at, readable_pages, with_included
from mkdocs_factcheck.claims.records import Claim, Decision
from mkdocs_factcheck.claims.review_actions import ReviewActions
from mkdocs_factcheck.cli.common import FILE, config_option, has_terminal, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Category, Stance
from mkdocs_factcheck.output.claim_text import claim_details, claim_headline
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS_WITH_VALUES = ("-f", "--config-file", "--by")
# Python decodes the invalid bytes of an argument as surrogates.
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECISION_BY_KEY: dict[str, Decision] = {"a": "approved", "r": "rejected"}

_paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path, exists=True))
_note_option = click.option("--note", default="", help="A remark to keep with the decision.")


def _editor_options(command: F) -> F:
    by_option = click.option("--by", metavar="NAME", help="Who does this; by default git's user.name.")
    return config_option(by_option(command))


class _ReviewGroup(click.Group):
    """Runs `walk` if no subcommand is named. Options may come first, as in `review -f x.yml list`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(_SURROGATE.search(arg) for arg in args):
            raise click.UsageError("an argument is not UTF-8 text, so the ledger cannot keep it", ctx)
        position = 0
        while position < len(args) and args[position] in _OPTIONS_WITH_VALUES:
            position += 2
        asks_for_help = bool(args) and args[0] in ctx.help_option_names
        if position < len(args) and args[position] in self.commands:
            args = [args[position], *args[:position], *args[position + 1 :]]
        elif not asks_for_help:
            args = ["walk", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ReviewGroup)
def review() -> None:
    """Approve or reject verified claims, add evidence, and correct.

    With no subcommand, walk through the unreviewed claims.
    """


@contextmanager
def _open_ledger(config_file: Path | None) -> Iterator[Ledger]:
    with Project(load_site(config_file), is_partial=True) as project:
        yield committed_ledger(project)


@contextmanager
def _open_actions(config_file: Path | None, by: str | None) -> Iterator[ReviewActions]:
    with _open_ledger(config_file) as ledger:
        editor = by or ""
        if not editor:
            with suppress(SourceError):
                editor = ledger.project.repository.run("config", "user.name")
        if not editor.strip():
            raise FactcheckError("the ledger records who reviews; give --by NAME, or set git's user.name")
        yield ReviewActions(ledger, editor.strip())


def _load_pages(ledger: Ledger, paths: tuple[Path, ...]) -> list[PageClaims]:
    """Return the claims of the pages at these paths, or with no paths those of all pages."""
    project = ledger.project
    if paths:
        pages = with_included(project, [page for path in paths for page in pages_at(project, path)])
    else:
        pages = list(readable_pages(project, ledger.page_files()))
    return [ledger.claims_for(page) for page in pages if ledger.may_have_claims_for(page)]


@review.command()
@_paths_argument
@_editor_options
def walk(paths: tuple[Path, ...], config_file: Path | None, by: str | None) -> None:
    """Show each unreviewed claim, and ask for a decision."""
    if not has_terminal():
        raise FactcheckError("there is no terminal to ask; use `review list` and `review approve ID`")
    with _open_actions(config_file, by) as actions:
        pages = _load_pages(actions.ledger, paths)
        decided = _ask_about_each(actions, pages)
    left = sum(not claim.review for page_claims in pages for claim in page_claims.claims_in_page())
    say(f"Reviewed {pluralize(decided, 'claim')}; {left} left.")


def _ask_about_each(actions: ReviewActions, pages: list[PageClaims]) -> int:
    """Ask about the unreviewed claims until the editor quits, and return how many were decided."""
    waiting = []
    for page_claims in pages:
        waiting += [(page_claims, placed) for placed in page_claims.first_places() if not placed.claim.review]
    choices = click.Choice(["a", "r", "s", "q"], case_sensitive=False)
    decided = 0
    for number, (page_claims, placed) in enumerate(waiting, 1):
        # Each decision reloads the page's claims, including other commands' changes.
        claim = page_claims.claims.get(placed.claim.id)
        if claim is None or claim.review:
            continue
        say(f"[{number}/{len(waiting)}] {placed.statement.span}  {claim.id}")
        for line in claim_details(claim):
            say(line)
        choice = click.prompt("Approve, reject, skip or quit?", type=choices, default="s")
        if choice == "q":
            break
        if choice in _DECISION_BY_KEY:
            try:
                actions.decide([claim.id], _DECISION_BY_KEY[choice], "")
                decided += 1
            except FactcheckError as error:
                say(f"error: {error}", err=True)
        say()
    return decided


class _ListedClaim(NamedTuple):
    """A row of `review list`. `line` is None if the page no longer makes the claim."""

    path: str
    line: int | None
    claim: Claim

    def as_json(self) -> dict[str, object]:
        rating = rate(self.claim)
        return {
            "id": self.claim.id,
            "path": self.path,
            "line": self.line,
            "text": self.claim.text,
            "human_review": self.claim.decision,
            "verdict": rating.verdict,
            "confidence": rating.confidence,
        }


def _list_page(page_claims: PageClaims, with_gone: bool) -> list[_ListedClaim]:
    path = relative(page_claims.page.file)
    places = page_claims.first_places()
    listed = [_ListedClaim(path, statement.span.line, claim) for statement, claim in places]
    if with_gone:
        in_page = {row.claim.id for row in listed}
        gone = [claim for claim in page_claims.claims.values() if claim.id not in in_page]
        listed += [_ListedClaim(path, None, claim) for claim in gone]
    return listed


@review.command("list")
@_paths_argument
@config_option
@click.option(
    "--all", "with_gone", is_flag=True, help="Also the claims whose sentence was edited or removed."
)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def list_claims(
    paths: tuple[Path, ...], config_file: Path | None, with_gone: bool, output_format: str
) -> None:
    """List the claims, with their ids."""
    with _open_ledger(config_file) as ledger:
        pages = _load_pages(ledger, paths)
    rows = [row for page_claims in pages for row in _list_page(page_claims, with_gone)]
    if output_format == "json":
        click.echo(json.dumps({"schema": 1, "claims": [row.as_json() for row in rows]}, indent=2))
        return
    for row in rows:
        say(f"{row.path}:{row.line or 'gone'}  {claim_headline(row.claim)}")
    unreviewed = sum(row.line is not None and not row.claim.review for row in rows)
    say(f"{pluralize(len(rows), 'claim')}, {unreviewed} unreviewed.")


def _add_decision_command(name: str, decision: Decision, summary: str) -> None:
    @review.command(name, help=summary)
    @click.argument("ids", nargs=-1, required=True)
    @_note_option
    @_editor_options
    def decide(ids: tuple[str, ...], note: str, config_file: Path | None, by: str | None) -> None:
        with _open_actions(config_file, by) as actions:
            for claim in actions.decide(list(ids), decision, note):
                say(claim_headline(claim))


_add_decision_command("approve", "approved", "Accept claims as they are.")
_add_decision_command("reject", "rejected", "Require that claims leave their page.")


@review.command()
@click.argument("path", type=FILE)
@click.argument("text")
@click.option("--category", type=click.Choice(get_args(Category)), default="citation")
@click.option("--speaker", default="", metavar="NAME", help="Whose statement it is.")
@_editor_options
def add(
    path: Path, text: str, category: Category, speaker: str, config_file: Path | None, by: str | None
) -> None:
    """Add TEXT, taken from one sentence of the page, as a claim."""
    with _open_actions(config_file, by) as actions:
        page = page_at(actions.ledger.project, path)
        say(claim_headline(actions.add(page, text, category, speaker.strip())))


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("source")
@click.option("--quote", default="", help="The words in the source; for an image, what it shows.")
@click.option(
    "--stance",
    type=click.Choice(get_args(Stance)),
    help="What it does to the claim. By default a quote supports it, and an image is neutral.",
)
@click.option("--primary", is_flag=True, help="The source is the origin, not a report of it.")
@click.option("--trust", type=FILE, help="The certificates (PEM) under which an image's signer is trusted.")
@_editor_options
def attach(
    claim_id: str,
    source: str,
    quote: str,
    stance: Stance | None,
    primary: bool,
    trust: Path | None,
    config_file: Path | None,
    by: str | None,
) -> None:
    """Save a URL or a file as evidence on a claim."""
    with _open_actions(config_file, by) as actions:
        claim = actions.attach(claim_id, source, quote, stance, "primary" if primary else "secondary", trust)
    say(f'Attached: "{claim.attachments[-1].quote}"')
    say(claim_headline(claim))


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("tool")
@click.argument("result")
@click.option("--stance", type=click.Choice(["supports", "contradicts", "neutral"]), required=True)
@_editor_options
def detector(
    claim_id: str, tool: str, result: str, stance: Stance, config_file: Path | None, by: str | None
) -> None:
    """Log the RESULT of an outside detector. Results count only if two or more agree."""
    with _open_actions(config_file, by) as actions:
        say(claim_headline(actions.log_detector(claim_id, tool, stance, result)))


@review.command()
@click.argument("claim_id", metavar="ID")
@click.option("--to", default="", metavar="NAME", help="Who was asked; by default the claim's speaker.")
@click.option("--offered", type=click.DateTime(["%Y-%m-%d"]), help="When; by default today.")
@click.option("--answer", default="", help="What they said.")
@click.option("--answer-file", type=FILE, help="A text file with what they said.")
@click.option("--no-answer", is_flag=True, help="They did not answer.")
@_editor_options
def respond(
    claim_id: str,
    to: str,
    offered: datetime | None,
    answer: str,
    answer_file: Path | None,
    no_answer: bool,
    config_file: Path | None,
    by: str | None,
) -> None:
    """Log that a speaker was offered a response, and what came of it."""
    answers_given = [given for given in (answer, answer_file, no_answer) if given]
    if len(answers_given) > 1:
        raise click.UsageError("give only one of --answer, --answer-file and --no-answer")
    if answer_file:
        answer = read_text(answer_file)
    offered_on = offered.date() if offered else None
    with _open_actions(config_file, by) as actions:
        claim = actions.log_response(claim_id, to.strip(), offered_on, answer.strip(), no_answer)
    say(f"Logged: {claim.all_evidence[-1].quote}")


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("text")
@click.option("--show", is_flag=True, help="Show the note at the foot of the page.")
@_editor_options
def correct(claim_id: str, text: str, show: bool, config_file: Path | None, by: str | None) -> None:
    """Record that the sentence with TEXT corrects an old claim."""
    with _open_actions(config_file, by) as actions:
        correction = actions.correct(claim_id, text, show=show)
    say(correction.note)
    say(f"The new record is {', '.join(correction.new)}.")
