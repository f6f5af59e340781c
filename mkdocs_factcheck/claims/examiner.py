"""Evidence is checked, not believed: what a pass said stands only as far as its quotes bear it out."""

from dataclasses import dataclass
from pathlib import Path

from mkdocs_factcheck.claims.archive import Archive
from mkdocs_factcheck.claims.quotes import Sources
from mkdocs_factcheck.claims.records import Exhibit, Lead, Pass
from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.passes import Citation, Reply
from mkdocs_factcheck.llm.terms import AGAINST, PassName
from mkdocs_factcheck.sources.web.addresses import redact_url


@dataclass(frozen=True, slots=True)
class Examiner:
    sources: Sources
    archive: Archive
    model: str

    def examine(self, name: PassName, reply: Reply | SourceError, page: Path, private: bool) -> Pass:
        if not isinstance(reply, Reply):
            return Pass(
                model=self.model, verdict="uncertain", reasoning=f"Failed twice: {reply}", failed=True
            )
        answer = reply.answer
        checked = dict.fromkeys(self._check(citation, page) for citation in answer.evidence)
        evidence = tuple(each for each in checked if isinstance(each, Exhibit))
        came_up_empty = reply.has_searched and answer.contradiction_search == "came_up_empty"
        needed = ("supports",) if answer.verdict == "verified" else AGAINST
        doubt = ""
        if answer.verdict != "uncertain" and not any(exhibit.stance in needed for exhibit in evidence):
            doubt = "no quote that shows it was found in its source"
        elif answer.verdict == "verified" and name == "verification" and not came_up_empty:
            doubt = "no search for a contradiction came up empty"
        return Pass(
            model=self.model,
            verdict="uncertain" if doubt else answer.verdict,
            confidence="low" if doubt or not evidence else answer.confidence,
            reasoning=f"It said {answer.verdict}, but {doubt}. {answer.summary}" if doubt else answer.summary,
            evidence=evidence,
            leads=tuple(each for each in checked if isinstance(each, Lead)),
            support=answer.support,
            elements=tuple(answer.elements_checked),
            unsupported=tuple(answer.elements_unsupported) if answer.verdict == "verified" else (),
            assumptions=tuple(answer.missing_assumptions),
            risk=answer.misgrounding_risk,
            searched_against=came_up_empty,
            private=private,
        )

    def _check(self, citation: Citation, page: Path) -> Exhibit | Lead:
        try:
            source = self.sources.open(citation.url, page)
            source.confirm(citation.quote)
        except SourceError as error:
            return Lead(url=redact_url(citation.url), problem=str(error))
        return source.exhibit(self.archive, **citation.model_dump(exclude={"url"}))
