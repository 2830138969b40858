from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ideagraph_models.baselines import popularity
from ideagraph_models.proposing import propose, propose_near
from tests.models.slices import make_slice, planted_slice


def proposals(papers, size, named=(), **vocabulary):
    slice_ = make_slice([(2000, paper) for paper in papers * 3], **vocabulary)
    sets, scores = propose(slice_, popularity(slice_), size, 1000, named=named)
    assert (np.diff(scores) <= 0).all()
    return ["".join(slice_.concepts["name"].take(row).to_pylist()) for row in sets]


@given(
    st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1, max_size=4), min_size=1, max_size=10), st.integers(2, 4)
)
def test_proposals_are_new_and_distinct(papers, size):
    found = proposals(papers, size)
    assert len(set(found)) == len(found)
    assert all(len(set(members)) == size and not any(set(members) <= paper for paper in papers) for members in found)


def test_an_open_triangle_and_a_bridged_pair_are_found():
    assert proposals(["ab", "bc", "ac"], 3) == ["abc"]
    assert proposals(["ab", "bc", "de"], 2) == ["ac"]


def test_named_concepts_are_completed():
    papers = ["ab", "bc", "ac", "ad", "bd", "cd", "de", "ef"]
    assert set(proposals(papers, 2, named=[0])) == {"ae", "af"}
    assert set(proposals(papers, 3, named=[0, 1])) == {"abc", "abd", "abe", "abf"}
    assert proposals(papers, 4, named=[0])[0] == "abcd"
    assert all("f" in members for members in proposals(papers, 3, named=[5]))


def test_concepts_that_are_completed_together_get_what_each_would_alone():
    slice_ = planted_slice()
    near, scorer = slice_.eligible[:3].tolist(), popularity(slice_)

    def vectors(names):
        return np.eye(7, dtype=np.float32)[[len(name) % 7 for name in names]]

    for one, (sets, _) in zip(near, propose_near(slice_, scorer, 3, 5, vectors, [], near), strict=True):
        assert len(sets) == 5
        np.testing.assert_array_equal(sets, propose(slice_, scorer, 3, 5, vectors, [one])[0])


def test_a_set_of_five_grows_from_its_pairs():
    assert proposals(["".join(pair) for pair in combinations("abcde", 2)], 5) == ["abcde"]


def test_vague_concepts_relatives_and_two_problems_are_left_out():
    star = [f"x{letter}" for letter in "abcdv"]
    found = proposals(star, 2, vague="v", broader=["ab"], types={"c": "Task", "d": "Task"})
    assert set(found) == {"".join(pair) for pair in combinations("abcd", 2)} - {"ab", "cd"}


def test_what_was_done_with_a_narrower_concept_is_not_new():
    assert "bc" in proposals(["ac", "bx", "cx"], 2)
    assert "bc" not in proposals(["ac", "bx", "cx"], 2, broader=["ab"])


def test_a_whole_family_of_methods_is_not_proposed():
    papers = ["fx", "cx", *(f"{letter}x" for letter in "mnop")]
    assert "cf" in proposals(papers, 2, broader=["mf"])
    assert "cf" not in proposals(papers, 2, broader=["mf", "nf", "of", "pf"])


def test_near_synonyms_never_share_a_set():
    slice_ = make_slice([(2000, paper) for paper in ["ax", "bx", "cx"] * 3])
    units = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], dtype=np.float32)
    assert propose(slice_, popularity(slice_), 2, 10, lambda _: units)[0].tolist() == [[0, 2], [1, 2]]
