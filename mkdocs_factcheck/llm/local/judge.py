"""The judge that needs no key: an entailment model on this machine compares a claim with one source."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_factcheck.llm.local.model import Entailment, is_installed
from mkdocs_factcheck.llm.local.passages import SourceSentence, retrieve
from mkdocs_factcheck.llm.local.sections import ends_sentence
from mkdocs_factcheck.llm.local.values import missing_values, without_values
from mkdocs_factcheck.llm.local.words import name_terms, terms

__all__ = ["DEFAULT_MODEL", "Judgement", "LocalJudge", "is_installed"]

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

# Set on the tuning half of benchmarks/wice.py, with the default model.
_CONFIDENT_SCORE = 0.5
_LOWEST_THRESHOLD = 0.01
_THRESHOLD_FACTOR_PER_WORD = 0.65
_SHARE_IN_ALL_PASSAGES = 0.65
_SHARE_IN_ONE_PASSAGE = 0.8


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether a source supports a claim. Not supported does not mean false.

    Attributes:
        quotes: The passages that the model read, best first, verbatim from the source.
        score: The entailment probability, from 0 to 1. It is 0 if the model was not asked.
    """

    supported: bool
    quotes: tuple[str, ...]
    score: float
    reason: str


class LocalJudge:
    """Judges claims with a local model. `model` is a name on the Hugging Face hub, or a folder."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = Entailment(model)

    def judge(self, claim: str, source_text: str, *, context: str = "") -> Judgement:
        """Judge a claim against a source. `context` guides the passage search, but is not evidence."""
        passages = retrieve(claim, source_text, context)
        quotes = tuple(passage.text for passage in passages)
        if not quotes:
            return Judgement(False, (), 0.0, "the source has no passage about this")
        missing = missing_values(claim, quotes)
        if missing:
            return Judgement(False, quotes, 0.0, f"the nearest passages do not state {' or '.join(missing)}")

        score = self._model.score(_premise(passages), claim)
        if score is None:
            return Judgement(False, quotes, 0.0, "the sentence and its passages are too long for the model")
        if score >= _CONFIDENT_SCORE:
            return Judgement(True, quotes, score, "the quoted passages say this")
        if score >= _lower_threshold(claim) and _is_spread_out(claim, passages, source_text, context):
            reason = "the quoted passages have most of this between them, though the model is in doubt"
            return Judgement(True, quotes, score, reason)
        return Judgement(False, quotes, score, "the nearest passages do not say all of this")


def _premise(passages: Sequence[SourceSentence]) -> str:
    """Join the passages in their source's order. Without a full stop, a heading would run into the next."""
    texts = [passage.text for passage in sorted(passages, key=lambda passage: passage.position)]
    return " ".join(text if ends_sentence(text) else f"{text}." for text in texts)


def _lower_threshold(claim: str) -> float:
    """Return the minimum score for a claim of this length. The model was trained on short statements."""
    return max(_THRESHOLD_FACTOR_PER_WORD ** len(terms(claim)), _LOWEST_THRESHOLD)


def _is_spread_out(claim: str, passages: Sequence[SourceSentence], source_text: str, context: str) -> bool:
    """Return whether a low score may come from the evidence being spread out, and not from a difference.

    Where one passage has nearly all of the words, the model's doubt is about the few that differ.
    """
    wording = without_values(claim)
    words = terms(wording)
    shared = [words & passage.terms for passage in passages]
    in_all_passages = len(frozenset[str]().union(*shared))
    in_best_passage = max(map(len, shared))
    has_all_names = name_terms(wording) <= terms(source_text) | terms(context)
    return (
        has_all_names
        and in_all_passages >= _SHARE_IN_ALL_PASSAGES * len(words)
        and in_best_passage < _SHARE_IN_ONE_PASSAGE * len(words)
    )
