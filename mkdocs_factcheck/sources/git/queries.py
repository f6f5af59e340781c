"""Answer a fact's `git` query, such as `latest-tag` or `commit-count`."""

import re
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path

from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.history import is_trial_merge
from mkdocs_factcheck.sources.git.repository import SHALLOW, Repository, Tag
from mkdocs_factcheck.sources.selectors import Match
from mkdocs_factcheck.values import as_kind, find_values
from mkdocs_factcheck.values.model import Date

# Build metadata, as in `2.1.0+run.88`, does not make a release a pre-release.
_STABLE_VERSION = re.compile(r"[vV]?(?P<numbers>[0-9]+(?:\.[0-9]+)*)(?:\+(?P<build>[0-9A-Za-z.-]+))?")


@dataclass(frozen=True, slots=True)
class _LogEntry:
    id: str
    day: str
    author: str
    subject: str


@dataclass(frozen=True, slots=True, order=True)
class _Release:
    """The version in a tag's name, in the order of releases."""

    numbers: tuple[int, ...]
    build_numbers: tuple[int, ...]


def answer(repository: Repository, folder: Path, spec: FactSpec) -> Match:
    """Return the value that the fact asks for. `folder` is what its `paths` are relative to."""
    if repository.is_shallow:
        raise SourceError(SHALLOW)
    if spec.git in ("latest-tag", "tag-date", "first-tag"):
        return _answer_from_tags(repository, folder, spec)
    return _answer_from_commits(repository, folder, spec)


def _answer_from_tags(repository: Repository, folder: Path, spec: FactSpec) -> Match:
    tags = _release_tags(repository, spec.tag)
    if spec.given("paths", "grep", "adding"):
        commits = _matching_commits(repository, folder, spec, "--tags")
        if not commits:
            raise SourceError("no tagged commit fits the fact's filters")
        containing = repository.run_cached("tag", "--no-column", f"--contains={commits[0].id}").split()
        tags = [tag for tag in tags if tag.name in containing]

    since, until = _period(spec)
    tags = [tag for tag in tags if since <= tag.tagged <= until]
    if not tags:
        raise SourceError("no release tag fits the fact's filters")
    tag = tags[0] if spec.git == "first-tag" else tags[-1]
    value = tag.tagged.isoformat() if spec.git == "tag-date" else tag.name
    return Match(value, f"tag {tag.name}, {tag.tagged}")


def _answer_from_commits(repository: Repository, folder: Path, spec: FactSpec) -> Match:
    end = repository.head
    if spec.tag:
        end = _release_tags(repository, spec.tag)[-1].commit
    commits = _matching_commits(repository, folder, spec, end)

    if spec.git in ("commit-count", "contributors"):
        authors = {commit.author.casefold() for commit in commits}
        count = len(commits) if spec.git == "commit-count" else len(authors)
        return Match(str(count), f"{len(commits)} commits by {len(authors)} authors")
    if not commits:
        raise SourceError("no commit fits the fact's filters")
    commit = commits[0] if spec.git == "first-commit" else commits[-1]
    return Match(commit.day, f"{commit.id[:8]} {commit.day} {commit.subject}")


def _release_tags(repository: Repository, wanted: str | None) -> list[Tag]:
    """Return the tag of that name, or else the stable releases that fit it as a glob, lowest first."""
    tags = repository.tags
    if wanted:
        for name in (wanted, f"v{wanted}", wanted.removeprefix("v")):
            if name in tags:
                return [tags[name]]

    tag_by_release = {}
    for name, tag in tags.items():
        release = _release_in(name, wanted or "*")
        if release:
            tag_by_release[release] = tag
    if not tag_by_release:
        missing = f"`{wanted}`{did_you_mean(wanted, tags)}" if wanted else "of a stable version"
        raise SourceError(f"there is no tag {missing}; if the clone lacks it, run `git fetch --tags`")

    # A bare number, such as a build's or a date, is a release only if no tag has a dotted version.
    dotted = [release for release in tag_by_release if len(release.numbers) > 1]
    return [tag_by_release[release] for release in sorted(dotted or tag_by_release)]


def _release_in(tag_name: str, glob: str) -> _Release | None:
    """Return the stable version that a tag names, if the tag fits the glob."""
    if not fnmatchcase(tag_name, glob) and not fnmatchcase(tag_name, f"v{glob}"):
        return None
    # A glob such as `api-*` or `api/v2.*` gives the version's prefix.
    prefix = re.split(r"[*?\[\d]", glob)[0]
    version = _STABLE_VERSION.fullmatch(tag_name.removeprefix(prefix))
    if not version:
        return None
    return _Release(_numbers_in(version["numbers"]), _numbers_in(version["build"] or ""))


def _numbers_in(text: str) -> tuple[int, ...]:
    return tuple(int(digits) for digits in re.findall("[0-9]+", text))


def _matching_commits(repository: Repository, folder: Path, spec: FactSpec, end: str) -> list[_LogEntry]:
    """Return the commits up to `end` that fit the fact's filters, oldest first."""
    options = ["--format=%H%x1f%as%x1f%aN%x1f%s", "-z", "--reverse", "--no-renames", "--no-textconv"]
    if spec.grep:
        options += ["--extended-regexp", "--regexp-ignore-case", f"--grep={spec.grep}"]
    if spec.adding:
        options.append(f"-S{spec.adding}")
    paths = [relative(folder / path, repository.root) for path in spec.paths]
    pathspecs = [f":(top){path}".removesuffix(".") for path in paths]

    log = repository.run_cached("log", *options, end, "--", *pathspecs)
    commits = [_LogEntry(*entry.split("\x1f", 3)) for entry in log.split("\0") if entry]
    commits = [commit for commit in commits if not is_trial_merge(commit.subject)]
    since, until = _period(spec)
    in_period = [commit for commit in commits if since.isoformat() <= commit.day <= until.isoformat()]
    return sorted(in_period, key=lambda commit: commit.day)


def _period(spec: FactSpec) -> tuple[date, date]:
    """Return the first and the last day that the fact's `since` and `until` allow."""
    first, _ = _days_of(spec.since)
    _, last = _days_of(spec.until)
    return first, last


def _days_of(text: str | None) -> tuple[date, date]:
    """Return the first and the last day of a date such as `March 2026`."""
    if text is None:
        return date.min, date.max
    match [as_kind(value, "date") for value in find_values(text)]:
        case [Date(days=(first, last))]:
            return first, last
    raise SourceError(f"`{text}` is not a date, or is ambiguous; write it as 2026-03-14")
