import json
import random
from itertools import islice

import pytest

from ideagraph.corpus import Corpus
from ideagraph_cypher.writing.difference import differences
from tests.corpora import make_papers, write_papers

COUNTS = ("read", "added", "merged", "filtered", "deleted", "rejected")


def paper(name, year, *concepts, **fields):
    given = [{"name": form, "type": kind, "sentences": [sentence]} for form, kind, sentence in concepts]
    return {"id": name, "title": f"On {name}", "year": year, "concepts": given} | fields


def counts(result):
    return tuple(result[name] for name in COUNTS)


def test_the_graph_holds_what_the_papers_say(platform, cypher):
    parsing, crf, svm = ("parsing", "Task", 1), ("CRF", "Method", 1), ("SVM", "Method", 2)
    platform.load(
        [
            paper(
                "a",
                2010,
                parsing,
                crf,
                svm,
                abstract="We use a CRF for parsing. An SVM follows.",
                authors=["Zoë Ash"],
                references=["b", "missing"],
            ),
            paper(
                "b", 2012, parsing, ("CRFs", "Method", 1), abstract="Parsing with CRFs.", authors=["Zoe Ash", "B. Elm"]
            ),
            paper("c", None, crf, svm, authors=["Zoë Ash"]),
        ]
    )
    assert set(cypher("MATCH (a)-[:WROTE]->(p) RETURN a.name, p.id")) == {
        ("Zoë Ash", "a"),
        ("Zoë Ash", "b"),
        ("Zoë Ash", "c"),
        ("B. Elm", "b"),
    }
    assert cypher("MATCH (a)-[:CITES]->(b) RETURN a.id, b.id") == [("a", "b")]
    assert set(cypher("MATCH (c:Concept:Method) RETURN c.name, c.papers, c.first_year")) == {
        ("CRF", 3, 2010),
        ("SVM", 2, 2010),
    }
    assert cypher("MATCH (c {name: 'CRF'}) RETURN c.aliases") == [(["CRF", "CRFs"],)]
    assert set(cypher("MATCH (a)-[r:CO_OCCURS]->(b) RETURN a.id, b.id, r.first_year, r.last_year, r.papers")) == {
        ("crf", "parsing", 2010, 2012, 2),
        ("crf", "svm", 2010, 2010, 2),
        ("parsing", "svm", 2010, 2010, 1),
    }
    assert cypher("MATCH (a:Task)-[r:SOLVED_BY]->(b:Method) RETURN a.id, b.id, r.years") == [
        ("parsing", "crf", [2010, 2012])
    ]


def test_loading_twice_changes_nothing(platform, graph):
    papers = make_papers(tagged=True)
    assert counts(platform.load(papers)) == (180, 180, 0, 0, 0, 0)
    before = graph()
    again = platform.load(papers)
    assert (counts(again), again["changes"], graph()) == ((180, 0, 180, 0, 0, 0), 0, before)
    assert "which held 180 papers" in platform.said


def test_order_and_batching_do_not_matter(platform, graph, cypher, workspace):
    papers = make_papers(range(2010, 2014))
    platform.load(papers, "--domain", "cs")
    whole = graph()
    cypher("MATCH (n) DETACH DELETE n")
    workspace.corpus_file.unlink()
    (workspace.cache / "tags.sqlite").unlink()
    random.Random(0).shuffle(papers)
    for at in range(3):
        platform.load(papers[at::3], "--domain", "cs", name=f"{at}.jsonl")
    assert graph() == whole


def test_a_revised_record_takes_its_old_links_with_it(platform, cypher):
    platform.load([paper("a", 2010, ("CRF", "Method", 1), ("SVM", "Method", 1), authors=["A"], venue="X")])
    platform.load([paper("a", 2011, ("CRF", "Task", 1))])
    assert cypher("MATCH (p:Paper) RETURN p.year, p.venue") == [(2011, None)]
    assert [(set(labels), name) for labels, name in cypher("MATCH (c:Concept) RETURN labels(c), c.name")] == [
        ({"Concept", "Task"}, "CRF")
    ]
    assert cypher("MATCH ()-[r]->() RETURN type(r)") == [("MENTIONS",)]


