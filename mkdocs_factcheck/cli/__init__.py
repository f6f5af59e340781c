"""The command line: arguments and prompts only."""

import gc
import io
import sys
import traceback
from importlib import import_module
from typing import Any

import click

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.text import printable

# Each name is a module of this package, with a click command of the same name.
_COMMANDS = ("check", "get", "baseline", "apply", "accept", "verify", "review", "export", "audit")
_COULD_NOT_RUN = 2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000


class _CommandGroup(click.Group):
    """Loads the commands, and keeps exit codes 0 and 1 for runs that reached a result."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import only the command that runs. Importing all would slow the start of `check` by a fifth."""
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        _escape_unencodable_output()
        # A run builds many objects and drops few, so frequent garbage collection only costs time.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        try:
            return super().invoke(ctx)
        except (click.UsageError, click.exceptions.Exit):
            raise
        except FactcheckError as error:
            click.echo(f"error: {printable(str(error))}", err=True)
        except (click.Abort, KeyboardInterrupt):
            click.echo("\nInterrupted.", err=True)
        except BrokenPipeError:
            pass
        except Exception:  # noqa: BLE001 - A crash must not look like a result.
            traceback.print_exc()
            click.echo("error: mkdocs-factcheck crashed; please report the lines above", err=True)
        raise SystemExit(_COULD_NOT_RUN)


def _escape_unencodable_output() -> None:
    """Print an escape sequence for a character that the terminal's encoding lacks, instead of failing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@click.group(cls=_CommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-factcheck")
def main() -> None:
    """Tests for the facts in your docs.

    Exit 0: nothing at `warn` or above. Exit 1: findings. Exit 2: could not run.
    """
