"""A page's YAML front matter."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from mkdocs_factcheck import safe_yaml
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.text.characters import normalize_spaces

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TOP_KEY = re.compile(r"^(?=[\w\"'][^\n:]*:(?:\s|$))", re.MULTILINE)

# The `factcheck` key, and misspellings such as `fact-check`.
OPTIONS_KEY = re.compile(r"""^(["']?)(fact[-_ ]?check)\1[ \t]*:(?=\s|$)""", re.MULTILINE | re.IGNORECASE)
_BLANKS_AND_COMMENTS = re.compile(r"(?>(?:\s++|<!--.*?-->)*)", re.DOTALL)
_DASHES = re.compile(r"-{2,}[ \t]*\n")
_LINES_OF_YAML = re.compile(r"""(?>(?:[\w"'-][\w"' -]*:(?: .*)?\n|[ \t]+\S.*\n|- .*\n)*)""")


class FrontMatter(NamedTuple):
    """A page's YAML header. `end` is the offset at which the body starts: 0 if there is no header."""

    yaml: str
    end: int


def front_matter(source: str) -> FrontMatter:
    """Return the page's front matter, which is empty if it has none."""
    if source.startswith("---"):
        match = _FRONT_MATTER.match(normalize_spaces(source))
        if match and _TOP_KEY.search(match[1]):
            return FrontMatter(match[1], match.end())
    return FrontMatter("", 0)


def read_meta(yaml: str) -> dict[str, Any]:
    """Return the front matter as a dict.

    Each key is parsed separately, so that a stray colon in `title` cannot hide `confidential: true`.
    """
    meta: dict[str, Any] = {}
    for entry in _TOP_KEY.split(yaml)[1:]:
        key, _, value = entry.partition(":")
        meta[key] = value.strip()
        with suppress(SourceError):
            parsed = safe_yaml.load(entry)
            if isinstance(parsed, dict):
                meta |= parsed
    return meta


def why_options_are_lost(source: str) -> str | None:
    """Return why a `factcheck` key at the top of the page would not be read, or None if all is well."""
    yaml = front_matter(source).yaml
    if not yaml:
        if OPTIONS_KEY.search(_misplaced_front_matter(source)):
            return "MkDocs does not read it; it must start with `---` in the first line, and end with `---`"
        return None
    spellings = [key[2] for key in OPTIONS_KEY.finditer(yaml)]
    for spelling in spellings:
        if spelling != "factcheck":
            return f"the key is called `factcheck`, not `{spelling}`"
    if len(spellings) > 1:
        return "`factcheck` is given twice, and only the last would count; merge them"
    return None


def _misplaced_front_matter(source: str) -> str:
    """Return the text that was meant as front matter, though it starts late or its dashes are wrong."""
    text = normalize_spaces(source) + "\n"
    leading = _BLANKS_AND_COMMENTS.match(text)
    start = leading.end() if leading else 0
    closed = _FRONT_MATTER.match(text, start)
    if closed and _TOP_KEY.match(closed[1].lstrip("\n")):
        return closed[1]
    dashes = _DASHES.match(text, start)
    lines = _LINES_OF_YAML.match(text, dashes.end() if dashes else start)
    return lines[0] if lines else ""
