"""A plan's steps and lists of files, cut out of its page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.pages.layout import Block
from mkdocs_factcheck.plans.entries import ENTRY
from mkdocs_factcheck.plans.steps import HEAD_LENGTH, Section, Step
from mkdocs_factcheck.plans.verbs import Verb, leading_verb
from mkdocs_factcheck.plans.words import single_spaced

_BOX = re.compile(r"\[[ xX~/-]?\](?: +|$)|[✅❌☐☑⬜✓✔]\ufe0f? *")
_NUMBER = r" +#?(?:\d[\w.]*+|[A-Z]\d*+\b)"
_STEP = re.compile(rf"(?:Step|STEP){_NUMBER}(?: *\([^()]*\))? *(?:[:.)—–-]|(?<=\.) |$) *")
_TASK = re.compile(rf"((?i:task|step|phase|milestone|stage|part|chunk){_NUMBER})[ :.)—–-]*|\d[\d.]*+\)? +")
_FILES = re.compile(
    r"(?:(?:affected|changed|new|key) )?files?(?: (?:map|structure|changes|changed|touched|to \w+))?(?::|$)",
    re.IGNORECASE,
)
_TAIL = (
    r"(?: (?:statement|notes?|items?|work|ideas|\w+ments|\w+tions|checklist))?"
    r"(?:(?: and| &| ?/|,|:| \(| [—–-]) ?.*)?"
)
_NO_WORK = re.compile(
    r"(?:(?:the|current|project|some|explicit|known|possible|potential) )?"
    r"(?:context|background|problems?|motivation|(?:\w+ ){0,2}review (?:report|log|findings|comments)"
    r"|(?:(?:self|code|design|final|peer|eng|engineering|ceo|plan|spec|security|architecture)[ -])?reviews?"
    r"|(?:open |unresolved )?questions|out[ -]of[ -]scope|not in scope|non[ -]?goals?|future(?: \w+)?"
    rf"|later|deferred|follow[ -]?ups?|nice[ -]to[ -]haves?|won['’]t do|not (?:doing|planned)|p[2-4]){_TAIL}",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?:[\w-]+ ){0,2}(?:notes?|overview|summary|risks?|alternatives|references|constraints|conventions"
    r"|principles|rollback(?: plan)?|state|goals?|criteria|interfaces|examples?|rationale|assumptions|why"
    rf"|usage|architecture|stack){_TAIL}",
    re.IGNORECASE,
)
_TO_DO = re.compile(
    r"\b(?:steps|tasks|to[ -]?do|checklist|roadmap|work|deliverables|plan|implementation|migration"
    r"|changes)\b",
    re.IGNORECASE,
)
# Under these, a bullet needs no verb: what it names is to exist.
_RESULTS = re.compile(
    r"(?:\w+ )?(?:tests|test (?:plan|cases)|deliverables|changes)|(?:data[ -]model|schema)(?: changes)?",
    re.IGNORECASE,
)
_LATER = r"(?:(?i:future(?: work)?|out[ -]of[ -]scope|non-goal|deferred|later|won['’]t do|optional)|P[2-4])"
_SET_ASIDE = re.compile(
    rf"^{_LATER} *[:—–]|^P[2-4] |[(\[](?:(?i:priority):? )?{_LATER}(?:[)\],;:]| [—–-])"
    rf"|(?:[—–:,]| -) {_LATER}\.?$|\((?:only )?if "
    r"|\b(?i:is out of scope|(?:in|for|to) a (?:future|later) (?:release|version|PR))\b"
)
_STRUCK = re.compile(r"(?:\[.\] +)?\**~~[^~]*(?:~~\W*(?:$|[(—-])|$)")
_SPECIFIC = re.compile(r"\ufffc|\w[./_]\w")
_MANUAL = re.compile(
    r"\bmanual(?:ly)? (?:[\w-]+ )?(?:test|check|verif|QA|step)|\(manual\b|^manual(?:ly|:)", re.I
)


@dataclass(eq=False)
class _Node:
    block: Block
    children: list[_Node] = field(default_factory=list)

    def leaves(self) -> Iterator[Block]:
        if self.block.kind in ("paragraph", "code", "cell"):
            yield self.block
        for child in self.children:
            yield from child.leaves()


def outline(page: Page) -> list[Section]:
    reader = _Reader(page)
    reader.read(_tree(page.layout.blocks))
    return reader.sections


def _tree(blocks: list[Block]) -> list[_Node]:
    top: list[_Node] = []
    trail: list[_Node] = []
    for block in blocks:
        del trail[block.depth :]
        (trail[-1].children if trail else top).append(node := _Node(block))
        trail.append(node)
    return top


class _Reader:
    """`_open` takes the blocks that follow it: all of them if it is a numbered step, else only its code."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.sections = [Section(lists_work=True)]
        self._trail = self.sections[:]
        self._open: Step | None = None
        self._takes_all = False
        self._label = ""

    def read(self, nodes: list[_Node]) -> None:
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            block = node.block
            if block.kind == "heading":
                self._heading(block)
            elif block.kind == "list":
                for item in node.children:
                    self._item(item, is_numbered=block.label == "ol")
            elif block.kind == "paragraph":
                self._paragraph(block, leads_code=following is not None and following.block.kind == "code")
            elif block.kind == "table" and not self._takes_all:
                self._table(node)
            elif block.kind in ("box", "quote") and not self._takes_all:
                self.read(node.children)
            else:
                self._keep(node)
            self._label = self._text(block) if block.kind in ("paragraph", "title") else ""

    def _text(self, block: Block, first: int | None = None) -> str:
        return single_spaced(self._as_written(block, block.prose_start if first is None else first))

    def _as_written(self, block: Block, first: int) -> str:
        return self._page.masked_prose[first : min(block.prose_end, first + HEAD_LENGTH)].rstrip()

    def _after(self, block: Block, *labels: re.Pattern[str]) -> int:
        """Where the block's text starts, behind those of the labels that it has."""
        first = block.prose_start
        for label in labels:
            first += found.end() if (found := label.match(self._as_written(block, first))) else 0
        return first

    def _heading(self, block: Block) -> None:
        level = len(block.label)
        while self._trail[-1].level >= level:
            self._trail.pop()
        section = self._section(block, self._trail[-1])
        for above in self._trail:
            if above.heading and section.heading:
                above.heading.is_group = True
        self.sections.append(section)
        self._trail.append(section)
        self._open, self._takes_all = None, False

    def _section(self, block: Block, outer: Section) -> Section:
        level, number = len(block.label), len(self.sections)
        step = self._step(block, self._after(block, _BOX, _TASK))
        title = self._text(block, step.first).rstrip(":")
        if level == number == 1:  # The plan's own title.
            return Section(number, level, lists_work=True)
        name = (task[1] or "") if (task := _TASK.match(self._text(block))) else ""
        changes = step.verb is not None and step.verb.changes
        is_topic = not (changes or name.lower().startswith(("task", "step")))
        is_in_task = outer.task.startswith("Task") and not name.startswith("Task")
        return Section(
            number,
            level,
            task=name if name and not is_in_task else outer.task,
            is_off=outer.is_off or step.is_off or (is_topic and bool(_NO_WORK.fullmatch(title))),
            is_aside=not name and (outer.is_aside or (is_topic and bool(_ASIDE.fullmatch(title)))),
            is_manual=outer.is_manual or (step.is_manual and not changes),
            lists_work=bool(name or _TO_DO.search(title)),
            lists_files=bool(_FILES.match(title)),
            lists_results=bool(_RESULTS.fullmatch(title)) and not outer.task,
            heading=step if name or changes else None,
        )

    def _step(self, head: Block, first: int, parent: Step | None = None) -> Step:
        title = self._text(head, first)
        source = self._page.source[head.start : head.start + HEAD_LENGTH]
        is_off = bool(_SET_ASIDE.search(title) or _STRUCK.match(source))
        is_off |= bool(parent and parent.is_off) or bool(self._label and _NO_WORK.fullmatch(self._label))
        return Step(
            self._page, head, first, parent=parent, is_off=is_off, is_manual=bool(_MANUAL.search(title))
        )

    def _begin(self, head: Block, parent: Step | None = None) -> Step:
        step = self._step(head, self._after(head, _BOX, _STEP), parent)
        self.sections[-1].steps.append(step)
        if parent:
            parent.is_group = True
        else:
            self._open, self._takes_all = step, bool(_STEP.match(self._text(head, self._after(head, _BOX))))
        return step

    def _keep(self, node: _Node) -> None:
        if holder := self._open or self.sections[-1].heading:
            holder.body += node.leaves()

    def _paragraph(self, block: Block, *, leads_code: bool) -> None:
        text, section = self._text(block), self.sections[-1]
        verb = None if re.match(r"[^:]{1,30}: ", text) else leading_verb(text)  # As in `Goal: Replace…`.
        if _STEP.match(text):
            self._begin(block)
            return
        if not self._takes_all and not (leads_code and text.endswith(":")):
            self._open = None
        if files := _FILES.match(text):
            self._open, self._takes_all = None, False
            if text[files.end() :].strip():
                section.entries.append(self._step(block, self._after(block, _FILES)))
        elif self._open or section.heading or section.is_aside or not (verb and verb.changes):
            self._keep(_Node(block))
        elif leads_code or _SPECIFIC.search(text):  # Else it may be `Use this list to…`.
            self._begin(block)

    def _item(self, node: _Node, *, is_numbered: bool, parent: Step | None = None) -> None:
        if not node.children or (head := node.children[0].block).kind != "paragraph":
            self._keep(node)
            return
        section, text = self.sections[-1], self._text(head)
        verb = leading_verb(text)
        is_listed = bool(ENTRY.match(text)) or section.lists_files or bool(_FILES.match(self._label))
        is_aside = not section.is_off and (section.is_aside or bool(_ASIDE.fullmatch(self._label)))
        is_step = is_numbered and bool(verb or section.lists_work or _SPECIFIC.search(text))
        is_step |= section.lists_results and bool(re.match(r"(?:New [\w ]*)?\ufffc", text))
        is_told = is_step or section.is_off or verb not in (None, Verb.LOOK)
        if _BOX.match(text) or _STEP.match(text):
            step = self._begin(head, parent)
        elif is_listed and not self._takes_all:
            section.entries.append(step := self._step(head, head.prose_start))
            self._open = None
        elif is_told and not (self._takes_all or is_aside):
            step = self._begin(head)
        else:
            self._open = self._open if self._takes_all else None
            self._keep(_Node(head))
            self.read(node.children[1:])
            return
        self._fill(step, node.children[1:])

    def _fill(self, step: Step, nodes: list[_Node]) -> None:
        """All within a list item is its body, but for checkboxes and the bullets under a mere label."""
        is_label = not (step.verb or self._takes_all) and bool(re.fullmatch(r"\w+(?: \w+)?:?", step.words))
        for node in nodes:
            lead = node.children[0].block if node.block.kind == "item" and node.children else None
            if lead and lead.kind == "paragraph" and _BOX.match(self._text(lead)):
                self._item(node, is_numbered=False, parent=step)
            elif lead and lead.kind == "paragraph" and is_label:
                self._fill(self._begin(lead, step), node.children[1:])
            elif node.block.kind in ("list", "item"):
                self._fill(step, node.children)
            else:
                step.body += node.leaves()

    def _table(self, table: _Node) -> None:
        """A row is an item if the table lists files, or tasks that start with a changing verb."""
        section = self.sections[-1]
        rows: dict[int, list[Block]] = {}
        for cell in table.leaves():
            rows.setdefault(self._page.line_range(cell.start)[0], []).append(cell)
        header, *body = rows.values() if rows else [[]]
        lists_files = any(re.fullmatch(r"(?i)files?|paths?", self._text(cell)) for cell in header[:2])
        lists_work = any(
            re.fullmatch(r"(?i)task|step|item|action|change|work", self._text(cell)) for cell in header
        )
        for cells in body if not section.is_aside else ():
            told = [cell for cell in cells if (verb := leading_verb(self._text(cell))) and verb.changes]
            is_off = any(re.fullmatch(_LATER, self._text(cell)) for cell in cells)
            if lists_files and (lists_work or section.lists_files or told):
                heads, steps = [cell for cell in cells if _SPECIFIC.search(self._text(cell))], section.entries
            else:
                heads, steps = told if lists_work else [], section.steps
            if heads:
                steps.append(step := self._step(heads[0], heads[0].prose_start))
                step.body = [cell for cell in told if cell is not heads[0]]
                step.is_off |= is_off
