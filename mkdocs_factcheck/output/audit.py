"""The report of a plan audit. Scripts read its fixed words and its last two lines."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.text import printable
from mkdocs_factcheck.plans.model import Audit, Row, Standing
from mkdocs_factcheck.wording import pluralize

_VERDICTS = ("CLEAN", "DRIFT", "COULD-NOT-RUN")
_FILES_SHOWN = 20
# A script may search the whole output for these, so a plan or a diff must not be able to spell them.
_RESERVED = re.compile(r'(SPEC-DRIFT|COMPLETION|"total_items")(?=\s*:)|\[(DONE|CHANGED)\]')


def inert(text: str) -> str:
    """Text from a plan or a diff, as one line that no script takes for the report's own."""
    return _RESERVED.sub(lambda own: f"{own[1]} (quoted)" if own[1] else f"({own[2]})", printable(text))


@dataclass(frozen=True, slots=True)
class Ending:
    """How a run ended: with an audit, or with the reason why there is none."""

    audit: Audit | None = None
    reason: str = ""

    @property
    def exit_code(self) -> int:
        return 2 if self.audit is None else 0 if self.audit.is_clean else 1

    @property
    def counts(self) -> Counter[Standing]:
        return self.audit.counts if self.audit else Counter()

    @property
    def summary(self) -> str:
        if self.audit is None:
            return inert(self.reason)
        counts = self.counts
        parts = ", ".join(
            f"{counts[standing]} {standing.lower()}" for standing in Standing if counts[standing]
        )
        return f"{pluralize(counts.total(), 'item')}: {parts}"

    @property
    def verdict_line(self) -> str:
        return f"SPEC-DRIFT: {_VERDICTS[self.exit_code]} (exit {self.exit_code}) — {self.summary}"

    @property
    def totals(self) -> dict[str, Any]:
        counts = self.counts
        return {
            "total_items": counts.total(),
            "done": counts[Standing.DONE],
            "changed": counts[Standing.CHANGED],
            "deferred": counts[Standing.NOT_DONE],
            "unverifiable": counts[Standing.UNVERIFIABLE],
            "summary": self.summary,
        }


def render_text(ending: Ending) -> str:
    body = _body(ending.audit) if ending.audit else []
    return "\n".join([*body, ending.verdict_line, _one_line(ending.totals)])


def render_json(ending: Ending) -> str:
    report = {"schema": 1, "verdict": _VERDICTS[ending.exit_code], **ending.totals}
    if audit := ending.audit:
        report |= {
            "plan": relative(audit.plan),
            "base": audit.base,
            "items": [
                {
                    "status": row.proof.standing,
                    "item": row.item.label,
                    "line": row.item.span.line,
                    "evidence": row.proof.evidence,
                }
                for row in audit.rows
            ],
            "ignored": audit.ignored,
            "plan_edited": audit.plan_edited,
            "unaccounted": audit.unaccounted,
            "notes": audit.notes,
        }
    return _one_line(report)


def _one_line(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def _row(row: Row) -> str:
    label = row.item.label.replace(" — ", " - ")  # The long dash is what parts an item from its evidence.
    return f"[{row.proof.standing}] {inert(label)} — {inert(row.proof.evidence)}"


def _body(audit: Audit) -> list[str]:
    counts = audit.counts
    lines = ["PLAN COMPLETION AUDIT", "", *map(_row, audit.rows), ""]
    if files := audit.unaccounted:
        more = len(files) - _FILES_SHOWN
        lines += [f"Changed files that no item accounts for ({len(files):,}):"]
        lines += [f"  - {inert(file)}" for file in files[:_FILES_SHOWN]]
        lines += [f"  and {more:,} more, which `--format json` lists", ""] if more > 0 else [""]
    others = ", ".join(f"{counts[standing]} {standing}" for standing in list(Standing)[1:])
    return [
        *lines,
        *(f"Note: {inert(note)}" for note in audit.notes),
        f"COMPLETION: {counts[Standing.DONE]}/{counts.total()} DONE, {others}",
        f"Ignored: {pluralize(audit.ignored, 'item')} (context, out of scope, or only running something)",
        f"Plan: {inert(relative(audit.plan))}  Base: {inert(audit.base)}",
    ]
