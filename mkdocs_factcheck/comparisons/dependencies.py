"""Compare the versions of dependencies that the pages require with those in the manifest."""

from collections.abc import Iterator, Sequence

from packaging.requirements import InvalidRequirement, Requirement

from mkdocs_factcheck.findings import Evidence, Finding, relative
from mkdocs_factcheck.mentions.dependencies import find_lowest_versions
from mkdocs_factcheck.mentions.manifest_lines import manifest_line
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.mentions.version_ranges import parse_range, version_numbers
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.sources.package_metadata import PackageMetadata


def compare(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding]:
    """Report a version that is older than any that an installer would accept."""
    for manifest in subjects.manifests(OWN):
        for dependency in manifest.dependencies:
            yield from _check(dependency, manifest, subjects, pages)


def _check(
    dependency: str, manifest: PackageMetadata, subjects: Subjects, pages: Sequence[Page]
) -> Iterator[Finding]:
    try:
        requirement = Requirement(dependency)
    except InvalidRequirement:
        return
    allowed = parse_range(str(requirement.specifier), "Python")
    if allowed is None or requirement.marker:
        return
    source = relative(manifest.file, subjects.project.root)
    for page in pages:
        for span in find_lowest_versions(page, requirement.name, subjects):
            stated = version_numbers(span.text)
            if not allowed.starts_after(stated):
                continue
            floor = allowed.floor_text(places=len(stated))
            line = manifest_line(manifest, "dependencies", dependency, subjects.project)
            evidence = Evidence(source, dependency, label="manifest", file=manifest.file, line=line)
            stated_text = f"{requirement.name} {span.text}"
            problem = f"the page says {stated_text}, but {source} requires {requirement.specifier}"
            advice = f"start at {floor}"
            yield Finding("stale-version", span, problem, advice, expected=floor, evidence=(evidence,))
