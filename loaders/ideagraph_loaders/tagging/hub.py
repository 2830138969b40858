"""Any token-classification model of the hub or of a folder, as a tagger."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ideagraph_loaders.errors import InputError
from ideagraph_loaders.tagging.labelled import Label

# What a label must contain to give each type. Any other label gives a Topic.
_TYPES = {
    "Method": ("method", "algorithm"),
    "Task": ("task", "problem"),
    "Drug": ("drug", "chem", "medication"),
    "Disease": ("disease", "disorder"),
}


class HubTagger:
    def __init__(self, model: str, device: str) -> None:
        self._model, self._device = model, device
        self.name = f"hub:{model}"

    def find(self, texts: Sequence[str]) -> list[list[Label]]:
        found = self._pipeline(list(texts), batch_size=1 if self._device == "cpu" else 32)
        return [sorted((span["start"], span["end"], _type(span["entity_group"])) for span in spans) for spans in found]

    @cached_property
    def _pipeline(self) -> Any:
        from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

        try:
            tokenizer = AutoTokenizer.from_pretrained(self._model)
            model, loading = AutoModelForTokenClassification.from_pretrained(self._model, output_loading_info=True)
        except (OSError, ValueError) as error:
            raise InputError(f"The tagger {self._model} cannot be loaded: {str(error).splitlines()[0]}") from error
        if loading["missing_keys"]:
            raise InputError(f"{self._model} is not trained for token classification, so its tags would be random.")
        # Long abstracts are read in overlapping windows. RoBERTa counts two positions that hold no token.
        tokenizer.model_max_length = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)
        overlap = tokenizer.model_max_length // 8
        return pipeline(
            "token-classification",
            model,
            tokenizer=tokenizer,
            aggregation_strategy="first",
            stride=overlap,
            device=self._device,
        )


def _type(label: str) -> str:
    return next((kind for kind, cues in _TYPES.items() if any(cue in label.lower() for cue in cues)), "Topic")
