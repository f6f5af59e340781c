"""Tests for the facts in a docs site."""

import os
from collections.abc import Iterable

from mkdocs_factcheck import engine
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.errors import FactcheckError
from mkdocs_factcheck.findings import Finding, Report
from mkdocs_factcheck.project import Project

__all__ = ["FactcheckError", "Finding", "Report", "check"]


def check(
    paths: Iterable[str | os.PathLike[str]] = (),
    *,
    config_file: str | os.PathLike[str] | None = None,
    offline: bool = False,
    ci: bool = False,
) -> Report:
    """Check a site, or some of its pages, as `mkdocs-factcheck check` does.

    Raises FactcheckError if the check cannot run.
    """
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    named = [os.fspath(path) for path in paths]
    site = load_site(os.fspath(config_file) if config_file else None).with_flags(offline=offline, ci=ci)
    with Project(site, is_partial=bool(named)) as project:
        return engine.run(project, engine.select_files(site, named))


def makeExtension(**_: object) -> object:
    """Return the Zensical extension. Python-Markdown looks here if zensical.toml names it without quotes."""
    from mkdocs_factcheck import zensical  # Only a site that is built with Zensical needs it.

    return zensical.makeExtension()
