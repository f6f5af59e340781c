"""The judge that needs no key: an entailment model on this machine holds a claim against one source."""

from dataclasses import dataclass
from importlib.util import find_spec

from ..errors import SourceError, missing_extra
from ..values import Boolean, find_values, same
from .local_passages import retrieve

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


@dataclass(frozen=True, slots=True)
class Judgement:
    """Each quote stands verbatim in the source. Not supported does not mean false."""

    supported: bool
    quotes: tuple[str, ...]
    score: float
    reason: str


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


class LocalJudge:
    """`model` is a name on the Hugging Face hub, or a folder."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        if not is_installed():
            raise missing_extra("the local judge", "local")
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            self._tokenizer = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            self._model = AutoModelForSequenceClassification.from_pretrained(model, trust_remote_code=False)
            self._model.float()
        except (OSError, ValueError) as error:
            raise SourceError(f"cannot load the model {model}: {str(error).splitlines()[0]}") from None
        labels = {label.lower(): index for label, index in self._model.config.label2id.items()}
        if "entailment" not in labels:
            raise SourceError(f"{model} is no entailment model: it has no label `entailment`")
        self._entailment = labels["entailment"]

    def judge(self, claim: str, source_text: str, *, context: str = "") -> Judgement:
        """`context` is the title of the claim's page, or the sentences before the claim."""
        import torch

        quotes = tuple(retrieve(claim, source_text))
        if not quotes:
            return Judgement(False, (), 0.0, "the source has no passage about this")
        stated = [value for quote in quotes for value in find_values(quote)]
        for value in find_values(claim):
            if not isinstance(value, Boolean) and not any(same(value, other) for other in stated):
                return Judgement(False, quotes, 0.0, f"the nearest passages do not have {value.text}")
        pair = self._tokenizer(" ".join(quotes), claim, truncation=True, max_length=512, return_tensors="pt")
        with torch.inference_mode():
            score = float(self._model(**pair).logits.softmax(-1)[0, self._entailment])
        if score < 0.5:
            return Judgement(False, quotes, score, "the nearest passages do not say all of this")
        return Judgement(True, quotes, score, "the quoted passages say this")
