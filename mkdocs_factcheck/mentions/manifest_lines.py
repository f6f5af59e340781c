"""Find the line of a manifest that gives a value."""

import re

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.package_metadata import PackageMetadata


def manifest_line(manifest: PackageMetadata, key: str, value: str, project: Project) -> int | None:
    """Return the line that sets a dotted key to the value, or else the first line that has the value."""
    last_key = re.escape(key.rpartition(".")[2])
    try:
        text = project.text(manifest.file)
    except SourceError:
        return None
    return text.locate(rf"(?<![\w-]){last_key}\W{{1,20}}{re.escape(value)}", re.escape(value)).line
