"""Offer the name that a wrong one was meant to be."""

from dataclasses import replace

from mkdocs_factcheck.findings import Edit, Finding, Fix


def suggesting(finding: Finding, near: list[str]) -> Finding:
    """Return the finding with the names that may be meant, and with a fix if there is only one."""
    if not near:
        return finding
    advice = "did you mean " + " or ".join(f"`{name}`" for name in near) + "?"
    finding = replace(finding, advice=advice, expected=near[0])
    return finding.with_fix(Fix((Edit(finding.span, near[0]),), safe=False)) if len(near) == 1 else finding
