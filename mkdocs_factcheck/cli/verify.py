import click

from ..errors import FactcheckError


@click.command()
def verify() -> None:
    """Not built yet."""
    raise FactcheckError("`verify` is not built yet")
