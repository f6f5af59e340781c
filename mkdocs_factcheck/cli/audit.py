"""`audit`: compare a plan with the diff of a branch."""

import sys
import traceback
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

import click

from mkdocs_factcheck.cli.common import config_option, has_terminal, say
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.files import absolute, digest
from mkdocs_factcheck.output.audit import AuditRun, escape, render_json, render_text
from mkdocs_factcheck.plans.audit import audit_branch
from mkdocs_factcheck.plans.judge import PlanJudge
from mkdocs_factcheck.plans.model import Audit
from mkdocs_factcheck.plans.pins import JudgingText
from mkdocs_factcheck.project import Project


class _AuditCommand(click.Command):
    """Ends a usage error with the usual last two lines, since scripts read them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        as_json = "--format=json" in args or ("--format", "json") in pairwise(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            say(self.get_usage(ctx), err=True)
            _print_and_exit(AuditRun(reason=error.format_message()), as_json=as_json)


@click.command(cls=_AuditCommand)
@click.argument("plan", type=click.Path(path_type=Path))
@config_option
@click.option("--base", metavar="REF", help="Audit REF...HEAD. By default, the main branch.")
@click.option("--judge", type=click.Choice(["claude"]), help="Let a model judge what code cannot decide.")
@click.option("--section", type=click.Path(path_type=Path), help="Your own judging text, which is pinned.")
@click.option("--repin", is_flag=True, help="Show how the judging text changed, and ask whether to pin it.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def audit(output_format: str, **arguments: Any) -> None:
    """Compare the items of PLAN with the diff of this branch.

    Exit 0: all are delivered. Exit 1: drift. Exit 2: could not run.
    """
    try:
        run = AuditRun(_run_audit(**arguments))
    except FactcheckError as error:
        run = AuditRun(reason=str(error))
    except (click.Abort, KeyboardInterrupt):
        run = AuditRun(reason="interrupted")
    except Exception as error:  # noqa: BLE001 - A crash must not look like a result.
        for line in traceback.format_exc().splitlines():
            say(escape(line), err=True)
        reason = f"mkdocs-factcheck crashed ({type(error).__name__}); please report the lines above"
        run = AuditRun(reason=reason)
    _print_and_exit(run, as_json=output_format == "json")


def _print_and_exit(run: AuditRun, *, as_json: bool) -> NoReturn:
    if as_json:
        click.echo(run.verdict_line, err=True)
        click.echo(render_json(run))
    else:
        click.echo(render_text(run))
    raise SystemExit(run.exit_code)


def _run_audit(
    plan: Path,
    config_file: Path | None,
    base: str | None,
    judge: str | None,
    section: Path | None,
    repin: bool,
) -> Audit:
    if repin and not section:
        raise FactcheckError("`--repin` needs the file to pin: add `--section FILE`")
    with Project(load_site(config_file)) as project:
        guidance = _read_pinned_text(project.root, absolute(section), repin=repin) if section else ""
        result = audit_branch(project, absolute(plan), base, PlanJudge(project, guidance) if judge else None)
    if section and not judge:
        note = "The judging text was not used, since there is no `--judge`."
        return replace(result, notes=(*result.notes, note))
    return result


def _read_pinned_text(root: Path, file: Path, *, repin: bool) -> str:
    """Return the judging text. If it is not pinned, raise, or with `repin` ask the user to pin it."""
    judging_text = JudgingText.read(root, file)
    if not judging_text.is_pinned():
        if not repin:
            raise judging_text.mismatch_error()
        diff = judging_text.diff()
        _confirm(diff)
        judging_text.pin(diff)
        say("Pinned. Commit the pin with the text.", err=True)
    return judging_text.text


def _confirm(diff: list[str]) -> None:
    """Show the diff, and raise FactcheckError unless the user confirms it.

    Without a terminal, the diff's hash must be piped in, since a piped `yes` would confirm it unseen.
    """
    for line in diff:
        say(escape(line), err=True)
    if has_terminal():
        if not click.confirm("Pin this text?", err=True):
            raise FactcheckError("pin mismatch: the change was not confirmed")
        return
    code = digest(*diff)[:12]
    if sys.stdin is None or sys.stdin.readline().strip() != code:
        raise FactcheckError(f"pin mismatch: to confirm the diff above, use a terminal, or pipe in {code}")
