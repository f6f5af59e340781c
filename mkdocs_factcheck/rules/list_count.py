"""`list-count`: "there are three ways:" above a list of four."""

from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions.lists import Miscount, find_miscounts
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.values import Number, respell


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for miscount in find_miscounts(page):
            yield _finding(miscount)


def _finding(miscount: Miscount) -> Finding:
    announced = miscount.announced
    listed = str(miscount.listed)
    advice = f"write {respell(announced, Number(0, 0, listed, listed))}"
    if miscount.listed < announced.amount:
        advice += ", or complete the list"
    problem = f"the text says {announced.text}, but the list below has {listed}"
    return Finding("list-count", miscount.span, problem, advice, expected=listed)


RULE = Rule(
    id="list-count",
    level=Level.INFO,
    summary="A count differs from the list below it",
    check=check,
    cacheable=True,
    skips_generated=True,
)
