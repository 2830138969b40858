from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

from ideagraph_models.errors import ModelError
from ideagraph_models.model import Model, NoSettings, Resources
from ideagraph_models.registry import make_model
from ideagraph_models.solutions.documents import documents
from ideagraph_models.solutions.rivals import RIVALS
from ideagraph_models.solutions.searching import propose_solutions
from ideagraph_models.solutions.space import Space
from ideagraph_models.text import text_vectors
from tests.corpora import AREA_OF
from tests.models.slices import DEVICES, QUICK, make_slice, planted_slice

PAST = planted_slice().cut(2013)
TYPES = {"P": "Disease", "Q": "Disease", "T": "Task", "m": "Method"} | dict.fromkeys("abcdefg", "Drug")


class Given(Model):
    fit = None

    def __init__(self, score, device="cpu"):
        super().__init__(NoSettings(), Resources(device))
        self._score = score

    def scorer(self, slice_):
        return self._score


def unrelated(names):
    return np.eye(len(names), dtype=np.float32)


def ideas(stated, size=2, search=None, named=(), broader=()):
    slice_ = make_slice([(2000, name) for name in [*TYPES] * 3] + stated, TYPES, broader=broader)
    rows = [slice_.concepts["name"].to_pylist().index(name) for name in named]
    sets, _ = propose_solutions(slice_, Given(lambda sets: sets.sum(axis=1)), size, 500, unrelated, rows, search)
    return ["".join([*slice_.names(row[:1]), *sorted(slice_.names(row[1:]))]) for row in sets]


STATED = [
    (2000, "P" + drug, ("P", drug, stance))
    for drug, stance in zip("abcd", ("solves", "induced", "negated", "listed"), strict=True)
]


@pytest.mark.parametrize("search", ["nominees", "every", "ga", "random"])
def test_each_search_finds_all_that_is_new_and_well_typed_and_no_more(search):
    assert sorted(ideas(STATED, search=search)) == ["Pe", "Pf", "Pg", *(f"Q{drug}" for drug in "abcdefg"), "Tm"]


def test_a_class_shares_its_harms_with_its_drugs_and_is_known_by_them():
    assert ideas(STATED, named="P", broader=["eb", "af"]) == ["Pg"]


def test_the_problems_for_a_solution():
    assert ideas(STATED, named="b") == ["Qb"]


def test_several_solutions_may_hold_a_known_one_but_no_harm():
    assert sorted(ideas([*STATED, (2000, "Pef")], 3, named="P")) == ["Pae", "Paf", "Pag", "Peg", "Pfg"]
    assert sorted(ideas(STATED, 3, named="Pe")) == ["Pae", "Pef", "Peg"]


def test_what_cannot_be_searched_is_said_plainly():
    with pytest.raises(ModelError, match="one Task or Disease"):
        ideas(STATED, 3, named="PQ")
    with pytest.raises(ModelError, match="too many to list"):
        ideas(STATED, 3, search="every")
    with pytest.raises(ModelError, match="nothing to learn solutions from"):
        ideas(STATED[1:])


@pytest.mark.parametrize("device", DEVICES)
def test_evolution_beats_random_search_where_the_space_is_large(device):
    methods = [f"m{at:03}" for at in range(300)]
    papers = [(2000, [name]) for name in [*methods, "T"] * 3] + [(2000, ["T", "m000"], ("T", "m000", "solves"))]
    slice_ = make_slice(papers, {"T": "Task"})
    model = Given(lambda sets: sets.sum(axis=1).astype(np.float32), device)

    def found(search, seed=0):
        return propose_solutions(slice_, model, 6, 20, unrelated, search=search, seed=seed)

    sets, scores = found("ga")
    assert scores[-1] > found("random")[1][0]
    assert len({frozenset(row) for row in sets}) == 20
    np.testing.assert_array_equal(found("ga")[0], sets)


@pytest.mark.parametrize("name", ["kgega", "tega", "jega"])
def test_the_papers_preset_yields_new_triples(name, resources):
    settings = {key: value for key, value in QUICK[name].items() if key != "population"}
    model = make_model(name, settings | {"mutation": 0.2}, resources, "paper")
    model.fit(PAST, 0, 3)
    vectors = partial(text_vectors, cache=resources.cache)
    sets, _ = propose_solutions(PAST, model, 2, 50, vectors)
    assert len(sets)
    assert Space(PAST, vectors).allowed(sets).all()


def test_text_names_a_solution_that_is_in_no_triple(resources):
    [row] = np.flatnonzero(np.asarray(PAST.concepts["name"]) == "RANSAC")
    slice_ = replace(PAST, relations=PAST.relations.filter(np.asarray(PAST.relations["solution"]) != row))
    model = make_model("tega", QUICK["tega"], resources)
    model.fit(slice_, 0, 3)
    sets, _ = propose_solutions(slice_, model, 2, 4, unrelated, [row])
    assert [AREA_OF[name] for name in PAST.names(sets[:, 0])].count(AREA_OF["RANSAC"]) >= 2


def test_points_are_found_again_after_a_concept_is_renamed(resources):
    model = make_model("kgega", QUICK["kgega"], resources)
    model.fit(PAST, 0, 3)
    names = PAST.concepts["name"].to_pylist()
    renamed = replace(
        PAST,
        concepts=PAST.concepts.set_column(1, "name", pa.array([f"new {name}" for name in names])),
        aliases=pa.table({"aliases": [[name] for name in names]}),
    )
    pairs = next(Space(PAST, None).every_pair())
    np.testing.assert_array_equal(model.solver(renamed)(pairs), model.solver(PAST)(pairs))


@pytest.mark.parametrize("name", list(RIVALS))
def test_each_rival_prefers_the_planted_area(name, resources):
    kind = RIVALS[name]
    quick = {key: value for key, value in QUICK["kgega"].items() if hasattr(kind.Settings, key)}
    model = kind(kind.Settings(**quick), resources)
    model.fit(PAST, 0, 3)
    pairs = next(Space(PAST, None).every_pair())
    scores = model.solver(PAST)(pairs)
    alike = np.array([len({AREA_OF[name] for name in PAST.names(row)}) == 1 for row in pairs])
    assert np.median(scores[alike]) > np.quantile(scores[~alike], 0.6)


def test_a_concept_is_one_word_where_its_paper_mentions_it():
    slice_ = replace(
        make_slice([(2000, ["beam search", "IS"]), (2000, ["beam search"])]),
        texts=pa.table({"text": ["Beam-Search, or beam decoding", "It is new"]}),
        aliases=pa.table({"aliases": [[], ["beam decoding"]]}),
        further_texts=["This is beam search."],
    )
    assert documents(slice_, np.arange(2)) == [
        ["#beam search", "or", "#beam search", "#IS"],
        ["it", "is", "new", "#beam search"],
        ["this", "is", "#beam search"],
    ]
