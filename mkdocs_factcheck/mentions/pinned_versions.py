"""Find the versions of the project itself that install commands and samples ask for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions.examples import find_examples
from mkdocs_factcheck.mentions.off_topic import OffTopic, text_around, why_off_topic
from mkdocs_factcheck.mentions.subjects import OWN, Subjects, words_of
from mkdocs_factcheck.pages import Page

_VERSION = r"v?(?P<version>\d{1,9}(?:\.\d{1,9}){1,3})(?![\w*]|[.+][\w*]|-(?:a|b|rc|dev|pre)[a-z]*[.\d]|-\d)"
_EXTRAS = r"(?:\[[\w, -]{1,100}\])?"
_INSTALL = r"\b(?:install|add|i|get|require|inject)\b"
_USES_IMAGE_OR_REPOSITORY = (
    r"(?:\b(?:docker|podman) (?:run|pull) |\b(?:image|uses): |\bFROM |--from=|\bgit\+)"
)
_ARGUMENTS = r"[^\n|;&#]{0,200}?[ \"']"

# The page shows how to choose a version, or has a reason for an old one.
_DELIBERATE = re.compile(
    r"\b(?:specific|particular|certain|exact|given|desired|older|old|earlier|previous|last|downgrad\w*"
    r"|roll(?:ing)? ?back|pin(?:s|ned|ning)?|lock(?:s|ed|ing)?|reproduc\w+|examples?|e\.g|instance"
    r"|replace|substitute|if you|latest (?:\w+ ){0,2}(?:here|from|on|at|in))\b|\d\.\d",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)#.*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class PinnedVersion:
    """A version of the project that a code block asks for.

    Attributes:
        floor_of: For a lower bound, the requirement up to its version, such as `acme>=`. Empty for a pin.
    """

    span: Span
    floor_of: str = ""

    @property
    def version(self) -> str:
        return self.span.text


def find_pinned_versions(subjects: Subjects, pages: Sequence[Page]) -> Iterator[PinnedVersion]:
    """Yield the pins and lower bounds, except those that the text around them gives as a choice."""
    pins = _pin_patterns(subjects)
    floors = _floor_patterns(subjects)
    for example in find_examples(subjects, pages):
        code = example.code
        if not re.search(r"\d\.\d", code.text):
            continue
        for pattern in floors:
            for match in pattern.finditer(code.text):
                yield PinnedVersion(code.span(*match.span("version")), floor_of=match["requirement"])
        for pattern in pins:
            for match in pattern.finditer(code.text):
                if not _is_deliberate(subjects, example.page, code.block.start, code.text):
                    yield PinnedVersion(code.span(*match.span("version")))


def _is_deliberate(subjects: Subjects, page: Page, offset: int, code: str) -> bool:
    """Whether the text, headings or comments around a pin give a reason for that version."""
    block = page.block_at(offset)
    headings = page.headings_above(block) if block else []
    texts = [text_around(page, offset), *headings, *_COMMENT.findall(code)]
    if any(_DELIBERATE.search(text) for text in texts):
        return True
    return why_off_topic(subjects, page, offset) is OffTopic.PAST


def _pin_patterns(subjects: Subjects) -> list[re.Pattern[str]]:
    """Return a pattern for each way in which this project can be installed at one version."""
    patterns = []
    for manifest in subjects.manifests(OWN):
        if not manifest.full_name:
            continue
        package = _any_separators(manifest.full_name)
        if manifest.runtime == "Go":
            package += r"(?:/[\w./-]{1,100})?"
        # pip install acme[cli]==1.2.0, npm install acme@1.2.0, cargo install acme --version 1.2.0
        patterns.append(rf"{_INSTALL}{_ARGUMENTS}{package}{_EXTRAS}(?: ?== ?|@| --version[ =]){_VERSION}")

    owner_and_name = "/".join(subjects.repo_url.split("/")[3:])
    if "/" in owner_and_name:
        repository = re.escape(owner_and_name)
        patterns += [
            # A release's download, or a raw file at a tag
            rf"/{repository}/(?:releases/download/|archive/(?:refs/tags/)?|raw/)?{_VERSION}",
            # An image that is run, an action, or a package straight from git
            rf"{_USES_IMAGE_OR_REPOSITORY}[^\n|;&]{{0,200}}?(?<![\w-]){repository}(?:\.git)?[:@]{_VERSION}",
            # A hook of pre-commit
            rf"repo: \S{{1,100}}/{repository}(?:\.git)?\s{{1,40}}rev: [\"']?{_VERSION}",
        ]
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _floor_patterns(subjects: Subjects) -> list[re.Pattern[str]]:
    """Return patterns for `acme>=1.2.0`, also of a companion package such as `acme-build`."""
    names = {
        _any_separators(manifest.name) for manifest in subjects.manifests(OWN) if words_of(manifest.name)
    }
    return [
        re.compile(rf"(?<![\w./-])(?P<requirement>{name}(?:[-_][a-z]+)?[>~]=){_VERSION}")
        for name in sorted(names)
    ]


def _any_separators(name: str) -> str:
    """Return a pattern for a package's name. Installers treat `-`, `_` and `.` alike."""
    return "[-_.]".join(re.escape(part) for part in re.split(r"[-_.]", name))
