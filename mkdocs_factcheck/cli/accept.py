from collections import Counter
from pathlib import Path

import click

from mkdocs_factcheck import engine
from mkdocs_factcheck.cli.common import config_option, say, show_progress
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.engine import accepted
from mkdocs_factcheck.files import absolute
from mkdocs_factcheck.findings import Finding, Report, relative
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
    new = [finding for finding in report.findings if accepted.can_accept(finding)]
    pages = {each.file: project.page(each.file) for each in report.contents}
    entries = Counter(
        accepted.entry(each, pages.get(each.span.file), site.root) for each in (*report.accepted, *new)
    )
    known = accepted.read(site.root)
    kept = _maybe_unchecked(known - entries, report, pages, site.root)
    entries += kept
    for finding in new:
        say(f"+ {finding.span}: {finding.rule}: {finding.problem}")
    if mended := known.total() - len(report.accepted) - kept.total():
        say(f"- {pluralize(mended, 'accepted finding')} that no page has any more")
    file = relative(site.root / accepted.FILE)
    if entries == known:
        say("There is nothing new to accept.")
    else:
        accepted.write(site.root, entries.elements())
        say(f"{file} now holds {pluralize(entries.total(), 'finding')}. Commit it.")
    _show_refused([each for each in report.findings if each.level.fails and not accepted.can_accept(each)])


def _maybe_unchecked(
    unseen: Counter[accepted.Entry], report: Report, pages: dict[Path, Page], root: Path
) -> Counter[accepted.Entry]:
    """Offline or in a shallow clone, a finding that does not come up may be there all the same."""
    if not (troubled := {each.span.file for each in report.findings if each.rule == "cannot-check"}):
        return Counter()

    def may_stand(entry: accepted.Entry) -> bool:
        file = absolute(root / entry.path)
        if file not in pages:
            return file in troubled
        return all(word in pages[file].source for word in entry.text.split())

    return Counter(filter(may_stand, unseen.elements()))


def _show_refused(findings: list[Finding]) -> None:
    if findings:
        count = pluralize(len(findings), "finding")
        say(f"\n{count} cannot be accepted, because the site asks for the check:")
        click.echo("\n".join(describe(finding, with_level=True) for finding in findings))
        raise SystemExit(1)
