"""The rules. Each module here defines one `RULE`, and is named after its id."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property

from mkdocs_factcheck.config.options import Options
from mkdocs_factcheck.findings import Confirmation, Finding, Level, Outcome, Span
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project

Compare = Callable[[Subjects, Sequence[Page]], list[Finding | Confirmation]]


@dataclass(eq=False)
class Context:
    """The input of a rule. It has all pages at once, so that a rule can batch its git and web requests."""

    project: Project
    pages: Sequence[Page]
    compared: dict[Compare, list[Finding | Confirmation]] = field(default_factory=dict)

    @cached_property
    def subjects(self) -> Subjects:
        """The projects that the pages may refer to, with their names and histories."""
        return Subjects(self.project)

    def outcomes_of(self, compare: Compare) -> list[Finding | Confirmation]:
        """Return what a comparison finds, computed once for all the rules that use it."""
        if compare not in self.compared:
            self.compared[compare] = compare(self.subjects, self.pages)
        return self.compared[compare]

    def is_known_name(self, finding: Finding) -> bool:
        """Whether the site lists the name that the finding is about in `known_names`."""
        name = finding.text or finding.expected or ""
        return any(fnmatchcase(name, pattern) for pattern in self.project.options.known_names)


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A check, with the traits that tell the engine how to treat its findings.

    Attributes:
        id: The name in configs, markers and reports.
        level: The default level.
        summary: What a finding means, in one line.
        check: Yields the findings. Rules may share one function, which then runs once.
        comparisons: In place of `check`: comparisons that serve several rules. Each runs once, and the
            rule takes the findings that have its id.
        cacheable: The check reads only the pages, the config, the date and the repositories, so its
            results hold until one of those changes.
        fixable: `apply` offers the fixes of its findings.
        acceptable: `accept` may record its findings as known.
        skips_generated: Findings on pages that git ignores are dropped, as those are written elsewhere.
        skips_past: Findings in changelogs, posts, migration guides and such sections are dropped.
        reads_repository: The check compares pages with the repository, so a change to the code can
            cause a finding.
        fails_on_references: On a page that `references` names, its findings are at least `warn`.
    """

    id: str
    level: Level
    summary: str
    check: Callable[[Context], Iterable[Outcome]] | None = None
    comparisons: tuple[Compare, ...] = ()
    cacheable: bool = False
    fixable: bool = False
    acceptable: bool = True
    skips_generated: bool = False
    skips_past: bool = False
    reads_repository: bool = False
    fails_on_references: bool = False

    def level_in(self, options: Options) -> Level:
        """Return the level that the site gives this rule, or else its default."""
        return options.rules.get(self.id, self.level)

    def outcomes(self, context: Context) -> Iterator[Outcome]:
        """Yield the rule's findings, and the confirmations of its comparisons."""
        if self.check:
            yield from self.check(context)
        reported: set[Span] = set()
        for compare in self.comparisons:
            for outcome in context.outcomes_of(compare):
                if isinstance(outcome, Confirmation) or outcome.rule == "cannot-check":
                    yield outcome
                elif outcome.rule == self.id and not context.is_known_name(outcome):
                    # Two comparisons may see one name. An empty span is about a whole page.
                    if outcome.span not in reported or not outcome.text:
                        yield outcome
                    reported.add(outcome.span)
