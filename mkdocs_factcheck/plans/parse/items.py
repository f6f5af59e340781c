"""Decide which steps of a plan are items, and which are ignored."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mkdocs_factcheck.pages import Page, Sentence
from mkdocs_factcheck.pages.layout import MASK
from mkdocs_factcheck.plans.model import (
    CodeChange,
    DescribedChange,
    FileChange,
    Plan,
    PlanItem,
    PlannedChange,
)
from mkdocs_factcheck.plans.parse.changes import TaskContext, changes_of
from mkdocs_factcheck.plans.parse.clauses import clauses_of, words_of
from mkdocs_factcheck.plans.parse.fences import mask_inner_fences
from mkdocs_factcheck.plans.parse.file_lists import ACTION_LABEL, listed_files, need_not_change
from mkdocs_factcheck.plans.parse.labels import CONDITION
from mkdocs_factcheck.plans.parse.outline import read_outline
from mkdocs_factcheck.plans.parse.snippets import PlanSnippet, purpose_after
from mkdocs_factcheck.plans.parse.steps import HEAD_LENGTH, PlanSection, PlanStep, paths_named_in
from mkdocs_factcheck.plans.parse.verbs import EDITING_VERBS, Verb, leading_verb
from mkdocs_factcheck.plans.paths import paths_in, suffixes_of
from mkdocs_factcheck.plans.words import shorten

_IN_PRODUCTION = re.compile(r"(?i)\b(?:in|on|against|to) (?:the )?(?:production|prod|staging)\b")
_IN_A_SERVICE = re.compile(
    r"\b(?:in|on|at|via|from) (?:[\w-]+ ){0,3}(?:dashboard|console|portal|registrar|secrets|vault)\b(?! \w)"
    r"|\b(?:in|on) (?:production|staging)$|\b(?:DNS record|PR body|PR description|pull request)\b"
)
_ONLY_RUNS = re.compile(
    r"\w+ and (?:commit|push)\b(?! \w+ \w)|(?i:report) (?:completion|back|results|status)"
    r"|(?:[^,]*, )?(?i:dispatch|spawn|launch)\b.*\b(?:sub)?agents?\b"
    rf"|{MASK}+ (?:still )?(?:passes|succeeds|shows|returns no|exits)\b"
)
_SHOWS_COMMAND = re.compile(r"^[ \t*>-]*+(?:Run|Expected)\b", re.MULTILINE)
_QUOTED = re.compile(
    rf"(?P<old>(?i:from|replace|after|before|under|above|below) )?(?P<text>{MASK}+|[\"“][^\"”]+[\"”])"
)
# "update PATH if …", "PATH or PATH"
_CONDITIONAL_FILE = re.compile(
    r"^\w+ (?:: )?PATH (?:\W )?(?:if|unless|when it|in case|should)\b|PATH or PATH"
)
_TITLE_LENGTH = 110


def read_plan(page: Page, exists: Callable[[str], bool] = lambda path: False) -> Plan:
    """Return a page's items. `exists` says whether a word is a path in the repository."""
    source = mask_inner_fences(page.source)
    sections = read_outline(page if source == page.source else Page.parse(page.file, source))
    lines = [line for section in sections for line in section.file_lines]
    listed = {file.path for line in lines for file in listed_files(line)}
    found: list[PlanItem | None] = []
    for section in sections:
        found += _items_of(section, lambda path: path in listed or exists(path))
    items = _without_overview([item for item in found if item])
    items = [replace(item, span=page.span(item.span.start, item.span.end)) for item in items]
    return Plan(tuple(sorted(items, key=lambda item: item.span.start)), ignored=found.count(None))


def _without_overview(items: list[PlanItem]) -> list[PlanItem]:
    """Drop the entries of the plan-wide file list that repeat a file which some task lists."""
    paths = [item.listed_file.path for item in items if item.listed_file and item.task]
    in_tasks = {suffix for path in paths for suffix in suffixes_of(path)}
    overview = [(item, item.listed_file) for item in items if item.listed_file and not item.task]
    repeated = {item for item, file in overview if file.path.strip("/") in in_tasks}
    return [item for item in items if item not in repeated]


