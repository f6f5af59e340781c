"""Work out whose release a page dates. A site may have changelogs for several packages or products."""

import re
from dataclasses import dataclass

from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.releases import ReleaseMention
from mkdocs_factcheck.mentions.subjects import OWN, compact, words_of
from mkdocs_factcheck.mentions.tags import TagIndex, TagSeries

# The words of paths and titles that name no product.
_GENERIC_WORDS = frozenset(
    """a about all and archive beta blog change changelog changelogs changes community current dev development
    doc docs documentation en for fix history hotfix important in index info initial latest log main major
    meta minor misc more new news note notes of older overview past patch posts pre previous project readme
    recent reference release released releasenotes releases s series stable tag the this to v version versions
    what whats x""".split()  # noqa: SIM905
)
_VERSION_WORD = re.compile(r"v?\d+x?")
_CHANGELOG_TITLE = re.compile(r"change ?log|release", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ReleaseOwner:
    """The tags to compare a release with. `other_names` are words that may name another product instead."""

    series: TagSeries
    other_names: tuple[str, ...] = ()

    @property
    def is_certain(self) -> bool:
        return not self.other_names


def owner_of(release: ReleaseMention, tags: TagIndex) -> ReleaseOwner:
    """Return the owner that the sentence names, or else the headings or the page's path, innermost first."""
    if release.subject == OWN:
        return own_package(tags)
    if release.subject:
        return ReleaseOwner(TagSeries(release.subject))

    subjects = tags.subjects
    titles = [*page_kinds.path_words(subjects.project, release.page).split("/"), *release.titles]
    for title in reversed(titles):
        name = "".join(_specific_words(title))
        subject = subjects.named(name)
        if subject and subject.repo:
            return ReleaseOwner(TagSeries(subject))
        if name and not subject and tags.has_package(OWN, name):
            return ReleaseOwner(TagSeries(OWN, name))

    other_names = []
    for title in titles:
        other_names += _specific_words(subjects.without_names(title))
    has_changelog_title = any(
        _CHANGELOG_TITLE.search(title) or subjects.named(title) for title in release.titles
    )
    if not has_changelog_title and not page_kinds.is_changelog(subjects.project, release.page):
        other_names.append(release.page.file.name)
    return own_package(tags, *other_names)


def own_package(tags: TagIndex, *other_names: str) -> ReleaseOwner:
    """Return the site's own package as an owner. It is uncertain if the tags may be another product's."""
    subjects = tags.subjects
    if subjects.is_docs_only:
        other_names = (*other_names, "docs")
    if not subjects.shares_repository:
        return ReleaseOwner(TagSeries(OWN), other_names)
    for name in (*subjects.own_names, subjects.package_folder.name):
        if compact(name) and tags.has_package(OWN, compact(name)):
            return ReleaseOwner(TagSeries(OWN, compact(name)), other_names)
    return ReleaseOwner(TagSeries(OWN), (*other_names, subjects.package_folder.name))


def _specific_words(title: str) -> list[str]:
    return [
        word for word in words_of(title) if word not in _GENERIC_WORDS and not _VERSION_WORD.fullmatch(word)
    ]
