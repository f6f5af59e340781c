"""Look up the tags of a version. A repository may hold several packages, each with tags of its own."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mkdocs_factcheck.mentions.masked_sentence import VERSION
from mkdocs_factcheck.mentions.subjects import Subject, Subjects, compact, words_of
from mkdocs_factcheck.sources.git.repository import Tag

NO_TAGS = "the clone has no tags; run `git fetch --tags`"

_TAG = re.compile(rf"(?:(?P<prefix>.*?)[-_/@])??(?P<version>{VERSION})", re.IGNORECASE)
_NO_PACKAGE_NAME = frozenset({"release", "releases", "rel", "version"})
_END_OF_NUMBERS = re.compile(r"(?<=\d)(?!\.?\d)")
# What `-beta.1` has that `b1` lacks.
_SUFFIX_SPELLING = re.compile(r"[-.]|(?<=a)lpha|(?<=b)eta")
_NUMBERS_IN_KEY = 4


class VersionKey(NamedTuple):
    """A version without its spelling. `suffix` is empty for a final release."""

    numbers: tuple[int, ...]
    suffix: str


class TagName(NamedTuple):
    """The package that a tag names, which may be empty, and its version."""

    package: str
    version: str


@dataclass(frozen=True, slots=True)
class TagSeries:
    """The tags of one package. With no `package`, they have the subject's name or no prefix."""

    subject: Subject
    package: str = ""


_TagsByVersion = dict[VersionKey, list[Tag]]


@lru_cache(maxsize=4096)
def version_key(version: str) -> VersionKey:
    """Return the same key for `v2.1` and `2.1.0`, and for `2.1.0-beta.1` and `2.1b1`."""
    dotted, suffix = _END_OF_NUMBERS.split(version.lower().lstrip("v"), maxsplit=1)
    numbers = tuple(int(number) for number in dotted.split("."))
    padding = (0,) * (_NUMBERS_IN_KEY - len(numbers))
    return VersionKey(numbers + padding, _SUFFIX_SPELLING.sub("", suffix))


def parse_tag(name: str) -> TagName | None:
    """Return the parts of a version's tag. `core/v1.2.0` and `core@1.2.0` are both of the package `core`."""
    match = _TAG.fullmatch(name)
    if not match:
        return None
    last_folder = (match["prefix"] or "").rpartition("/")[2]
    package = "".join(word for word in words_of(last_folder) if word not in _NO_PACKAGE_NAME)
    return TagName(package, match["version"])


class TagIndex:
    """Each subject's tags, by package and version. Lookups raise SourceError if there is no clone."""

    def __init__(self, subjects: Subjects) -> None:
        self.subjects = subjects
        self._packages: dict[Subject, dict[str, _TagsByVersion]] = {}

    def tags(self, series: TagSeries, version: str) -> list[Tag]:
        """Return the tags of a version. It may have several, such as `v1.0` and `1.0.0`."""
        key = version_key(version)
        for by_version in self._tags_of(series):
            if key in by_version:
                return by_version[key]
        return []

    def releases(self, subject: Subject, package: str = "") -> list[Tag]:
        """Return one tag for each version of the subject, or of one of its packages."""
        releases: dict[VersionKey, Tag] = {}
        for by_version in self._tags_of(TagSeries(subject, package)):
            releases |= {key: tags[0] for key, tags in by_version.items()}
        return list(releases.values())

    def has_package(self, subject: Subject, package: str) -> bool:
        return package in self._by_package(subject)

    def _tags_of(self, series: TagSeries) -> list[_TagsByVersion]:
        """Return the groups of tags that may belong to the series, those with its name first."""
        packages = self._by_package(series.subject)
        if series.package:
            names = [series.package]
        elif series.subject.repo:
            names = [compact(series.subject.repo), ""]
        else:
            names = [*map(compact, self.subjects.own_names), ""]
        return [packages[name] for name in names if name in packages]

    def _by_package(self, subject: Subject) -> dict[str, _TagsByVersion]:
        if subject not in self._packages:
            packages: dict[str, _TagsByVersion] = {}
            for tag in self.subjects.history(subject).tags:
                name = parse_tag(tag.name)
                if name:
                    by_version = packages.setdefault(name.package, {})
                    by_version.setdefault(version_key(name.version), []).append(tag)
            self._packages[subject] = packages
        return self._packages[subject]
