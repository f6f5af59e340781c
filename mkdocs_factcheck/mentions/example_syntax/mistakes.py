"""What the checks of all languages share: `ExampleMistake`, and tests for placeholders and fragments."""

import re
from dataclasses import dataclass

_STRING = re.compile(r""""(?>(?:\\.|[^"\\\n])*)"|'(?>(?:\\.|[^'\\\n])*)'""")
_ELISION = r"\.\.+(?![\w/])|…|⋮"
_PLACEHOLDER = re.compile(
    rf"""
      {_ELISION}
    | <[^\s<>=][^<>\n]{{0,200}}>          # <your name>
    | \[ [A-Z]+ _ [A-Z_]+ \]              # [PROJECT_ID]
    | \$\{{ | \$\(? [A-Z] | %\(           # A variable that some tool expands.
    | \*{{3}} | \b[xX]{{3,}}\b | \betc\b  # A hidden secret, or more of the same.
    """,
    re.VERBOSE,
)
_TEMPLATE = re.compile(r"\{\{.*?\}\}|\{%|<%")
_ELIDED_LINE = re.compile(r"(?m)^[ \t]*+(?:- )?[\[(<]?(?:\.\.+|…|⋮)(?: [^\n]*|[\])>]?,?)$")


@dataclass(frozen=True, slots=True)
class ExampleMistake:
    """A mistake in an example. `line` counts from 0. If it is one word, `replacement` may fix that."""

    line: int
    problem: str
    word: str = ""
    replacement: str = ""


def has_placeholder(text: str) -> bool:
    """Whether the text has an elision, a placeholder or a template's expression."""
    return bool(_TEMPLATE.search(text) or _PLACEHOLDER.search(without_strings(text)))


def has_elision(text: str) -> bool:
    """Whether a part is left out, which may have held a bracket, a comma or a parent key."""
    return bool(re.search(_ELISION, without_strings(text)))


def without_strings(text: str) -> str:
    return _STRING.sub('""', text)


def without_elided_lines(text: str) -> str:
    """Return the text with spaces in place of lines such as `...`. Every character keeps its offset."""
    return _ELIDED_LINE.sub(lambda line: " " * len(line[0]), text)


def content_lines(text: str) -> list[str]:
    """Return the lines that are neither empty nor comments."""
    return [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith(("#", "//"))]


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def starts_midway(text: str) -> bool:
    """Whether a later line is indented less than the first, as in a piece cut out of a file."""
    depths = [indentation(line) for line in content_lines(text)]
    return bool(depths) and depths[0] > min(depths)


def ends_midway(text: str) -> bool:
    """Whether the text stops where more was to follow, or is inside the brackets that it leaves open."""
    lines = content_lines(text)
    last = lines[-1].partition(" #")[0].rstrip() if lines else ","
    return last.endswith((",", "(", "[", "{", ":", "\\")) or indentation(last) > indentation(lines[0])
