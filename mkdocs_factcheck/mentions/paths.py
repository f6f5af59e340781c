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
# In plain prose, "and/or" is not a path. A noun beside it must say that it is one.
_NOUN = r"(?:sub)?(?:directory|folder|file|script)"
_PLAIN_PATH = r"(?:\.?/)?(?P<path>[\w.@+-]++(?>(?:/[\w@+-]++(?>(?:\.\w++)*))+))/?"
_PATH_BEFORE_NOUN = re.compile(rf"\b[Tt]he {_PLAIN_PATH} {_NOUN}\b")
_PATH_AFTER_NOUN = re.compile(rf"\b[Tt]he {_NOUN} {_PLAIN_PATH}(?![\w/])")
# A path with a slash in front starts at the top of the repository, unless it is one of the system's.
_SYSTEM_FOLDERS = frozenset(
    "app bin data dev etc home lib media mnt opt proc root run sbin srv sys tmp usr var".split()  # noqa: SIM905
)
_EXTENSION = re.compile(r"\.[a-zA-Z]\w{0,5}$")
_MAIN_BRANCH = r"(?:refs/heads/)?(?:main|master|HEAD)"
_FILE_ON_MAIN_BRANCH = re.compile(rf"(?:/-)?/(?:blob|tree|raw)/{_MAIN_BRANCH}/(?P<path>[^#?]+)")
# The path in an address outside a link. With a variable or a placeholder in it, it does not match.
_ADDRESS_PATH = r"""(?P<path>[\w@+-]*+(?>(?:[./]++[\w@+-]++)*))/?(?=[.,]?(?:[\s"'`)>#?]|$))"""
_CODE_BLOCK_TITLE = re.compile(r"""title=["']([\w.@+/-]{1,300})""")

_SHELLS = frozenset({"", "sh", "bash", "shell", "console", "zsh", "shell-session"})
_FOR_CONTRIBUTORS = re.compile(r"contribut|hacking", re.IGNORECASE)
# Such a page may also be about developing the reader's own plugin.
_FOR_DEVELOPERS = re.compile(r"develop", re.IGNORECASE)
_BEFORE_SCRIPT = re.compile(r"^[ \t]*+(?:\$ )?(?:(?:python3?|bash|sh|node|source) )?(?=[\w.])", re.MULTILINE)
# What comes before a file or folder that a command reads: `cd examples/basic`, `pip install -r dev.txt`.
_BEFORE_INPUT = re.compile(
    r"(?: -[frce]| --(?:file|filename|config|requirements?)"
    r"|(?<!\S)(?:cd|cp|cat|run|test|pytest|python3?))[ =]"
)
_FILE_NAME = re.compile(
    r"(?:\./)?(?P<path>[\w.-]+\.(?:txt|ya?ml|toml|json|cfg|ini|lock|sh|py|js|ts|go|rs))(?![^\s`])"
)

_READERS_FILE = r"creat\w+|your|named|called|generat\w+|sav(?:e|ed|es)|writ(?:es|ten) to|add an?|a new"
_EXAMPLE = r"for example|example(?! (?:\w+ ){0,3}(?:in|at|under)\b)|e\.g|such as|like|bad|wrong"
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
    """A path that may be the repository's.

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
        """Whether its sentence does not present it as the reader's file, an example or a former file."""
        if self.prose_offset is None:
            return True
        text = self.page.sentence_at(self.prose_offset).masked_text_near(self.prose_offset)
        return not _NOT_A_CURRENT_FILE.search(_PURPOSE_OF_EDIT.sub("", text))


def find_paths(page: Page, subjects: Subjects) -> Iterator[PathMention]:
    """Yield the paths in a page's prose, commands and links.

    A bare `setup.py` may be the reader's file, so it counts only on a page for contributors.
    """
    page_name = f"{page.file.parent.name}/{page.file.name}"
    is_for_contributors = _FOR_CONTRIBUTORS.search(page_name) is not None
    found = [*_in_code_spans(page), *_beside_nouns(page)]
    if is_for_contributors:
        found += [*_file_names_in_code_spans(page), *_in_commands(page, _BEFORE_INPUT, _FILE_NAME)]
    if is_for_contributors or _FOR_DEVELOPERS.search(page_name) or _clones_repository(page, subjects):
        found += [*_in_commands(page, _BEFORE_SCRIPT, _PATH), *_in_commands(page, _BEFORE_INPUT, _PATH)]
    readers_paths = _paths_in_titles(page)
    unique = {mention.start: mention for mention in found}
    yield from (mention for mention in unique.values() if mention.path not in readers_paths)
    if subjects.repo_url:
        yield from _in_links(page, subjects.repo_url)
        yield from _in_addresses(page, subjects.repo_url)


def _clones_repository(page: Page, subjects: Subjects) -> bool:
    owner_and_name = _owner_and_name(subjects.repo_url)
    return bool(
        owner_and_name
        and re.search(rf"git clone .{{0,100}}{re.escape(owner_and_name)}(?![\w-])", page.source)
    )


def _owner_and_name(repo_url: str) -> str:
    return "/".join(repo_url.split("/")[3:])


def _file_names_in_code_spans(page: Page) -> Iterator[PathMention]:
    for code_span in page.layout.code_spans:
        match = _FILE_NAME.fullmatch(page.layout.prose, code_span.prose_start, code_span.prose_end)
        if match:
            yield _in_sentence(page, match["path"], match.start("path"))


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


def _in_addresses(page: Page, repo_url: str) -> Iterator[PathMention]:
    """Yield the files of the main branch that are downloaded raw, or whose address is in a code block."""
    raw = re.escape(f"https://raw.githubusercontent.com/{_owner_and_name(repo_url)}")
    pattern = rf"(?:(?P<raw>{raw})|{re.escape(repo_url)}/(?:blob|tree|raw))/{_MAIN_BRANCH}/{_ADDRESS_PATH}"
    for match in re.finditer(pattern, page.source):
        block = page.block_at(match.start())
        if match["path"] and (match["raw"] or (block and block.kind == "code" and match.start() < block.end)):
            yield PathMention(page, match["path"], match.start("path"), match.end("path"), "link")


def _in_commands(page: Page, before: re.Pattern[str], path: re.Pattern[str]) -> Iterator[PathMention]:
    """Yield the paths in the page's shell blocks that come right after a match of `before`."""
    for block in page.layout.blocks:
        if block.kind != "code" or block.label not in _SHELLS:
            continue
        for opening in before.finditer(page.source, block.start, block.end):
            found = path.match(page.source, opening.end(), block.end)
            if found:
                yield PathMention(page, found["path"], found.start("path"), found.end("path"), "command")
