import click

from ..errors import FactcheckError


@click.command()
def export() -> None:
    """Not built yet."""
    raise FactcheckError("`export` is not built yet")
