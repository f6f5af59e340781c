"""Count a project's commits, contributors or releases, in each of the ways that people count them."""

import re
from dataclasses import dataclass
from datetime import date

from mkdocs_factcheck.mentions.subjects import Subject
from mkdocs_factcheck.mentions.tags import NO_TAGS, TagIndex, parse_tag, version_key
from mkdocs_factcheck.sources.git.history import Commit

_CO_AUTHOR = re.compile(r"^co-authored-by:[^<\n]*<([^>\n]+)>", re.IGNORECASE | re.MULTILINE)
_BOT = re.compile(r"\bbot\b")
_SOME_TAGS_MISSING = (
    "the clone may lack tags; run `git config --unset remote.origin.tagOpt` and `git fetch --tags`"
)


@dataclass(frozen=True, slots=True)
class CountRange:
    """The lowest and the highest defensible count, and the one that most people would give."""

    fewest: int
    usual: int
    most: int


class GitCounter:
    """Counts from the log and the tags, and caches each count."""

    def __init__(self, tags: TagIndex) -> None:
        self._tags = tags
        self._counts: dict[tuple[Subject, str, date], CountRange] = {}

    def count(self, subject: Subject, noun: str, until: date) -> CountRange:
        """Count each `commit`, `contributor` or `release`. Raises SourceError if the clone is incomplete."""
        key = (subject, noun, until)
        if key not in self._counts:
            self._counts[key] = self._count(subject, noun, until)
        return self._counts[key]

    def _count(self, subject: Subject, noun: str, until: date) -> CountRange:
        history = self._tags.subjects.history(subject)
        commits = [commit for commit in history.commits if commit.authored <= until]
        if noun == "commit":
            return _count_commits(commits, until)
        if noun == "contributor":
            return _count_contributors(commits)
        return self._count_releases(subject, until)

    def _count_releases(self, subject: Subject, until: date) -> CountRange:
        """Count without pre-releases, and with them."""
        history = self._tags.subjects.history(subject)
        tags = self._tags.releases(subject)
        if not tags:
            raise history.error(NO_TAGS)
        if history.skips_tags:
            raise history.error(_SOME_TAGS_MISSING)
        names = [parse_tag(tag.name) for tag in tags if tag.committed <= until]
        versions = [version_key(name.version) for name in names if name]
        stable = sum(not version.suffix for version in versions)
        return CountRange(fewest=stable, usual=stable or len(versions), most=len(versions))


def _count_commits(commits: list[Commit], until: date) -> CountRange:
    """Count without merges and commits that landed later, and with them."""
    landed = sum(commit.parents < 2 and commit.committed <= until for commit in commits)
    return CountRange(fewest=landed, usual=len(commits), most=len(commits))


def _count_contributors(commits: list[Commit]) -> CountRange:
    """Count people, who may use several names and addresses. The highest count adds bots and co-authors."""
    authors = {(commit.author.casefold(), commit.email.casefold()) for commit in commits}
    people = [(name, email) for name, email in authors if not _BOT.search(name)]
    names = {name for name, _ in people}
    emails = {email for _, email in people}
    distinct = min(len(names), len(emails))

    co_authors: set[str] = set()
    for commit in commits:
        co_authors.update(email.casefold() for email in _CO_AUTHOR.findall(commit.message))
    co_authors -= {email for _, email in authors}

    # A forge lists only the authors who have an account there, so its count may be a tenth lower.
    return CountRange(fewest=distinct - distinct // 10, usual=distinct, most=len(authors) + len(co_authors))
