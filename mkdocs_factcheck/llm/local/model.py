"""The entailment model. Nothing else touches torch or transformers, and they are imported on use."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from mkdocs_factcheck.errors import SourceError, missing_extra

_MOST_TOKENS = 512


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


class Entailment:
    """`name` is that of a model on the Hugging Face hub, or a folder. Code that comes with it never runs."""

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
        _remember_positions(self._model)

    def score(self, premise: str, hypothesis: str) -> float | None:
        """How likely the one is to entail the other. None if they are too long: a cut could lose a `not`."""
        import torch

        texts = (text.encode(errors="replace").decode() for text in (premise, hypothesis))
        pair = self._tokenizer(*texts, return_tensors="pt", truncation=False, verbose=False)
        if pair["input_ids"].shape[1] > min(self._tokenizer.model_max_length, _MOST_TOKENS):
            return None
        with torch.inference_mode():
            return float(self._model(**pair).logits.softmax(-1)[0, self._label])


def _load(loader: str, name: str, **settings: bool) -> Any:
    try:
        import transformers

        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False, **settings)
    except Exception as error:  # noqa: BLE001 - The hub and each file format have errors of their own.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise SourceError(
            f"cannot load the model {name}, from a folder or from the Hugging Face hub: {cause}"
        ) from None


def _remember_positions(model: Any) -> None:
    """In each layer of each call, DeBERTa projects the same table of positions: a third of its time."""
    encoder = getattr(model.base_model, "encoder", None)
    if getattr(encoder, "relative_attention", False) and hasattr(encoder, "get_rel_embedding"):
        table = model.base_model.encoder.get_rel_embedding().detach().unsqueeze(0)
        for name, layer in model.named_modules():
            if name.endswith((".query_proj", ".key_proj")):
                layer.forward = _remembering(layer.forward, table)


def _remembering(project: Callable[[Any], Any], table: Any) -> Callable[[Any], Any]:
    projected = project(table).detach()
    return lambda tensor: projected if tensor.equal(table) else project(tensor)
