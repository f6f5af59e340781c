"""The two files that `verify` writes for people and scripts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from mkdocs_factcheck.claims.grounding import rate, reconcile
from mkdocs_factcheck.claims.page_claims import PlacedClaim
from mkdocs_factcheck.claims.records import PASSES, ClaimVerdict, EvidenceItem, PassResult
from mkdocs_factcheck.files import write_bytes, write_json
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.output.claim_markdown import list_evidence
from mkdocs_factcheck.output.markdown import literal

RESULTS_FILE = "fact-check-results.json"
EXCEPTIONS_FILE = "fact-check-exceptions.md"


@dataclass(frozen=True, slots=True)
class VerifyResults:
    """The results of a `verify` run. Claims are numbered from 1, continuously across all files."""

    files: Sequence[Path]
    places: Sequence[PlacedClaim]
    timestamp: str

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(reconcile(placed.claim) for placed in self.places)
        return {verdict: counts[verdict] for verdict in get_args(ClaimVerdict)}

    def describe_counts(self) -> str:
        return ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())

    def write(self, folder: Path) -> None:
        """Write the JSON results and the Markdown list of exceptions into the folder."""
        metadata = {
            "paper_files": [relative(file) for file in self.files],
            "total_claims": len(self.places),
            **self.counts,
            "timestamp": self.timestamp,
        }
        claims = [_describe_claim(number, placed) for number, placed in enumerate(self.places, 1)]
        write_json(folder / RESULTS_FILE, {"metadata": metadata, "claims": claims})
        write_bytes(folder / EXCEPTIONS_FILE, self._render_exceptions().encode())

    def _render_exceptions(self) -> str:
        """Return the claims that were not verified, as Markdown."""
        files = ", ".join(relative(file) for file in self.files)
        header = [
            f"- Files: {literal(files)}",
            f"- Date: {self.timestamp[:10]}",
            f"- Claims: {len(self.places)} ({self.describe_counts()})",
        ]
        blocks = ["# Fact-check exceptions", "\n".join(header)]
        for verdict in ("refuted", "disputed", "uncertain"):
            if self.counts[verdict]:
                blocks.append(f"## {verdict.capitalize()}")
            for number, (statement, claim) in enumerate(self.places, 1):
                if reconcile(claim) != verdict:
                    continue
                place = f"{literal(relative(statement.page.file))}, line {statement.span.line}"
                blocks.append(f"### Claim {number}: {literal(claim.text)}")
                blocks.append(f"At {place}; {claim.category}; id `{claim.id}`.")
                blocks.append("\n".join(list_evidence(claim)))
        return "\n\n".join(blocks) + "\n"


def _describe_claim(number: int, placed: PlacedClaim) -> dict[str, object]:
    statement, claim = placed
    return {
        "id": number,
        **claim.model_dump(include={"text", "category", "section", "context"}),
        "verdict": reconcile(claim),
        **{name: _describe_pass(claim.passes.get(name)) for name in PASSES},
        "path": relative(statement.page.file),
        "line": statement.span.line,
        "ledger_id": claim.id,
        "single_pass": claim.is_single_pass,
        "sift": rate(claim).model_dump(),
    }


def _describe_pass(result: PassResult | None) -> dict[str, object] | None:
    if result is None:
        return None
    return {
        **result.model_dump(include={"verdict", "confidence", "reasoning"}),
        "evidence": [_describe_evidence(item) for item in result.evidence],
        "leads": [lead.model_dump() for lead in result.leads],
    }


def _describe_evidence(item: EvidenceItem) -> dict[str, object]:
    entry = {**item.model_dump(include={"url", "quote", "relevance"}), "sha256": item.saved.sha256}
    if item.lines:
        entry |= {"path": item.lines.path, "line": item.lines.first, "end_line": item.lines.last}
    return entry
