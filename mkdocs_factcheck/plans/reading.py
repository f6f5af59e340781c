"""A page, read as a plan: which of its steps are items, and which are ignored."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.claims import Surroundings, claims_of
from mkdocs_factcheck.plans.clauses import clauses_of
from mkdocs_factcheck.plans.entries import ENTRY, entries_of, is_untouched
from mkdocs_factcheck.plans.fences import unnested
from mkdocs_factcheck.plans.listings import Listing
from mkdocs_factcheck.plans.model import Claim, CodeClaim, EditClaim, FileClaim, Item, Plan, shortened
from mkdocs_factcheck.plans.outline import outline
from mkdocs_factcheck.plans.paths import tails_of
from mkdocs_factcheck.plans.steps import Section, Step
from mkdocs_factcheck.plans.verbs import Verb

_LIVE = re.compile(r"\b(?:in|on|against|to) (?:the )?(?:production|prod|staging)\b", re.IGNORECASE)
_SERVICE = re.compile(
    r"\b(?:in|on|at|via|from) (?:[\w-]+ ){0,3}(?:dashboard|console|portal|registrar|secrets|vault)\b(?! \w)"
    r"|\b(?:in|on) (?:production|staging)$|\b(?:DNS record|PR body|PR description|pull request)\b"
)
_ONLY_RUNS = re.compile(
    r"\w+ and (?:commit|push)\b(?! \w+ \w)|(?:[^,]*, )?(?i:dispatch|spawn|launch)\b.*\b(?:sub)?agents?\b"
    r"|(?i:report) (?:completion|back|results|status)"
    r"|\ufffc+ (?:still )?(?:passes|succeeds|shows|returns no|exits)\b"
)
_SHOWS_COMMAND = re.compile(r"^[ \t*>-]*+(?:Run|Expected)\b", re.MULTILINE)
_TITLE_LENGTH = 110


def read_plan(page: Page, exists: Callable[[str], bool] = lambda _path: False) -> Plan:
    """`exists` knows the repository's paths, since `bin/deploy` does not look like one."""
    source = unnested(page.source)
    sections = outline(page if source == page.source else Page.parse(page.file, source))
    named = {entry.path for section in sections for step in section.entries for entry in entries_of(step)}

    def is_path(text: str) -> bool:
        return text in named or exists(text)

    found = [item for section in sections for item in _items(section, is_path)]
    items = _without_overview([item for item in found if item])
    placed = (replace(item, span=page.span(item.span.start, item.span.end)) for item in items)
    return Plan(tuple(sorted(placed, key=lambda item: item.span.start)), found.count(None))


def _without_overview(items: list[Item]) -> list[Item]:
    """A list of all files at the top says again what the tasks say."""
    in_tasks = {tail for item in items if item.entry and item.task for tail in tails_of(item.entry.path)}
    return [
        item for item in items if item.task or not item.entry or item.entry.path.strip("/") not in in_tasks
    ]


def _items(section: Section, is_path: Callable[[str], bool]) -> Iterator[Item | None]:
    """The section's items, and None for each that is ignored."""
    entries: dict[Step, list[FileClaim]] = {}
    steps = section.steps[:]
    for step in section.entries:
        found = entries_of(step)
        if found and not (section.is_off or step.is_off or is_untouched(step)):
            entries[step] = found
        elif not found and step.verb and not ENTRY.match(step.title):
            steps.append(step)
        else:
            yield None
    listed = [entry for found in entries.values() for entry in found]
    files = tuple(dict.fromkeys(path for entry in listed if entry.action != "delete" for path in entry.files))
    deleted = tuple(entry.path for entry in listed if entry.action == "delete")
    # A list of files with a heading of its own is the whole plan's, and tells nothing about one step.
    around = Surroundings(() if section.lists_files else files, section.heading, is_path, deleted)
    told = [item for step in _with_heading(section, steps) for item in _told(step, section, around, steps)]
    yield from told
    only_runs = bool(told) and not any(told)
    for step, found in entries.items():
        line = _blank(step, section, "")
        for entry in found:
            if only_runs and entry.action == "test":
                yield None
                continue
            title = f"{entry.action.capitalize()} {entry.path}" + (f" to {entry.to}" if entry.to else "")
            is_described = entry.action not in ("delete", "move") and len(found) == 1 and not line.is_too_long
            claims = claims_of(step, around, entry.path) if is_described else ()
            yield replace(line, title=title, claims=claims, entry=entry)


