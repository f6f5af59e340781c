"""The answers to a fact's `git` query."""

import re
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path

from mkdocs_factcheck.config.fact_spec import FactSpec
from mkdocs_factcheck.errors import SourceError, did_you_mean
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.sources.git.repository import SHALLOW, Repository, Tag
from mkdocs_factcheck.sources.selectors import Match
from mkdocs_factcheck.values import as_kind, find_values
from mkdocs_factcheck.values.model import Date


@dataclass(frozen=True, slots=True)
class _Commit:
    id: str
    day: str
    author: str
    subject: str


def answer(repository: Repository, folder: Path, spec: FactSpec) -> Match:
    """`folder` is what the fact's `paths` are relative to."""
    if repository.is_shallow:
        raise SourceError(SHALLOW)
    if spec.git in ("latest-tag", "tag-date", "first-tag"):
        tag = _tag(repository, folder, spec)
        value = tag.tagged.isoformat() if spec.git == "tag-date" else tag.name
        return Match(value, f"tag {tag.name}, {tag.tagged}")
    end = _tags(repository, spec.tag)[-1].commit if spec.tag else "HEAD"
    commits = _commits(repository, folder, spec, end)
    if spec.git in ("commit-count", "contributors"):
        authors = {commit.author.casefold() for commit in commits}
        count = len(commits if spec.git == "commit-count" else authors)
        return Match(str(count), f"{len(commits)} commits by {len(authors)} authors")
    if not commits:
        raise SourceError("no commit fits the fact's filters")
    commit = commits[0 if spec.git == "first-commit" else -1]
    return Match(commit.day, f"{commit.id[:8]} {commit.day} {commit.subject}")


def _tag(repository: Repository, folder: Path, spec: FactSpec) -> Tag:
    tags = _tags(repository, spec.tag)
    if spec.given("paths", "grep", "adding"):
        if not (commits := _commits(repository, folder, spec, "--tags")):
            raise SourceError("no tagged commit fits the fact's filters")
        holding = repository.run_cached("tag", "--no-column", f"--contains={commits[0].id}").split()
        tags = [tag for tag in tags if tag.name in holding]
    since, until = _period(spec)
    if not (tags := [tag for tag in tags if since <= tag.tagged <= until]):
        raise SourceError("no release tag fits the fact's filters")
    return tags[0 if spec.git == "first-tag" else -1]


def _tags(repository: Repository, wanted: str | None) -> list[Tag]:
    """The tag of that name, or else the stable releases that fit the glob, lowest first."""
    tags = repository.tags
    for name in (wanted, f"v{wanted}", wanted.removeprefix("v")) if wanted else ():
        if name in tags:
            return [tags[name]]
    # A glob such as `api-*` or `api/v2.*` says what stands before the version.
    prefix = re.split(r"[*?\[\d]", wanted or "")[0]
    releases = {
        tuple(map(int, version[1].split("."))): tag
        for name, tag in tags.items()
        if fnmatchcase(name, wanted or "*") or fnmatchcase(name, f"v{wanted}")
        if (version := re.fullmatch(r"[vV]?([0-9]+(?:\.[0-9]+)*)", name.removeprefix(prefix)))
    }
    if not releases:
        missing = f"`{wanted}`{did_you_mean(wanted, tags)}" if wanted else "of a stable version"
        raise SourceError(f"there is no tag {missing}; if the clone lacks it, run `git fetch --tags`")
    # A bare number, such as a build's or a date, is a release only where nothing else is.
    return [releases[version] for version in sorted([each for each in releases if each[1:]] or releases)]


def _commits(repository: Repository, folder: Path, spec: FactSpec, end: str) -> list[_Commit]:
    """The commits that fit the filters, oldest first."""
    options = ["--format=%H%x1f%as%x1f%aN%x1f%s", "-z", "--reverse", "--no-renames", "--no-textconv"]
    if spec.grep:
        options += "--extended-regexp", "--regexp-ignore-case", f"--grep={spec.grep}"
    if spec.adding:
        options.append(f"-S{spec.adding}")
    paths = [f":(top){relative(folder / path, repository.root)}".removesuffix(".") for path in spec.paths]
    log = repository.run_cached("log", *options, end, "--", *paths)
    commits = [_Commit(*entry.split("\x1f", 3)) for entry in log.split("\0") if entry]
    since, until = map(str, _period(spec))
    return sorted((commit for commit in commits if since <= commit.day <= until), key=lambda each: each.day)


def _period(spec: FactSpec) -> tuple[date, date]:
    return _days(spec.since)[0], _days(spec.until)[1]


def _days(text: str | None) -> tuple[date, date]:
    if text is None:
        return date.min, date.max
    match [as_kind(value, "date") for value in find_values(text)]:
        case [Date(days=(first, last))]:
            return first, last
    raise SourceError(f"`{text}` is no date, or an ambiguous one; write it as 2026-03-14")
