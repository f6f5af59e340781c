"""`stale-version`: an old pin, a dependency's old version, or an "added in" that git refutes."""

from collections.abc import Iterator

from mkdocs_factcheck.comparisons import dependencies
from mkdocs_factcheck.comparisons.versions import OwnVersions
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, skipped
from mkdocs_factcheck.mentions.added_in import AddedInNote, find_added_in_notes
from mkdocs_factcheck.mentions.pinned_versions import PinnedVersion, find_pinned_versions
from mkdocs_factcheck.rules import Context, Rule


def check(context: Context) -> Iterator[Finding]:
    subjects = context.subjects
    yield from dependencies.compare(subjects, context.pages)
    versions = OwnVersions(subjects)
    in_examples = list(find_pinned_versions(subjects, context.pages))
    yield from versions.stale_floors([version for version in in_examples if version.floor_of])

    mentions: list[PinnedVersion | AddedInNote] = [version for version in in_examples if not version.floor_of]
    mentions += subjects.find_in(context.pages, find_added_in_notes)
    for mention in mentions:
        try:
            if isinstance(mention, PinnedVersion):
                finding = versions.stale_pin(mention)
            else:
                finding = versions.refuted_note(mention)
        except SourceError as error:
            finding = skipped(mention.span, error)
        if finding:
            yield finding


RULE = Rule(
    id="stale-version",
    level=Level.INFO,
    summary="A pinned or an added-in version of the project is out of date",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
)
