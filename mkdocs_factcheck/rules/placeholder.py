"""`placeholder`: a note to self that readers can see."""

import re
from collections.abc import Iterator

from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.pages import Sentence
from mkdocs_factcheck.rules import Context, Rule

_WORD = r"(?:TODO|TBD|FIXME)"
_MARKER = re.compile(
    rf"""
      \[(?i:{_WORD})(?:[:\s][^\]]{{0,200}})?\] | \({_WORD}(?:[:\s-][^)]{{0,200}})?\)
    | (?<![\w"“'@/.-]) {_WORD} (?:\([\w@ -]{{1,40}}\))? (?: \ ?: | \ [-–—]\  )
    | ^ (?:TBD|FIXME|TODO(?!\ (?:list|app|item|comment|tag|note|and|or)s?\b)) \b(?![-/'’])
    | (?<=:\ ) {_WORD} (?=\W*$)
    """,
    re.VERBOSE,
)
_WHOLE = re.compile(rf"\W*({_WORD})\W*", re.IGNORECASE)


def check(context: Context) -> Iterator[Finding]:
    for page in context.pages:
        for sentence in page.sentences_with("todo", "tbd", "fixme"):
            for start, end in _placeholders(sentence):
                yield Finding(
                    "placeholder",
                    sentence.span(start, end),
                    f'readers can see "{sentence.text[start:end].strip()}"',
                    "write the missing text, or move the note into a comment",
                )


def _placeholders(sentence: Sentence) -> list[tuple[int, int]]:
    # Written as a word, "Todo" is also a column of a board, an example app and Spanish for "all".
    if (whole := _WHOLE.fullmatch(sentence.masked_text)) and (
        whole[1].isupper() or whole[1].lower() != "todo"
    ):
        return [whole.span(1)]
    return [marker.span() for marker in _MARKER.finditer(sentence.masked_text)]


RULE = Rule(
    id="placeholder",
    level=Level.INFO,
    summary="A TODO, TBD or FIXME is visible to readers",
    check=check,
    cacheable=True,
)
