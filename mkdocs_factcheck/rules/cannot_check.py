"""`cannot-check`: a check was skipped.

Every rule reports under this id what it could not check. Its own check finds globs that name nothing,
and markers in front matter.
"""

import re
from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level, Span
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.front_matter import front_matter
from mkdocs_factcheck.pages.markers import OPENING
from mkdocs_factcheck.rules import Context, Rule

_COMMENT = re.compile(r"<!--.{0,1000}?-->")


def check(context: Context) -> Iterator[Finding]:
    level = Level.WARN if context.project.options.ci else Level.IGNORE
    for page in context.pages:
        for span in _fact_markers_in_front_matter(page):
            problem = "a marker in front matter is not checked"
            yield Finding(
                "cannot-check", span, problem, "move it, with its value, into the text", level=level
            )
    if context.project.is_partial:
        return
    for option, glob in _globs_without_pages(context):
        yield Finding(
            "cannot-check",
            context.project.config_span(glob, option),
            f"`{option}` names no page with `{glob}`",
            "globs start at the folder of mkdocs.yml",
        )


def _fact_markers_in_front_matter(page: Page) -> Iterator[Span]:
    for comment in _COMMENT.finditer(page.source, 0, front_matter(page.source).end):
        opening = OPENING.match(comment[0], len("<!--"))
        if opening and opening["fact"]:
            yield page.span(*comment.span())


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
