"""Whom a sentence is about: this project, a related repository, or something else."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.history import History
from mkdocs_factcheck.sources.package_metadata import PackageMetadata, read_package_metadata

_KIND = r"(?:project|repository|repo|code ?base|library|package|plugin|tool|crate|framework|app|application)"
_DOCS = re.compile(r"(?i)(?:^|[-_. ])(?:docs?|documentation|website|site|www|github\.io)$")
_BESIDE_NAME = re.compile(
    r"(?i)^(?:the|my) |(?:^| )(?:docs?|documentation|manual|handbook|wiki|(?:user )?guide)$"
)
_DEFINITION = re.compile(
    r"(?!Th(?:is|at|ere)\b|It\b|Here\b)(?:The )?[\w.-]+(?: [A-Z][\w.-]*)? (?:is|was) an?\b"
)
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w.]++(?! (?:\d\d?\w{0,2},? )?\d{4})")
# What a sentence may say of its subject for the next one's "It" to mean the same.
_LEAVES_ONE_IT = re.compile(
    r" (?:is an?\b(?!.* (?:of|around|to|on|from) [A-Z][\w.-]*\.$)"
    r"|(?:started|began|was (?:started|created)) (?:in|on) [\w ,-]{0,20}\d\.$"
    r"|has [\w ,+]{1,20} (?:commits|contributors|releases)\.$)"
)
_SENTENCES_BACK = 4


@dataclass(frozen=True, slots=True)
class Subject:
    """`repo` is the name of a related repository; the project itself has none."""

    repo: str | None = None

    def __str__(self) -> str:
        return f"the repository `{self.repo}`" if self.repo else "the repository"


OWN = Subject()
T = TypeVar("T")


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def compact(name: str) -> str:
    """The same for `Argo CD`, `argo-cd` and `argocd`."""
    return "".join(words_of(name))


class Subjects:
    """The projects that a site may speak of, with their names, manifests and histories."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._histories: dict[Subject, History] = {}
        self._manifests: dict[Path, list[PackageMetadata]] = {}

    @property
    def all(self) -> list[Subject]:
        return [OWN, *map(Subject, self.project.related)]

    def history(self, subject: Subject) -> History:
        """Raises SourceError if a related repository is not there."""
        if subject not in self._histories:
            repository = self.project.repository_named(subject.repo)
            folder = self.project.related[subject.repo] if subject.repo else self.project.root
            self._histories[subject] = History(repository, folder)
        return self._histories[subject]

    def manifests(self, subject: Subject) -> list[PackageMetadata]:
        """Raises SourceError if a related repository is not there."""
        return self._manifests_in(self.history(subject).folder if subject.repo else self.home)

    def _manifests_in(self, folder: Path) -> list[PackageMetadata]:
        """Those of a package. The docs' own tooling often has a manifest too."""
        if folder not in self._manifests:
            found = read_package_metadata(folder)
            self.project.watched.update(manifest.file for manifest in found)
            self._manifests[folder] = [manifest for manifest in found if not _DOCS.search(manifest.name)]
        return self._manifests[folder]

    @cached_property
    def _top(self) -> Path:
        with suppress(SourceError):
            if self.history(OWN).is_tracked:
                return self.project.repository.root
        return self.project.root

    @cached_property
    def home(self) -> Path:
        """The folder of the package that the site documents."""
        root = self.project.root
        below_top = (folder for folder in (root, *root.parents) if self._top in folder.parents)
        folders = [
            folder for folder in below_top if not any(map(_DOCS.search, folder.relative_to(self._top).parts))
        ]
        packages = (folder for folder in folders if any(each.name for each in self._manifests_in(folder)))
        return next(packages, self._top)

    @property
    def shares_repository(self) -> bool:
        """Whether the project is one package in a larger repository, whose history is not all its own."""
        return self.home != self._top

    @cached_property
    def is_docs_only(self) -> bool:
        """Whether it is named as the docs of a product kept elsewhere, and holds no package of its own."""
        is_named_so = bool(_DOCS.search(self.history(OWN).origin))
        return is_named_so and not any(manifest.name for manifest in self.manifests(OWN))

    @property
    def repo_url(self) -> str:
        return str((self.project.site.settings or {}).get("repo_url") or "").rstrip("/").removesuffix(".git")

    @cached_property
    def own_names(self) -> list[str]:
        site = _BESIDE_NAME.sub("", re.split(r" [-–—|·] |: ", self.project.site.name)[0])
        names = [site, *(manifest.name for manifest in self.manifests(OWN))]
        if not self.shares_repository:
            names.append(self.repo_url.rpartition("/")[2])
        return [
            name for name in names if compact(name) not in ("", "python", "node", "go", "rust", "project")
        ]

    @cached_property
    def _by_name(self) -> dict[str, Subject]:
        related = {name: Subject(name) for name in self.project.related if compact(name)}
        return dict.fromkeys(self.own_names, OWN) | related

    @cached_property
    def _by_compact_name(self) -> dict[str, Subject]:
        return {compact(name): subject for name, subject in self._by_name.items()}

    def find_in(self, pages: Iterable[Page], find: Callable[[Page, Subjects], Iterable[T]]) -> list[T]:
        """Return all that `find` yields for the pages."""
        return [mention for page in pages for mention in find(page, self)]

    def named(self, name: str) -> Subject | None:
        return self._by_compact_name.get(compact(name))

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        names = ("[-_. ]?".join(words_of(name)) for name in sorted(self._by_name, key=len, reverse=True))
        return re.compile(
            rf"(?<![\w./@-])(?:(?:the |our )?(?P<name>{'|'.join(names) or '(?!)'})(?: {_KIND})?"
            rf"|(?:this|our) {_KIND}|(?P<the>the) (?:project|repository|repo|code ?base|library|package))"
            r"(?![-./]?\w)",
            re.IGNORECASE,
        )

    def without_names(self, text: str) -> str:
        return self._mention.sub(" ", text)

    def mentions(self, sentence: Sentence) -> Iterator[tuple[int, int, Subject]]:
        """Where the sentence names a subject, or says "this project" of one."""
        if sentence.text.startswith("It ") and sentence.prose_start > sentence.block.prose_start:
            before = sentence.page.sentence_at(sentence.prose_start - 1)
            opening = self._mention.match(before.text)
            if opening and _LEAVES_ONE_IT.match(before.text, opening.end()):
                yield from ((0, 2, who) for start, _, who in self.mentions(before) if start == 0)
        for mention in self._mention.finditer(sentence.text):
            if mention["name"]:
                subject = self.named(mention["name"])
            elif mention["the"] and self._follows_example(sentence):
                subject = None
            else:
                subject = self.implied(sentence, points_back=bool(mention["the"]))
            if subject:
                yield *mention.span(), subject

    def implied(self, sentence: Sentence, *, points_back: bool = True) -> Subject | None:
        """Whom the text leading up to a sentence is about; with nobody else in sight, this project.

        "The project" `points_back` to any name before it. "This project" takes more to mean another.
        """
        if not self.is_own(sentence.page):
            return None
        for before in _leading_up_to(sentence):
            is_near = before.block == sentence.block
            named, is_defined = self._named_first(before.text), bool(_DEFINITION.match(before.text))
            if named and (is_defined or (is_near and named == OWN)):
                return named
            is_linked = bool(before.urls) and (is_near or before.block.kind == "heading")
            has_name = named or _PROPER_NAME.search(self._mention.sub("it", before.masked_text))
            if (is_defined and not self._mention.match(before.text)) or is_linked:
                return None
            if is_near and points_back and has_name:
                return None
        headings = sentence.page.headings_above(sentence.block)
        subject = next(filter(None, map(self.named, reversed(headings))), OWN)
        return subject if points_back or subject == OWN else None

    def _named_first(self, text: str) -> Subject | None:
        mention = self._mention.match(text)
        return self.named(mention["name"]) if mention and mention["name"] else None

    def _follows_example(self, sentence: Sentence) -> bool:
        """In a tutorial, "the repository" is the one that the reader has just made."""
        page, block = sentence.page, sentence.block
        above = page.source[max(block.start - 20, 0) : block.start].rstrip()
        return above.endswith(("```", "~~~")) or bool(re.search(r"(?i)\byour?\b", sentence.masked_text))

    def is_own(self, page: Page) -> bool:
        """The README of another package in the repository says "this package" too."""
        docs, folder = self.project.site.docs_dir, page.file.parent
        if (docs and str(page.file).startswith(f"{docs}{os.sep}")) or folder == self.home:
            return True
        return not self._manifests_in(folder) and not (self.shares_repository and folder == self._top)


def _leading_up_to(sentence: Sentence) -> Iterator[Sentence]:
    """The last few sentences, nearest first, as far back as the block before or the section's heading."""
    before, blocks = sentence, {sentence.block}
    for _ in range(_SENTENCES_BACK):
        if before.prose_start == 0 or before.block.kind == "heading":
            return
        before = sentence.page.sentence_at(before.prose_start - 1)
        blocks.add(before.block)
        if len(blocks) > 2:
            return
        yield before
