"""Compare the project's own versions on its pages with its tags: pins, and notes on when a name was added."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mkdocs_factcheck.findings import Edit, Evidence, Finding, Fix, Span, relative
from mkdocs_factcheck.mentions.added_in import AddedInNote
from mkdocs_factcheck.mentions.manifest_lines import manifest_line
from mkdocs_factcheck.mentions.pinned_versions import PinnedVersion
from mkdocs_factcheck.mentions.release_owners import own_package
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.mentions.tags import NO_TAGS, TagIndex, parse_tag, version_key
from mkdocs_factcheck.mentions.version_ranges import VersionNumbers, version_numbers
from mkdocs_factcheck.sources.cache import cache_key
from mkdocs_factcheck.sources.git.code_search import search_code
from mkdocs_factcheck.sources.git.repository import Tag
from mkdocs_factcheck.text.words import split_camel_case, split_words

_FULL_VERSION = re.compile(r"\d+\.\d+\.\d+")


class _Release(NamedTuple):
    """A final release. `numbers` are padded with zeros, and `version` is as its tag has it."""

    numbers: VersionNumbers
    version: str
    tag: Tag

    def is_in_series(self, version: str) -> bool:
        series = version_numbers(version)
        return self.numbers[: len(series)] == series


class OwnVersions:
    """The project's releases. The methods raise SourceError if the clone lacks the history."""

    def __init__(self, subjects: Subjects) -> None:
        self._subjects = subjects
        self._project = subjects.project
        self._history = subjects.history(OWN)

    def stale_pin(self, pin: PinnedVersion) -> Finding | None:
        """Return a finding if there is a later release than the pinned one."""
        pinned = self._last_release_in(pin.version)
        if pinned is None:
            return None
        latest = self._releases[-1]
        if latest == pinned or latest.tag.committed < pinned.tag.committed:
            return None
        places = pin.version.count(".") + 1
        right = ".".join(latest.version.split(".")[:places])
        problem = f"this installs {pin.version}, but the latest release is {latest.version}"
        return _finding(pin.span, problem, right, self._cite(latest))

    def stale_floors(self, floors: Sequence[PinnedVersion]) -> Iterator[Finding]:
        """Report a lower bound that was left behind when its copies were raised to the current version."""
        for manifest in self._subjects.manifests(OWN):
            current = manifest.version
            if not _FULL_VERSION.fullmatch(current):
                continue
            raised = {floor.floor_of: floor for floor in floors if floor.version == current}
            for floor in floors:
                if floor.floor_of not in raised or not _FULL_VERSION.fullmatch(floor.version):
                    continue
                if version_numbers(floor.version) < version_numbers(current):
                    source = relative(manifest.file, self._project.root)
                    line = manifest_line(manifest, "version", current, self._project)
                    evidence = Evidence(
                        source, f"version = {current}", "manifest", False, manifest.file, line
                    )
                    problem = (
                        f"this has {floor.version}, but other samples have the current version, {current}"
                    )
                    yield _finding(floor.span, problem, current, evidence)

    def refuted_note(self, note: AddedInNote) -> Finding | None:
        """Return a finding if the note's name is in today's code, but not in the release said to add it."""
        claimed = self._last_release_in(note.version)
        if claimed is None:
            return None
        page = relative(note.page.file, self._history.repository.root)
        pattern = _any_spelling(note.name)
        # The page alone is quick to search, and it was usually added with the feature.
        if self._has(claimed, pattern, page) or self._has(claimed, pattern):
            return None
        if not search_code(self._history, [note.name], re.escape(note.name)):
            return None

        later = self._releases[self._releases.index(claimed) + 1 :]
        index = bisect_left(later, True, key=lambda release: self._has(release, pattern))
        last_without = later[index - 1] if index else claimed
        # If the note is older than the name, the feature was renamed, and may well be as old as it says.
        if self._has(last_without, rf"(in|since) [^0-9]{{0,30}}{re.escape(note.version)}([^0-9]|$)", page):
            return None
        problem = (
            f"{note.name} is said to be added in {note.version}, but {claimed.tag.name} does not have it"
        )
        if index == len(later):
            advice = f"no release up to {last_without.version} has it; give the version that will"
            return Finding("stale-version", note.span, problem, advice, evidence=(self._cite(claimed),))
        return _finding(note.span, problem, later[index].version, self._cite(later[index]))

    @cached_property
    def _releases(self) -> list[_Release]:
        """The final releases, lowest first. There are none if the tags may be another product's."""
        tags = TagIndex(self._subjects)
        owner = own_package(tags)
        self._history.require_full_history()
        if not owner.is_certain:
            return []
        if self._history.skips_tags:
            raise self._history.error(NO_TAGS)
        releases = []
        for tag in tags.releases(OWN, owner.series.package):
            name = parse_tag(tag.name)
            if name and "." in name.version and not version_key(name.version).suffix:
                releases.append(_Release(version_key(name.version).numbers, name.version.lstrip("vV"), tag))
        return sorted(releases, key=lambda release: release.numbers)

    def _last_release_in(self, version: str) -> _Release | None:
        """Return the release of a full version, or the last one of a series such as `1.2`."""
        return next((release for release in reversed(self._releases) if release.is_in_series(version)), None)

    def _has(self, release: _Release, pattern: str, path: str = ".") -> bool:
        """Return whether a file of the release, at or under a path, matches a POSIX extended pattern."""
        repository = self._history.repository
        if repository.is_partial:
            raise self._history.error("the clone is partial and lacks old files; clone it without `--filter`")
        options = ("-I", "--ignore-case", "--extended-regexp", "--files-with-matches")
        query = ("grep", *options, f"-e{pattern}", release.tag.commit, "--", f":(literal){path}")
        return repository.cache.get_or_compute(
            cache_key("release has", *query), lambda: bool(repository.run(*query, ok=(0, 1)))
        )

    def _cite(self, release: _Release) -> Evidence:
        return self._history.evidence(f"tag {release.tag.name}", f"tagged {release.tag.tagged}")


def _any_spelling(name: str) -> str:
    """Return a pattern for a name's words with any separators. Code derives `--dry-run` from `dry_run`."""
    return "[-_.]?".join(split_words(split_camel_case(name)))


def _finding(span: Span, problem: str, right: str, evidence: Evidence) -> Finding:
    """Return a finding with its edit. An old version may be there for a reason, so a person confirms it."""
    finding = Finding("stale-version", span, problem, f"write {right}", expected=right, evidence=(evidence,))
    return finding.with_fix(Fix((Edit(span, right),), safe=False))
