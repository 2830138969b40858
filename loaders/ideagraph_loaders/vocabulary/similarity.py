"""The first paper's grouping (its Appendix A), kept for reproducing it.

Names are TF-IDF vectors of character trigrams, and merge where their cosine is over 0.5, under the
longer name. The paper does not say whether merges chain. Chained, they put most names in one
concept, so here a name joins the most similar longer name that has not itself joined another.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

THRESHOLD = 0.5
_NEIGHBOURS = 30
# A trigram in more names than this finds no candidates, which keeps the search from comparing all pairs.
_COMMON = 2_000


def group_by_similarity(forms: list[str]) -> list[str]:
    """The lower-case name that stands for each form."""
    names = sorted({form.lower() for form in forms}, key=lambda name: (-len(name), name))
    if not any(len(name) >= 3 for name in names):
        return [form.lower() for form in forms]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), dtype=np.float32).fit_transform(names).tocsr()
    rare = vectors[:, np.flatnonzero(vectors.getnnz(axis=0) <= _COMMON)]
    near = sp_matmul_topn(rare, rare.T.tocsr(), _NEIGHBOURS, threshold=0.1).tocoo()
    shorter, longer = near.row[near.col < near.row], near.col[near.col < near.row]
    blocks = np.array_split(np.arange(len(shorter)), len(shorter) // 200_000 + 1)
    cosines = np.concatenate([vectors[shorter[at]].multiply(vectors[longer[at]]).sum(axis=1).A1 for at in blocks])

    leader = list(range(len(names)))
    order = np.lexsort((longer, -cosines, shorter))
    for at in order[cosines[order] > THRESHOLD]:
        if leader[shorter[at]] == shorter[at] and leader[longer[at]] == longer[at]:
            leader[shorter[at]] = longer[at]
    stands_for = {name: names[at] for name, at in zip(names, leader, strict=True)}
    return [stands_for[form.lower()] for form in forms]
