"""The options and prompts that commands share."""

import sys
from pathlib import Path

import click

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.text import printable

_CLEAR_LINE = "\r\x1b[K"

FILE = click.Path(path_type=Path, exists=True, dir_okay=False)

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(path_type=Path),
    help="The site's config; by default the one in this folder, or the only one in a subfolder.",
)
target_option = click.option(
    "--target", "targets", metavar="ID", multiple=True, help="Only this fact. May be repeated."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def say(text: str = "", *, err: bool = False) -> None:
    """Print one line, made safe so that text from a page or a source cannot control the terminal."""
    click.echo(printable(text), err=err)


def has_terminal() -> bool:
    """Whether a person can answer a prompt."""
    return sys.stdin is not None and sys.stdin.isatty()


def agrees(question: str, yes: bool) -> bool:
    """Ask a yes-or-no question, unless `--yes` has answered it."""
    if yes:
        return True
    if not has_terminal():
        raise FactcheckError(f"there is no terminal to ask: {question} Pass --yes to agree")
    return click.confirm(question)


def show_progress(done: int, total: int, what: str = "Fetching sources") -> None:
    """Keep a counter on one line of the terminal, and clear it at the end."""
    if not sys.stderr.isatty():
        return
    counter = f"{what}: {done} of {total}" if done < total else ""
    click.echo(_CLEAR_LINE + counter, err=True, nl=False)
