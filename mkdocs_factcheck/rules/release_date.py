"""`release-date`: a release whose date differs from its tag's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Edit, Finding, Fix, Level, Support, skipped
from mkdocs_factcheck.mentions import page_kinds, releases
from mkdocs_factcheck.mentions.release_owners import ReleaseOwner, owner_of
from mkdocs_factcheck.mentions.releases import ReleaseMention
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.mentions.tags import NO_TAGS, TagIndex, version_key
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.history import SLACK, History
from mkdocs_factcheck.sources.git.repository import Tag
from mkdocs_factcheck.values import Date, respell

# A forge's release page makes a lightweight tag, perhaps days after the commit, and git does not record when.
_LIGHTWEIGHT_TAG_DELAY = timedelta(days=6)
_WEEKDAY_BEFORE = re.compile(r"day,? (?:the )?$", re.IGNORECASE)


def check(context: Context) -> Iterator[Finding]:
    return (outcome for outcome in judge(context.subjects, context.pages) if isinstance(outcome, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """Yield a finding for each release with a wrong date, and the support for each with a right one."""
    tags = TagIndex(subjects)
    limit = subjects.project.options.releases
    for changelog in _changelogs(pages):
        yield from _ReleaseList(changelog, tags).judge(newest=len(changelog) if limit == "all" else limit)
    for release in subjects.find_in(pages, releases.find_in_sentences):
        yield from _ReleaseList([release], tags).judge(newest=1)


def _changelogs(pages: Sequence[Page]) -> Iterator[list[ReleaseMention]]:
    """Yield each changelog's releases, newest first. A folder with a page for each version is one."""
    parts_by_path: defaultdict[Path, list[list[ReleaseMention]]] = defaultdict(list)
    for page in pages:
        part = releases.find_in_headings(page)
        if part:
            is_named_for_version = re.search(r"\d", page.file.stem)
            parts_by_path[page.file.parent if is_named_for_version else page.file].append(part)
    for parts in parts_by_path.values():
        changelog = []
        for part in sorted(parts, key=lambda part: version_key(part[0].version), reverse=True):
            changelog += part
        yield changelog


class _ReleaseList:
    """The releases of one changelog, newest first, or the one release of a sentence."""

    def __init__(self, listed: list[ReleaseMention], tags: TagIndex) -> None:
        self._versions = list(dict.fromkeys(version_key(release.version) for release in listed))
        self._dated = [release for release in listed if release.dates]
        self._tags = tags

    def judge(self, newest: int) -> Iterator[Finding | Support]:
        """Compare the dates of the `newest` latest versions with their tags."""
        versions = set(self._versions[:newest])
        for release in self._dated:
            if version_key(release.version) not in versions:
                continue
            try:
                yield from self._judge_release(release)
            except SourceError as error:
                if release.subject or page_kinds.is_changelog(self._tags.subjects.project, release.page):
                    yield skipped(release.span, error)

    def _judge_release(self, release: ReleaseMention) -> Iterator[Finding | Support]:
        owner = owner_of(release, self._tags)
        # A list that may be another product's is checked only if the tags mostly agree with it.
        if not owner.is_certain and self._agreement[owner] < 0:
            return
        history = self._tags.subjects.history(owner.series.subject)
        tags = self._tags.tags(owner.series, release.version)
        if tags:
            yield _compare(release, tags, history)
            return
        # The version has no tag yet, unless the clone lacks it.
        history.require_full_history()
        if len(self._dated) > 1 and not history.repository.tags:
            raise history.error(NO_TAGS)

    @cached_property
    def _agreement(self) -> Counter[ReleaseOwner]:
        """For each owner, how many more of the dates agree with its tags than disagree."""
        balance: Counter[ReleaseOwner] = Counter()
        for release in self._dated:
            owner = owner_of(release, self._tags)
            tags = self._tags.tags(owner.series, release.version)
            if tags:
                _, day = _nearest_day(release, tags)
                balance[owner] += 1 if release.distance(day) <= SLACK else -1
        return balance


def _nearest_day(release: ReleaseMention, tags: list[Tag]) -> tuple[Tag, date]:
    """Return the day of a tag or of its commit that is nearest to the page's date, with that tag."""
    candidates = []
    for tag in tags:
        candidates += [(tag, tag.tagged), (tag, tag.committed)]
    return min(candidates, key=lambda candidate: release.distance(candidate[1]))


def _compare(release: ReleaseMention, tags: list[Tag], history: History) -> Finding | Support:
    tag, nearest_day = _nearest_day(release, tags)
    was_tagged_late = abs(tag.tagged - tag.committed) > SLACK
    quote = f"tagged {tag.tagged}"
    if was_tagged_late:
        quote += f", on a commit of {tag.committed}"
    evidence = (history.evidence(f"tag {tag.name}", quote),)
    if _agrees(release, tag, nearest_day):
        return Support(release.span, evidence)

    right_day = nearest_day if was_tagged_late else tag.tagged
    written = release.dates[0]
    replacement = respell(written, Date.of(right_day))
    fix = _fix(release, replacement, is_day_certain=not was_tagged_late)
    advice = f"write {replacement}"
    if fix:
        advice += ", or run `mkdocs-factcheck apply`"
    return Finding(
        "release-date",
        release.span,
        f"{release.version} is dated {written.text}, but {tag.name} was {quote}",
        advice,
        expected=right_day.isoformat(),
        evidence=evidence,
    ).with_fix(fix)


def _agrees(release: ReleaseMention, tag: Tag, day: date) -> bool:
    """Whether the page's date is close to the day. A lightweight tag may be some days after its commit."""
    if release.distance(day) <= SLACK:
        return True
    half_delay = _LIGHTWEIGHT_TAG_DELAY / 2
    return tag.is_lightweight and release.distance(day + half_delay) <= half_delay


def _fix(release: ReleaseMention, replacement: str, *, is_day_certain: bool) -> Fix | None:
    """Return the edit of a date with no markup in it. A weekday or a second date makes it unsafe."""
    span = release.span
    if span.text != release.dates[0].text:
        return None
    text_before = release.page.source[max(span.start - len("day, the "), 0) : span.start]
    is_safe = is_day_certain and len(release.dates) == 1 and not _WEEKDAY_BEFORE.search(text_before)
    return Fix((Edit(span, replacement),), safe=is_safe)


RULE = Rule(
    id="release-date",
    level=Level.WARN,
    summary="A release's date differs from its tag's",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    reads_repository=True,
)
