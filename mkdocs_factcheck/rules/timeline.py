"""`timeline`: a start date, count or stage that git history contradicts."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, Support, skipped
from mkdocs_factcheck.mentions.git_counts import GitCounter
from mkdocs_factcheck.mentions.subjects import OWN, Subject, Subjects
from mkdocs_factcheck.mentions.tags import TagIndex
from mkdocs_factcheck.mentions.timeline_wordings import NUMBERED_STAGE
from mkdocs_factcheck.mentions.timelines import (
    ANY_TIME,
    PRESENT,
    CountMention,
    StageMention,
    StartMention,
    TimelineMention,
    find_timeline,
    stage_number,
)
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.history import SLACK, Commit, History
from mkdocs_factcheck.wording import pluralize

# These patterns read the subjects of commits.
_IMPORT = re.compile(
    r"^(?:initial )?import(?:ed)?(?: (?:from|of|code|sources?)\b|\W*$)"
    r"|\b(?:migrat|mov|extract|split)\w* from"
    r"|\b(?:squash\w*|open[- ]?sourc\w+|public release|fork(?:ed)?|svn|subversion|mercurial)\b",
    re.IGNORECASE,
)
_STAGE = re.compile(rf"\b{NUMBERED_STAGE}", re.IGNORECASE)
_PLANNING = re.compile(
    r"\b(?:plan\w*|prepar\w+|draft\w*|propos\w+|roadmap|todo|defer\w*|postpon\w+|revert\w*)\b", re.IGNORECASE
)
_FINISHING = re.compile(r"\b(?:complet\w+|finish\w*|done|clos\w+|wrap\w*|end)\b", re.IGNORECASE)

# A first commit with more files than this holds work that was begun elsewhere.
_MOST_FILES_AT_START = 100


class _StageCommit(NamedTuple):
    number: int
    commit: Commit


def check(context: Context) -> Iterator[Finding]:
    return (outcome for outcome in judge(context.subjects, context.pages) if isinstance(outcome, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """Yield a finding for each statement that the log contradicts, and the support for the others."""
    counter = GitCounter(TagIndex(subjects))
    for mention in subjects.find_in(pages, find_timeline):
        as_of = PRESENT if isinstance(mention, StartMention) else mention.as_of
        is_forecast = as_of != PRESENT and as_of.first > subjects.project.today
        if is_forecast:
            continue
        try:
            outcome = _compare(mention, _usable_history(mention.subject, subjects), counter)
        except SourceError as error:
            outcome = skipped(mention.span, error)
        # That a count was true at some time does not prove that it was when the page was written.
        if isinstance(outcome, Finding) or as_of != ANY_TIME:
            yield outcome


def _usable_history(subject: Subject, subjects: Subjects) -> History:
    """Return the subject's history. Raises SourceError if it is empty, or not the subject's alone."""
    history = subjects.history(subject)
    if not history.commits:
        raise history.error("there is no commit yet")
    if subject == OWN and (subjects.shares_repository or subjects.is_docs_only):
        raise SourceError("its log is not the project's alone; cite a `git` fact with `paths` or `repo`")
    return history


def _compare(mention: TimelineMention, history: History, counter: GitCounter) -> Finding | Support:
    match mention:
        case StartMention():
            return _compare_start(mention, history)
        case CountMention():
            return _compare_count(mention, history, counter)
        case StageMention():
            return _compare_stage(mention, history)


def _compare_start(start: StartMention, history: History) -> Finding | Support:
    if not start.when.days:
        raise SourceError(f"`{start.when.text}` is not a clear date; write it as YYYY-MM-DD")
    earliest, latest = start.when.days
    # A history that was merged in has a root of its own.
    roots = [commit for commit in history.commits if not commit.parents]
    for root in roots:
        if any(earliest - SLACK <= day <= latest + SLACK for day in (root.authored, root.committed)):
            return Support(start.span, (history.cite(root),))

    first = min(roots, key=lambda commit: commit.authored)
    if latest < first.authored and (start.started_elsewhere or _is_import(first, history)):
        raise history.error("the project is older than its first commit, so the log cannot date its start")
    return Finding(
        "timeline",
        start.span,
        f"the start is given as {start.when.text}, but {start.subject}'s first commit is of {first.authored}",
        "correct the date, or say what came before the repository",
        expected=first.authored.isoformat(),
        evidence=(history.cite(first),),
    )


def _is_import(first: Commit, history: History) -> bool:
    return bool(_IMPORT.search(first.subject)) or len(history.files_in(first.id)) > _MOST_FILES_AT_START


def _compare_count(count: CountMention, history: History, counter: GitCounter) -> Finding | Support:
    # The work of the first day may have come before the page or after it.
    at_start = counter.count(count.subject, count.noun, until=count.as_of.first - timedelta(days=1))
    at_end = counter.count(count.subject, count.noun, until=count.as_of.last)
    counted = pluralize(at_end.usual, count.noun)
    if count.as_of.last == date.max:
        summary = f"{count.subject} has {counted}"
    else:
        summary = f"{count.subject} had {counted} on {count.as_of.last}"
    evidence = (history.evidence("log", summary),)
    if count.bounds.overlaps(at_start.fewest, at_end.most):
        return Support(count.span, evidence)

    advice = "correct the number"
    if count.as_of == PRESENT and count.bounds.is_exact and count.bounds.high < at_start.fewest:
        advice = 'correct it, or write "more than", which stays true'
    return Finding("timeline", count.span, summary, advice, expected=str(at_end.usual), evidence=evidence)


def _compare_stage(stage: StageMention, history: History) -> Finding | Support:
    reached = list(_stage_commits(history, stage.noun, until=stage.as_of.last))
    if not reached:
        raise history.error(f"no commit names a {stage.noun}")
    highest = max(reached, key=lambda stage_commit: stage_commit.number)
    if stage.as_of == ANY_TIME and stage.number < highest.number:
        return Support(stage.span, (history.cite(highest.commit),))

    # A feature may have phases of its own, so the last one named is as good as the highest.
    for number, commit in (highest, reached[0]):
        follows_finished_stage = stage.number == number + 1 and _FINISHING.search(commit.subject)
        if stage.number == number or follows_finished_stage:
            return Support(stage.span, (history.cite(commit),))

    verb = "has" if stage.as_of.last == date.max else "had"
    return Finding(
        "timeline",
        stage.span,
        f"the log of {stage.subject} {verb} reached {stage.noun} {highest.number}",
        f"correct the {stage.noun}",
        expected=str(highest.number),
        evidence=(history.cite(highest.commit),),
    )


def _stage_commits(history: History, noun: str, until: date) -> Iterator[_StageCommit]:
    """Yield the commits that name a stage, newest first, except those that only plan it."""
    for commit in history.commits:
        for named in _STAGE.finditer(commit.subject):
            number = stage_number(named["number"])
            if number is None or named["noun"].lower() != noun:
                continue
            if commit.authored <= until and not _PLANNING.search(commit.subject):
                yield _StageCommit(number, commit)


RULE = Rule(
    id="timeline",
    level=Level.WARN,
    summary="Git history contradicts a start date, count or stage",
    check=check,
    cacheable=True,
    skips_generated=True,
    reads_repository=True,
)
