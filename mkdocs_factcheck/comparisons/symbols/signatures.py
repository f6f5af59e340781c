"""Compare the parentheses after a name in the prose with the parameters in the code."""

import ast
import re
from collections.abc import Iterator, Sequence

from mkdocs_factcheck.codebase.python.api.project_api import Symbol
from mkdocs_factcheck.codebase.python.functions import parameters
from mkdocs_factcheck.comparisons.symbols.calls import check_keywords
from mkdocs_factcheck.comparisons.symbols.outcomes import MissingName, Outcomes, Place
from mkdocs_factcheck.findings import Edit, Finding, Fix, Span
from mkdocs_factcheck.mentions.symbol_names import SymbolMention

_TOKEN = re.compile(r""" "[^"]*" | '[^']*' | [(\[{] | [)\]}] | , """, re.VERBOSE)
# `timeout=` or `timeout: int =`
_KEYWORD = re.compile(r"\s*(\w+)\s*(?::[^=]+)?=(?!=)")
_PLAIN_VALUE = r"""True|False|None|-?(?:0|[1-9]\d{0,20})(?:\.\d+)?|"[\w ./:-]*"|'[\w ./:-]*'"""
_WITH_DEFAULT = re.compile(rf"\s*(?P<name>\w+)\s*(?::[^=]+)?=\s*(?P<value>{_PLAIN_VALUE})\s*", re.ASCII)
# Hand-written references mark an optional parameter with brackets.
_OPTIONAL_PARAMETER = re.compile(r"\s*\[(\w+)\]\s*$")


def check_signature(
    mention: SymbolMention, callees: Sequence[Symbol], place: Place, outcomes: Outcomes
) -> None:
    """Check the keywords and defaults in a mention. Prose may give a positional parameter any name."""
    keywords = list(_keywords(mention))
    if not keywords or not callees:
        return
    check_keywords(callees, keywords, "unknown-symbol", place, outcomes)
    if mention.shows_signature and len(callees) == 1:
        _check_defaults(mention, callees[0], place, outcomes)
    if not mention.is_definition:
        return
    # A signature promises each parameter. Through `**kwargs`, the code would still have to name it.
    api = outcomes.api
    for keyword in keywords:
        if keyword.text not in api.vocabulary.words:
            problem = f"`{callees[0].name}` takes no argument `{keyword.text}`"
            accepted = {name for signature in api.signatures(callees[0]) for name in signature.keywords}
            location = api.location_of(callees[0])
            outcomes.add_missing(MissingName(place, keyword, problem, accepted, location, is_proven=True))


def _check_defaults(mention: SymbolMention, callee: Symbol, place: Place, outcomes: Outcomes) -> None:
    """Compare the defaults that are literals on both sides. Skip None, which often means a computed value."""
    signatures = outcomes.api.signatures(callee)
    if len(signatures) != 1:
        return
    function = signatures[0].definition
    defaults = parameters(function.node)
    arguments = mention.arguments or ""
    for start, end in _split_arguments(arguments):
        match = _WITH_DEFAULT.fullmatch(arguments, start, end)
        actual = defaults.get(match["name"]) if match else None
        if not match or not isinstance(actual, ast.Constant) or actual.value in (None, Ellipsis):
            continue
        offset = mention.arguments_start
        span = mention.page.prose_span(offset + match.start("value"), offset + match.end("value"))
        location = outcomes.api.location(function.sibling(actual))
        if ast.literal_eval(match["value"]) == actual.value:
            outcomes.confirm("default", span, location)
            continue
        right = ast.unparse(actual)
        problem = f"`{match['name']}` defaults to {right}, but the page says {match['value']}"
        finding = Finding("wrong-default", span, problem, f"write {right}", expected=right)
        outcomes.report(place, finding.with_fix(Fix((Edit(span, right),), safe=False)), location)


def _keywords(mention: SymbolMention) -> Iterator[Span]:
    arguments = mention.arguments or ""
    for start, end in _split_arguments(arguments):
        match = _KEYWORD.match(arguments, start, end)
        if not match and mention.is_definition:
            match = _OPTIONAL_PARAMETER.match(arguments, start, end)
        if match:
            offset = mention.arguments_start
            yield mention.page.prose_span(offset + match.start(1), offset + match.end(1))


def _split_arguments(arguments: str) -> Iterator[tuple[int, int]]:
    """Yield where each argument starts and ends. Stop where the call does, as in `f(x).g(y)`."""
    start = depth = 0
    for token in _TOKEN.finditer(arguments):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        if depth < 0 or (token[0] == "," and depth == 0):
            yield start, token.start()
            start = token.end()
        if depth < 0:
            return
    yield start, len(arguments)
