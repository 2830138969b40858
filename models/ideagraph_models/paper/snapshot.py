"""What one of the paper's networks sees of a slice: some concepts' names, and perhaps the graph between them."""

from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from ideagraph_models.graph import ConceptGraph, convolution
from ideagraph_models.model import Resources
from ideagraph_models.paper.settings import GraphSettings, Settings
from ideagraph_models.sets import PAD
from ideagraph_models.slice import Ints, Slice
from ideagraph_models.text import text_vectors

_DECAYS = (0.0, 0.5, 0.8, 1.0)
COUNTS = len(_DECAYS) + 3


class Snapshot:
    """Holds some `concepts`, and with a graph all that send them messages: every concept, unless it is `sampled`.

    `nodes` gives the node of each of the slice's concepts, and its last entry that of the padding. A concept without
    papers has only its text. The slice is not kept, since a training has a snapshot for each of several years.
    """

    def __init__(
        self, slice_: Slice, concepts: Ints, settings: Settings, resources: Resources, *, sampled: bool = False
    ) -> None:
        self._settings, self._resources, self.device = settings, resources, resources.device
        if isinstance(settings, GraphSettings):
            senders = slice_.busiest(settings.senders) if sampled else np.flatnonzero(slice_.counts)
            concepts, links = np.union1d(concepts, senders), graph_links(slice_, settings)
            self.counts = self.tensor(_counts(slice_, links)[concepts])
            between, loops = convolution(links.sign() if settings.plain else links.sqrt())
            if sampled:
                from ideagraph_models.neighbours import sample_neighbours

                between = sample_neighbours(between, concepts, senders, settings.neighbours)
            else:
                between = between[concepts][:, concepts]
            self.weights = sparse.csr_array(between + loops[concepts][:, concepts])
            self.graph = ConceptGraph(self.weights, resources.device)
        self.names = slice_.names(concepts)
        self.nodes = np.full(slice_.concepts.num_rows + 1, PAD)
        self.nodes[concepts] = np.arange(len(concepts))

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def prompts(self, texts: list[str]) -> list[str]:
        return [f"{self._settings.prefix} {text}".lstrip() for text in texts]

    def read(self, texts: list[str], *, lasting: bool = True) -> Tensor:
        """The frozen encoder's vectors. Those that are not `lasting` are cached only as long as a job's checkpoints."""
        settings, resources = self._settings, self._resources
        cache = resources.cache if lasting else resources.checkpoints or resources.cache
        return self.tensor(
            text_vectors(self.prompts(texts), settings.encoder, self.device, cache, settings.pooling, settings.depth)
        )

    @cached_property
    def text(self) -> Tensor:
        return self.read(self.names)


def graph_links(slice_: Slice, settings: GraphSettings) -> sparse.csr_array:
    links = slice_.links
    if settings.threshold > 1:
        links = links.multiply(slice_.co_occurrence(1.0) >= settings.threshold)
    if slice_.dropped is not None:
        links = links - links.multiply(slice_.dropped.sign())
    return sparse.csr_array(links)


def _counts(slice_: Slice, links: sparse.csr_array) -> np.ndarray:
    """Each concept's recent papers and links, and whether it is a problem."""
    counts = [slice_.popularity(decay) for decay in _DECAYS]
    logs = np.log(np.column_stack([*counts, np.diff(links.indptr), links.sum(axis=1)]) + 0.05) / 2
    return np.column_stack([logs, slice_.is_problem]).astype(np.float32)
