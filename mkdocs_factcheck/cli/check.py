from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.common import config_option, say, show_progress, target_option
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.files import work_tree, write_bytes
from mkdocs_factcheck.findings import Report, Span, relative
from mkdocs_factcheck.output import data, text
from mkdocs_factcheck.project import Project

# Each is a module of `output`. What reads them wants paths from the repository's top.
_FOR_CI = ("sarif", "github", "markdown")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@config_option
@click.option("--format", "output_format", type=click.Choice(["text", "json", *_FOR_CI]), default="text")
@target_option
@click.option("--offline", is_flag=True, help="Ask no web source and no model.")
@click.option("--refresh", is_flag=True, help="Ask every web source again, whatever the cache holds.")
@click.option("--ci", is_flag=True, help="Also fail on facts that went unchecked.")
@click.option("--snapshot", is_flag=True, help="Also save today's facts in fact-drift-snapshots/.")
@click.option("--uncited", is_flag=True, help="Also list the numbers, versions and dates with no source.")
def check(
    paths: tuple[Path, ...],
    config_file: Path | None,
    output_format: str,
    targets: tuple[str, ...],
    offline: bool,
    refresh: bool,
    ci: bool,
    snapshot: bool,
    uncited: bool,
) -> None:
    """Check the site, or only the pages at PATHS."""
    if uncited and (targets or output_format in _FOR_CI):
        raise click.UsageError("--uncited goes with neither --target nor a format other than text and json")
    site = load_site(config_file).with_flags(offline=offline, ci=ci)
    with Project(
        site, "refresh" if refresh else "live", bool(paths), frozenset(targets), show_progress
    ) as project:
        report = engine.run(project, engine.select_files(site, paths), coverage=uncited)
    click.echo(
        _rendered(output_format, project, report, list(_uncited(project, report)) if uncited else None)
    )
    if snapshot:
        _save_snapshot(project, report)
    raise SystemExit(0 if report.ok else 1)


def _rendered(output_format: str, project: Project, report: Report, uncited: list[Span] | None) -> str:
    if output_format == "json":
        return data.render(report, uncited)
    if output_format == "text":
        return text.render(report, uncited)
    output = import_module(f"..output.{output_format}", __package__)
    return str(output.render(report, work_tree(project.root) or Path.cwd()))


def _uncited(project: Project, report: Report) -> Iterator[Span]:
    for each in report.contents:
        yield from (project.page(each.file).span(start, end) for start, end in each.uncited)


def _save_snapshot(project: Project, report: Report) -> None:
    from mkdocs_factcheck.output import snapshot

    file = project.root / snapshot.path(project.today)
    write_bytes(file, snapshot.render(report, project.today).encode())
    say(f"Wrote {relative(file)}.", err=True)
