"""The `accept` command."""

from collections import Counter
from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.common import config_option, say, show_progress
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.engine import accepted
from mkdocs_factcheck.engine.accepted import AcceptedFinding
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Report, relative
from mkdocs_factcheck.output.text import describe
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize


@click.command()
@config_option
@click.option("--offline", is_flag=True, help="Ask no web source and no model.")
def accept(config_file: Path | None, offline: bool) -> None:
    """Accept today's findings, so that only new ones fail.

    Findings about facts cannot be accepted; the exit code is 1 if any of those still fail.
    """
    site = load_site(config_file).with_flags(offline=offline)
    with Project(site, progress=show_progress) as project:
        report = engine.run(project, engine.select_files(site))
    pages = {contents.file: project.page(contents.file) for contents in report.contents}

    new = [finding for finding in report.findings if accepted.can_accept(finding)]
    entries: Counter[AcceptedFinding] = Counter()
    for finding in (*report.accepted, *new):
        entries[accepted.key_of(finding, pages.get(finding.span.file), site.root)] += 1
    stored = accepted.read(site.root)
    unchecked = _possibly_unchecked(stored - entries, report, pages, site.root)
    entries += unchecked

    for finding in new:
        say(f"+ {finding.span}: {finding.rule}: {finding.problem}")
    gone = stored.total() - len(report.accepted) - unchecked.total()
    if gone:
        say(f"- {pluralize(gone, 'accepted finding')} that no page has any more")
    if entries == stored:
        say("There is nothing new to accept.")
    else:
        accepted.write(site.root, entries.elements())
        file = relative(site.root / accepted.FILE)
        say(f"{file} now holds {pluralize(entries.total(), 'finding')}. Commit it.")
    _exit_if_any_still_fail(report)


def _possibly_unchecked(
    unmatched: Counter[AcceptedFinding], report: Report, pages: dict[Path, Page], root: Path
) -> Counter[AcceptedFinding]:
    """Return the stored entries to keep though no finding matched, since a check was skipped.

    Offline or in a shallow clone, a finding that is not reported may still exist.
    """
    files_with_skips = {finding.span.file for finding in report.findings if finding.rule == "cannot-check"}
    if not files_with_skips:
        return Counter()

    def may_still_apply(entry: AcceptedFinding) -> bool:
        file = absolute(root / entry.path)
        if file not in pages:
            return file in files_with_skips
        return all(word in pages[file].source for word in entry.text.split())

    return Counter(filter(may_still_apply, unmatched.elements()))


def _exit_if_any_still_fail(report: Report) -> None:
    failing = [finding for finding in report.findings if finding.level.fails]
    refused = [finding for finding in failing if not accepted.can_accept(finding)]
    if refused:
        count = pluralize(len(refused), "finding")
        say(f"\n{count} cannot be accepted, because the site asks for the check:")
        click.echo("\n".join(describe(finding, with_level=True) for finding in refused))
        raise SystemExit(1)
