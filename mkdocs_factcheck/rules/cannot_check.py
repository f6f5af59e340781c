"""`cannot-check`: a check was skipped.

Every rule reports under this id what it could not check. Its own check finds globs that name nothing.
"""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    if context.project.is_partial:
        return
    for option, glob in _globs_without_pages(context):
        yield Finding(
            "cannot-check",
            context.project.config_span(glob, option),
            f"`{option}` names no page with `{glob}`",
            "globs start at the folder of mkdocs.yml",
        )


def _globs_without_pages(context: Context) -> Iterator[tuple[str, str]]:
    """Yield each option and glob that asks for more checks and names no page, as after a typo."""
    site = context.project.site
    for glob in site.options.include or ():
        if not site.glob([glob]):
            yield "include", glob
    for glob in site.options.require_evidence:
        matches = site.matcher([glob])
        if not glob.startswith("!") and not any(matches(page.file) for page in context.pages):
            yield "require_evidence", glob


RULE = Rule(
    id="cannot-check",
    level=Level.INFO,
    summary="A check was skipped",
    check=check,
    acceptable=False,
)
