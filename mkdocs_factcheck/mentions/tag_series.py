"""Which tags a release belongs to. A repository may hold several packages, and a site several changelogs."""

import re
from collections import defaultdict
from dataclasses import dataclass

from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.releases import Release, release_key, split_tag
from mkdocs_factcheck.mentions.subjects import OWN, Subject, Subjects, compact, words_of
from mkdocs_factcheck.sources.git.repository import Tag

# The words of paths and titles that name no product.
_GENERIC = frozenset(
    """a about all and archive beta blog change changelog changelogs changes community current dev development
    doc docs documentation en for fix history hotfix important in index info initial latest log main major
    meta minor misc more new news note notes of older overview past patch posts pre previous project readme
    recent reference release released releasenotes releases s series stable tag the this to v version versions
    what whats x""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Series:
    """`package` is what its tags start with. `doubts` are words that may name another product."""

    subject: Subject
    package: str = ""
    doubts: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        return not self.doubts


_Tags = dict[str, dict[object, list[Tag]]]


class SeriesIndex:
    """Its methods raise SourceError where there is no clone to ask."""

    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self._tags: dict[Subject, _Tags] = {}

    def _by_package(self, subject: Subject) -> _Tags:
        if subject not in self._tags:
            packages: _Tags = defaultdict(lambda: defaultdict(list))
            for tag in self.subjects.history(subject).tags:
                if named := split_tag(tag.name):
                    packages[named[0]][release_key(named[1])].append(tag)
            self._tags[subject] = dict(packages)
        return self._tags[subject]

    def _packages(self, series: Series) -> list[dict[object, list[Tag]]]:
        """The tags that may be the series', those with its name first."""
        subject, tags = series.subject, self._by_package(series.subject)
        names = [subject.repo] if subject.repo else self.subjects.own_names
        prefixes = [series.package] if series.package else [*map(compact, names), ""]
        return [tags[prefix] for prefix in prefixes if prefix in tags]

    def tags(self, series: Series, version: str) -> list[Tag]:
        key = release_key(version)
        return next((package[key] for package in self._packages(series) if key in package), [])

    def releases(self, subject: Subject) -> list[Tag]:
        """One tag for each version."""
        packages = self._packages(Series(subject))
        return list({key: tags[0] for package in packages for key, tags in package.items()}.values())

    def series_of(self, release: Release) -> Series:
        subjects, page = self.subjects, release.page
        if release.subject:
            return self._own(()) if release.subject == OWN else Series(release.subject)
        titles = [*page_kinds.path_words(subjects.project, page).split("/"), *release.context]
        for title in reversed(titles):
            name = "".join(_telling(title))
            if (subject := subjects.named(name)) and subject.repo:
                return Series(subject)
            if name and not subject and name in self._by_package(OWN):
                return Series(OWN, name)
        doubts = tuple(word for title in titles for word in _telling(subjects.without_names(title)))
        is_changelog = page_kinds.is_changelog(subjects.project, page) or any(
            re.search(r"(?i)change ?log|release", title) or subjects.named(title) for title in release.context
        )
        return self._own(doubts if is_changelog else (*doubts, page.file.name))

    def _own(self, doubts: tuple[str, ...]) -> Series:
        if self.subjects.is_docs_only:
            doubts = (*doubts, "docs")
        if not self.subjects.shares_repository:
            return Series(OWN, "", doubts)
        names = (compact(name) for name in (*self.subjects.own_names, self.subjects.home.name))
        package = next((name for name in names if name in self._by_package(OWN)), "")
        return Series(OWN, package, doubts if package else (*doubts, self.subjects.home.name))


def _telling(title: str) -> list[str]:
    return [word for word in words_of(title) if word not in _GENERIC and not re.fullmatch(r"v?\d+x?", word)]
