"""The command line: arguments and prompts only."""

import atexit
import gc
import io
import sys
import traceback
from importlib import import_module
from typing import Any

import click

from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.output.text import printable

# Each is a module here, with a click command of the same name.
_COMMANDS = ("check", "get", "baseline", "apply", "accept", "verify", "review", "export", "audit")


class _Commands(click.Group):
    """Imports a command on use, and keeps exit 0 and exit 1 for runs that reached a result."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f".{cmd_name}", __name__), cmd_name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        gc.set_threshold(1_000_000)  # A run builds many objects and drops few, so collecting only costs.
        atexit.register(gc.freeze)  # And most of all at the end.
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
        raise SystemExit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-factcheck")
def main() -> None:
    """Tests for the facts in your docs.

    Exit 0: nothing at `warn` or above. Exit 1: findings. Exit 2: could not run.
    """
