"""Claude's reading of the items that code could not settle. It counts only if it cites the diff."""

from __future__ import annotations

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache

from mkdocs_factcheck.errors import FactcheckError, NotChecked
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.llm.plan import Answer, Citation, instructions
from mkdocs_factcheck.plans.model import Proof, Row, Standing, shortened
from mkdocs_factcheck.plans.places import Places
from mkdocs_factcheck.plans.words import WORD, stems_of
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import Line
from mkdocs_factcheck.wording import join_some, pluralize

_FILES = 8
_ITEM_CHARACTERS = 6_000
_HUNK_CHARACTERS = 40_000
_LINE_CHARACTERS = 500
_AT_ONCE = 4


@dataclass
class PlanJudge:
    """`guidance` is a team's own judging text."""

    project: Project
    guidance: str = ""
    _failures: list[str] = field(default_factory=list, init=False)

    @property
    def notes(self) -> list[str]:
        """Why items went unjudged, once for each cause."""
        causes = sorted(Counter(self._failures).items())
        return [f"Claude did not judge {pluralize(count, 'item')}: {cause}" for cause, count in causes]

    def __call__(self, rows: list[Row], places: Places) -> list[Row]:
        hunks = cache(places.home.diff.hunks)
        excerpts = [_excerpts(row, {path: hunks(path) for path in _relevant(row, places)}) for row in rows]
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            return list(pool.map(self._judge, rows, excerpts))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _judge(self, row: Row, excerpts: dict[str, list[Line]]) -> Row:
        if not excerpts:
            return row
        try:
            answer = self._ask(row, excerpts)
        except FactcheckError as error:
            self._failures.append(str(error))
            return row
        cited = [_locate(citation, excerpts) for citation in answer.citations]
        reason = shortened(answer.reason, 300)
        if answer.status == Standing.UNVERIFIABLE:
            remark = f"Claude could not tell: {reason}"
        elif not cited or not all(cited):
            remark = "Claude's answer was dropped, since it did not cite lines of the diff"
        else:
            files = tuple(citation.path for citation in answer.citations)
            return Row(
                row.item, Proof(Standing(answer.status), f"Claude: {reason} ({join_some(cited)})", files)
            )
        return Row(row.item, replace(row.proof, evidence=f"{row.proof.evidence}; {remark}"))

    def _ask(self, row: Row, excerpts: dict[str, list[Line]]) -> Answer:
        project = self.project
        system = instructions(self.guidance)
        case = {
            "item": row.item.label,
            "text": row.item.text[:_ITEM_CHARACTERS],
            "hunks": [
                {"path": path, "lines": [line.sign + line.text for line in lines]}
                for path, lines in excerpts.items()
            ],
        }
        prompt = json.dumps(case, ensure_ascii=False, indent=0)
        key = f"plan-answer:{digest(project.options.model, system, prompt)}"
        if known := project.cache.get(key):
            return Answer.model_validate(known)
        if project.options.offline:
            raise NotChecked("`offline` is set")
        answer = project.claude.ask(system, prompt, Answer)
        project.cache.set(key, answer.model_dump())
        return answer


def _relevant(row: Row, places: Places) -> list[str]:
    """For an item that the diff may yet settle: the files that it names; else those most like it."""
    home = places.home
    if row.proof.standing is not Standing.UNVERIFIABLE or row.proof.outside:
        return []
    if named := [path for path in row.proof.files if path in home.diff.changed]:
        return named[:_FILES]
    stems = stems_of(row.item.title)
    alike = home.changed_like((word for word in WORD.findall(row.item.text) if len(word) > 3), _FILES)
    by_name = sorted(home.changed, key=lambda path: -len(stems & stems_of(path)))[:_FILES]
    first = [path for path in by_name[: _FILES // 2] if stems & stems_of(path)]
    return list(dict.fromkeys([*first, *alike, *by_name]))[:_FILES]


def _excerpts(row: Row, hunks: dict[str, list[Line]]) -> dict[str, list[Line]]:
    """As much of each file's hunks as fits, and of a long one the stretches nearest to the item's words."""
    stems, room = stems_of(row.item.text[:_ITEM_CHARACTERS]), _HUNK_CHARACTERS // max(len(hunks), 1)
    excerpts = {}
    for path, lines in hunks.items():
        short = [line._replace(text=line.text[:_LINE_CHARACTERS]) for line in lines if "\0" not in line.text]
        stretches = [short[start : start + 20] for start in range(0, len(short), 20)]
        texts = ["\n".join(line.text for line in stretch) for stretch in stretches]
        chosen: list[int] = []
        used = 0
        for index in sorted(range(len(texts)), key=lambda index: -len(stems & stems_of(texts[index]))):
            if (used := used + len(texts[index])) > room and chosen:
                break
            chosen.append(index)
        if chosen:
            excerpts[path] = [line for index in sorted(chosen) for line in stretches[index]]
    return excerpts


def _locate(citation: Citation, excerpts: dict[str, list[Line]]) -> str:
    """Where the diff adds or removes the cited line; empty if it does not."""
    text = citation.line.strip()
    for line in excerpts.get(citation.path, ()) if re.search(r"\w", text) else ():
        if line.sign != " " and text in (
            line.text.strip(),
            line.sign + line.text,
            line.sign + line.text.strip(),
        ):
            return f"{citation.path}:{line.number}" + (", removed" if line.sign == "-" else "")
    return ""
