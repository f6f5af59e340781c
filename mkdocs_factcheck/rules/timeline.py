"""`timeline`: a start date, count or stage that git history contradicts."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, Support, skipped
from mkdocs_factcheck.mentions import timelines
from mkdocs_factcheck.mentions.git_counts import Tallies
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.mentions.tag_series import SeriesIndex
from mkdocs_factcheck.mentions.timelines import EVER, STAGE, Count, Stage, Start, Statement, stage_number
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.history import SLACK, Commit, History

_IMPORT = (
    r"(?i)^(?:initial )?import(?:ed)?(?: (?:from|of|code|sources?)\b|\W*$)"
    r"|\b(?:migrat|mov|extract|split)\w* from"
    r"|\b(?:squash\w*|open[- ]?sourc\w+|public release|fork(?:ed)?|svn|subversion|mercurial)\b"
)
_FILES_OF_AN_IMPORT = 100
_PLANNING = r"(?i)\b(?:plan\w*|prepar\w+|draft\w*|propos\w+|roadmap|todo|defer\w*|postpon\w+|revert\w*)\b"
_FINISHING = r"(?i)\b(?:complet\w+|finish\w*|done|clos\w+|wrap\w*|end)\b"


def check(context: Context) -> Iterator[Finding]:
    return (verdict for verdict in judge(context.subjects, context.pages) if isinstance(verdict, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    tallies = Tallies(SeriesIndex(subjects))
    for statement in subjects.find_in(pages, timelines.find):
        if not isinstance(statement, Start) and (statement.as_of or EVER)[0] > subjects.project.today:
            continue  # A forecast.
        try:
            history = subjects.history(statement.subject)
            if not history.commits:
                raise history.error("there is no commit yet")
            if statement.subject == OWN and (subjects.shares_repository or subjects.is_docs_only):
                raise SourceError(
                    "its log is not the project's alone; cite a `git` fact with `paths` or `repo`"
                )
            verdict = _verdict(statement, history, tallies)
            # That a count was true at some time is no proof that it was when the page was written.
            if isinstance(verdict, Finding) or isinstance(statement, Start) or statement.as_of != EVER:
                yield verdict
        except SourceError as error:
            yield skipped(statement.span, error)


def _verdict(statement: Statement, history: History, tallies: Tallies) -> Finding | Support:
    match statement:
        case Start():
            return _start(statement, history)
        case Count():
            return _count(statement, history, tallies)
        case Stage():
            return _stage(statement, history)


def _start(start: Start, history: History) -> Finding | Support:
    if not (days := start.when.days):
        raise SourceError(f"`{start.when.text}` is no clear date; write it as YYYY-MM-DD")
    # A history that was merged in has a root of its own.
    roots = [commit for commit in history.commits if not commit.parents]
    first = min(roots, key=lambda commit: commit.authored)
    for root in roots:
        if any(days[0] - SLACK <= day <= days[1] + SLACK for day in (root.authored, root.committed)):
            return Support(start.span, (history.cite(root),))
    if days[1] < first.authored and (start.has_prehistory or _is_import(first, history)):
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
    return bool(re.search(_IMPORT, first.subject)) or len(history.files_in(first.id)) > _FILES_OF_AN_IMPORT


def _count(count: Count, history: History, tallies: Tallies) -> Finding | Support:
    first, last = count.as_of or (date.max, date.max)
    # Work of the day itself may have come before the page or after it.
    fewest = tallies.count(count.subject, count.noun, first - timedelta(days=1)).fewest
    tally = tallies.count(count.subject, count.noun, last)
    found = f"{tally.usual:,} {count.noun}{'s' * (tally.usual != 1)}"
    found = f"had {found} on {last}" if last < date.max else f"has {found}"
    evidence = (history.evidence("log", f"{count.subject} {found}"),)
    if count.bounds.overlaps(fewest, tally.most):
        return Support(count.span, evidence)
    has_grown = count.bounds.is_exact and count.bounds.high < fewest and not count.as_of
    advice = 'correct it, or write "more than", which stays true' if has_grown else "correct the number"
    problem = f"{count.subject} {found}"
    return Finding("timeline", count.span, problem, advice, expected=str(tally.usual), evidence=evidence)


def _stage(stage: Stage, history: History) -> Finding | Support:
    last, pattern = stage.as_of[1] if stage.as_of else date.max, re.compile(rf"(?i)\b{STAGE}")
    reached = [
        (number, commit)
        for commit in history.commits
        for named in pattern.finditer(commit.subject)
        if commit.authored <= last and named["noun"].lower() == stage.noun
        if (number := stage_number(named["number"])) is not None and not re.search(_PLANNING, commit.subject)
    ]
    if not reached:
        raise history.error(f"no commit names a {stage.noun}")
    # A feature may have phases of its own, so the last one named is as good as the highest.
    (highest, commit), latest = max(reached, key=lambda each: each[0]), reached[0]
    if stage.as_of == EVER and stage.number < highest:
        return Support(stage.span, (history.cite(commit),))
    for number, witness in ((highest, commit), latest):
        if stage.number == number or (stage.number == number + 1 and re.search(_FINISHING, witness.subject)):
            return Support(stage.span, (history.cite(witness),))
    return Finding(
        "timeline",
        stage.span,
        f"the log of {stage.subject} {'had' if last < date.max else 'has'} reached {stage.noun} {highest}",
        f"correct the {stage.noun}",
        expected=str(highest),
        evidence=(history.cite(commit),),
    )


RULE = Rule(
    id="timeline",
    level=Level.WARN,
    summary="Git history contradicts a start date, count or stage",
    check=check,
    cacheable=True,
    skips_generated=True,
    reads_repository=True,
)
