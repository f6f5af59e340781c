"""The entailment model. Only this module uses torch and transformers."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from mkdocs_factcheck.errors import SourceError, missing_extra

_MAX_TOKENS = 512


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


class Entailment:
    """A model from the Hugging Face hub or from a folder. Code that comes with it is never run."""

    def __init__(self, name: str) -> None:
        if not is_installed():
            raise missing_extra("the local judge", "local")
        config = _load("AutoConfig", name)
        labels = {str(label).lower(): index for index, label in config.id2label.items()}
        if "entailment" not in labels or len(labels) < 2:
            raise SourceError(f"{name} is not an entailment model: it needs `entailment` among its labels")
        self._label = labels["entailment"]
        self._tokenizer = _load("AutoTokenizer", name)
        if len(self._tokenizer) <= 2 * len(self._tokenizer.all_special_tokens):
            raise SourceError(f"{name} has no vocabulary; save the model's tokenizer beside it")
        model, report = _load("AutoModelForSequenceClassification", name, output_loading_info=True)
        if report["missing_keys"]:  # They would be filled with random numbers.
            raise SourceError(f"{name} lacks some of its weights, such as {min(report['missing_keys'])}")
        self._model = model.float()  # Half precision is far slower on a CPU.
        _cache_position_projections(self._model)

    def score(self, premise: str, hypothesis: str) -> float | None:
        """Return the probability that the premise entails the hypothesis.

        Returns None if they are too long for the model, since truncation could lose a `not`.
        """
        import torch  # Optional, and slow to import.

        # The tokenizer refuses lone surrogates.
        texts = [text.encode(errors="replace").decode() for text in (premise, hypothesis)]
        pair = self._tokenizer(*texts, return_tensors="pt", truncation=False, verbose=False)
        token_count = pair["input_ids"].shape[1]
        if token_count > min(self._tokenizer.model_max_length, _MAX_TOKENS):
            return None
        with torch.inference_mode():
            probabilities = self._model(**pair).logits.softmax(-1)
        return float(probabilities[0, self._label])


def _load(loader: str, name: str, **settings: bool) -> Any:
    """Load a part of a model with one of transformers' `Auto` classes."""
    try:
        import transformers  # Optional, and slow to import.

        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False, **settings)
    except Exception as error:  # noqa: BLE001 - The hub and each file format have errors of their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise SourceError(
            f"cannot load the model {name}, from a folder or from the Hugging Face hub: {cause}"
        ) from None


def _cache_position_projections(model: Any) -> None:
    """Precompute DeBERTa's projections of its position table, which saves a third of its time."""
    encoder = getattr(model.base_model, "encoder", None)
    if not getattr(encoder, "relative_attention", False) or not hasattr(encoder, "get_rel_embedding"):
        return
    positions = model.base_model.encoder.get_rel_embedding().detach().unsqueeze(0)
    for name, layer in model.named_modules():
        if name.endswith((".query_proj", ".key_proj")):
            layer.forward = _with_cached_result(layer.forward, positions)


def _with_cached_result(forward: Callable[[Any], Any], known_input: Any) -> Callable[[Any], Any]:
    """Return a layer's `forward` function, with its result for one input computed in advance."""
    known_result = forward(known_input).detach()

    def cached_forward(tensor: Any) -> Any:
        return known_result if tensor.equal(known_input) else forward(tensor)

    return cached_forward
