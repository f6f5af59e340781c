from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click

from ..errors import FactcheckError, SourceError
from ..findings import relative
from ..project import Project
from ..site import load_site
from ..sources.files import read_text
from ..wording import counted
from .common import FILE, config_option, has_terminal, say

if TYPE_CHECKING:
    from ..claims.desk import Desk
    from ..claims.ledger import Ledger
    from ..claims.records import Claim
    from ..claims.sheet import Sheet
    from ..judges.terms import Category, Stance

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
    from ..claims.ledger import ledger_of

    with Project(load_site(config_file), is_partial=True) as project:
        yield ledger_of(project)


@contextmanager
def _desk(config_file: Path | None, by: str | None) -> Iterator[Desk]:
    from ..claims.desk import Desk

    with _ledger(config_file) as ledger:
        with suppress(SourceError):
            by = by or ledger.project.repository.run("config", "user.name")
        if not (editor := (by or "").strip()):
            raise FactcheckError("the ledger records who reviews; give --by NAME, or set git's user.name")
        yield Desk(ledger, editor)


def _sheets(ledger: Ledger, paths: tuple[Path, ...]) -> list[Sheet]:
    from ..claims.scope import pages_at, readable_pages, with_included

    project = ledger.project
    named = with_included(project, (page for path in paths for page in pages_at(project, path)))
    pages = named if paths else readable_pages(project, ledger.page_files())
    return [ledger.sheet(page) for page in pages if ledger.concerns(page)]


def _headline(claim: Claim) -> str:
    from ..claims.grounding import rate

    rating = rate(claim)
    return f"{claim.id}  {claim.decision}, {rating.verdict} ({rating.confidence}): {claim.text}"


def _show(claim: Claim) -> None:
    from ..claims.grounding import rate

    rating = rate(claim)
    say(f"  {claim.sentence}")
    if claim.text != claim.sentence:
        say(f"  claim: {claim.text}")
    if claim.speaker:
        say(f"  speaker: {claim.speaker}")
    say(f"  verdict: {rating.verdict}, {rating.confidence} confidence. {rating.grounding.assessment}")
    for assumption in rating.grounding.missing_assumptions:
        say(f"    assumes: {assumption}")
    for name, each in claim.passes.items():
        say(f"  {'single local pass' if each.local else name}: {each.verdict}. {each.reasoning}")
        for exhibit in each.evidence:
            say(f'    {exhibit.stance}: "{exhibit.quote}" ({exhibit.url})')
        for lead in each.leads:
            say(f"    only a lead: {lead.url} ({lead.problem})")
    for exhibit in (exhibit for exhibit in claim.exhibits if exhibit.added_by):
        say(f'  from {exhibit.added_by}, {exhibit.stance}: "{exhibit.quote}" ({exhibit.url})')


@review.command()
@_paths_argument
@_editor_options
def walk(paths: tuple[Path, ...], config_file: Path | None, by: str | None) -> None:
    """Show each unreviewed claim, and ask for a decision."""
    if not has_terminal():
        raise FactcheckError("there is no terminal to ask; use `review list` and `review approve ID`")
    with _desk(config_file, by) as desk:
        places = [place for sheet in _sheets(desk.ledger, paths) for place in sheet.first_places()]
        waiting = [(statement, claim) for statement, claim in places if not claim.review]
        decided = 0
        for number, (statement, claim) in enumerate(waiting, 1):
            say(f"[{number}/{len(waiting)}] {statement.span}  {claim.id}")
            _show(claim)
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
    say(f"Reviewed {counted(decided, 'claim')}; {len(waiting) - decided} left.")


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
    from ..claims.grounding import rate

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
        say(f"{path}:{line or 'gone'}  {_headline(claim)}")
    waiting = sum(bool(line and not claim.review) for _, line, claim in rows)
    say(f"{counted(len(rows), 'claim')}, {waiting} unreviewed.")


def _decision(name: str, decision: Literal["approved", "rejected"], summary: str) -> None:
    @review.command(name, help=summary)
    @click.argument("ids", nargs=-1, required=True)
    @_note_option
    @_editor_options
    def decide(ids: tuple[str, ...], note: str, config_file: Path | None, by: str | None) -> None:
        with _desk(config_file, by) as desk:
            for claim in desk.decide(list(ids), decision, note):
                say(_headline(claim))


_decision("approve", "approved", "Let claims stand as they are.")
_decision("reject", "rejected", "Rule that claims have to leave their page.")


@review.command()
@click.argument("path", type=FILE)
@click.argument("text")
@click.option(
    "--category",
    type=click.Choice(["quantitative", "citation", "scientific", "historical", "definitional"]),
    default="citation",
)
@click.option("--speaker", default="", metavar="NAME", help="Whose statement it is.")
@_editor_options
def add(
    path: Path, text: str, category: Category, speaker: str, config_file: Path | None, by: str | None
) -> None:
    """Make a claim of TEXT, which are words from one sentence of the page."""
    from ..claims.scope import page_at

    with _desk(config_file, by) as desk:
        say(_headline(desk.add(page_at(desk.ledger.project, path), text, category, speaker.strip())))


@review.command()
@click.argument("claim_id", metavar="ID")
@click.argument("source")
@click.option("--quote", default="", help="The words in the source; for an image, what it shows.")
@click.option(
    "--stance",
    type=click.Choice(["supports", "contradicts", "mischaracterized", "neutral"]),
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
    say(_headline(claim))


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
        say(_headline(desk.log_detector(claim_id, tool, stance, result)))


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
