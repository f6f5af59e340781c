"""The two files that `verify` writes for people and scripts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from mkdocs_factcheck.claims.grounding import rate, reconcile
from mkdocs_factcheck.claims.records import PASSES, Claim, Pass, Verdict
from mkdocs_factcheck.claims.sheet import Sheet
from mkdocs_factcheck.files import write_bytes, write_json
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.claim_lists import describe_claim
from mkdocs_factcheck.output.markdown import literal

RESULTS, EXCEPTIONS = "fact-check-results.json", "fact-check-exceptions.md"


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    path: str
    line: int
    claim: Claim

    @property
    def verdict(self) -> Verdict:
        return reconcile(self.claim.passes.values())


@dataclass(frozen=True, slots=True)
class Results:
    """Several files count as one document, so the claims are numbered through."""

    files: list[str]
    rows: list[Row]
    timestamp: str

    @classmethod
    def of(cls, sheets: Sequence[Sheet], timestamp: str) -> "Results":
        places = [place for sheet in sheets for place in sheet.first_places()]
        rows = [
            Row(number, relative(statement.page.file), statement.span.line, claim)
            for number, (statement, claim) in enumerate(places, 1)
        ]
        return cls([relative(sheet.page.file) for sheet in sheets], rows, timestamp)

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(row.verdict for row in self.rows)
        return {verdict: counts[verdict] for verdict in get_args(Verdict)}

    @property
    def tally(self) -> str:
        return ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())

    def write(self, folder: Path) -> None:
        metadata = {"paper_files": self.files, "total_claims": len(self.rows), **self.counts}
        document = {
            "metadata": metadata | {"timestamp": self.timestamp},
            "claims": list(map(_claim, self.rows)),
        }
        write_json(folder / RESULTS, document)
        write_bytes(folder / EXCEPTIONS, "\n".join([*self._exceptions(), ""]).encode())

    def _exceptions(self) -> Iterator[str]:
        yield from ("# Fact-check exceptions", "")
        yield f"- Files: {literal(', '.join(self.files))}"
        yield f"- Date: {self.timestamp[:10]}"
        yield f"- Claims: {len(self.rows)} ({self.tally})"
        for verdict in ("refuted", "disputed", "uncertain"):
            if rows := [row for row in self.rows if row.verdict == verdict]:
                yield from ("", f"## {verdict.capitalize()}")
            for row in rows:
                yield from ("", f"### Claim {row.number}: {literal(row.claim.text)}", "")
                yield f"At {literal(row.path)}, line {row.line}; {row.claim.category}; id `{row.claim.id}`."
                yield from ("", *describe_claim(row.claim))


def _claim(row: Row) -> dict[str, object]:
    claim = row.claim
    return {
        "id": row.number,
        **claim.model_dump(include={"text", "category", "section", "context"}),
        "verdict": row.verdict,
        **{name: _pass(claim.passes.get(name)) for name in PASSES},
        "path": row.path,
        "line": row.line,
        "ledger_id": claim.id,
        "single_pass": claim.is_single_pass,
        "sift": rate(claim).model_dump(),
    }


def _pass(each: Pass | None) -> dict[str, object] | None:
    if each is None:
        return None
    evidence = [
        exhibit.model_dump(include={"url", "quote", "relevance"}) | {"sha256": exhibit.saved.sha256}
        for exhibit in each.evidence
    ]
    leads = [lead.model_dump() for lead in each.leads]
    judgement = each.model_dump(include={"verdict", "confidence", "reasoning"})
    return judgement | {"evidence": evidence, "leads": leads}
