"""`broken-example`: a code example with a syntax error, or with a misspelt name of its own."""

import re
from collections.abc import Iterator
from itertools import groupby

from mkdocs_factcheck.comparisons.suggestions import suggesting
from mkdocs_factcheck.findings import Finding, Level
from mkdocs_factcheck.mentions.example_syntax.blocks import find_mistakes, language_of
from mkdocs_factcheck.mentions.example_syntax.mistakes import ExampleMistake, indentation
from mkdocs_factcheck.mentions.examples import find_examples
from mkdocs_factcheck.pages import CodeBlock, Page
from mkdocs_factcheck.rules import Context, Rule

_ADVICE = "fix it, since readers will copy it"
# A call such as `add_class("on)`, whose last string has no end.
_CALL_WITH_OPEN_STRING = re.compile(r"""[\w.]++\((?>(?:[^"'\\]|"[^"\\]*+")*)"\w[^"'\\]*\)""")


def check(context: Context) -> Iterator[Finding]:
    examples = find_examples(context.subjects, context.pages)
    for _, examples_of_page in groupby(examples, key=lambda example: example.page):
        for code, mistake in find_mistakes(list(examples_of_page)):
            yield _finding(code, mistake)
    for page in context.pages:
        yield from _check_code_spans(page)


def _finding(code: CodeBlock, mistake: ExampleMistake) -> Finding:
    line = code.lines[mistake.line].text
    line_start = code.offset(mistake.line)
    # The name itself, and not a keyword argument or an attribute that is spelt the same.
    word = mistake.word and re.search(rf"""(?<![\w.'"]){mistake.word}\b(?!=[^=])""", line)
    if word:
        span = code.span(line_start + word.start(), line_start + word.end())
        return suggesting(Finding("broken-example", span, mistake.problem), [mistake.replacement])
    span = code.span(line_start + indentation(line), line_start + len(line))
    problem = f"this {language_of(code) or 'Python'} example is broken: {mistake.problem}"
    return Finding("broken-example", span, problem, _ADVICE)


def _check_code_spans(page: Page) -> Iterator[Finding]:
    for start, end in page.layout.code_spans:
        if _CALL_WITH_OPEN_STRING.fullmatch(page.layout.prose, start, end):
            yield Finding(
                "broken-example", page.prose_span(start, end), "a string in this call is not closed", _ADVICE
            )


RULE = Rule(
    id="broken-example",
    level=Level.INFO,
    summary="A code example has a syntax error or a misspelt name",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
)
