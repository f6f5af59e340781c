"""The options and prompts that commands share."""

import sys
from pathlib import Path

import click

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.text import printable

FILE = click.Path(path_type=Path, exists=True, dir_okay=False)

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(path_type=Path),
    help="The site's config; by default mkdocs.yml in this folder.",
)
target_option = click.option(
    "--target", "targets", metavar="ID", multiple=True, help="Only this fact. May be repeated."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def say(text: str = "", *, err: bool = False) -> None:
    """Print one line, in which nothing from a page or a source can act on the terminal."""
    click.echo(printable(text), err=err)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def agrees(question: str, yes: bool) -> bool:
    if not yes and not has_terminal():
        raise FactcheckError(f"there is no terminal to ask: {question} Give --yes to agree")
    return yes or click.confirm(question)


def show_progress(done: int, total: int, what: str = "Fetching sources") -> None:
    """Keep a counter on one line of the terminal, and clear it at the end."""
    if sys.stderr.isatty():
        click.echo("\r\x1b[K" + (f"{what}: {done} of {total}" if done < total else ""), err=True, nl=False)
