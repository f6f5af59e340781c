"""`cannot-check`: a glob that asks for more checks and names no page, as after a typo."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    if context.project.is_partial:
        return
    site, options = context.project.site, context.project.options
    idle = [("include", glob) for glob in options.include or () if not site.glob([glob])]
    for glob in options.require_evidence:
        if not glob.startswith("!") and not any(
            map(site.matcher([glob]), (page.file for page in context.pages))
        ):
            idle.append(("require_evidence", glob))
    for option, glob in idle:
        yield Finding(
            "cannot-check",
            context.project.config_span(glob, option),
            f"`{option}` names no page with `{glob}`",
            "globs start at the folder of mkdocs.yml",
        )


RULE = Rule(
    id="cannot-check",
    level=Level.INFO,
    summary="A check was skipped",
    check=check,
    acceptable=False,
)
