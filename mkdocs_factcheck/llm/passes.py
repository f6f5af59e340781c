"""Run one pass on a batch of claims: a turn with tools, then a call that structures its notes.

It takes two calls because the API does not combine cited search results with structured output. Nothing
here is trusted yet: `claims.pass_results` looks for every quote in its source.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.api import PermanentRefusal
from mkdocs_factcheck.llm.claude import Claude, Toolset
from mkdocs_factcheck.llm.code_tools import CodeExcerpt
from mkdocs_factcheck.llm.pass_instructions import FORM_INSTRUCTIONS
from mkdocs_factcheck.llm.prompts import as_json, filled_fields
from mkdocs_factcheck.llm.replies import ReplyBlock, text_of
from mkdocs_factcheck.llm.terms import Confidence, Element, PassSupport, PassVerdict, Role, Stance

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class SourceQuote:
    url: str
    quote: str


@dataclass(frozen=True, slots=True)
class EarlierVerdict:
    claim: str
    verdict: PassVerdict
    evidence: tuple[SourceQuote, ...]


@dataclass(frozen=True, slots=True)
class ClaimQuestion:
    """A claim and the material that a pass starts from. The prompts refer to these field names."""

    claim: str
    sentence: str
    section: str
    context: str
    speaker: str
    cited: tuple[str, ...] = ()
    earlier: tuple[EarlierVerdict, ...] = ()
    files: tuple[SourceQuote, ...] = ()
    changes: tuple[SourceQuote, ...] = ()
    code: tuple[CodeExcerpt, ...] = ()


class CitedQuote(BaseModel):
    url: str
    quote: str = Field(description="One unbroken passage, letter for letter.")
    relevance: str = Field(description="One sentence on what the quote shows.")
    stance: Stance = Field(
        description="What the quote does to the claim. It is mischaracterized if the claim cites this "
        "source, and the source says something else."
    )
    role: Role = Field(
        description="Primary: the origin itself. Secondary: reports it. Contextual: only near it."
    )


class ClaimAnswer(BaseModel):
    number: int = Field(description="The number of the claim.")
    verdict: PassVerdict
    confidence: Confidence
    summary: str = Field(description="One or two sentences for the author on what the sources show.")
    evidence: list[CitedQuote]
    support: PassSupport
    elements_checked: list[Element]
    elements_unsupported: list[Element] = Field(description="Parts of the claim on which no quote bears.")
    missing_assumptions: list[str] = Field(description="What must also be true for the quotes to settle it.")
    misgrounding_risk: str = Field(description="How the quotes might seem to settle it without doing so.")
    contradiction_search: Literal["came_up_empty", "found_one", "not_made"]


class ClaimAnswers(BaseModel):
    claims: list[ClaimAnswer]


@dataclass(frozen=True, slots=True)
class PassReply:
    """A pass's answer on one claim. `has_searched` comes from its tool calls, not from what it reports."""

    answer: ClaimAnswer
    has_searched: bool


PassOutcome = PassReply | SourceError


def try_twice(step: Callable[[], T]) -> T:
    """Run a step, and retry it once on a SourceError, unless the API's refusal is permanent."""
    try:
        return step()
    except PermanentRefusal:
        raise
    except SourceError:
        return step()


@dataclass(frozen=True, slots=True)
class PassRunner:
    """One of the two passes. `make_tools` returns a fresh toolset for a number of claims."""

    claude: Claude
    instructions: str
    make_tools: Callable[[int], Toolset]

    def run(self, questions: Sequence[ClaimQuestion]) -> list[PassOutcome]:
        """Return an outcome for each question. Those that the answer leaves out are asked once more."""
        outcomes: dict[int, PassOutcome] = {}
        for _ in range(2):
            unanswered = [index for index in range(len(questions)) if index not in outcomes]
            if not unanswered:
                break
            outcome_by_number = self._ask([questions[index] for index in unanswered])
            for number, index in enumerate(unanswered, 1):
                if number in outcome_by_number:
                    outcomes[index] = outcome_by_number[number]
        left_out = SourceError("Claude's answer left this claim out")
        return [outcomes.get(index, left_out) for index in range(len(questions))]

    def _ask(self, questions: Sequence[ClaimQuestion]) -> dict[int, PassOutcome]:
        """Return the outcomes by number. Each step has its own retry, so no research is paid for twice."""
        try:
            blocks, has_searched = try_twice(lambda: self._research(questions))
            prompt = _structuring_prompt(questions, blocks)
            answers = try_twice(lambda: self.claude.ask(FORM_INSTRUCTIONS, prompt, ClaimAnswers))
        except SourceError as error:
            return dict.fromkeys(range(1, len(questions) + 1), error)
        return {answer.number: PassReply(answer, has_searched) for answer in answers.claims}

    def _research(self, questions: Sequence[ClaimQuestion]) -> tuple[list[ReplyBlock], bool]:
        """Return the blocks of the turn with tools, and whether a search succeeded."""
        tools = self.make_tools(len(questions))
        blocks = self.claude.research(self.instructions, research_prompt(questions), tools)
        return blocks, tools.has_searched(blocks)


def research_prompt(questions: Sequence[ClaimQuestion]) -> str:
    """Return a pass's first message. Neighbouring claims often need the same code, which is sent once."""
    claims = []
    excerpts: dict[CodeExcerpt, None] = {}
    for number, question in enumerate(questions, 1):
        claims.append({"number": number, **filled_fields(replace(question, code=()))})
        excerpts.update(dict.fromkeys(question.code))
    if not excerpts:
        return as_json(claims=claims)
    in_order = sorted(excerpts, key=lambda excerpt: (excerpt.path, excerpt.first_line))
    return as_json(code=[asdict(excerpt) for excerpt in in_order], claims=claims)


def _structuring_prompt(questions: Sequence[ClaimQuestion], blocks: list[ReplyBlock]) -> str:
    claims = [{"number": number, "claim": question.claim} for number, question in enumerate(questions, 1)]
    passages = []
    for block in blocks:
        for citation in block.citations or ():
            if citation.url and citation.cited_text:
                passages.append({"url": citation.url, "quote": citation.cited_text})
    return as_json(claims=claims, notes=text_of(blocks), passages_cited_in_the_notes=passages)
