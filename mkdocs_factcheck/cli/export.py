from pathlib import Path

import click

from mkdocs_factcheck.claims.export.package import Package
from mkdocs_factcheck.claims.export.validation import check_package
from mkdocs_factcheck.claims.ledger import belongs, ledger_of, scratch_ledger
from mkdocs_factcheck.claims.records import stamp
from mkdocs_factcheck.claims.scope import page_at, unverifiable, with_included
from mkdocs_factcheck.cli.common import FILE, agrees, config_option, say, yes_option
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.evidence_package import earlier_files, render, summary, write
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.wording import pluralize


@click.command()
@click.argument("path", type=click.Path(path_type=Path, exists=True))
@config_option
@click.option("--out", type=click.Path(path_type=Path), help="The folder for the package.")
@click.option("--spotlight", is_flag=True, help="Also write the hand-over to Spotlight.")
@click.option("--strict-provenance", is_flag=True, help="Refuse if a saved copy is missing.")
@click.option("--cert", type=FILE, help="Sign with this certificate chain (PEM).")
@click.option("--key", type=FILE, help="The certificate's private key (PEM).")
@click.option("--validate", is_flag=True, help="Check the package at PATH, instead of making one.")
@click.option(
    "--trust", type=FILE, help="With --validate: require a signature under these certificates (PEM)."
)
@yes_option
def export(
    path: Path,
    config_file: Path | None,
    out: Path | None,
    spotlight: bool,
    strict_provenance: bool,
    cert: Path | None,
    key: Path | None,
    validate: bool,
    trust: Path | None,
    yes: bool,
) -> None:
    """Write the evidence package of the page at PATH, or check a package."""
    if validate:
        if out or spotlight or cert or key:
            raise click.UsageError("--validate goes only with --trust")
        raise SystemExit(_validate(path, trust))
    if not out or trust:
        raise click.UsageError("give --out DIR to make a package, or --validate to check one")
    if bool(cert) != bool(key):
        raise click.UsageError("signing takes both --cert and --key")

    site = load_site(config_file)
    if site.docs_dir and out.resolve().is_relative_to(site.docs_dir.resolve()):
        raise FactcheckError(f"{relative(out)} is in the docs folder, which is published; give another --out")
    earlier = earlier_files(out)
    with Project(site, is_partial=True) as project:
        page = page_at(project, path)
        ledger = ledger_of(project) if belongs(project, page.file) else scratch_ledger(project)
        pages = with_included(project, [page])
        sheet, *included = map(ledger.sheet, pages)
        gaps = [span for each in pages for span in unverifiable(project, each)]
        name = site.name or page.file.stem
        package = Package(sheet, ledger.archive, name, stamp(project.now), included, gaps)
        if strict_provenance and package.missing:
            gone = ", ".join(exhibit.url for exhibit in package.missing.values())
            raise FactcheckError(f"provenance is incomplete: there is no saved copy of {gone}")
        files = render(package, spotlight=spotlight, signer=(cert, key) if cert and key else None)
    if earlier and not agrees(f"Replace the package in {relative(out)}?", yes):
        raise FactcheckError("nothing was written")
    write(files, out, earlier)
    say(f"Wrote {pluralize(len(files), 'file')} to {relative(out)}{', signed' if cert else ''}.")
    for line in summary(package):
        say(line)


def _validate(folder: Path, trust: Path | None) -> int:
    result = check_package(folder, trust)
    for problem in result.problems:
        say(problem)
    if result.problems:
        say(f"The package has {pluralize(len(result.problems), 'problem')}.")
        return 1
    say(f"The package is consistent: {result.approved} of {pluralize(result.claims, 'claim')} approved.")
    say(f"Its signature is {result.signature}." if result.signature else "It has no C2PA signature.")
    return 0
