"""Pages and config in, report out. This is the only place that orders the work."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from .catalog import RULES
from .errors import FactcheckError, SourceError
from .findings import FactResult, Finding, Level, Outcome, PlanProgress, Report, Support, relative
from .pages import Page, Text
from .pages.silence import Silence
from .project import Project
from .site import Site, absolute, markdown_files, plugin_settings


def select_files(site: Site, paths: Iterable[Path | str] = ()) -> list[Path]:
    """The pages at these paths; with none, the whole site."""
    named = [absolute(path) for path in paths]
    if not named and site.config_file is None:
        raise FactcheckError("there is no mkdocs.yml here; give one with -f, or name the files to check")
    if not named:
        return site.page_files()
    files: list[Path] = []
    for path in named:
        if not path.exists():
            raise FactcheckError(f"{relative(path)} does not exist")
        files += markdown_files(path) if path.is_dir() else [path]
    return site.without_excluded(file for file in files if not site.leaves_out(file))


def load_pages(project: Project, files: Iterable[Path]) -> tuple[list[Page], list[Finding]]:
    """The pages that can be read, and a finding for each of the others."""
    pages, unreadable = [], []
    has_blog = plugin_settings(project.site.settings or {}, "blog") is not None
    for file in files:
        try:
            page = project.page(file)
        except SourceError as error:
            # It may hold markers, so letting it pass would be a false OK.
            place = Text(file, "").span(0, 0)
            unreadable.append(
                Finding("cannot-check", place, f"the page was not checked: {error}", level=Level.WARN)
            )
        else:
            is_unpublished_draft = has_blog and project.mode != "cached" and page.meta.get("draft") is True
            if not is_unpublished_draft:
                pages.append(page)
    return pages, unreadable


def run(project: Project, files: Iterable[Path]) -> Report:
    pages, unreadable = load_pages(project, files)
    outcomes = [*unreadable, *_outcomes(project, pages)]
    return Report(
        pages=len(pages),
        findings=_weigh(project, pages, [each for each in outcomes if isinstance(each, Finding)]),
        facts=tuple(each for each in outcomes if isinstance(each, FactResult)),
        supports=tuple(each for each in outcomes if isinstance(each, Support)),
        plans=tuple(each for each in outcomes if isinstance(each, PlanProgress)),
    )


def _outcomes(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    rules = [rule for rule in RULES.values() if project.options.level(rule.id) is not Level.IGNORE]
    if project.targets:
        rules = [rule for rule in rules if rule.id.startswith("fact-")]
    for module in dict.fromkeys(rule.module for rule in rules if rule.module):
        yield from import_module(f".{module}", __package__).check(project, pages)


def _weigh(project: Project, pages: Sequence[Page], findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Give each finding its level, and drop those that are off, silenced or said before."""
    by_file = {page.file: page for page in pages}
    silence = cache(Silence)
    kept: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: (finding.span, finding.rule)):
        level = max(finding.level, project.options.level(finding.rule), key=lambda level: level.weight)
        page = by_file.get(finding.span.file)
        if level is Level.IGNORE or (page and silence(page).covers(finding.rule, finding.span.start)):
            continue
        once_per_cause = finding.rule == "cannot-check" and finding.level is Level.IGNORE
        place = None if once_per_cause else finding.span
        kept.setdefault((finding.rule, finding.message, place), replace(finding, level=level))
    return tuple(kept.values())
