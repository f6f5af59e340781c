"""`mkdocs-factcheck check`: check the site and print the report."""

from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.common import config_option, say, show_progress, target_option
from mkdocs_factcheck.config.site import Site, load_site
from mkdocs_factcheck.files import work_tree, write_bytes
from mkdocs_factcheck.findings import Report, Span, relative
from mkdocs_factcheck.output import advice, data, github, markdown, sarif, snapshot, text
from mkdocs_factcheck.project import Project

# Consumers of these formats expect paths relative to the repository's root.
_CI_FORMATS = {"sarif": sarif.render, "github": github.render, "markdown": markdown.render}
_FORMATS = ["text", "json", *_CI_FORMATS]


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@config_option
@click.option("--format", "output_format", type=click.Choice(_FORMATS), default="text")
@click.option("--since", metavar="REF", help="Fail on what the changes since this branch or commit broke.")
@target_option
@click.option("--offline", is_flag=True, help="Ask no web source and no model.")
@click.option("--refresh", is_flag=True, help="Ask every web source again, whatever the cache holds.")
@click.option("--ci", is_flag=True, help="Also fail on facts that went unchecked.")
@click.option("--snapshot", "save", is_flag=True, help="Also save today's facts in fact-drift-snapshots/.")
@click.option("--uncited", is_flag=True, help="Also list the numbers, versions and dates with no source.")
def check(
    paths: tuple[Path, ...],
    config_file: Path | None,
    output_format: str,
    since: str | None,
    targets: tuple[str, ...],
    offline: bool,
    refresh: bool,
    ci: bool,
    save: bool,
    uncited: bool,
) -> None:
    """Check the site, or only the pages at PATHS."""
    if uncited and (targets or output_format in _CI_FORMATS):
        raise click.UsageError("--uncited cannot be used with --target, and needs the text or json format")
    if since is not None and not since.strip():
        # An unset variable in a workflow must not switch the gate off.
        raise click.UsageError("--since needs a branch or a commit, such as origin/main")

    site = load_site(config_file).with_flags(offline=offline, ci=ci, since=since)
    project = Project(
        site,
        mode="refresh" if refresh else "live",
        is_partial=bool(paths),
        targets=frozenset(targets),
        progress=show_progress,
    )
    with project:
        report = engine.run(project, engine.select_files(site, paths), coverage=uncited)

    _print_report(project, report, output_format, uncited)
    if save:
        _save_snapshot(project, report)
    raise SystemExit(0 if report.ok else 1)


def _print_report(project: Project, report: Report, output_format: str, lists_uncited: bool) -> None:
    uncited = _uncited_values(project, report) if lists_uncited else None
    if output_format == "text":
        click.echo(text.render(report, uncited, steps=_terminal_steps(project, report)))
        return
    if output_format == "json":
        rendered = data.render(report, uncited)
    else:
        repository = work_tree(project.root) or Path.cwd()
        rendered = _CI_FORMATS[output_format](report, repository)
    # Programs read these formats as UTF-8, whatever code page a pipe has on Windows.
    click.echo(rendered.encode(errors="backslashreplace"))


def _terminal_steps(project: Project, report: Report) -> list[str]:
    """Return what to do next. A site that is set up and has no findings gets no advice."""
    if project.is_partial or _is_set_up(project.site):
        return advice.fixing_steps(report)
    return [*advice.fixing_steps(report), *advice.first_run_steps(report)]


def _is_set_up(site: Site) -> bool:
    plugin = site.plugin("factcheck")
    extension = site.extension("mkdocs_factcheck.zensical")
    return plugin is not None or extension is not None or site.options.since is not None


def _uncited_values(project: Project, report: Report) -> list[Span]:
    """Return the numbers, versions and dates that have no source."""
    spans = []
    for contents in report.contents:
        page = project.page(contents.file)
        spans += [page.span(start, end) for start, end in contents.uncited]
    return spans


def _save_snapshot(project: Project, report: Report) -> None:
    file = project.root / snapshot.path(project.today)
    write_bytes(file, snapshot.render(report, project.today).encode())
    say(f"Wrote {relative(file)}.", err=True)
