"""`runtime-version`: a required Python, Node.js, Go or Rust that differs from the manifest."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Edit, Evidence, Finding, Fix, Level, Support, relative, skipped
from mkdocs_factcheck.mentions.manifest_lines import manifest_line
from mkdocs_factcheck.mentions.runtimes import RuntimeMention, WrittenVersion, find_runtimes
from mkdocs_factcheck.mentions.subjects import Subject, Subjects
from mkdocs_factcheck.mentions.version_ranges import VersionRange, parse_range
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.package_metadata import PackageMetadata

# Before this release, the `go` line chose the language's features and was not a minimum.
_FIRST_GO_WITH_MINIMUM = (1, 21)


def check(context: Context) -> Iterator[Finding]:
    return (outcome for outcome in judge(context.subjects, context.pages) if isinstance(outcome, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    """Yield a finding for each wrong requirement, and the support for each version of a right one."""
    for mention in subjects.find_in(pages, find_runtimes):
        try:
            manifest = _manifest_for(mention, subjects)
        except SourceError as error:
            yield skipped(mention.versions[0].span, error)
            continue
        allowed = parse_range(manifest.requires, mention.runtime) if manifest else None
        if not manifest or not allowed:
            continue
        evidence = _quote(manifest, mention.subject, subjects.project)
        wrong = _wrong_version(mention, allowed)
        if wrong:
            yield _finding(mention, wrong, allowed, manifest, evidence)
        else:
            yield from (Support(version.span, (evidence,)) for version in mention.versions)


def _manifest_for(mention: RuntimeMention, subjects: Subjects) -> PackageMetadata | None:
    """Return the first manifest that limits the runtime. Raises SourceError if one cannot be read."""
    for manifest in subjects.manifests(mention.subject):
        if manifest.runtime != mention.runtime:
            continue
        if manifest.error:
            raise SourceError(manifest.error)
        if manifest.requires:
            return manifest
    return None


def _quote(manifest: PackageMetadata, subject: Subject, project: Project) -> Evidence:
    source = relative(manifest.file, project.root)
    if subject.repo:
        source = f"{subject.repo}: {manifest.file.name}"
    return Evidence(
        source,
        f"{manifest.key} = {manifest.requires}",
        label="manifest",
        private=subject.repo is not None,
        file=manifest.file,
        line=manifest_line(manifest, manifest.key, manifest.requires, project),
    )


def _wrong_version(mention: RuntimeMention, allowed: VersionRange) -> WrittenVersion | None:
    """Return the lowest version that the range rules out, or else a stated minimum above its floor."""
    for version in mention.versions:
        if not allowed.allows(version.numbers):
            return version
    lowest = mention.versions[0]
    is_enforced = mention.runtime != "Go" or allowed.floor >= _FIRST_GO_WITH_MINIMUM
    if mention.is_minimum and is_enforced and allowed.starts_before(lowest.numbers):
        return lowest
    return None


def _finding(
    mention: RuntimeMention,
    wrong: WrittenVersion,
    allowed: VersionRange,
    manifest: PackageMetadata,
    evidence: Evidence,
) -> Finding:
    floor = allowed.floor_text(places=len(wrong.numbers))
    fix = _fix(mention, wrong, allowed, floor)
    advice = "give the versions that the manifest allows"
    if fix:
        advice = f"write {floor}, or run `mkdocs-factcheck apply`"
    return Finding(
        "runtime-version",
        wrong.span,
        f"the page says {mention.runtime} {wrong.text}, but {evidence.source} requires {manifest.requires}",
        advice,
        expected=floor if wrong == mention.versions[0] else None,
        evidence=(evidence,),
    ).with_fix(fix)


def _fix(mention: RuntimeMention, wrong: WrittenVersion, allowed: VersionRange, floor: str) -> Fix | None:
    """Return the edit of a single version.

    A minimum above the manifest's is unsafe to fix: either may be stale.
    """
    has_markup = wrong.span.text != wrong.text
    if len(mention.versions) > 1 or allowed.excludes_floor or has_markup:
        return None
    is_too_low = allowed.starts_after(wrong.numbers)
    if not is_too_low and not mention.is_minimum:
        return None
    return Fix((Edit(wrong.span, floor),), safe=is_too_low and mention.allows_later)


RULE = Rule(
    id="runtime-version",
    level=Level.WARN,
    summary="A required runtime differs from the manifest",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
)
