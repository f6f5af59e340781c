"""Claims as Markdown. Words from pages, sources and models stay plain text in it."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from mkdocs_factcheck.claims.records import Claim, Exhibit
from mkdocs_factcheck.output.markdown import literal
from mkdocs_factcheck.output.text import printable


def _link(url: str) -> str:
    if not re.match(r"https?://", url, re.IGNORECASE):
        return literal(url)
    return f"[{literal(url)}]({quote(printable(url), safe=':/?#@!$&+,;=%~')})"


def describe_claim(claim: Claim, copy_of: Callable[[Exhibit], str] | None = None) -> Iterator[str]:
    """A list of both passes, the editor's evidence and the response. `copy_of` links a saved copy."""

    def item(exhibit: Exhibit) -> str:
        copy = f", {copy_of(exhibit)}" if copy_of else ""
        remark = f" {literal(exhibit.relevance)}" if exhibit.relevance else ""
        quoted = f'"{literal(exhibit.quote)}" ({_link(exhibit.url)}{copy})'
        return f"    - {exhibit.stance.capitalize()}: {quoted}.{remark}"

    for name, each in claim.passes.items():
        title = "Single pass by a local model" if each.local else name.capitalize()
        yield f"- **{title}**: {each.verdict}, {each.confidence} confidence. {literal(each.reasoning)}"
        yield from map(item, each.evidence)
        yield from (f"    - Only a lead: {_link(lead.url)} ({literal(lead.problem)})" for lead in each.leads)
    if not claim.passes:
        yield "- No pass has judged it."
    if claim.attachments:
        yield "- **Attached by an editor**"
        yield from map(item, claim.attachments)
    if claim.response:
        yield "- **Right of reply**"
        yield item(claim.response.log)
