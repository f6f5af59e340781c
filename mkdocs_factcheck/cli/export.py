"""`export`: write a page's evidence package, or validate one."""

from pathlib import Path

import click

from mkdocs_factcheck.claims.export.package import EvidencePackage
from mkdocs_factcheck.claims.export.validation import validate_package
from mkdocs_factcheck.claims.ledger import committed_ledger, is_in_repository, scratch_ledger
from mkdocs_factcheck.claims.page_selection import page_at
from mkdocs_factcheck.cli.common import FILE, agrees, config_option, say, yes_option
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.evidence_package import (
    render_package,
    replaceable_files,
    summarize_package,
    write_package,
)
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
@click.option("--validate", is_flag=True, help="Validate the package at PATH, instead of making one.")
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
    """Write the evidence package of the page at PATH, or validate a package."""
    if validate:
        if out or spotlight or cert or key:
            raise click.UsageError("--validate can be combined only with --trust")
        raise SystemExit(_validate(path, trust))
    if not out or trust:
        raise click.UsageError("give --out DIR to make a package, or --validate to validate one")
    if bool(cert) != bool(key):
        raise click.UsageError("signing takes both --cert and --key")

    site = load_site(config_file)
    if site.docs_dir and out.resolve().is_relative_to(site.docs_dir.resolve()):
        raise FactcheckError(f"{relative(out)} is in the docs folder, which is published; give another --out")
    old_files = replaceable_files(out)
    with Project(site, is_partial=True) as project:
        package = _open_package(project, path)
        if strict_provenance and package.missing:
            urls = ", ".join(item.url for item in package.missing.values())
            raise FactcheckError(f"provenance is incomplete: there is no saved copy of {urls}")
        files = render_package(package, spotlight=spotlight, certificate=cert, key=key)
    if old_files and not agrees(f"Replace the package in {relative(out)}?", yes):
        raise FactcheckError("nothing was written")
    write_package(files, out, old_files)
    say(f"Wrote {pluralize(len(files), 'file')} to {relative(out)}{', signed' if cert else ''}.")
    for line in summarize_package(package):
        say(line)


def _open_package(project: Project, path: Path) -> EvidencePackage:
    page = page_at(project, path)
    if is_in_repository(project, page.file):
        return EvidencePackage(committed_ledger(project), page)
    return EvidencePackage(scratch_ledger(project), page)


def _validate(folder: Path, trust: Path | None) -> int:
    """Print what validation found, and return the exit code."""
    result = validate_package(folder, trust)
    for problem in result.problems:
        say(problem)
    if result.problems:
        say(f"The package has {pluralize(len(result.problems), 'problem')}.")
        return 1
    say(f"The package is consistent: {result.approved} of {pluralize(result.claims, 'claim')} approved.")
    say(f"Its signature is {result.signature}." if result.signature else "It has no C2PA signature.")
    return 0