def _items_of(section: PlanSection, exists: Callable[[str], bool]) -> Iterator[PlanItem | None]:
    """Yield the section's items, and None for each that is ignored."""
    files_by_line: dict[PlanStep, list[FileChange]] = {}
    steps = section.steps[:]
    for line in section.file_lines:
        files = listed_files(line)
        if files and not (section.is_excluded or line.is_excluded or need_not_change(line)):
            files_by_line[line] = files
        elif not files and line.verb and not ACTION_LABEL.match(line.title):
            steps.append(line)
        else:
            yield None
    listed = [file for files in files_by_line.values() for file in files]
    kept = tuple(dict.fromkeys(file.files[0] for file in listed if file.action != "delete"))
    deleted = tuple(file.path for file in listed if file.action == "delete")
    # A list of files with a heading of its own covers the whole plan, and says nothing about one step.
    task = TaskContext(() if section.lists_files else kept, deleted, section.heading, exists)

    step_items = list(_step_items(section, steps, task))
    yield from step_items
    only_runs = step_items and not any(step_items)
    conditional_files = _conditional_files(steps, task) if listed else frozenset()
    for line, files in files_by_line.items():
        for file in files:
            if only_runs and file.action == "test":
                yield None
                continue
            title = f"{file.action.capitalize()} {file.path}"
            if file.destination:
                title += f" to {file.destination}"
            item = _new_item(line, section)
            item = replace(item, title=title, listed_file=file, conditional_files=conditional_files)
            is_described = file.action not in ("delete", "move") and len(files) == 1 and not item.is_too_long
            yield replace(item, changes=changes_of(line, task, file.path)) if is_described else item


def _step_items(section: PlanSection, steps: list[PlanStep], task: TaskContext) -> Iterator[PlanItem | None]:
    """Yield each step's item, or None if it is ignored. Steps that only group others yield nothing."""
    heading = section.heading
    candidates = steps
    if heading:
        is_detailed_below = steps or heading.has_substeps or (section.file_lines and not heading.body)
        if not is_detailed_below or any(block.kind == "code" for block in heading.body):
            candidates = [heading, *steps]
    for step in candidates:
        item = _item_of(step, section, task)
        changes = item.changes if item else ()
        if step is heading and steps:
            is_item = any(isinstance(change, CodeChange) for change in changes)
        else:
            is_item = not step.has_substeps or _is_concrete(changes, task)
        if is_item or step.is_too_long:
            yield item


def _new_item(step: PlanStep, section: PlanSection) -> PlanItem:
    return PlanItem(
        step.span,
        shorten(step.title.rstrip(":") or "Untitled step", _TITLE_LENGTH),
        section.task,
        section.number,
        step.source,
        is_conditional=any(map(_has_condition, step.head_sentences[:1])),
        is_manual=section.is_manual or section.is_by_hand or step.is_by_hand,
        is_too_long=step.is_too_long,
    )


def _item_of(step: PlanStep, section: PlanSection, task: TaskContext) -> PlanItem | None:
    """Return the step's item, or None if the step is excluded or only runs commands."""
    verb, title = step.verb, step.masked_title
    if section.is_excluded or step.is_excluded or title.startswith("If ") or not (title or step.body):
        return None
    item = _new_item(step, section)
    if item.is_too_long:
        return item
    manual_item = replace(item, is_manual=True)
    snippets = (PlanSnippet.read(step.page, block) for block in step.body if block.kind == "code")
    has_commands = any(snippet.is_commands for snippet in snippets)
    if verb in (Verb.RUN, Verb.LOOK) and _IN_PRODUCTION.search(title):
        return manual_item
    if section.is_manual or step.is_manual:
        return None if has_commands else manual_item

    changes = changes_of(step, task)
    names_no_file = all(
        isinstance(change, DescribedChange) and not change.names_its_files for change in changes
    )
    if names_no_file and _IN_A_SERVICE.search(title.rstrip(".")):
        return manual_item
    is_vague = not _is_concrete(changes, task)
    shows_command = has_commands or _SHOWS_COMMAND.search(item.source)
    is_in_task = bool(section.file_lines) or item.task.startswith("Task")
    if _ONLY_RUNS.match(title) or (verb is None and is_vague and shows_command and is_in_task):
        verb = Verb.RUN
    if verb in (Verb.RUN, Verb.LOOK) and not _also_writes(step, is_in_task=is_in_task):
        file_changes = [change for change in changes if isinstance(change, FileChange)]
        changes = tuple(change for change in file_changes if change.action != "create")
        if not changes:
            return None if verb is Verb.RUN or shows_command or is_in_task else manual_item
    elif is_vague and _is_only_commands(step, has_commands=has_commands):
        return None
    elif is_vague and verb is Verb.OPERATE:
        return manual_item
    conditional_files = _conditional_files([step], task)
    return replace(item, changes=changes, given_texts=_given_texts(step), conditional_files=conditional_files)


