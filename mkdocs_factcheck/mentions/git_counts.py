"""How many commits, contributors or releases a project has. Honest people count these in different ways."""

import re
from dataclasses import dataclass
from datetime import date

from mkdocs_factcheck.mentions.releases import release_key, split_tag
from mkdocs_factcheck.mentions.subjects import Subject
from mkdocs_factcheck.mentions.tag_series import SeriesIndex
from mkdocs_factcheck.sources.git.history import Commit

_CO_AUTHOR = re.compile(r"(?im)^co-authored-by:[^<\n]*<([^>\n]+)>")


@dataclass(frozen=True, slots=True)
class Tally:
    """The lowest and the highest defensible count, and the one that most people would give."""

    fewest: int
    usual: int
    most: int


class Tallies:
    def __init__(self, index: SeriesIndex) -> None:
        self._index = index
        self._known: dict[tuple[Subject, str, date], Tally] = {}

    def count(self, subject: Subject, noun: str, until: date) -> Tally:
        """Raises SourceError if the clone cannot tell."""
        if (key := (subject, noun, until)) not in self._known:
            history = self._index.subjects.history(subject)
            commits = [commit for commit in history.commits if commit.authored <= until]
            if noun == "release":
                self._known[key] = self._releases(subject, until)
            else:
                self._known[key] = _commits(commits, until) if noun == "commit" else _contributors(commits)
        return self._known[key]

    def _releases(self, subject: Subject, until: date) -> Tally:
        """With pre-releases, or without."""
        history = self._index.subjects.history(subject)
        if not (tags := self._index.releases(subject)):
            raise history.error("the clone has no tags; run `git fetch --tags`")
        if history.skips_tags:
            raise history.error(
                "the clone may lack tags; "
                "run `git config --unset remote.origin.tagOpt` and `git fetch --tags`"
            )
        made = [named[1] for tag in tags if tag.committed <= until and (named := split_tag(tag.name))]
        stable = sum(not release_key(version)[1] for version in made)
        return Tally(stable, stable or len(made), len(made))


def _commits(commits: list[Commit], until: date) -> Tally:
    """With merges, or without."""
    landed = sum(commit.parents < 2 and commit.committed <= until for commit in commits)
    return Tally(landed, len(commits), len(commits))


def _contributors(commits: list[Commit]) -> Tally:
    """One person may use several names and addresses. Bots and co-authors count for some."""
    authors = {(commit.author.casefold(), commit.email.casefold()) for commit in commits}
    people = [(name, email) for name, email in authors if not re.search(r"\bbot\b", name)]
    distinct = min(len({name for name, _ in people}), len({email for _, email in people}))
    helpers = {email.casefold() for commit in commits for email in _CO_AUTHOR.findall(commit.message)}
    most = len(authors) + len(helpers - {email for _, email in authors})
    # A forge lists only the authors who have an account there.
    return Tally(distinct - distinct // 10, distinct, most)
