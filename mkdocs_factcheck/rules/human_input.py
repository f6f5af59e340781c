"""`human-input`: a value that a person still has to fill in."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level, Span
from mkdocs_factcheck.pages import HumanInput, Page
from mkdocs_factcheck.rules import Context, Rule

# A note that was not written as a comment. The bare word in a sentence only refers to such notes.
_VISIBLE_NOTE = re.compile(
    r"""
      (?: <!-- | [\[({<]{1,2} ) [ ]? HUMAN[_-]INPUT \w*+ :?
      (?P<in_brackets> [^\])}>\n]{0,200}? ) (?: --> | [\])}>]{1,2} )
    | \b HUMAN[_-]INPUT \w* : (?P<after_colon> [^.;\n]{0,200} )
    | ^ HUMAN[_-]INPUT \w* $
    """,
    re.VERBOSE | re.MULTILINE,
)


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for marker in page.markers:
            if isinstance(marker, HumanInput):
                yield _finding(page.span(marker.comment.start, marker.comment.end), marker.note)
        yield from _visible_notes(page)


def _visible_notes(page: Page) -> Iterator[Finding]:
    if "HUMAN" not in page.source:
        return
    for note in _VISIBLE_NOTE.finditer(page.masked_prose):
        wanted = ""
        if note.lastgroup:
            wanted = page.layout.prose[note.start(note.lastgroup) : note.end(note.lastgroup)]
        yield _finding(page.prose_span(note.start(), note.end()), wanted.strip())


def _finding(span: Span, wanted: str) -> Finding:
    problem = f"a person has to fill in: {wanted or 'a value'}"
    return Finding("human-input", span, problem, "write it in place of the marker")


RULE = Rule(
    id="human-input",
    level=Level.WARN,
    summary="A HUMAN_INPUT marker is still in the page",
    check=check,
)
