"""The judge that needs no key: an entailment model on this machine holds a claim against one source."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_factcheck.llm.local.model import Entailment, is_installed
from mkdocs_factcheck.llm.local.passages import Passage, retrieve
from mkdocs_factcheck.llm.local.sections import ends_sentence
from mkdocs_factcheck.llm.local.values import missing, without_values
from mkdocs_factcheck.llm.local.words import names, terms

__all__ = ["DEFAULT_MODEL", "Judgement", "LocalJudge", "is_installed"]

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

# Set on the tuning half of benchmarks/wice.py, with the default model.
_SURE = 0.5
_FLOOR = 0.01
_PER_WORD = 0.65
_ENOUGH_WORDS = 0.65
_NEARLY_ALL_WORDS = 0.8


@dataclass(frozen=True, slots=True)
class Judgement:
    """Not supported does not mean false.

    `quotes` are all that the model read, the best first, each verbatim from the source. `score` is the
    model's, from 0 to 1, and 0 where it was not asked.
    """

    supported: bool
    quotes: tuple[str, ...]
    score: float
    reason: str


class LocalJudge:
    """`model` is a name on the Hugging Face hub, or a folder."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = Entailment(model)

    def judge(self, claim: str, source_text: str, *, context: str = "") -> Judgement:
        """`context`, a title or the sentences before the claim, guides the search and is no evidence."""
        passages = retrieve(claim, source_text, context)
        quotes = tuple(passage.text for passage in passages)
        if not quotes:
            return Judgement(False, (), 0.0, "the source has no passage about this")
        if absent := missing(claim, quotes):
            return Judgement(False, quotes, 0.0, f"the nearest passages do not state {' or '.join(absent)}")
        score = self._model.score(_premise(passages), claim)
        if score is None:
            return Judgement(False, quotes, 0.0, "the sentence and its passages are too long for the model")
        if score >= _SURE:
            return Judgement(True, quotes, score, "the quoted passages say this")
        if score >= _lower_bar(claim) and _is_pieced_together(claim, passages, source_text, context):
            reason = "the quoted passages have most of this between them, though the model is in doubt"
            return Judgement(True, quotes, score, reason)
        return Judgement(False, quotes, score, "the nearest passages do not say all of this")


def _premise(passages: Sequence[Passage]) -> str:
    """The model sees no line ends, so without a full stop a heading would run into the next passage."""
    in_order = sorted(passages, key=lambda passage: passage.position)
    return " ".join(each.text if ends_sentence(each.text) else f"{each.text}." for each in in_order)


def _lower_bar(claim: str) -> float:
    """The model learned from short statements, and each further word costs a true one some of its score."""
    return max(_PER_WORD ** len(terms(claim)), _FLOOR)


def _is_pieced_together(claim: str, passages: Sequence[Passage], source_text: str, context: str) -> bool:
    """Whether a low score may come from the evidence being spread out, and not from a difference.

    Where one passage has nearly all of the words, the model's doubt is about the few that differ.
    """
    wording = without_values(claim)
    words = terms(wording)
    shared = [words & passage.terms for passage in passages]
    return (
        len(frozenset().union(*shared)) >= _ENOUGH_WORDS * len(words)
        and max(map(len, shared)) < _NEARLY_ALL_WORDS * len(words)
        and names(wording) <= terms(source_text) | terms(context)
    )
