from pathlib import Path

import click

from .. import engine
from ..output import data, text
from ..project import Project
from ..site import load_site
from .common import config_option, show_progress, target_option

_FORMATS = {"text": text.render, "json": data.render}


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@config_option
@click.option("--format", "output_format", type=click.Choice(list(_FORMATS)), default="text")
@target_option
@click.option("--offline", is_flag=True, help="Ask no web source and no model.")
@click.option("--refresh", is_flag=True, help="Ask every web source again, whatever the cache holds.")
@click.option("--ci", is_flag=True, help="Also fail on facts that went unchecked.")
def check(
    paths: tuple[Path, ...],
    config_file: Path | None,
    output_format: str,
    targets: tuple[str, ...],
    offline: bool,
    refresh: bool,
    ci: bool,
) -> None:
    """Check the site, or only the pages at PATHS."""
    site = load_site(config_file).overridden(offline=offline, ci=ci)
    with Project(
        site, "refresh" if refresh else "live", bool(paths), frozenset(targets), show_progress
    ) as project:
        report = engine.run(project, engine.select_files(site, paths))
    click.echo(_FORMATS[output_format](report))
    raise SystemExit(0 if report.ok else 1)
