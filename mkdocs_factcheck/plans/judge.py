"""Ask Claude about the items that code could not decide. An answer counts only if it cites the diff."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from mkdocs_factcheck.codebase.text_search.source_text import WORD
from mkdocs_factcheck.errors import FactcheckError, NotChecked
from mkdocs_factcheck.files import digest
from mkdocs_factcheck.llm.plan import CitedLine, ItemVerdict, instructions
from mkdocs_factcheck.plans.model import UNVERIFIABLE, AuditRow, ItemResult, ItemStatus, PlanItem
from mkdocs_factcheck.plans.verify.diff_index import DiffIndex
from mkdocs_factcheck.plans.words import shorten, stems_of
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import DiffLine
from mkdocs_factcheck.wording import join_some, pluralize

_MAX_FILES = 8
_ITEM_CHARACTERS = 6_000
_HUNK_CHARACTERS = 40_000
_LINE_CHARACTERS = 500
_CHUNK_LINES = 20
_CONCURRENT_CALLS = 4

_Hunks = dict[str, list[DiffLine]]


class PlanJudge:
    """Asks Claude about UNVERIFIABLE items. `guidance` is a team's own addition to the instructions."""

    def __init__(self, project: Project, guidance: str = "") -> None:
        self._project = project
        self._system = instructions(guidance)
        self._failures: list[str] = []

    @property
    def notes(self) -> list[str]:
        """Why items were not judged, once for each cause."""
        causes = sorted(Counter(self._failures).items())
        return [f"Claude did not judge {pluralize(count, 'item')}: {cause}" for cause, count in causes]

    def review(self, rows: list[AuditRow], index: DiffIndex) -> list[AuditRow]:
        """Return the rows, with Claude's verdict on each undecided item that it could judge."""
        hunks_of = cache(index.diff.hunks)
        excerpts = []
        for row in rows:
            paths = _relevant_files(row, index)
            budget = _HUNK_CHARACTERS // max(len(paths), 1)
            excerpts.append({path: _excerpt(row.item, hunks_of(path), budget) for path in paths})
        pool = ThreadPoolExecutor(_CONCURRENT_CALLS)
        try:
            return list(pool.map(self._judge, rows, excerpts))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _judge(self, row: AuditRow, hunks: _Hunks) -> AuditRow:
        if not any(hunks.values()):
            return row
        try:
            verdict = self._ask(row.item, hunks)
        except FactcheckError as error:
            self._failures.append(str(error))
            return row
        places = [_locate(citation, hunks) for citation in verdict.citations]
        reason = shorten(verdict.reason, 300)
        if verdict.status == UNVERIFIABLE:
            remark = f"Claude could not tell: {reason}"
        elif not places or not all(places):
            remark = "Claude's answer was dropped, since it did not cite lines of the diff"
        else:
            files = tuple(citation.path for citation in verdict.citations)
            evidence = f"Claude: {reason} ({join_some(places)})"
            return AuditRow(row.item, ItemResult(ItemStatus(verdict.status), evidence, files))
        return AuditRow(row.item, replace(row.result, evidence=f"{row.result.evidence}; {remark}"))

    def _ask(self, item: PlanItem, hunks: _Hunks) -> ItemVerdict:
        project = self._project
        marked_lines = {path: [line.sign + line.text for line in lines] for path, lines in hunks.items()}
        files = [{"path": path, "lines": lines} for path, lines in marked_lines.items() if lines]
        question = {"item": item.label, "text": item.source[:_ITEM_CHARACTERS], "hunks": files}
        prompt = json.dumps(question, ensure_ascii=False, indent=0)
        key = f"plan-answer:{digest(project.options.model, self._system, prompt)}"
        if stored := project.cache.get(key):
            return ItemVerdict.model_validate(stored)
        if project.options.offline:
            raise NotChecked("`offline` is set")
        verdict = project.claude.ask(self._system, prompt, ItemVerdict)
        project.cache.set(key, verdict.model_dump())
        return verdict


def _relevant_files(row: AuditRow, index: DiffIndex) -> list[str]:
    """Return the changed files that the item names or resembles; none if it needs no judging."""
    if row.result.status is not UNVERIFIABLE or row.result.is_outside_diff:
        return []
    if named := [path for path in row.result.files if path in index.diff.changed]:
        return named[:_MAX_FILES]
    stems = stems_of(row.item.title)
    by_name = sorted(index.changed, key=lambda path: -len(stems & stems_of(path)))[:_MAX_FILES]
    best_by_name = [path for path in by_name[: _MAX_FILES // 2] if stems & stems_of(path)]
    long_words = [word for word in WORD.findall(row.item.source) if len(word) > 3]
    by_content = index.changed_like(long_words, _MAX_FILES)
    return list(dict.fromkeys(best_by_name + by_content + by_name))[:_MAX_FILES]


def _excerpt(item: PlanItem, lines: list[DiffLine], budget: int) -> list[DiffLine]:
    """Return about `budget` characters of a file's hunks, preferring the chunks with the item's words."""
    stems = stems_of(item.source[:_ITEM_CHARACTERS])
    lines = [line._replace(text=line.text[:_LINE_CHARACTERS]) for line in lines if "\0" not in line.text]
    chunks = {start: lines[start : start + _CHUNK_LINES] for start in range(0, len(lines), _CHUNK_LINES)}
    texts = {start: "\n".join(line.text for line in chunk) for start, chunk in chunks.items()}
    chosen: list[int] = []
    for start in sorted(texts, key=lambda start: -len(stems & stems_of(texts[start]))):
        budget -= len(texts[start])
        if budget < 0 and chosen:
            break
        chosen.append(start)
    return [line for start in sorted(chosen) for line in chunks[start]]


def _locate(citation: CitedLine, hunks: _Hunks) -> str:
    """Return where the diff adds or removes the cited line; empty if it does not."""
    cited = citation.line.strip()
    for line in hunks.get(citation.path, []):
        spellings = (line.text.strip(), line.sign + line.text, line.sign + line.text.strip())
        if line.sign != " " and cited in spellings and WORD.search(cited):
            return f"{citation.path}:{line.number}" + (", removed" if line.sign == "-" else "")
    return ""
