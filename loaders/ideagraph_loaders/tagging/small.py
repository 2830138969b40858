"""The span network of the fast tagger: about 100,000 weights a layer beside its table of pieces.

Each layer mixes a piece with its neighbours by a depthwise convolution and then transforms it.
Between each pair of layers and the next, attention looks over the whole window.
"""

import torch
from torch import Tensor, nn

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.network import SpanNetwork

EMBEDDED, SIZE, WIDE, HIDDEN = 128, 128, 256, 64
REACH, HEADS, HEAD_SIZE = 2, 4, 32


class SmallNetwork(SpanNetwork):
    def __init__(self, card: Card) -> None:
        super().__init__(card, SIZE, HIDDEN)
        table = torch.zeros(card.tokenizer().get_vocab_size(), EMBEDDED)
        self.pieces: nn.Module = nn.Embedding.from_pretrained(table)
        self.widen = nn.Linear(EMBEDDED, SIZE)
        self.layers = nn.ModuleList()
        for number in range(card.layers):
            self.layers += [_Attention(), _Convolution()] if number and number % 2 == 0 else [_Convolution()]
        self.norm = nn.LayerNorm(SIZE)

    def states(self, ids: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        states = self.widen(self.pieces(ids)) + self.shape(shapes)
        for layer in self.layers:
            states = states + layer(states, mask)
        normed: Tensor = self.norm(states)
        return normed


class _Convolution(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # In two dimensions, for which ONNX Runtime has a fast depthwise kernel.
        self.mix = nn.Conv2d(SIZE, SIZE, (1, 2 * REACH + 1), padding=(0, REACH), groups=SIZE)
        self.transform = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, WIDE), nn.ReLU(), nn.Linear(WIDE, SIZE))

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        real = states if mask is None else states * mask[..., None]
        around = self.mix(real[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(1, 2)
        change: Tensor = self.transform(states + around)
        return change


class _Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, 3 * HEADS * HEAD_SIZE))
        self.answer = nn.Linear(HEADS * HEAD_SIZE, SIZE)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        asked = self.ask(states).reshape(states.shape[0], -1, 3 * HEADS, HEAD_SIZE).transpose(1, 2)
        queries, keys, values = asked.split(HEADS, dim=1)
        real = None if mask is None else mask[:, None, None].bool()
        found = nn.functional.scaled_dot_product_attention(queries, keys, values, real)
        change: Tensor = self.answer(found.transpose(1, 2).flatten(2))
        return change
