"""`stale-path`: a path that git shows was deleted or moved, or a file name that the code spells otherwise."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.findings import Finding, Level, skipped
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.file_names import find_near_file_names
from mkdocs_factcheck.mentions.off_topic import why_off_topic
from mkdocs_factcheck.mentions.paths import PathMention, find_paths, with_parent_folders
from mkdocs_factcheck.mentions.subjects import OWN, Subject, Subjects
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.rules import Context, Rule
from mkdocs_factcheck.sources.git.code_search import search_code
from mkdocs_factcheck.sources.git.history import History, Removal


def check(context: Context) -> Iterator[Finding]:
    subjects = context.subjects
    mentions = subjects.find_in(context.pages, find_paths)
    missing = [mention for mention in mentions if _is_missing(mention, context.project)]
    if missing:
        for subject in subjects.all:
            yield from _check_in_repository(missing, subject, subjects)
    # Without a clone to list and search, names are not checked.
    with suppress(SourceError):
        yield from _misspelt_names(context)


def _is_missing(mention: PathMention, project: Project) -> bool:
    """Return whether the page offers a path as current, and no folder that it may start from has it."""
    if {"", ".", ".."} & set(mention.path.split("/")):
        return False
    if any(os.path.lexists(folder / mention.path) for folder in _starting_folders(mention, project)):
        return False
    # Most missing paths are in changelogs. Leaving them out here saves a walk of the log.
    block = mention.block
    if block and page_kinds.describes_past(project, mention.page, block):
        return False
    return mention.is_offered_as_current


def _starting_folders(mention: PathMention, project: Project) -> list[Path]:
    folders = [project.repository.root]
    if not mention.is_link:
        folders += [project.root, mention.page.file.parent, *project.related.values()]
        if project.site.docs_dir:
            folders.append(project.site.docs_dir)
    return folders


def _check_in_repository(
    missing: list[PathMention], subject: Subject, subjects: Subjects
) -> Iterator[Finding]:
    project = subjects.project
    folder = project.related[subject.repo] if subject.repo else project.repository.root
    top_names = {entry.name for entry in folder.iterdir()} if folder.is_dir() else set()
    candidates = [mention for mention in missing if _may_be_in(mention, subject, top_names)]
    if not candidates:
        return
    try:
        # A file may be missing from a work tree by accident. `since` asks about the work tree's changes.
        if project.options.since:
            yield from _deleted_since_last_commit(candidates, subjects.history(subject))
        stale = list(_stale_paths(candidates, subjects.history(subject)))
        yield from stale
        if subject == OWN:
            reported = {finding.span for finding in stale}
            others = [mention for mention in candidates if mention.span not in reported]
            yield from _misspelt_paths(others, subjects.history(subject))
    except SourceError as error:
        for mention in candidates:
            if mention.is_link or mention.top_folder in top_names or not top_names:
                yield skipped(mention.span, error)
                break


def _may_be_in(mention: PathMention, subject: Subject, top_names: set[str]) -> bool:
    """Return whether to look a path up in the subject's log. `application/json` is not looked up."""
    if mention.is_link:
        return subject == OWN
    return mention.top_folder in top_names or mention.is_surely_path


def _deleted_since_last_commit(mentions: list[PathMention], history: History) -> Iterator[Finding]:
    history.require_clone()
    deleted = history.repository.deleted
    removed_file = _last_removed_files({mention.path for mention in mentions}, deleted)
    if not removed_file:
        return
    listing = _listing({*history.files_in(), *history.repository.changes} - set(deleted))
    for mention in mentions:
        if mention.path in removed_file and not _is_listed(mention, listing):
            problem = f"{mention.path} was deleted or moved by a change that is not yet committed"
            yield Finding(
                "stale-path", mention.span, problem, "name what took its place, or drop the mention"
            )


def _stale_paths(mentions: list[PathMention], history: History) -> Iterator[Finding]:
    paths = {mention.path for mention in mentions}
    removals = history.removals(paths)
    removed_file = _last_removed_files(paths, removals)
    if not removed_file:
        return
    listing = _listing(history.files_in())
    ignored = _ignored_paths(history, removed_file)
    stale = []
    for mention in mentions:
        if mention.path in removed_file and mention.path not in ignored and not _is_listed(mention, listing):
            stale.append(mention)

    files = {removed_file[mention.path] for mention in stale}
    destinations = history.destinations({file: removals[file] for file in files})
    for mention in stale:
        file = removed_file[mention.path]
        yield _finding(mention, history, file, removals[file], destinations.get(file, ""))


