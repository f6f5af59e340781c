"""The MkDocs plugin. Nothing else in the package imports MkDocs."""

from mkdocs_factcheck.plugin.hooks import FactcheckPlugin

__all__ = ["FactcheckPlugin"]
