"""`runtime-version`: a required Python, Node.js, Go or Rust that differs from the manifest."""

from collections.abc import Iterator, Sequence

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Edit, Evidence, Finding, Fix, Level, Support, relative, skipped
from mkdocs_factcheck.mentions import runtimes
from mkdocs_factcheck.mentions.runtimes import RuntimeClaim
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.package_metadata import PackageMetadata, Requirement, version_parts

# Before this release, the `go` line chose the language's features and was no minimum.
_GO_ENFORCES = (1, 21)


def check(context: Context) -> Iterator[Finding]:
    return (verdict for verdict in judge(context.subjects, context.pages) if isinstance(verdict, Finding))


def judge(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding | Support]:
    for claim in subjects.find_in(pages, runtimes.find):
        try:
            manifest = _manifest(subjects.manifests(claim.subject), claim.runtime)
        except SourceError as error:
            yield skipped(claim.versions[0][1], error)
            continue
        if manifest and (requirement := Requirement.parse(manifest.requires)):
            yield from _verdict(claim, manifest, requirement, subjects.project)


def _manifest(manifests: list[PackageMetadata], runtime: str) -> PackageMetadata | None:
    found = next(
        (each for each in manifests if each.runtime == runtime and (each.requires or each.error)), None
    )
    if found and found.error:
        raise SourceError(found.error)
    return found


def _verdict(
    claim: RuntimeClaim, manifest: PackageMetadata, requirement: Requirement, project: Project
) -> Iterator[Finding | Support]:
    repo = claim.subject.repo
    file = f"{repo}: {manifest.file.name}" if repo else relative(manifest.file, project.root)
    evidence = (
        Evidence(file, f"{manifest.key} = {manifest.requires}", "manifest", private=repo is not None),
    )
    versions = sorted(claim.versions, key=lambda version: version_parts(version[0]))
    wrong = [version for version in versions if not requirement.admits(version_parts(version[0]))]
    is_binding = claim.runtime != "Go" or requirement.floor >= _GO_ENFORCES
    if claim.is_floor and is_binding and requirement.starts_before(version_parts(versions[0][0])):
        wrong = wrong or versions[:1]
    if not wrong:
        yield from (Support(span, evidence) for _, span in versions)
        return
    written, span = wrong[0]
    right = requirement.lowest(written.count(".") + 1)
    is_lone_floor = len(versions) == 1 and not requirement.is_above and span.text == written
    # Where the page asks for more than the manifest, either may be the one that is out of date.
    is_too_low = requirement.starts_after(version_parts(written))
    is_mendable = is_lone_floor and (claim.is_floor or is_too_low)
    advice = f"write {right}, or run `mkdocs-factcheck apply`"
    yield Finding(
        "runtime-version",
        span,
        f"the page says {claim.runtime} {written}, but {file} requires {manifest.requires}",
        advice if is_mendable else "give the versions that the manifest allows",
        expected=right if wrong[0] == versions[0] else None,
        evidence=evidence,
    ).with_fix(Fix((Edit(span, right),), claim.is_open_ended and is_too_low) if is_mendable else None)


RULE = Rule(
    id="runtime-version",
    level=Level.WARN,
    summary="A required runtime differs from the manifest",
    check=check,
    cacheable=True,
    fixable=True,
    skips_generated=True,
    reads_repository=True,
)
