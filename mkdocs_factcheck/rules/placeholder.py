"""`placeholder`: a note to self that readers can see."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions.template_comments import TemplateComments
from mkdocs_factcheck.rules import Context, Rule

_WORD = r"(?:TODO|TBD|FIXME)"
_NOTE = re.compile(
    rf"""
      \[ (?i:{_WORD}) (?: [:\s] [^\]]{{0,200}} )? \]                          # [todo: link it]
    | \( {_WORD} (?: [:\s-] [^)]{{0,200}} )? \)                               # (TODO later)
    | (?<![\w"“'@/.-]) {_WORD} (?:\([\w@ -]{{1,40}}\))? (?: [ ]?: | [ ][-–—][ ] )  # TODO(ann):
    | ^ (?: TBD | FIXME | TODO (?![ ](?:list|app|item|comment|tag|note|and|or)s?\b) ) \b (?![-/'’])
    | (?<=:[ ]) {_WORD} (?=\W*$)                                              # Release date: TBD
    """,
    re.VERBOSE,
)
# Unless it is in capitals, "Todo" is also a column of a board, an example app and Spanish for "all".
_WORD_ALONE = re.compile(r"\W*(TODO|(?i:TBD|FIXME))\W*")


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        comments = TemplateComments(context.project.site, page)
        for sentence in page.sentences_with("todo", "tbd", "fixme"):
            for start, end in _placeholders(sentence.masked_text):
                span = sentence.span(start, end)
                if comments.contain(span.start):
                    continue
                yield Finding(
                    "placeholder",
                    span,
                    f'readers can see "{sentence.text[start:end].strip()}"',
                    "write the missing text, or move the note into a comment",
                )


def _placeholders(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each placeholder in a sentence."""
    word_alone = _WORD_ALONE.fullmatch(text)
    if word_alone:
        return [word_alone.span(1)]
    return [note.span() for note in _NOTE.finditer(text)]


RULE = Rule(
    id="placeholder",
    level=Level.INFO,
    summary="A TODO, TBD or FIXME is visible to readers",
    check=check,
    cacheable=True,
)
