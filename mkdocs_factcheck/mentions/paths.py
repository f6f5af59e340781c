"""Find the files and folders that a page names, and that may be the repository's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Block, Page

_PATH = re.compile(
    r"""
    (?<![^\s"'=(]) (?:\./)?
    (?P<path> [\w.@+-]++ (?> (?: / [\w.@+-]++ )+ ) )
    /? (?![^\s"'):\#,])
    """,
    re.VERBOSE,
)
# In plain prose, "and/or" is no path. A noun beside it must say that it is one.
_NOUN = r"(?:sub)?(?:directory|folder|file|script)"
_PLAIN_PATH = r"(?:\.?/)?(?P<path>[\w.@+-]++(?>(?:/[\w@+-]++(?>(?:\.\w++)*))+))/?"
_PATH_BEFORE_NOUN = re.compile(rf"\b[Tt]he {_PLAIN_PATH} {_NOUN}\b")
_PATH_AFTER_NOUN = re.compile(rf"\b[Tt]he {_NOUN} {_PLAIN_PATH}(?![\w/])")
# A path with a slash in front starts at the top of the repository, unless it is one of the system's.
_SYSTEM_FOLDERS = frozenset(
    "app bin data dev etc home lib media mnt opt proc root run sbin srv sys tmp usr var".split()  # noqa: SIM905
)
_EXTENSION = re.compile(r"\.[a-zA-Z]\w{0,5}$")
_FILE_ON_MAIN_BRANCH = re.compile(r"(?:/-)?/(?:blob|tree|raw)/(?:main|master|HEAD)/(?P<path>[^#?]+)")
_CODE_BLOCK_TITLE = re.compile(r"""title=["']([\w.@+/-]{1,300})""")

_SHELLS = frozenset({"sh", "bash", "shell", "console", "zsh"})
_FOR_CONTRIBUTORS = re.compile(r"contribut|develop|hacking", re.IGNORECASE)
_BEFORE_SCRIPT = re.compile(r"^[ \t]*+(?:\$ )?(?:(?:python3?|bash|sh|node|source) )?(?=[\w.])", re.MULTILINE)

_READERS_FILE = r"creat\w+|your|named|called|generat\w+|sav(?:e|ed|es)|writ(?:es|ten) to|add an?|a new"
_EXAMPLE = r"example|e\.g|such as|like|bad|wrong"
_GONE = (
    r"previous\w*|former\w*|old|legacy|used to|no longer|was|were|moved|renamed|removed|deleted|replac\w+"
    r"|deprecated|instead of"
)
_NOT_A_CURRENT_FILE = re.compile(rf"\b(?:{_READERS_FILE}|{_EXAMPLE}|{_GONE})\b", re.IGNORECASE)
# "To add a language, edit…" adds a language, and no file.
_PURPOSE_OF_EDIT = re.compile(
    r"^to (?:add|create) an? [\w -]{1,40}, (?=edit|update|change|modify|extend|see)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class PathMention:
    """A path with a folder in it.

    Attributes:
        start: Where it starts in the page's source.
        end: Where it ends there.
        prose_offset: Where it starts in the prose, if it is in a sentence.
    """

    page: Page
    path: str
    start: int
    end: int
    form: Literal["sentence", "link", "command"]
    prose_offset: int | None = None

    @property
    def span(self) -> Span:
        return self.page.span(self.start, self.end)

    @property
    def block(self) -> Block | None:
        return self.page.block_at(self.start)

    @property
    def is_link(self) -> bool:
        return self.form == "link"

    @property
    def top_folder(self) -> str:
        return self.path.partition("/")[0]

    @property
    def is_surely_path(self) -> bool:
        """Whether it ends in a slash or an extension, as `application/json` and `owner/repo` do not."""
        return self.page.source.startswith("/", self.end) or _EXTENSION.search(self.path) is not None

    @property
    def is_offered_as_current(self) -> bool:
        """Whether its sentence lets it be a file of the repository: not the reader's, an example or gone."""
        if self.prose_offset is None:
            return True
        text = self.page.sentence_at(self.prose_offset).masked_text_near(self.prose_offset)
        return not _NOT_A_CURRENT_FILE.search(_PURPOSE_OF_EDIT.sub("", text))


def find_paths(page: Page, subjects: Subjects) -> Iterator[PathMention]:
    """Yield the paths that have a folder in them. A bare `setup.py` is as likely to be the reader's."""
    readers_paths = _paths_in_titles(page)
    in_sentences = [*_in_code_spans(page), *_beside_nouns(page)]
    unique = {mention.start: mention for mention in in_sentences}
    yield from (mention for mention in unique.values() if mention.path not in readers_paths)
    if subjects.repo_url:
        yield from _in_links(page, subjects.repo_url)
    if _FOR_CONTRIBUTORS.search(f"{page.file.parent.name}/{page.file.name}"):
        yield from _in_commands(page)


def _in_code_spans(page: Page) -> Iterator[PathMention]:
    for code_span in page.layout.code_spans:
        code = page.text_of(code_span)
        if "/" not in code:
            continue
        for match in _PATH.finditer(code):
            yield _in_sentence(page, match["path"], code_span.prose_start + match.start("path"))


def _beside_nouns(page: Page) -> Iterator[PathMention]:
    """Yield the paths that a sentence calls a file or a folder, as in "the /docker/hub directory"."""
    for pattern in (_PATH_BEFORE_NOUN, _PATH_AFTER_NOUN):
        for match in pattern.finditer(page.layout.prose):
            is_absolute = " /" in match[0]
            if not is_absolute or match["path"].partition("/")[0] not in _SYSTEM_FOLDERS:
                yield _in_sentence(page, match["path"], match.start("path"))


def _in_sentence(page: Page, path: str, prose_offset: int) -> PathMention:
    start = page.source_offset(prose_offset)
    end = page.source_offset(prose_offset + len(path) - 1) + 1
    return PathMention(page, path, start, end, "sentence", prose_offset)


def _paths_in_titles(page: Page) -> set[str]:
    """Return the files that titled code blocks show for the reader to make, and their folders."""
    paths: set[str] = set()
    for path in _CODE_BLOCK_TITLE.findall(page.source):
        paths.update(with_parent_folders(path))
    return paths


def with_parent_folders(path: str) -> Iterator[str]:
    """Yield `a/b/c`, `a/b` and `a` for `a/b/c`."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def _in_links(page: Page, repo_url: str) -> Iterator[PathMention]:
    for link in page.layout.links:
        if not link.url.startswith(repo_url):
            continue
        target = _FILE_ON_MAIN_BRANCH.match(link.url, len(repo_url))
        if target:
            path = unquote(target["path"]).replace("\0", "").rstrip("/")
            yield PathMention(page, path, link.start, link.end, "link")


def _in_commands(page: Page) -> Iterator[PathMention]:
    """Yield the scripts that the page's shell blocks run."""
    for block in page.layout.blocks:
        if block.kind != "code" or block.label not in _SHELLS:
            continue
        for opening in _BEFORE_SCRIPT.finditer(page.source, block.start, block.end):
            script = _PATH.match(page.source, opening.end(), block.end)
            if script:
                yield PathMention(page, script["path"], script.start("path"), script.end("path"), "command")
