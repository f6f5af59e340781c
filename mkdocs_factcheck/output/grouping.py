"""Show a wrong name once, however many places repeat it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_factcheck.findings import Finding

# The findings of these rules are on a name, which the option `known_names` can silence.
NAME_RULES = frozenset({"unknown-name", "unknown-option", "unknown-setting", "unknown-symbol"})
_SMALLEST_GROUP = 3


@dataclass(frozen=True, slots=True)
class FindingGroup:
    """A finding, and the later ones that report the same problem with the same name."""

    first: Finding
    repeats: tuple[Finding, ...] = ()

    @property
    def size(self) -> int:
        return 1 + len(self.repeats)

    @property
    def silencing_hint(self) -> str:
        return f"if `{self.first.text}` is right, list it under `known_names` to silence it everywhere"


def group_repeats(findings: Iterable[Finding]) -> list[FindingGroup]:
    """Return the findings in their order, with each frequent wrong name gathered at its first place."""
    findings = list(findings)
    by_name: defaultdict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.rule in NAME_RULES:
            by_name[_name_key(finding)].append(finding)

    groups = []
    for finding in findings:
        alike = by_name.get(_name_key(finding), [])
        if len(alike) < _SMALLEST_GROUP:
            groups.append(FindingGroup(finding))
        elif finding is alike[0]:
            groups.append(FindingGroup(finding, tuple(alike[1:])))
    return groups


def most_severe_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings by descending level. The sort is stable."""
    return sorted(findings, key=lambda finding: -finding.level.weight)


def _name_key(finding: Finding) -> object:
    return finding.rule, finding.level, finding.text, finding.problem
