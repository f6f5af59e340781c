import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from mkdocs_factcheck.claims.desk import Desk
from mkdocs_factcheck.claims.grounding import rate
from mkdocs_factcheck.claims.ledger import Ledger, ledger_of
from mkdocs_factcheck.claims.records import Claim, Decision
from mkdocs_factcheck.claims.scope import page_at, pages_at, readable_pages, with_included
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.cli.common import FILE, config_option, has_terminal, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.files import read_text
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.llm.terms import Category, Stance
from mkdocs_factcheck.output.claim_text import details, headline
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize

F = TypeVar("F", bound=Callable[..., Any])

_paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path, exists=True))
_note_option = click.option("--note", default="", help="A remark to keep with the decision.")


def _editor_options(command: F) -> F:
    by_option = click.option("--by", metavar="NAME", help="Who does this; by default git's user.name.")
    return config_option(by_option(command))


class _Review(click.Group):
    """With no subcommand, it walks. Options may come before the subcommand, as in `review -f x.yml list`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any("\ud800" <= sign <= "\udfff" for arg in args for sign in arg):
            raise click.UsageError("an argument is not UTF-8 text, so the ledger cannot keep it", ctx)
        skipped = 0
        while args[skipped : skipped + 1] in (["-f"], ["--config-file"], ["--by"]):
            skipped += 2
        if skipped < len(args) and args[skipped] in self.commands:
            args = [args[skipped], *args[:skipped], *args[skipped + 1 :]]
        elif not set(args[:1]) & set(ctx.help_option_names):
            args = ["walk", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Review)
def review() -> None:
    """Approve or reject verified claims, add evidence, and correct.

    With no subcommand, walk through the unreviewed claims.
    """


@contextmanager
def _ledger(config_file: Path | None) -> Iterator[Ledger]:
    with Project(load_site(config_file), is_partial=True) as project:
        yield ledger_of(project)


@contextmanager
def _desk(config_file: Path | None, by: str | None) -> Iterator[Desk]:
    with _ledger(config_file) as ledger:
        with suppress(SourceError):
            by = by or ledger.project.repository.run("config", "user.name")
        if not (editor := (by or "").strip()):
            raise FactcheckError("the ledger records who reviews; give --by NAME, or set git's user.name")
        yield Desk(ledger, editor)


def _sheets(ledger: Ledger, paths: tuple[Path, ...]) -> list[Sheet]:
    project = ledger.project
    named = with_included(project, (page for path in paths for page in pages_at(project, path)))
    pages = named if paths else readable_pages(project, ledger.page_files())
    return [ledger.sheet(page) for page in pages if ledger.concerns(page)]


@review.command()
@_paths_argument
@_editor_options
def walk(paths: tuple[Path, ...], config_file: Path | None, by: str | None) -> None:
    """Show each unreviewed claim, and ask for a decision."""
    if not has_terminal():
        raise FactcheckError("there is no terminal to ask; use `review list` and `review approve ID`")
    with _desk(config_file, by) as desk:
        waiting = [
            (sheet, statement, claim.id)
            for sheet in _sheets(desk.ledger, paths)
            for statement, claim in sheet.first_places()
            if not claim.review
        ]
        decided = 0
        for number, (sheet, statement, claim_id) in enumerate(waiting, 1):
            # Each decision brings the sheet up to date with what others have done.
            if (claim := sheet.claims.get(claim_id)) is None or claim.review:
                continue
            say(f"[{number}/{len(waiting)}] {statement.span}  {claim.id}")
            for line in details(claim):
                say(line)
            choices = click.Choice(["a", "r", "s", "q"], case_sensitive=False)
            choice = click.prompt("Approve, reject, skip or quit?", type=choices, default="s")
            if choice == "q":
                break
            try:
                if choice != "s":
                    decided += len(desk.decide([claim.id], "approved" if choice == "a" else "rejected", ""))
            except FactcheckError as error:
                say(f"error: {error}", err=True)
            say()
    sheets = {sheet for sheet, _, _ in waiting}
    left = sum(not claim.review for sheet in sheets for claim in sheet.live())
    say(f"Reviewed {pluralize(decided, 'claim')}; {left} left.")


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
    rows: list[tuple[str, int | None, Claim]] = []
    with _ledger(config_file) as ledger:
        for sheet in _sheets(ledger, paths):
            lines = {claim.id: statement.span.line for statement, claim in sheet.first_places()}
            listed = dict.fromkeys([*lines, *(sheet.claims if with_gone else ())])
            rows += [(relative(sheet.page.file), lines.get(each), sheet.claims[each]) for each in listed]
    if output_format == "json":
        claims = [
            {"id": claim.id, "path": path, "line": line, "text": claim.text, "human_review": claim.decision}
            | rate(claim).model_dump(exclude={"grounding"})
            for path, line, claim in rows
        ]
        click.echo(json.dumps({"schema": 1, "claims": claims}, indent=2))
        return
    for path, line, claim in rows:
        say(f"{path}:{line or 'gone'}  {headline(claim)}")
    waiting = sum(bool(line and not claim.review) for _, line, claim in rows)
    say(f"{pluralize(len(rows), 'claim')}, {waiting} unreviewed.")


def _decision(name: str, decision: Decision, summary: str) -> None:
    @review.command(name, help=summary)
    @click.argument("ids", nargs=-1, required=True)
    @_note_option
    @_editor_options
    def decide(ids: tuple[str, ...], note: str, config_file: Path | None, by: str | None) -> None:
        with _desk(config_file, by) as desk:
            for claim in desk.decide(list(ids), decision, note):
                say(headline(claim))


_decision("approve", "approved", "Let claims stand as they are.")
_decision("reject", "rejected", "Rule that claims have to leave their page.")


@review.command()
@click.argument("path", type=FILE)
@click.argument("text")
@click.option("--category", type=click.Choice(get_args(Category)), default="citation")
@click.option("--speaker", default="", metavar="NAME", help="Whose statement it is.")
@_editor_options
def add(
    path: Path, text: str, category: Category, speaker: str, config_file: Path | None, by: str | None
) -> None:
    """Make a claim of TEXT, which are words from one sentence of the page."""
    with _desk(config_file, by) as desk:
        say(headline(desk.add(page_at(desk.ledger.project, path), text, category, speaker.strip())))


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
    with _desk(config_file, by) as desk:
        claim = desk.attach(claim_id, source, quote, stance, "primary" if primary else "secondary", trust)
    say(f'Attached: "{claim.attachments[-1].quote}"')
    say(headline(claim))


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("tool")
@click.argument("result")
@click.option("--stance", type=click.Choice(["supports", "contradicts", "neutral"]), required=True)
@_editor_options
def detector(
    claim_id: str, tool: str, result: str, stance: Stance, config_file: Path | None, by: str | None
) -> None:
    """Log the RESULT of an outside detector. It takes two that agree."""
    with _desk(config_file, by) as desk:
        say(headline(desk.log_detector(claim_id, tool, stance, result)))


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
    if sum(map(bool, (answer, answer_file, no_answer))) > 1:
        raise click.UsageError("give only one of --answer, --answer-file and --no-answer")
    answer = (read_text(answer_file) if answer_file else answer).strip()
    with _desk(config_file, by) as desk:
        claim = desk.log_response(
            claim_id, to.strip(), offered.date() if offered else None, answer, no_answer
        )
    say(f"Logged: {claim.exhibits[-1].quote}")


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("text")
@click.option("--show", is_flag=True, help="Show the note at the foot of the page.")
@_editor_options
def correct(claim_id: str, text: str, show: bool, config_file: Path | None, by: str | None) -> None:
    """Record that the sentence with TEXT corrects an old claim."""
    with _desk(config_file, by) as desk:
        correction = desk.correct(claim_id, text, show=show)
    say(correction.note)
    say(f"The new record is {', '.join(correction.new)}.")
