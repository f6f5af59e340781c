"""Decide which project a sentence is about: this one, a related repository, or something else."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.package_metadata import PackageMetadata, read_package_metadata

T = TypeVar("T")

# The name of a package, a folder or a repository that holds only documentation.
_DOCS_NAME = re.compile(r"(?:^|[-_. ])(?:docs?|documentation|website|site|www|github\.io)$", re.IGNORECASE)
_BEFORE_TAGLINE = re.compile(r" [-–—|·] |: ")
_AROUND_SITE_NAME = re.compile(
    r"^(?:the|my) |(?:^| )(?:docs?|documentation|manual|handbook|wiki|(?:user )?guide)$", re.IGNORECASE
)
_TOO_COMMON_FOR_A_NAME = frozenset({"", "python", "node", "go", "rust", "project"})

_PROJECT_NOUN = r"(?:project|repository|repo|code ?base|library|package)"
_SOFTWARE_NOUN = rf"(?:{_PROJECT_NOUN}|plugin|tool|crate|framework|app|application)"
# "Redis is a…" makes Redis the subject of what follows.
_DEFINITION = re.compile(
    r"(?!Th(?:is|at|ere)\b|It\b|Here\b)(?:The )?[\w.-]+(?: [A-Z][\w.-]*)? (?:is|was) an?\b"
)
# A capital in the middle of a sentence, unless it is a month's.
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w.]++(?! (?:\d\d?\w{0,2},? )?\d{4})")
# What a sentence may say of its subject without bringing in another thing that the next "It" could mean.
_NAMES_NOTHING_ELSE = re.compile(
    r" is an?\b(?!.* (?:of|around|to|on|from) [A-Z][\w.-]*\.$)"
    r"| (?:started|began|was (?:started|created)) (?:in|on) [\w ,-]{0,20}\d\.$"
    r"| has [\w ,+]{1,20} (?:commits|contributors|releases)\.$"
)
_ADDRESSES_READER = re.compile(r"\byour?\b", re.IGNORECASE)
_SENTENCES_BACK = 4


@dataclass(frozen=True, slots=True)
class Subject:
    """A project that pages refer to. `repo` is the name of a related repository; the site's own has none."""

    repo: str | None = None

    def __str__(self) -> str:
        return f"the repository `{self.repo}`" if self.repo else "the repository"


OWN = Subject()


class SubjectMention(NamedTuple):
    """Where in a sentence's text a subject is named or referred to."""

    start: int
    end: int
    subject: Subject


def words_of(name: str) -> list[str]:
    """Return the words of a name in lower case."""
    return re.findall(r"[^\W_]+", name.lower())


def compact(name: str) -> str:
    """Return the same text for `Argo CD`, `argo-cd` and `argocd`."""
    return "".join(words_of(name))


