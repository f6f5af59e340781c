import click

from ..errors import FactcheckError


@click.command()
def review() -> None:
    """Not built yet."""
    raise FactcheckError("`review` is not built yet")
