"""The command line of the made-up product that the example manual describes."""

import click


@click.group()
def main() -> None:
    """Watch web sites."""


@main.command()
@click.option("--port", default=8400)
@click.option("--workers", default=4)
@click.option("--log-level", type=click.Choice(["debug", "info", "error"]), default="info")
@click.option("--dry-run", is_flag=True)
@click.option("--status-page", is_flag=True)
def run(port: int, workers: int, log_level: str, dry_run: bool, status_page: bool) -> None:
    """Probe the sites until interrupted."""


@main.command("install-service")
def install_service() -> None:
    """Run at every boot."""
