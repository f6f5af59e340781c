"""`cannot-check`: a glob that asks for more checks and names no page, as after a typo."""

from collections.abc import Iterator, Sequence

from ..findings import Finding
from ..pages import Page
from ..project import Project


def check(project: Project, pages: Sequence[Page]) -> Iterator[Finding]:
    if project.is_partial:
        return
    site, options = project.site, project.options
    idle = [("include", glob) for glob in options.include or () if not site.glob([glob])]
    for glob in options.require_evidence:
        if not glob.startswith("!") and not any(map(site.matcher([glob]), (page.file for page in pages))):
            idle.append(("require_evidence", glob))
    for option, glob in idle:
        yield Finding(
            "cannot-check",
            project.in_config(glob, option),
            f"`{option}` names no page with `{glob}`",
            "globs start at the folder of mkdocs.yml",
        )
