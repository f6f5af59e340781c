"""`release-date`: a release that is dated otherwise than its tag."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from itertools import groupby
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Edit, Finding, Fix, Level, Support, skipped
from mkdocs_factcheck.mentions import page_kinds, releases
from mkdocs_factcheck.mentions.releases import Release, release_key
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.tag_series import Series, SeriesIndex
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.history import SLACK, History
from mkdocs_factcheck.sources.git.repository import Tag
from mkdocs_factcheck.values import Date, respell

# How long after its commit a lightweight tag may have been made.
_WAIT = timedelta(days=6)


def check(context: Context) -> Iterator[Finding]:
    return (verdict for verdict in judge(context.subjects, context.pages) if isinstance(verdict, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    index, limit = SeriesIndex(subjects), subjects.project.options.releases
    for listed in _changelogs(subjects.find_in(pages, releases.in_headings)):
        yield from _judge_all(index, listed, len(listed) if limit == "all" else limit)
    for said in subjects.find_in(pages, releases.in_sentences):
        yield from _judge_all(index, [said], 1)


def _changelogs(found: list[Release]) -> Iterator[list[Release]]:
    """Each changelog's releases, newest first. A folder with a page for each version is one changelog."""
    parts: defaultdict[Path, list[list[Release]]] = defaultdict(list)
    for page, listed in groupby(found, lambda release: release.page):
        parts[page.file.parent if re.search(r"\d", page.file.stem) else page.file].append(list(listed))
    for lists in parts.values():
        lists.sort(key=lambda listed: release_key(listed[0].version), reverse=True)
        yield [release for listed in lists for release in listed]


def _judge_all(index: SeriesIndex, listed: list[Release], newest: int) -> Iterator[Finding | Support]:
    versions = set(list(dict.fromkeys(release_key(release.version) for release in listed))[:newest])
    dated = [release for release in listed if release.dates]
    votes = cache(lambda: _votes(index, dated))
    for release in (release for release in dated if release_key(release.version) in versions):
        try:
            series = index.series_of(release)
            if not series.is_sure and votes()[series] < 0:
                continue
            history = index.subjects.history(series.subject)
            if tags := index.tags(series, release.version):
                yield _verdict(release, tags, history)
            else:
                history.require_full_history()
                if len(dated) > 1 and not history.repository.tags:
                    raise history.error("the clone has no tags; run `git fetch --tags`")
        except SourceError as error:
            if release.subject or page_kinds.is_changelog(index.subjects.project, release.page):
                yield skipped(release.span, error)


def _votes(index: SeriesIndex, dated: list[Release]) -> Counter[Series]:
    """A list that may be another product's is taken for this one's if the tags mostly bear it out."""
    votes: Counter[Series] = Counter()
    for release in dated:
        if tags := index.tags(series := index.series_of(release), release.version):
            votes[series] += 1 if release.distance(_nearest(release, tags)[1]) <= SLACK else -1
    return votes


def _nearest(release: Release, tags: list[Tag]) -> tuple[Tag, date]:
    days = [(tag, day) for tag in tags for day in (tag.tagged, tag.committed)]
    return min(days, key=lambda each: release.distance(each[1]))


def _verdict(release: Release, tags: list[Tag], history: History) -> Finding | Support:
    (tag, day), written, span = _nearest(release, tags), release.dates[0], release.span
    is_late = abs(tag.tagged - tag.committed) > SLACK
    quote = f"tagged {tag.tagged}" + (f", on a commit of {tag.committed}" if is_late else "")
    evidence = (history.evidence(f"tag {tag.name}", quote),)
    # A forge's release page makes such a tag, and git does not record when.
    is_awaited = tag.is_lightweight and release.distance(day + _WAIT / 2) <= _WAIT / 2
    if release.distance(day) <= SLACK or is_awaited:
        return Support(span, evidence)
    day = day if is_late else tag.tagged
    right = respell(written, Date.of(day))
    has_weekday = re.search(r"(?i)day,? (?:the )?$", release.page.source[max(span.start - 9, 0) : span.start])
    is_sure = not (is_late or has_weekday or len(release.dates) > 1)
    mend = Fix((Edit(span, right),), is_sure) if span.text == written.text else None
    return Finding(
        "release-date",
        span,
        f"{release.version} is dated {written.text}, but {tag.name} was {quote}",
        f"write {right}" + (", or run `mkdocs-factcheck apply`" if mend else ""),
        expected=day.isoformat(),
        evidence=evidence,
    ).with_fix(mend)


RULE = Rule(
    id="release-date",
    level=Level.WARN,
    summary="A release is dated otherwise than its tag",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    reads_repository=True,
)
