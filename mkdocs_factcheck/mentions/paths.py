"""Where a page names a file or a folder that may be the repository's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from urllib.parse import unquote

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, Page

_PATH = re.compile(
    r"(?<![^\s\"'=(])(?:\./)?(?P<path>[\w.@+-]++(?>(?:/[\w.@+-]++)+))/?(?![^\s\"'):#,])",
)
_SHELLS = frozenset({"sh", "bash", "shell", "console", "zsh"})
_FOR_CONTRIBUTORS = re.compile(r"(?i)contribut|develop|hacking")
# The reader's own file, an example, or one that the sentence itself says is gone.
_NOT_OURS_TODAY = re.compile(
    r"(?i)\b(?:creat\w+|your|example|e\.g|such as|like|named|called|generat\w+|sav(?:e|ed|es)"
    r"|writ(?:es|ten) to|previous\w*|former\w*|old|legacy|used to|no longer|was|were|moved|renamed|removed"
    r"|deleted|replac\w+|deprecated|instead of|bad|wrong)\b|\badd an?\b|\ba new\b"
)
# "To add a language, edit…" makes a language, and no file.
_PURPOSE = re.compile(r"(?i)^to (?:add|create) an? [\w -]{1,40}, (?=edit|update|change|modify|extend|see)")


@dataclass(frozen=True, slots=True)
class Mention:
    """`start` and `end` are offsets in the source. `at` is one in the prose, for a path in a code span."""

    page: Page
    path: str
    start: int
    end: int
    at: int | None = None
    fence: Block | None = None
    is_link: bool = False

    @property
    def span(self) -> Span:
        return self.page.span(self.start, self.end)

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    @property
    def is_surely_path(self) -> bool:
        """Whether it ends in a slash or an extension."""
        return (
            self.page.source.startswith("/", self.end)
            or re.search(r"\.[a-zA-Z]\w{0,5}$", self.path) is not None
        )

    @property
    def block(self) -> Block:
        return self.fence or self.page.sentence_at(self.at or 0).block

    @property
    def is_about_repository(self) -> bool:
        if self.is_link or self.at is None:
            return True
        words = _PURPOSE.sub("", self.page.sentence_at(self.at).masked_text_near(self.at))
        return self.path not in _shown(self.page) and not _NOT_OURS_TODAY.search(words)


@lru_cache(1)
def _shown(page: Page) -> set[str]:
    """The files that the page shows in code blocks, for the reader to make, and their folders."""
    titles = re.findall(r"""title=["']([\w.@+/-]{1,300})""", page.source)
    return {path for title in titles for path in accumulate(title.split("/"), "{}/{}".format)}


def find(page: Page, subjects: Subjects) -> Iterator[Mention]:
    """Paths with a folder in them. A bare `setup.py` is as likely the reader's."""
    prose = page.layout.prose
    for first, last in page.layout.code_spans:
        if "/" in (code := prose[first:last]):
            for match in _PATH.finditer(code):
                start, end = first + match.start("path"), first + match.end("path")
                yield Mention(
                    page, match["path"], page.source_offset(start), page.source_offset(end - 1) + 1, start
                )
    if subjects.repo_url:
        yield from _linked(page, subjects.repo_url)
    if _FOR_CONTRIBUTORS.search(f"{page.file.parent.name}/{page.file.name}"):
        yield from _in_commands(page)


def _linked(page: Page, repo_url: str) -> Iterator[Mention]:
    for link in page.layout.links:
        if link.url.startswith(repo_url):
            rest = link.url[len(repo_url) :]
            if target := re.match(r"(?:/-)?/(?:blob|tree|raw)/(?:main|master|HEAD)/([^#?]+)", rest):
                yield Mention(
                    page,
                    unquote(target[1]).replace("\0", "").rstrip("/"),
                    link.start,
                    link.end,
                    link.prose_start,
                    is_link=True,
                )


def _in_commands(page: Page) -> Iterator[Mention]:
    """The scripts that a guide for contributors says to run."""
    command = re.compile(r"(?m)^[ \t]*+(?:\$ )?(?:(?:python3?|bash|sh|node|source) )?(?=[\w.])")
    for block in page.layout.blocks:
        if block.kind == "code" and block.label in _SHELLS:
            for line in command.finditer(page.source, block.start, block.end):
                if match := _PATH.match(page.source, line.end(), block.end):
                    yield Mention(page, match["path"], *match.span("path"), fence=block)
