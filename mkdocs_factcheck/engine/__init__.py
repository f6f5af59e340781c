"""Orders the work of a check: loads the pages, runs the rules and assembles the report."""

from mkdocs_factcheck.engine.loading import load_pages, select_files
from mkdocs_factcheck.engine.report import run

__all__ = ["load_pages", "run", "select_files"]
