from __future__ import annotations

import sys
import traceback
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from mkdocs_factcheck.cli.common import config_option, has_terminal, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, digest
from mkdocs_factcheck.output.audit import Ending, inert, render_json, render_text
from mkdocs_factcheck.project import Project

if TYPE_CHECKING:
    from mkdocs_factcheck.plans.model import Audit


class _Audit(click.Command):
    """Scripts read the last two lines, so even a mistyped option has to end with them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        as_json = "--format=json" in args or ("--format", "json") in pairwise(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            say(self.get_usage(ctx), err=True)
            _end(Ending(reason=error.format_message()), as_json=as_json)


@click.command(cls=_Audit)
@click.argument("plan", type=click.Path(path_type=Path))
@config_option
@click.option("--base", metavar="REF", help="Audit REF...HEAD. By default, the main branch.")
@click.option("--judge", type=click.Choice(["claude"]), help="Let a model judge what code cannot settle.")
@click.option("--section", type=click.Path(path_type=Path), help="Your own judging text, which is pinned.")
@click.option("--repin", is_flag=True, help="Show how the judging text changed, and ask whether to pin it.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def audit(output_format: str, **given: Any) -> None:
    """Hold the items of PLAN against the diff of this branch.

    Exit 0: all are delivered. Exit 1: drift. Exit 2: could not run.
    """
    try:
        ending = Ending(_run(**given))
    except FactcheckError as error:
        ending = Ending(reason=str(error))
    except (click.Abort, KeyboardInterrupt):
        ending = Ending(reason="interrupted")
    except Exception as error:  # noqa: BLE001 - A crash must not look like a result.
        for line in traceback.format_exc().splitlines():
            say(inert(line), err=True)
        ending = Ending(
            reason=f"mkdocs-factcheck crashed ({type(error).__name__}); please report the lines above"
        )
    _end(ending, as_json=output_format == "json")


def _end(ending: Ending, *, as_json: bool) -> NoReturn:
    if as_json:
        click.echo(ending.verdict_line, err=True)
    click.echo(render_json(ending) if as_json else render_text(ending))
    raise SystemExit(ending.exit_code)


def _run(
    plan: Path,
    config_file: Path | None,
    base: str | None,
    judge: str | None,
    section: Path | None,
    repin: bool,
) -> Audit:
    # Imported here, so that `--help` stays quick and a broken install still ends with a verdict.
    from mkdocs_factcheck.plans.audit import audit_branch

    if repin and not section:
        raise FactcheckError("`--repin` needs the file to pin: add `--section FILE`")
    with Project(load_site(config_file)) as project:
        guidance = _guidance(project.root, absolute(section), repin=repin) if section else ""
        if not judge:
            result = audit_branch(project, absolute(plan), base)
            unused = ["The judging text was not used, since there is no `--judge`."] if section else []
            return replace(result, notes=(*result.notes, *unused))
        from mkdocs_factcheck.plans.judging import PlanJudge

        claude = PlanJudge(project, guidance)
        result = audit_branch(project, absolute(plan), base, claude)
        return replace(result, notes=(*result.notes, *claude.notes))


def _guidance(root: Path, file: Path, *, repin: bool) -> str:
    from mkdocs_factcheck.plans.pins import JudgingText

    section = JudgingText.read(root, file)
    if not section.is_pinned():
        if not repin:
            raise section.refusal()
        _confirm(changes := section.changes())
        section.pin(changes)
        say("Pinned. Commit the pin with the text.", err=True)
    return section.text


def _confirm(changes: list[str]) -> None:
    """A piped `yes` would confirm a diff that nobody saw, so with no terminal it takes the diff's code."""
    for line in changes:
        say(inert(line), err=True)
    if has_terminal():
        if not click.confirm("Pin this text?", err=True):
            raise FactcheckError("pin mismatch: the change was not confirmed")
        return
    code = digest(*changes)[:12]
    if sys.stdin is None or sys.stdin.readline().strip() != code:
        raise FactcheckError(f"pin mismatch: to confirm the diff above, use a terminal, or pipe in {code}")
