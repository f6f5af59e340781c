"""Read the names with which an entry starts."""

import re

from mkdocs_factcheck.mentions.entries.model import StatedText
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import MASK

_NAME = r"-{0,2}[A-Za-z_][\w-]*+(?>(?:[./][A-Za-z_][\w-]*+)*)"
# What may follow a name in a synopsis: `=<url>`, ` FILE`, ` <path>`, ` string` after a flag, `: int = 5`.
_ARGUMENT = r"(?: ?[=:].*| [<\[{].*| [A-Z_]+\.*|\[=.*)"
_SYNOPSIS = re.compile(rf"\$?(?P<name>{_NAME}){_ARGUMENT}?")
_FLAG = re.compile(r"(?<![\w<\[{=|-])--?[A-Za-z][\w-]*+(?>(?:\.[\w-]++)*)")
_PLAIN_NAME = re.compile(_NAME)
_BETWEEN_NAMES = re.compile(r" ?(?:[,/|]|\bor\b) ?| (?=\ufffc)")
_SEVERAL_WORDS = re.compile(r"[A-Za-z0-9][_.-]+[A-Za-z0-9]|[a-z][A-Z]")
_AFTER_PLAIN_NAME = re.compile(r"$| ?[:(=]| [-–—] ")


def is_distinctive(name: str) -> bool:
    """Whether the name is a long flag or has several words, so that it is rarely shared by chance."""
    return name.startswith("--") or _SEVERAL_WORDS.search(name) is not None


def leading_names(page: Page, prose_start: int, prose_end: int) -> tuple[list[StatedText], int]:
    """Return the names at the start of some prose, and the offset at which they end."""
    code_spans = page.code_spans_between(prose_start, prose_end)
    if not code_spans or code_spans[0].prose_start != prose_start:
        return _leading_plain_names(StatedText(page, prose_start, prose_end))

    names: list[StatedText] = []
    end = prose_start
    for code in code_spans:
        if names and not _BETWEEN_NAMES.fullmatch(page.masked_prose, end, code.prose_start):
            break
        in_code = names_in_synopsis(StatedText(page, *code))
        if not in_code:
            break
        names += in_code
        end = code.prose_end
    return names, end


def names_in_synopsis(synopsis: StatedText) -> list[StatedText]:
    """Return the names in a text such as `PORT=<number>` or `-p, --port PORT`."""
    if _FLAG.match(synopsis.text):
        return [synopsis.part(*flag.span()) for flag in _FLAG.finditer(synopsis.text)]
    match = _SYNOPSIS.fullmatch(synopsis.text)
    return [synopsis.part(*match.span("name"))] if match else []


def _leading_plain_names(excerpt: StatedText) -> tuple[list[StatedText], int]:
    """Return the leading names that have no backticks, and the offset at which they end.

    Such a name must be alone, or come before a colon, a dash or a bracket.
    """
    text = excerpt.page.masked_prose[excerpt.prose_start : excerpt.prose_end]
    if _FLAG.match(text):
        synopsis = excerpt.part(0, len(re.split(rf": | [-–—] |{MASK}", text)[0]))
        return names_in_synopsis(synopsis), synopsis.prose_end
    name = _PLAIN_NAME.match(text)
    if not name or not _AFTER_PLAIN_NAME.match(text, name.end()):
        return [], excerpt.prose_start
    return [excerpt.part(*name.span())], excerpt.prose_start + name.end()
