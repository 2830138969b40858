"""The models that the paper compares itself with. docs/solutions.md says where it leaves them open."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from ideagraph_models.model import Model, Scorer
from ideagraph_models.products import dense
from ideagraph_models.slice import Floats, Ints, Slice
from ideagraph_models.solutions.chromosomes import Kgega
from ideagraph_models.solutions.documents import documents
from ideagraph_models.solutions.networks import Lfm, Rescal
from ideagraph_models.solutions.points import PointModel
from ideagraph_models.solutions.settings import GraphSettings, TextSettings
from ideagraph_models.solutions.skipgram import SkipGram
from ideagraph_models.solutions.triples import SOLVES, Triples

_NMF_RANK = 8
_NEIGHBOURS = 20
_DIFFUSION = 0.8
_DIFFUSION_STEPS = 12


@dataclass(frozen=True)
class BilinearSettings(GraphSettings):
    steps: int = 100


class RescalModel(Kgega):
    Settings, Network, by_distance = BilinearSettings, Rescal, False


class LfmModel(Kgega):
    Settings, Network, by_distance = BilinearSettings, Lfm, False


class Nmf(PointModel):
    """Non-negative factors of the matrix of problems by solutions."""

    Settings, by_distance = TextSettings, False

    def place(self, triples: Triples, concepts: Ints, seed: int) -> Floats:
        matrix = triples.papers(SOLVES, self.settings.decay)[concepts][:, concepts].log1p()
        factors = NMF(min(_NMF_RANK, len(concepts)), init="nndsvdar", random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            problems = factors.fit_transform(matrix)
        return dense(np.where(triples.slice.is_problem[concepts, None], problems, factors.components_.T))


class BowGid(Model):
    """Known triples diffuse over the graph of like problems and that of like solutions (after Nagarajan et al. 2015).

    A concept is the bag of words of its papers, and is linked to the nearest by TF-IDF cosine.
    """

    Settings, only_solutions, reads_text = TextSettings, True, True

    def fit(self, slice_: Slice, seed: int, horizon: int) -> None:
        """The diffusion needs only the slice that it scores."""

    def scorer(self, slice_: Slice) -> Scorer:
        triples = Triples(slice_).required()
        sides = problems, solutions = triples.sides(slice_.eligible)
        texts = documents(slice_, slice_.eligible)[: slice_.papers.num_rows]
        words = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32).fit_transform(texts)
        left, right = (_likeness(slice_.incidence[:, side].T @ words) for side in sides)
        known = dense(triples.papers(SOLVES, self.settings.decay)[problems][:, solutions].log1p())
        spread = known
        for _ in range(_DIFFUSION_STEPS):
            spread = known + _DIFFUSION / 2 * (left @ spread + (right @ spread.T).T)
        places = np.full(slice_.concepts.num_rows, -1)
        places[problems], places[solutions] = np.arange(len(problems)), np.arange(len(solutions))
        return lambda sets: np.where((places[sets] >= 0).all(axis=1), spread[tuple(places[sets].T)], 0)


def _likeness(bags: sparse.csr_array) -> sparse.csr_array:
    """The symmetric, degree-normalised graph of each row's nearest others."""
    units = sparse.csr_matrix(bags.multiply(1 / np.sqrt(dense(bags.power(2).sum(axis=1)) + 1e-12).reshape(-1, 1)))
    nearest = sparse.csr_array(sp_matmul_topn(units, units.T.tocsr(), _NEIGHBOURS + 1))
    nearest.setdiag(0)
    both = nearest + nearest.T
    scale = sparse.diags_array((both.sum(axis=1) + 1e-12) ** -0.5)
    return sparse.csr_array(scale @ both @ scale)


RIVALS: dict[str, type[Model]] = {
    "transe": Kgega,
    "rescal": RescalModel,
    "lfm": LfmModel,
    "skip-gram": SkipGram,
    "nmf": Nmf,
    "bow-gid": BowGid,
}