def _misspelt_paths(mentions: list[PathMention], history: History) -> Iterator[Finding]:
    """Report the paths in links and commands that are one edit from a path in the repository.

    A path in a sentence is skipped, since it may be the reader's.
    """
    mentions = [mention for mention in mentions if mention.form != "sentence" and "/" in mention.path]
    if not mentions:
        return
    paths = sorted({path for file in history.files_in() for path in with_parent_folders(file)})
    for mention in mentions:
        near = [
            path for path, *_ in process.extract(mention.path, paths, scorer=OSA.distance, score_cutoff=1)
        ]
        # With only another number, it is the next of a series.
        if len(near) != 1 or re.sub(r"\d", "", near[0]) == re.sub(r"\d", "", mention.path):
            continue
        if mention.path not in _ignored_paths(history, [mention.path]):
            problem = f"the repository has no {mention.path}"
            yield Finding("stale-path", mention.span, problem, f"did you mean {near[0]}?", near[0])


def _listing(files: Iterable[str]) -> str:
    """Return a line `/PATH/` for each file, so that any run of folders can be searched for as text."""
    return "".join(f"\n/{file}/" for file in files)


def _is_listed(mention: PathMention, listing: str) -> bool:
    if mention.is_link:
        return f"\n/{mention.path}/" in listing
    # In prose, a path may start from any folder: `templates/base.html` may be in `acme/`.
    return f"/{mention.path}/" in listing


def _last_removed_files(paths: set[str], removed_newest_first: Iterable[str]) -> dict[str, str]:
    """Return, for each path that lost any, the last file that was removed at or under it."""
    last_removed: dict[str, str] = {}
    for file in removed_newest_first:
        for path in paths.intersection(with_parent_folders(file)):
            last_removed.setdefault(path, file)
    return last_removed


def _ignored_paths(history: History, paths: Iterable[str]) -> set[str]:
    """Return those paths that git now ignores. They are there again once the project is built."""
    as_file_and_folder = "".join(f"./{path}\0./{path}/\0" for path in sorted(paths))
    arguments = ("check-ignore", "-z", "--no-index", "--stdin")
    answer = history.repository.run(*arguments, stdin=as_file_and_folder, ok=(0, 1))
    return {path.removeprefix("./").rstrip("/") for path in answer.split("\0")}


def _finding(
    mention: PathMention, history: History, file: str, removal: Removal, destination: str
) -> Finding:
    """Report a path, given the file at or under it that was removed last and where that file is now."""
    below_path = file.removeprefix(mention.path)
    new_path = destination.removesuffix(below_path) if destination.endswith(below_path) else ""
    if new_path:
        problem = f"{mention.path} was moved to {new_path}"
        advice = "name the new path"
    else:
        problem = f"{mention.path} was removed on {removal.day}"
        advice = "name what took its place, or drop the mention"
    if history.repository.name:
        problem += f" in the repository `{history.repository.name}`"
    evidence = history.evidence(f"commit {removal.commit[:8]}", f"{removal.day} removed {file}")
    return Finding(
        "stale-path", mention.span, problem, advice, expected=new_path or None, evidence=(evidence,)
    )


def _misspelt_names(context: Context) -> Iterator[Finding]:
    """Report a file name if a file and the code both have it, but only with other separators."""
    history = context.subjects.history(OWN)
    near_names = [
        near
        for near in find_near_file_names(context.pages, history.files_in)
        if not why_off_topic(context.subjects, near.page, near.span.start)
    ]
    if not near_names:
        return
    spellings = sorted({near.span.text for near in near_names} | {near.actual for near in near_names})
    any_spelling = "|".join(re.escape(name) for name in spellings)
    in_code = search_code(history, spellings, rf"(?<![\w.-])(?:{any_spelling})(?![\w-])")
    for near in near_names:
        if near.actual in in_code and near.span.text not in in_code:
            problem = f"the code has no {near.span.text}"
            yield Finding("stale-path", near.span, problem, f"did you mean {near.actual}?", near.actual)


RULE = Rule(
    id="stale-path",
    level=Level.INFO,
    summary="A path was deleted, moved or misspelt",
    check=check,
    cacheable=True,
    skips_generated=True,
    skips_past=True,
    reads_repository=True,
)
