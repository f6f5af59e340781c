"""Tests for the facts in a docs site."""

import os
from collections.abc import Iterable

from .errors import FactcheckError
from .findings import Finding, Report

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
    from . import engine
    from .project import Project
    from .site import load_site

    named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    site = load_site(os.fspath(config_file) if config_file else None).overridden(offline=offline, ci=ci)
    with Project(site, is_partial=bool(named)) as project:
        return engine.run(project, engine.select_files(site, named))