def test_a_bad_record_is_reported_with_its_line_and_the_rest_loads(platform, workspace, tmp_path):
    lines = [json.dumps(one) for one in make_papers(range(2015, 2017), 4, tagged=True)]
    lines[2] = lines[2][:40]
    file = tmp_path / "broken.jsonl"
    file.write_text("\n".join(lines))
    assert counts(platform("load", file, "--years", "2015")) == (8, 3, 0, 4, 0, 1)
    assert f"{file}, line 3: it is not valid JSON" in platform.said
    assert "line 3" in workspace.rejected_file.read_text()


def test_a_preset_knows_long_venue_names(platform, cypher):
    assert counts(platform.load(make_papers(range(2016, 2018), tagged=True), "--preset", "csd-cv")) == (
        40,
        10,
        0,
        30,
        0,
        0,
    )
    assert counts(platform.load(make_papers([2016], tagged=True), "--venues", "nowhere")) == (20, 0, 0, 20, 0, 0)
    assert "The commonest venues are" in platform.said
    assert cypher("MATCH (p:Paper) RETURN count(p)") == [(10,)]


def test_a_first_load_that_takes_nothing_leaves_a_usable_workspace(platform):
    assert platform.load(make_papers([2016]), "--years", "1990")["papers"] == 0
    assert platform.load(make_papers([2016], tagged=True))["papers"] == 20


def test_an_interrupted_load_is_noticed_and_finished(platform, graph, monkeypatch, tmp_path):
    file = write_papers(tmp_path / "papers.jsonl", make_papers(tagged=True))

    def half(held, wanted):
        yield from islice(differences(held, wanted), 5)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("ideagraph_cypher.writing.sync.differences", half)
        platform.error("load", file)
    assert "interrupted" in platform.error("train")
    platform("load")
    finished = graph()
    assert any("CO_OCCURS" in row for row in finished)
    assert platform("load", file)["changes"] == 0


def test_a_corpus_over_the_limit_is_refused_whole(platform, monkeypatch, tmp_path):
    monkeypatch.setattr("ideagraph.loading.MAX_RECORDS", 30)
    platform.load(make_papers([2010], tagged=True))
    more = write_papers(tmp_path / "more.jsonl", make_papers([2011], tagged=True))
    assert "40 records, over the limit of 30" in platform.error("load", more)
    assert [row["records"] for row in platform("sources")] == [20]


def test_text_stays_text(platform):
    title = "=cmd|' /C calc'!A0 \"}) DETACH DELETE n // [red]</script> $x \\ [2J"
    platform.load([paper("a", 2010, ("CRF", "Method", 1)) | {"title": title}])
    text = "MATCH (p:Paper {title: $title}) RETURN p.title AS title"
    assert platform("query", text, "--param", f"title={title}") == [{"title": title}]
    assert platform.text("query", text, "--param", f"title={title}", "--format", "csv").startswith("title\n\"'=cmd")
    table = platform.text("query", text, "--param", f"title={title}")
    assert "[red]</script>" in table
    assert "\x1b" not in platform.text("query", "RETURN $text", "--param", "text=\x1b[2J")


def test_an_export_loads_back_to_the_same_concepts(platform, cypher, workspace, tmp_path):
    platform.load(make_papers(range(2012, 2015)), "--domain", "cs")
    concepts = "MATCH (c:Concept) RETURN c.id, c.name, c.papers, c.vague, c:Task"
    links = "MATCH (a)-[r:MENTIONS|CO_OCCURS|SOLVED_BY|LISTED_WITH|BROADER]->(b) RETURN a.id, type(r), b.id, r.papers"
    before = set(cypher(concepts)), set(cypher(links))
    platform("export", tmp_path / "index.jsonl.xz", "--no-text")
    cypher("MATCH (n) DETACH DELETE n")
    workspace.corpus_file.unlink()
    platform("load", tmp_path / "index.jsonl.xz")
    assert (set(cypher(concepts)), set(cypher(links))) == before
    assert cypher("MATCH (p:Paper) RETURN count(p.title), count(p.abstract), COUNT { (:Author) }") == [(0, 0, 0)]


