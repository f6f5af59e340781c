"""`stale-path`: a path that git shows was deleted or moved."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, skipped
from mkdocs_factcheck.mentions import page_kinds, paths
from mkdocs_factcheck.mentions.paths import Mention
from mkdocs_factcheck.mentions.subjects import OWN, Subjects
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.history import History, Removal


def check(context: Context) -> Iterator[Finding]:
    return _findings(context.subjects, context.pages)


def _findings(subjects: Subjects, pages: Sequence[Page]) -> Iterator[Finding]:
    project = subjects.project
    mentions = subjects.find_in(pages, paths.find)
    for subject in subjects.all if mentions else ():
        folder = project.related[subject.repo] if subject.repo else project.repository.root
        entries = {entry.name for entry in folder.iterdir()} if folder.is_dir() else set()
        # `application/json` and `owner/repo` are no reason to read the log.
        missing = [
            each
            for each in mentions
            if (subject == OWN if each.is_link else each.top in entries or each.is_surely_path)
            and _is_missing(each, project)
        ]
        try:
            yield from _stale(missing, subjects.history(subject)) if missing else ()
        except SourceError as error:
            likely = (each for each in missing if each.is_link or each.top in entries or not entries)
            if mention := next(likely, None):
                yield skipped(mention.span, error)


def _is_missing(mention: Mention, project: Project) -> bool:
    """Whether the page speaks of a file of today, and no folder that it may start from has that file."""
    folders: list[Path | None] = [project.repository.root]
    if not mention.is_link:
        folders += project.root, project.site.docs_dir, mention.page.file.parent, *project.related.values()
    if {"", ".", ".."} & set(mention.path.split("/")) or any(
        each and os.path.lexists(each / mention.path) for each in folders
    ):
        return False
    return mention.is_about_repository and not page_kinds.describes_past(project, mention.page, mention.block)


def _stale(mentions: list[Mention], history: History) -> Iterator[Finding]:
    wanted = {mention.path for mention in mentions}
    removals = history.removals(wanted)
    if not (removed := _removed_under(wanted, removals)):
        return
    present, ignored = "".join(f"\n/{file}/" for file in history.files_in()), _ignored(history, set(removed))
    # In prose, a path may start from any folder: `templates/base.html` is also in `acme/templates/`.
    stale = [
        each
        for each in mentions
        if each.path in removed and each.path not in ignored
        if "\n" * each.is_link + f"/{each.path}/" not in present
    ]
    files = {removed[mention.path] for mention in stale}
    destinations = history.destinations({file: removals[file] for file in files})
    for mention in stale:
        file = removed[mention.path]
        yield _finding(mention, history, file, removals[file], destinations.get(file, ""))


def _removed_under(wanted: set[str], removals: Iterable[str]) -> dict[str, str]:
    """For each wanted path that was a file or a folder, the file that left it last."""
    found: dict[str, str] = {}
    for file in removals:
        path = file
        while path:
            if path in wanted:
                found.setdefault(path, file)
            path = path.rpartition("/")[0]
    return found


def _ignored(history: History, files: set[str]) -> set[str]:
    """A file that was taken out of git and is now ignored is still there once the project is built."""
    asked = "".join(f"./{file}\0./{file}/\0" for file in sorted(files))
    answer = history.repository.run("check-ignore", "-z", "--no-index", "--stdin", stdin=asked, ok=(0, 1))
    return {file.removeprefix("./").rstrip("/") for file in answer.split("\0")}


def _finding(mention: Mention, history: History, file: str, removal: Removal, moved: str) -> Finding:
    inside = file.removeprefix(mention.path)
    now = moved.removesuffix(inside) if moved.endswith(inside) else ""
    where = f" in the repository `{history.repository.name}`" if history.repository.name else ""
    return Finding(
        "stale-path",
        mention.span,
        f"{mention.path} was {f'moved to {now}' if now else f'removed on {removal.day}'}{where}",
        "name the new path" if now else "name what took its place, or drop the mention",
        expected=now or None,
        evidence=(history.evidence(f"commit {removal.commit[:8]}", f"{removal.day} removed {file}"),),
    )


RULE = Rule(
    id="stale-path",
    level=Level.INFO,
    summary="A path was deleted or moved",
    check=check,
    cacheable=True,
    skips_generated=True,
    reads_repository=True,
)
