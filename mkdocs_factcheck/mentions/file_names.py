"""Find file names in code spans that differ from a file of the repository only in hyphens or underscores."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.pages import Page

# `acme-theme.yml` or `.dist-info/META-DATA`. A bare word with no extension is more often a command.
_FILE_NAME = re.compile(r"(?>(?:[\w.*-]++/)*)(?P<name>[\w.-]{6,100}+)")
_SEPARATORS = str.maketrans("", "", "-_")


@dataclass(frozen=True, slots=True)
class NearFileName:
    """A name that no file has, and the one name of a file that differs only in its separators."""

    page: Page
    span: Span
    actual: str


def find_near_file_names(
    pages: Sequence[Page], list_files: Callable[[], Iterable[str]]
) -> Iterator[NearFileName]:
    """Yield the near misses. `list_files` is called only if a page has a file name."""
    written: list[tuple[Page, Span]] = []
    for page in pages:
        written += [(page, span) for span in _file_names(page)]
    if not written:
        return
    names_by_letters: dict[str, set[str]] = {}
    for path in list_files():
        name = path.rpartition("/")[2]
        if not name.startswith("_"):
            names_by_letters.setdefault(name.translate(_SEPARATORS), set()).add(name)
    for page, span in written:
        names = names_by_letters.get(span.text.translate(_SEPARATORS), set())
        if len(names) == 1 and span.text not in names:
            yield NearFileName(page, span, min(names))


def _file_names(page: Page) -> Iterator[Span]:
    for code_span in page.layout.code_spans:
        match = _FILE_NAME.fullmatch(page.layout.prose, code_span.prose_start, code_span.prose_end)
        if not match:
            continue
        is_path = "/" in match[0] or "." in match["name"]
        # `__init__.py` and `_config.yml` differ from `init.py` and `config.yml` on purpose.
        if is_path and "__" not in match["name"] and not match["name"].startswith(("_", "-")):
            yield page.prose_span(*match.span("name"))
