"""The span network that fine-tunes an encoder of the hub."""

from torch import Tensor
from transformers import AutoModel
from transformers.utils import logging

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.network import SpanNetwork

HIDDEN = 160


class TunedNetwork(SpanNetwork):
    def __init__(self, card: Card) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        encoder = AutoModel.from_pretrained(card.encoder, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        encoder.encoder.layer = encoder.encoder.layer[: card.layers]
        encoder.embeddings.requires_grad_(False)
        super().__init__(card, encoder.config.hidden_size, HIDDEN)
        self.encoder = encoder

    def states(self, ids: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        vectors = self.encoder.embeddings.word_embeddings(ids) + self.shape(shapes)
        states: Tensor = self.encoder(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        return states
