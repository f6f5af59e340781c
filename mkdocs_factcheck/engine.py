"""Pages and config in, report out. This is the only place that orders the work."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from . import accepted, includes, memo, parallel
from .catalog import LOCAL, RULES
from .errors import FactcheckError, SourceError
from .findings import Contents, FactResult, Finding, Level, Outcome, PlanProgress, Report, Support, relative
from .pages import Page, Text
from .pages.silence import Silence
from .project import Project
from .site import CONFIG_NAMES, Site, absolute, markdown_files, plugin_settings

_Check = Callable[[Project, Sequence[Page]], Iterable[Outcome]]


def select_files(site: Site, paths: Iterable[Path | str] = ()) -> list[Path]:
    """The pages at these paths; with none, the whole site."""
    named = [absolute(path) for path in paths]
    if not named and site.config_file is None:
        raise FactcheckError("there is no mkdocs.yml here; give one with -f, or name the files to check")
    if not named:
        return site.page_files()
    if len(named) == 1 and named[0].name in CONFIG_NAMES:
        raise FactcheckError(f"{relative(named[0])} is a config, and no page; give it with -f")
    files: list[Path] = []
    for path in named:
        if not path.exists():
            raise FactcheckError(f"{relative(path)} does not exist")
        files += markdown_files(path) if path.is_dir() else [path]
    return site.without_excluded(file for file in files if not site.leaves_out(file))


def load_pages(project: Project, files: Iterable[Path]) -> tuple[list[Page], list[Finding]]:
    """The pages that can be read, with the files that they pull in, and a finding for each of the others."""
    pulled, unreadable = _load(project, files, drafts=False)
    return list(pulled), unreadable


def _load(
    project: Project, files: Iterable[Path], *, drafts: bool
) -> tuple[dict[Page, includes.Pulled], list[Finding]]:
    pulled: dict[Page, includes.Pulled] = {}
    unreadable: list[Finding] = []
    held_back = [] if drafts else _draft_folders(project.site)
    finder = includes.Finder(project)
    queue = list(dict.fromkeys(files))
    queue += [] if project.is_partial else [file for file in finder.appended() if file not in queue]
    seen = set(queue)
    project.shelf.load(queue)
    for file in queue:
        try:
            page = project.page(file)
        except SourceError as error:
            # It may hold markers, so letting it pass would be a false OK.
            place = Text(file, "").span(0, 0)
            problem = f"the page was not checked: {error}"
            unreadable.append(Finding("cannot-check", place, problem, level=Level.WARN))
            continue
        if any(map(file.is_relative_to, held_back)) and page.meta.get("draft") is True:
            continue
        pulled[page] = finder.pulled_by(page)
        unreadable += pulled[page].refused
        queue += [each for each in pulled[page].files if each not in seen]
        seen.update(pulled[page].files)
    return pulled, unreadable


def _draft_folders(site: Site) -> list[Path]:
    """Where Material's blog, if the site has it, holds back a post that says `draft: true`."""
    blogs = (plugin_settings(site.settings or {}, name) for name in ("blog", "material/blog"))
    folders = (
        str(blog.get("post_dir", "{blog}/posts")).replace("{blog}", str(blog.get("blog_dir", "blog")))
        for blog in blogs
        if isinstance(blog, dict) and not blog.get("draft")
    )
    return [absolute((site.docs_dir or site.root) / folder) for folder in folders]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A check builds many objects and little garbage, so to sweep them is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def run(project: Project, files: Sequence[Path], *, drafts: bool = False, coverage: bool = False) -> Report:
    """Check the files. `coverage` also counts the values that cite no source."""
    memo.prepare(project, files)
    pulled, unreadable = _load(project, files, drafts=drafts)
    pages = list(pulled)
    outcomes = [*unreadable, *_outcomes(project, pages)]
    findings = _weigh(project, pages, _findings(outcomes))
    new, known = accepted.split(project, pages, findings)
    report = Report(
        pages=len(pages),
        findings=new,
        facts=tuple(each for each in outcomes if isinstance(each, FactResult)),
        supports=tuple(each for each in outcomes if isinstance(each, Support)),
        plans=tuple(each for each in outcomes if isinstance(each, PlanProgress)),
        accepted=known,
        contents=tuple(Contents(page.file, each.files, each.unread) for page, each in pulled.items()),
    )
    if coverage:
        from .coverage import with_coverage

        return with_coverage(project, report)
    return report


def _outcomes(project: Project, pages: Sequence[Page]) -> Iterator[Outcome]:
    rules = [rule for rule in RULES if project.options.level(rule) is not Level.IGNORE]
    if project.targets:
        rules = [rule for rule in rules if rule.startswith("fact-")]
    if local := [rule for rule in LOCAL if rule in rules]:
        yield from memo.recall(project, pages, lambda: _side_by_side(project, pages, local))
    for check in _checks(rule for rule in rules if rule not in LOCAL):
        yield from check(project, pages)


def _side_by_side(project: Project, pages: Sequence[Page], rules: Sequence[str]) -> list[Finding]:
    def run(check: _Check) -> tuple[list[Finding], set[Path]]:
        with closing(project.cache):
            return _findings(check(project, pages)), project.watched

    project.cache.close()  # A connection must not cross a fork.
    results = parallel.share(run, _checks(rules), characters=sum(len(page.source) for page in pages))
    project.watched.update(*(watched for _, watched in results))
    return [finding for findings, _ in results for finding in findings]


def _findings(outcomes: Iterable[Outcome]) -> list[Finding]:
    return [each for each in outcomes if isinstance(each, Finding)]


def _checks(rules: Iterable[str]) -> list[_Check]:
    modules = dict.fromkeys(RULES[rule].module for rule in rules)
    return [import_module(f".{module}", __package__).check for module in modules]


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