def _also_writes(step: PlanStep, *, is_in_task: bool) -> bool:
    """Whether a step that starts by looking or running also changes something, or asks for a test."""
    if step.masked_title.lower().startswith(("test ", "test:")) and not is_in_task and not step.body:
        return True
    verbs = {clause.verb for title in step.head_sentences[:1] for clause in clauses_of(title)}
    return not verbs.isdisjoint({Verb.ADD, Verb.REMOVE, Verb.SWAP, Verb.MOVE})


def _is_only_commands(step: PlanStep, *, has_commands: bool) -> bool:
    """Whether the step consists of its commands, rather than using them to check other work."""
    if not step.body:
        return False
    opening = step.page.text_of(step.body[0])
    if re.match(r"Run: (?:mkdir|chmod|cd) ", opening):
        return len(step.body) == 1
    return has_commands and not opening.startswith(("Run", "Verify", "Check", "Test"))


def _is_concrete(changes: Sequence[PlannedChange], task: TaskContext) -> bool:
    """Whether the changes are more specific than "something changes in the task's files"."""
    return any(
        not isinstance(change, DescribedChange)
        or any(name.is_required for name in change.names)
        or (change.names_its_files and not task.lists(change.files[0]))
        for change in changes
    )


def _has_condition(sentence: Sentence) -> bool:
    """Whether the sentence makes the work conditional, as in "Update `a.md` if it lists them"."""
    words = ["PATH" if paths_in(word.text) else word.text.lower() for word in islice(words_of(sentence), 50)]
    head = sentence.masked_text[:HEAD_LENGTH]
    return bool(CONDITION.search(head) or _CONDITIONAL_FILE.search(" ".join(words)))


def _conditional_files(steps: Sequence[PlanStep], task: TaskContext) -> frozenset[str]:
    """Return the files that the steps change under a condition, as in "Update `a.md` if it lists them"."""
    paths = []
    for step in steps:
        if step.masked_title.startswith("If "):
            paths += step.title_paths
        for sentence in [] if step.is_too_long else step.sentences:
            if leading_verb(sentence.masked_text) in EDITING_VERBS and _has_condition(sentence):
                paths += paths_named_in(sentence)
    return frozenset([*paths, *task.resolve(paths)])


def _given_texts(step: PlanStep) -> tuple[str, ...]:
    """Return the new text that a step gives word for word: quoted, in a block quote or in a code block."""
    if step.verb not in (None, Verb.ADD, Verb.SET, Verb.SWAP, Verb.EDIT):
        return ()
    page, introduction = step.page, step.masked_title
    texts = []
    for sentence in step.sentences:
        if sentence.text.startswith(("Run", "Expected")):
            continue
        for quoted in _QUOTED.finditer(sentence.masked_text):
            text = sentence.text[quoted.start("text") : quoted.end()]
            is_phrase_or_version = re.search(r"\w\W* \W*\w|\d\.\d+\.\d", text)
            if is_phrase_or_version and not quoted["old"]:
                texts.append(text.strip('"“”'))
    for block in step.body:
        prose = page.text_of(block)
        if block.kind == "code":
            snippet = PlanSnippet.read(page, block)
            if purpose_after(introduction) == "new" and not snippet.is_commands:
                texts.append("\n".join(snippet.lines))
        elif ">" in page.source[page.line_range(block.start)[0] : block.start]:
            texts.append(prose)
        introduction = prose
    return tuple(texts)
