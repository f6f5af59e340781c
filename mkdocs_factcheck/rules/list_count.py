"""`list-count`: "there are three ways:" above a list of four."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions import lists
from mkdocs_factcheck.mentions.lists import Miscount
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.values import Number, respell


def check(context: Context) -> Iterator[Finding]:
    return map(_finding, context.subjects.find_in(context.pages, lists.find))


def _finding(miscount: Miscount) -> Finding:
    said, listed = miscount.said, str(miscount.listed)
    right = respell(said, Number(0, 0, listed, listed))
    return Finding(
        "list-count",
        miscount.span,
        f"the text says {said.text}, but the list below has {listed}",
        f"write {right}, or complete the list" if miscount.listed < said.amount else f"write {right}",
        expected=listed,
    )


RULE = Rule(
    id="list-count",
    level=Level.INFO,
    summary="A count differs from the list below it",
    check=check,
    cacheable=True,
    skips_generated=True,
)
