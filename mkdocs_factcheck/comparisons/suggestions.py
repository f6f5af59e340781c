"""Suggest corrections for a wrong name."""

from collections.abc import Iterable
from dataclasses import replace

from mkdocs_factcheck.findings import Edit, Finding, Fix


def did_you_mean(names: Iterable[str]) -> str:
    return "did you mean " + " or ".join(f"`{name}`" for name in names) + "?"


def suggesting(finding: Finding, near: list[str]) -> Finding:
    """Return the finding with the names that may be meant, and with a fix if there is only one."""
    if not near:
        return finding
    finding = replace(finding, advice=did_you_mean(near), expected=near[0])
    if len(near) > 1:
        return finding
    return finding.with_fix(Fix((Edit(finding.span, near[0]),), safe=False))
