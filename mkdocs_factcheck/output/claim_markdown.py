"""Claims as Markdown. Words from pages, sources and models stay plain text in it."""

from collections.abc import Callable, Iterator
from urllib.parse import quote

from mkdocs_factcheck.claims.records import Claim, EvidenceItem
from mkdocs_factcheck.output.markdown import literal
from mkdocs_factcheck.output.text import printable

LinkToCopy = Callable[[EvidenceItem], str]


def list_evidence(claim: Claim, link_to_copy: LinkToCopy | None = None) -> Iterator[str]:
    """Yield the lines of a list: both passes, the editors' evidence, and the response."""
    for name, result in claim.passes.items():
        title = "Single pass by a local model" if result.local else name.capitalize()
        yield f"- **{title}**: {result.verdict}, {result.confidence} confidence. {literal(result.reasoning)}"
        for item in result.evidence:
            yield _evidence_line(item, link_to_copy)
        for lead in result.leads:
            yield f"    - Only a lead: {_link(lead.url)} ({literal(lead.problem)})"
    if not claim.passes:
        yield "- No pass has judged it."
    if claim.attachments:
        yield "- **Attached by an editor**"
        for item in claim.attachments:
            yield _evidence_line(item, link_to_copy)
    if claim.response:
        yield "- **Right of reply**"
        yield _evidence_line(claim.response.log, link_to_copy)


def _evidence_line(item: EvidenceItem, link_to_copy: LinkToCopy | None) -> str:
    links = _link(item.url)
    if link_to_copy:
        links += f", {link_to_copy(item)}"
    line = f'    - {item.stance.capitalize()}: "{literal(item.quote)}" ({links}).'
    if item.relevance:
        line += f" {literal(item.relevance)}"
    return line


def _link(url: str) -> str:
    """Return a Markdown link for an HTTP(S) URL, and escaped text for anything else."""
    if not url.lower().startswith(("http://", "https://")):
        return literal(url)
    target = quote(printable(url), safe=":/?#@!$&+,;=%~")
    return f"[{literal(url)}]({target})"
