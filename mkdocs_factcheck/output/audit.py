"""The report of a plan audit. Scripts read its fixed words and its last two lines."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.text import printable
from mkdocs_factcheck.plans.model import CHANGED, DONE, NOT_DONE, UNVERIFIABLE, Audit, AuditRow, ItemStatus
from mkdocs_factcheck.wording import pluralize

_VERDICT_BY_EXIT_CODE = {0: "CLEAN", 1: "DRIFT", 2: "COULD-NOT-RUN"}
_FILES_SHOWN = 20
# A script may search the whole output for these, so a plan or a diff must not be able to forge them.
_RESERVED_LABEL = re.compile(r'(SPEC-DRIFT|COMPLETION|"total_items")(?=\s*:)')
_RESERVED_STATUS = re.compile(r"\[(DONE|CHANGED)\]")


def escape(text: str) -> str:
    """Return text from a plan or a diff on one line, with the report's reserved words neutralized."""
    text = _RESERVED_LABEL.sub(r"\1 (quoted)", printable(text))
    return _RESERVED_STATUS.sub(r"(\1)", text)


@dataclass(frozen=True, slots=True)
class AuditRun:
    """How a run ended: with an audit, or with the reason why there is none."""

    audit: Audit | None = None
    reason: str = ""

    @property
    def exit_code(self) -> int:
        if self.audit is None:
            return 2
        return 0 if self.audit.is_clean else 1

    @property
    def verdict(self) -> str:
        return _VERDICT_BY_EXIT_CODE[self.exit_code]

    @property
    def summary(self) -> str:
        if self.audit is None:
            return escape(self.reason)
        counts = self.audit.counts
        parts = [f"{counts[status]} {status.lower()}" for status in ItemStatus if counts[status]]
        return f"{pluralize(counts.total(), 'item')}: {', '.join(parts)}"

    @property
    def verdict_line(self) -> str:
        return f"SPEC-DRIFT: {self.verdict} (exit {self.exit_code}) — {self.summary}"

    @property
    def totals(self) -> dict[str, Any]:
        counts = self.audit.counts if self.audit else Counter()
        return {
            "total_items": counts.total(),
            "done": counts[DONE],
            "changed": counts[CHANGED],
            "deferred": counts[NOT_DONE],
            "unverifiable": counts[UNVERIFIABLE],
            "summary": self.summary,
        }


def render_text(run: AuditRun) -> str:
    """Return the audit as text. The last two lines are the verdict and the totals as JSON."""
    lines = _report_lines(run.audit) if run.audit else []
    return "\n".join([*lines, run.verdict_line, _compact_json(run.totals)])


def render_json(run: AuditRun) -> str:
    report = {"schema": 1, "verdict": run.verdict, **run.totals}
    if run.audit:
        report |= {
            "plan": relative(run.audit.plan),
            "base": run.audit.base,
            "items": [_row_json(row) for row in run.audit.rows],
            "ignored": run.audit.ignored,
            "plan_edited": run.audit.plan_edited,
            "unaccounted": run.audit.unaccounted,
            "notes": run.audit.notes,
        }
    return _compact_json(report)


def _compact_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def _row_json(row: AuditRow) -> dict[str, Any]:
    item, result = row.item, row.result
    return {"status": result.status, "item": item.label, "line": item.span.line, "evidence": result.evidence}


def _row_line(row: AuditRow) -> str:
    label = row.item.label.replace(" — ", " - ")  # The long dash separates an item from its evidence.
    return f"[{row.result.status}] {escape(label)} — {escape(row.result.evidence)}"


def _unaccounted_lines(files: tuple[str, ...]) -> list[str]:
    if not files:
        return []
    lines = [f"Changed files that no item accounts for ({len(files):,}):"]
    lines += [f"  - {escape(file)}" for file in files[:_FILES_SHOWN]]
    if len(files) > _FILES_SHOWN:
        lines.append(f"  and {len(files) - _FILES_SHOWN:,} more, which `--format json` lists")
    return [*lines, ""]


def _report_lines(audit: Audit) -> list[str]:
    counts = audit.counts
    other_counts = [f"{counts[status]} {status}" for status in ItemStatus if status is not DONE]
    return [
        "PLAN COMPLETION AUDIT",
        "",
        *map(_row_line, audit.rows),
        "",
        *_unaccounted_lines(audit.unaccounted),
        *(f"Note: {escape(note)}" for note in audit.notes),
        f"COMPLETION: {counts[DONE]}/{counts.total()} DONE, {', '.join(other_counts)}",
        f"Ignored: {pluralize(audit.ignored, 'item')} (context, out of scope, or only running something)",
        f"Plan: {escape(relative(audit.plan))}  Base: {escape(audit.base)}",
    ]