def test_the_first_load_picks_the_domain_and_the_workspace_keeps_it(platform, cypher, workspace):
    abstract = "Patients with {} were randomized to {} 20 mg daily or placebo for twelve weeks."
    trials = [("hypertension", "enalapril"), ("migraine", "sumatriptan"), ("depression", "fluoxetine")]
    papers = [
        {"id": drug, "title": f"A trial of {drug}", "abstract": abstract.format(disease, drug), "year": 2000}
        for disease, drug in trials
    ]
    platform.load(papers)
    assert "Domain: biomed" in platform.said
    assert set(cypher("MATCH (a:Disease)-[:TREATED_BY]->(b:Drug) RETURN a.name, b.name")) == set(trials)
    platform.load(make_papers([2001], 4), name="other.jsonl")
    assert Corpus.open(workspace.corpus_file).settings.domain == "biomed"
    platform("load", "--domain", "cs")
    assert "tagged again" in platform.said
    assert cypher("MATCH (c:Drug) RETURN count(c)") == [(0,)]


def test_a_term_list_adds_concepts_until_it_is_dropped(platform, cypher, tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("term,type\nresult,task\n")
    platform.load(make_papers([2010], 4), "--domain", "general", "--terms", terms)
    assert cypher("MATCH (c:Task) RETURN c.name, c.papers, c.vague") == [("results", 4, False)]
    platform("load", "--terms", "default")
    assert cypher("MATCH (c:Task) RETURN c") == []


def test_a_load_ends_with_a_health_report(platform):
    platform.load([*make_papers([2010, 2011], tagged=True), paper("undated", None)])
    for line in ("2010: 20, 2011: 20", "98% with an abstract", "too small", "too short", "1 papers have no year"):
        assert line in platform.said


@pytest.mark.parametrize(("content", "cause"), [("", "holds no papers"), ("Just some words.\n", "holds no papers")])
def test_a_file_without_papers_is_an_error(platform, tmp_path, content, cause):
    (tmp_path / "file").write_text(content)
    assert cause in platform.error("load", tmp_path / "file")


def test_a_paper_of_an_index_gains_its_text(platform, cypher):
    entry = {"name": "parsing", "type": "Task", "sentences": [0]}, {"name": "CRF", "type": "Method", "sentences": [0]}
    platform.load([{"id": "P19-1001", "year": 2019, "concepts": entry}], name="index.jsonl")
    assert "neither text nor stances" in platform.said
    assert cypher("MATCH (:Task)-[r]->(:Method) RETURN type(r)") == [("LISTED_WITH",)]
    [full] = make_papers([2019], 1)
    assert counts(platform.load([full | {"id": "P19-1001"}], "--domain", "cs")) == (1, 0, 1, 0, 0, 0)
    assert cypher("MATCH (p:Paper) RETURN p.id, p.abstract") == [("P19-1001", full["abstract"])]
    assert cypher("MATCH ()-[r:SOLVED_BY]->() RETURN r.paper_ids, r.sentences") == [(["P19-1001"] * 2, [0, 1])]


def test_unloading_leaves_the_graph_as_if_the_file_had_never_come(platform, graph, cypher, tmp_path):
    first = make_papers([2010], 4, tagged=True)
    platform.load([one | {"references": ["doi:10.5555/0.2011.0"]} for one in first])
    alone = graph()
    second = [one | {"id": f"a{at}"} for at, one in enumerate(first[:2] + make_papers([2011], 1, tagged=True))]
    assert counts(platform.load(second, name="second.jsonl")) == (3, 1, 2, 0, 0, 0)
    assert cypher("MATCH (p {id: 'a0'})-[:CITES]->(q) RETURN p.aliases, q.id") == [(["p-2010-0"], "a2")]
    assert [row["records"] for row in platform("sources")] == [4, 3]
    assert str(tmp_path / "second.jsonl") in platform.error("unload", "third")
    result = platform("unload", "second")
    assert (result["records"], result["removed"], graph()) == (3, 1, alone)
    assert (platform("unload", tmp_path)["papers"], graph(), platform("sources")) == (0, [], [])
