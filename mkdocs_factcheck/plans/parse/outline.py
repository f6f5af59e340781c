"""Split a page into sections, steps and lists of files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import MASK, Block
from mkdocs_factcheck.pages.tables import Table
from mkdocs_factcheck.plans.parse import labels
from mkdocs_factcheck.plans.parse.file_lists import ACTION_LABEL
from mkdocs_factcheck.plans.parse.steps import HEAD_LENGTH, PlanSection, PlanStep
from mkdocs_factcheck.plans.parse.verbs import EDITING_VERBS, Verb, leading_verb
from mkdocs_factcheck.plans.words import single_spaced


@dataclass(eq=False)
class _Node:
    block: Block
    children: list[_Node] = field(default_factory=list)

    @property
    def first_paragraph(self) -> Block | None:
        """The paragraph that a list item starts with."""
        if self.block.kind == "item" and self.children and self.children[0].block.kind == "paragraph":
            return self.children[0].block
        return None

    def leaves(self) -> Iterator[Block]:
        if self.block.kind in ("paragraph", "code", "cell"):
            yield self.block
        for child in self.children:
            yield from child.leaves()


def read_outline(page: Page) -> list[PlanSection]:
    roots: list[_Node] = []
    ancestors: list[_Node] = []
    for block in page.layout.blocks:
        del ancestors[block.depth :]
        node = _Node(block)
        siblings = ancestors[-1].children if ancestors else roots
        siblings.append(node)
        ancestors.append(node)
    reader = _OutlineReader(page)
    reader.read(roots)
    return reader.sections


class _OutlineReader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.sections = [PlanSection(lists_work=True)]
        self._enclosing = self.sections[:]
        # The step that the next blocks belong to: all of them after "Step 1:", and otherwise only code.
        self._open_step: PlanStep | None = None
        self._in_numbered_step = False
        self._previous_paragraph = ""

    def read(self, nodes: list[_Node]) -> None:
        for node, following in zip_longest(nodes, nodes[1:]):
            block = node.block
            table = self._page.table_at(block.start) if block.kind == "table" else None
            if block.kind == "heading":
                self._read_heading(block)
            elif block.kind == "list":
                for item in node.children:
                    self._read_list_item(item, is_numbered=block.label == "ol")
            elif block.kind == "paragraph":
                self._read_paragraph(block, precedes_code=bool(following) and following.block.kind == "code")
            elif table and not self._in_numbered_step:
                self._read_table(table)
            elif block.kind in ("box", "quote") and not self._in_numbered_step:
                self.read(node.children)
            else:
                self._add_to_body(node)
            self._previous_paragraph = self._text(block) if block.kind in ("paragraph", "title") else ""

    def _read_heading(self, block: Block) -> None:
        while self._enclosing[-1].level >= len(block.label):
            self._enclosing.pop()
        section = self._new_section(block, self._enclosing[-1])
        for outer in self._enclosing:
            if outer.heading and section.heading:
                outer.heading.has_substeps = True
        self.sections.append(section)
        self._enclosing.append(section)
        self._close_step()

    def _new_section(self, block: Block, outer: PlanSection) -> PlanSection:
        level, number = len(block.label), len(self.sections)
        if level == number == 1:  # The plan's own title.
            return PlanSection(number, level, lists_work=True)
        step = self._new_step(block, labels.CHECKBOX, labels.TASK)
        title = self._text(block, step.start).rstrip(":")
        task = labels.TASK.match(self._text(block))
        name = (task and task[1]) or ""
        is_topic = not step.edits and not name.lower().startswith(("task", "step"))
        has_no_work = is_topic and bool(labels.NO_WORK_HEADING.fullmatch(title))
        is_background = is_topic and bool(labels.BACKGROUND_HEADING.fullmatch(title))
        is_within_task = outer.task.startswith("Task") and not name.startswith("Task")
        return PlanSection(
            number,
            level,
            task=name if name and not is_within_task else outer.task,
            is_excluded=outer.is_excluded or step.is_excluded or has_no_work,
            is_background=not name and (outer.is_background or is_background),
            is_manual=outer.is_manual or step.is_manual,
            is_by_hand=outer.is_by_hand or step.is_by_hand,
            lists_work=bool(name or labels.WORK_HEADING.search(title)),
            lists_files=bool(labels.FILES.match(title)),
            lists_results=bool(labels.RESULTS_HEADING.fullmatch(title)) and not outer.task,
            heading=step if name or step.edits else None,
        )

    def _read_paragraph(self, block: Block, *, precedes_code: bool) -> None:
        text, section = self._text(block), self.sections[-1]
        if labels.STEP.match(text):
            self._start_step(block)
            return
        if files_label := labels.FILES.match(text):
            self._close_step()
            if text[files_label.end() :].strip():
                section.file_lines.append(self._new_step(block, labels.FILES))
            return
        if not self._in_numbered_step and not (precedes_code and text.endswith(":")):
            self._close_step()
        has_label = re.match(r"[^:]{1,30}: ", text)  # As in "Goal: Replace the cache".
        is_instruction = not has_label and leading_verb(text) in EDITING_VERBS
        if self._open_step or section.heading or section.is_background or not is_instruction:
            self._add_to_body(_Node(block))
        elif precedes_code or labels.CODE_OR_PATH.search(text):  # Else it may be "Use this list to…".
            self._start_step(block)

    def _read_list_item(self, node: _Node, *, is_numbered: bool) -> None:
        head = node.first_paragraph
        if head is None:
            self._add_to_body(node)
            return
        section, text, content = self.sections[-1], self._text(head), node.children[1:]
        is_under_files_label = section.lists_files or labels.FILES.match(self._previous_paragraph)
        is_file = is_under_files_label or ACTION_LABEL.match(text)
        if labels.CHECKBOX.match(text) or labels.STEP.match(text):
            self._fill(self._start_step(head), content)
        elif is_file and not self._in_numbered_step:
            section.file_lines.append(self._new_step(head))
            self._close_step()
            self._fill(section.file_lines[-1], content)
        elif not self._in_numbered_step and self._is_step(text, is_numbered=is_numbered):
            self._fill(self._start_step(head), content)
        else:
            if not self._in_numbered_step:
                self._close_step()
            self._add_to_body(_Node(head))
            self.read(content)

    def _is_step(self, text: str, *, is_numbered: bool) -> bool:
        """Whether a list item with no checkbox is a step."""
        section, verb = self.sections[-1], leading_verb(text)
        if section.is_excluded:  # So that it is counted as ignored.
            return True
        if section.is_background or labels.BACKGROUND_HEADING.fullmatch(self._previous_paragraph):
            return False
        if is_numbered and (verb or section.lists_work or labels.CODE_OR_PATH.search(text)):
            return True
        if section.lists_results and re.match(rf"(?:New [\w ]*)?{MASK}", text):
            return True
        return verb not in (None, Verb.LOOK)

    def _fill(self, step: PlanStep, nodes: list[_Node]) -> None:
        """Add a list item's content to its step. Checkboxes, and bullets under a bare label, are substeps."""
        is_short = re.fullmatch(r"\w+(?: \w+)?:?", step.masked_title)
        is_label = is_short and not step.verb and not self._in_numbered_step
        for node in nodes:
            head = node.first_paragraph
            if head and (is_label or labels.CHECKBOX.match(self._text(head))):
                self._fill(self._start_step(head, parent=step), node.children[1:])
            elif node.block.kind in ("list", "item"):
                self._fill(step, node.children)
            else:
                step.body += node.leaves()

    def _read_table(self, table: Table) -> None:
        """Read each row as a step, if the table lists files, or tasks that start with an editing verb."""
        section = self.sections[-1]
        if section.is_background:
            return
        titles = [self._text(cell).lower() for cell in table.header.blocks]
        has_file_column = not {"file", "files", "path", "paths"}.isdisjoint(titles[:2])
        has_work_column = not {"task", "step", "item", "action", "change", "work"}.isdisjoint(titles)
        for row in table.rows:
            texts = {cell: self._text(cell) for cell in row.blocks}
            instructions = [cell for cell, text in texts.items() if leading_verb(text) in EDITING_VERBS]
            is_file = has_file_column and (has_work_column or section.lists_files or instructions)
            heads = instructions if has_work_column else []
            if is_file:
                heads = [cell for cell, text in texts.items() if labels.CODE_OR_PATH.search(text)]
            if heads:
                step = self._new_step(heads[0])
                step.body = [cell for cell in instructions if cell != step.head]
                step.is_excluded |= any(re.fullmatch(labels.POSTPONED, text) for text in texts.values())
                (section.file_lines if is_file else section.steps).append(step)

    def _new_step(self, head: Block, *prefixes: re.Pattern[str]) -> PlanStep:
        start = self._text_start(head, *prefixes)
        is_excluded = (
            labels.EXCLUDED.search(self._text(head, start))
            or labels.STRUCK_THROUGH.match(self._page.source[head.start : head.start + HEAD_LENGTH])
            or labels.NO_WORK_HEADING.fullmatch(self._previous_paragraph)
        )
        return PlanStep(self._page, head, start, is_excluded=bool(is_excluded))

    def _start_step(self, head: Block, parent: PlanStep | None = None) -> PlanStep:
        step = self._new_step(head, labels.CHECKBOX, labels.STEP)
        self.sections[-1].steps.append(step)
        if parent:
            step.parent = parent
            step.is_excluded |= parent.is_excluded
            parent.has_substeps = True
        else:
            self._open_step = step
            after_checkbox = self._text(head, self._text_start(head, labels.CHECKBOX))
            self._in_numbered_step = bool(labels.STEP.match(after_checkbox))
        return step

    def _close_step(self) -> None:
        self._open_step = None
        self._in_numbered_step = False

    def _add_to_body(self, node: _Node) -> None:
        if step := self._open_step or self.sections[-1].heading:
            step.body += node.leaves()

    def _text(self, block: Block, start: int | None = None) -> str:
        return single_spaced(self._masked_head(block, start or block.prose_start))

    def _masked_head(self, block: Block, start: int) -> str:
        return self._page.masked_prose[start : min(block.prose_end, start + HEAD_LENGTH)].rstrip()

    def _text_start(self, block: Block, *prefixes: re.Pattern[str]) -> int:
        """Return the prose offset at which the block's text starts, after any of the prefixes."""
        start = block.prose_start
        for prefix in prefixes:
            if found := prefix.match(self._masked_head(block, start)):
                start += found.end()
        return start
