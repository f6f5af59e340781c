import click

from ..output.audit import Ending, render_text


@click.command()
@click.argument("plan")
def audit(plan: str) -> None:
    """Hold the items of PLAN against the diff of this branch."""
    click.echo(render_text(Ending(reason="the audit is not built yet")))
    raise SystemExit(2)
