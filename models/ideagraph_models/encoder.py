"""A pretrained transformer that turns short texts into vectors."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ideagraph_models.errors import ModelError

_MAX_PIECES = 96
_BATCH_PIECES = 2_048


class Encoder(nn.Module):
    """`pooling` is `mean`, the unit mean of a text's states, or `cls`, its first state. `depth` 0 keeps every layer."""

    def __init__(self, name: str, pooling: str = "mean", depth: int = 0) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(name, **({"num_hidden_layers": depth} if depth else {}))
        except (OSError, ValueError) as error:
            raise ModelError(f"The encoder {name} cannot be loaded: {str(error).splitlines()[0]}") from error
        self._pooling = pooling

    def forward(self, texts: Sequence[str]) -> Tensor:
        pieces = self._tokenizer(list(texts), truncation=True, max_length=_MAX_PIECES)["input_ids"]
        # Texts of one length go together, so that no work is spent on padding.
        alike = defaultdict(list)
        for row, ids in enumerate(pieces):
            alike[len(ids)].append(row)
        order, vectors = [], []
        for length, rows in alike.items():
            order += rows
            for batch in torch.tensor([pieces[row] for row in rows]).split(_BATCH_PIECES // length):
                states = self.model(batch.to(self.model.device)).last_hidden_state.float()
                vectors.append(
                    states[:, 0].clone() if self._pooling == "cls" else nn.functional.normalize(states.mean(1))
                )
        return torch.cat(vectors)[torch.tensor(order).argsort()]

    def read(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors to keep, as float16. They are worked out in float32, so that they are the same on any device."""
        with torch.no_grad(), torch.autocast("cuda", enabled=False):
            return self.forward(texts).half().cpu().numpy()