class Subjects:
    """The projects that a site may refer to, with their names, manifests and histories."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._histories: dict[Subject, History] = {}
        self._manifests: dict[Path, list[PackageMetadata]] = {}

    @property
    def all(self) -> list[Subject]:
        return [OWN, *map(Subject, self.project.related)]

    def find_in(self, pages: Iterable[Page], find: Callable[[Page, Subjects], Iterable[T]]) -> list[T]:
        """Return all that `find` yields for the pages."""
        found: list[T] = []
        for page in pages:
            found += find(page, self)
        return found

    def history(self, subject: Subject) -> History:
        """Return the subject's git history. Raises SourceError if a related repository is not there."""
        if subject not in self._histories:
            repository = self.project.repository_named(subject.repo)
            folder = self.project.related[subject.repo] if subject.repo else self.project.root
            self._histories[subject] = History(repository, folder)
        return self._histories[subject]

    def manifests(self, subject: Subject) -> list[PackageMetadata]:
        """Return the subject's package manifests. Raises SourceError if a related repository is not there."""
        if subject.repo:
            return self._manifests_in(self.history(subject).folder, subject)
        return self._manifests_in(self.package_folder)

    @cached_property
    def package_folder(self) -> Path:
        """The folder of the package that the site documents: the nearest one above it, or else the top."""
        root = self.project.root
        for folder in (root, *root.parents):
            if self._top_folder not in folder.parents:
                break
            is_in_docs = any(_DOCS_NAME.search(name) for name in folder.relative_to(self._top_folder).parts)
            if not is_in_docs and any(manifest.name for manifest in self._manifests_in(folder)):
                return folder
        return self._top_folder

    @property
    def shares_repository(self) -> bool:
        """Whether the project is one package in a larger repository, whose history is not all its own."""
        return self.package_folder != self._top_folder

    @cached_property
    def is_docs_only(self) -> bool:
        """Whether the repository is named as the docs of a product kept elsewhere, and holds no package."""
        if not _DOCS_NAME.search(self.history(OWN).origin):
            return False
        return not any(manifest.name for manifest in self.manifests(OWN))

    @property
    def repo_url(self) -> str:
        settings = self.project.site.settings or {}
        return str(settings.get("repo_url") or "").rstrip("/").removesuffix(".git")

    @cached_property
    def own_names(self) -> list[str]:
        """The project's names, from `site_name`, its manifests and `repo_url`."""
        site_title = _BEFORE_TAGLINE.split(self.project.site.name)[0]
        names = [_AROUND_SITE_NAME.sub("", site_title)]
        names += [manifest.name for manifest in self.manifests(OWN)]
        if not self.shares_repository:
            names.append(self.repo_url.rpartition("/")[2])
        return [name for name in names if compact(name) not in _TOO_COMMON_FOR_A_NAME]

    def named(self, name: str) -> Subject | None:
        """Return the subject of this name, in any case and with any separators."""
        return self._by_compact_name.get(compact(name))

    def without_names(self, text: str) -> str:
        """Return the text with a space for each mention of a subject."""
        return self._mention_pattern.sub(" ", text)

    def mentions(self, sentence: Sentence) -> Iterator[SubjectMention]:
        """Yield where the sentence names a subject, or means one by "it" or "this project"."""
        subject = self._meant_by_opening_it(sentence)
        if subject:
            yield SubjectMention(0, len("It"), subject)
        for match in self._mention_pattern.finditer(sentence.text):
            if match["name"]:
                subject = self.named(match["name"])
            elif match["the"] and _is_in_tutorial(sentence):
                continue
            else:
                subject = self.implied(sentence, refers_back=bool(match["the"]))
            if subject:
                yield SubjectMention(match.start(), match.end(), subject)

    def implied(self, sentence: Sentence, *, refers_back: bool = True) -> Subject | None:
        """Return the subject of the text before a sentence. If it names nothing else, that is this project.

        Args:
            refers_back: The sentence may mean anything that was named before it, as "the project" may.
                "This project" means another only after that was clearly introduced.
        """
        if not self.is_own_page(sentence.page):
            return None
        for earlier in _sentences_before(sentence):
            is_same_block = earlier.block == sentence.block
            subject = self._named_at_start(earlier.text)
            if subject and (_DEFINITION.match(earlier.text) or (is_same_block and subject == OWN)):
                return subject
            if self._introduces_something_else(earlier, is_same_block):
                return None
            if is_same_block and refers_back and (subject or self._has_proper_name(earlier)):
                return None
        subject = self._named_by_headings(sentence)
        return subject if refers_back or subject == OWN else None

    def is_own_page(self, page: Page) -> bool:
        """Return whether a page is this package's. Another package's README says "this package" too."""
        docs_dir = self.project.site.docs_dir
        folder = page.file.parent
        if folder == self.package_folder or (docs_dir and str(page.file).startswith(f"{docs_dir}{os.sep}")):
            return True
        is_about_whole_repository = self.shares_repository and folder == self._top_folder
        return not self._manifests_in(folder) and not is_about_whole_repository

    def _manifests_in(self, folder: Path, subject: Subject = OWN) -> list[PackageMetadata]:
        """Return a folder's manifests, except those of the docs' own tooling."""
        if folder not in self._manifests:
            found = read_package_metadata(folder, self.history(subject).repository)
            self.project.watched.update(manifest.file for manifest in found)
            self._manifests[folder] = [manifest for manifest in found if not _DOCS_NAME.search(manifest.name)]
        return self._manifests[folder]

    @cached_property
    def _top_folder(self) -> Path:
        """The top of the repository that tracks the site, or else the site's own folder."""
        try:
            is_tracked = self.history(OWN).is_tracked
        except SourceError:
            is_tracked = False
        return self.project.repository.root if is_tracked else self.project.root

    @cached_property
    def _by_name(self) -> dict[str, Subject]:
        related = {name: Subject(name) for name in self.project.related if compact(name)}
        return dict.fromkeys(self.own_names, OWN) | related

    @cached_property
    def _by_compact_name(self) -> dict[str, Subject]:
        return {compact(name): subject for name, subject in self._by_name.items()}

    @cached_property
    def _mention_pattern(self) -> re.Pattern[str]:
        """Matches "Acme", "the Acme library", "this package" and "the project"."""
        longest_first = sorted(self._by_name, key=len, reverse=True)
        any_name = "|".join("[-_. ]?".join(words_of(name)) for name in longest_first) or "(?!)"
        by_name = rf"(?:the |our )?(?P<name>{any_name})(?: {_SOFTWARE_NOUN})?"
        by_noun = rf"(?:this|our) {_SOFTWARE_NOUN}|(?P<the>the) {_PROJECT_NOUN}"
        return re.compile(rf"(?<![\w./@-])(?:{by_name}|{by_noun})(?![-./]?\w)", re.IGNORECASE)

    def _meant_by_opening_it(self, sentence: Sentence) -> Subject | None:
        """Return the subject of the sentence before, if this one opens with an "It" that must mean that."""
        if not sentence.text.startswith("It ") or sentence.prose_start == sentence.block.prose_start:
            return None
        previous = sentence.page.sentence_at(sentence.prose_start - 1)
        opening = self._mention_pattern.match(previous.text)
        if not opening or not _NAMES_NOTHING_ELSE.match(previous.text, opening.end()):
            return None
        return next((mention.subject for mention in self.mentions(previous) if mention.start == 0), None)

    def _named_at_start(self, text: str) -> Subject | None:
        match = self._mention_pattern.match(text)
        return self.named(match["name"]) if match and match["name"] else None

    def _named_by_headings(self, sentence: Sentence) -> Subject:
        """Return the subject that the innermost heading names, or else this project."""
        for heading in reversed(sentence.page.headings_above(sentence.block)):
            subject = self.named(heading)
            if subject:
                return subject
        return OWN

    def _introduces_something_else(self, earlier: Sentence, is_same_block: bool) -> bool:
        """Return whether an earlier sentence defines another thing, or links to one from close by."""
        if _DEFINITION.match(earlier.text) and not self._mention_pattern.match(earlier.text):
            return True
        return bool(earlier.urls) and (is_same_block or earlier.block.kind == "heading")

    def _has_proper_name(self, sentence: Sentence) -> bool:
        return _PROPER_NAME.search(self._mention_pattern.sub("it", sentence.masked_text)) is not None


def _is_in_tutorial(sentence: Sentence) -> bool:
    """Whether a sentence follows a code block or addresses the reader. "The repository" is then theirs."""
    start = sentence.block.start
    above = sentence.page.source[max(start - 20, 0) : start].rstrip()
    return above.endswith(("```", "~~~")) or _ADDRESSES_READER.search(sentence.masked_text) is not None


def _sentences_before(sentence: Sentence) -> Iterator[Sentence]:
    """Yield the last few sentences, nearest first, as far back as the block before or a heading."""
    earlier = sentence
    blocks = {sentence.block}
    for _ in range(_SENTENCES_BACK):
        if earlier.prose_start == 0 or earlier.block.kind == "heading":
            return
        earlier = sentence.page.sentence_at(earlier.prose_start - 1)
        blocks.add(earlier.block)
        if len(blocks) > 2:
            return
        yield earlier