def _with_heading(section: Section, steps: list[Step]) -> list[Step]:
    """A task with no steps is itself the one step."""
    if (heading := section.heading) is None:
        return steps
    has_code = any(block.kind == "code" for block in heading.body)
    is_told_elsewhere = steps or heading.is_group or (section.entries and not heading.body)
    return [heading, *steps] if has_code or not is_told_elsewhere else steps


def _told(step: Step, section: Section, around: Surroundings, steps: list[Step]) -> Iterator[Item | None]:
    """A step that only gathers others is no item, and is not counted as an ignored one."""
    item = _item(step, section, around)
    claims = item.claims if item else ()
    if step.is_too_long:
        yield item
    elif step is section.heading and steps:
        yield from [item] if any(isinstance(claim, CodeClaim) for claim in claims) else []
    elif not step.is_group or _is_concrete(claims, around):
        yield item


def _blank(step: Step, section: Section, title: str) -> Item:
    title = shortened(title.rstrip(":"), _TITLE_LENGTH)
    return Item(
        step.span, title, section.task, section.number, is_too_long=step.is_too_long, text=step.source
    )


def _item(step: Step, section: Section, around: Surroundings) -> Item | None:
    verb, words = step.verb, step.words
    if section.is_off or step.is_off or words.startswith("If ") or not (words or step.body):
        return None
    item = _blank(step, section, step.title or "Untitled step")
    if item.is_too_long:
        return item
    listings = [Listing.of(step.page, block) for block in step.body if block.kind == "code"]
    has_commands = any(listing.is_shell or listing.is_commands for listing in listings)
    if _LIVE.search(words) and verb in (Verb.RUN, Verb.LOOK):
        return replace(item, is_manual=True)
    if section.is_manual or (step.is_manual and not (verb and verb.changes)):
        return None if has_commands else replace(item, is_manual=True)

    claims = claims_of(step, around)
    is_vague = not _is_concrete(claims, around)
    if _SERVICE.search(words.rstrip(".")) and not any(
        not isinstance(claim, EditClaim) or claim.is_placed for claim in claims
    ):
        return replace(item, is_manual=True)
    shows_command = has_commands or bool(_SHOWS_COMMAND.search(item.text))
    in_template = bool(section.entries) or item.task.startswith("Task")
    if _ONLY_RUNS.match(words) or (verb is None and is_vague and shows_command and in_template):
        verb = Verb.RUN
    if verb in (Verb.RUN, Verb.LOOK) and not _goes_on_to_write(step, in_template=in_template):
        claims = tuple(claim for claim in claims if isinstance(claim, FileClaim) and claim.action != "create")
        if not claims:
            return None if verb is Verb.RUN or shows_command or in_template else replace(item, is_manual=True)
    elif is_vague and _is_all_commands(step, has_commands=has_commands):
        return None
    elif is_vague and verb is Verb.OPERATE:
        return replace(item, is_manual=True)
    return replace(item, claims=claims)


def _goes_on_to_write(step: Step, *, in_template: bool) -> bool:
    """Whether a step that starts by looking or running also changes something, or asks for a test."""
    verbs = {clause.verb for sentence in step.sentences[:1] for clause in clauses_of(sentence)}
    asks_for_test = step.words.lower().startswith(("test ", "test:")) and not in_template and not step.body
    return asks_for_test or bool(verbs & {Verb.ADD, Verb.REMOVE, Verb.SWAP, Verb.MOVE})


def _is_all_commands(step: Step, *, has_commands: bool) -> bool:
    """Whether commands are the step itself, and not the way to check it."""
    lead = step.page.layout.prose[step.body[0].prose_start : step.body[0].prose_end] if step.body else ""
    if re.match(r"Run: (?:mkdir|chmod|cd) ", lead):
        return len(step.body) == 1
    return has_commands and not lead.startswith(("Run", "Verify", "Check", "Test"))


def _is_concrete(claims: Sequence[Claim], around: Surroundings) -> bool:
    """Whether the claims say more than that something is to happen."""
    return any(
        not isinstance(claim, EditClaim)
        or any(name.firm for name in claim.names)
        or (claim.is_placed and not around.lists(claim.files[0]))
        for claim in claims
    )
