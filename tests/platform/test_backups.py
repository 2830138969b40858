import json
import stat
import zipfile

import pytest

from ideagraph import Ideagraph
from ideagraph.backups.archives import CONTENTS, check_archive, write_archive
from ideagraph.errors import UsageError
from tests.corpora import make_papers
from tests.planted import propose

PAPERS = make_papers([2010, 2011], tagged=True)
PAIRS = [["beam search", "RANSAC"], ["AdaBoost", "graph cuts"], ["self-training", "sparse coding"]]


def files(home):
    kept = [*home.glob("c*.*"), *home.glob("models/*/*")]
    return {path.relative_to(home): path.read_bytes() for path in kept}


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name, content in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, content)
    return target


def test_a_backup_holds_the_whole_workspace(platform, workspace, host, graph, cypher, tmp_path):
    platform.load(PAPERS)
    platform("concepts", "merge", "object detection", "face recognition")
    api, (run, [first]) = Ideagraph(), propose(workspace, "pair", PAIRS[:1], 2010)
    api.dismiss(first, note="tried in 2009")
    api.delete_run(run)
    api.annotate(propose(workspace, "pair", PAIRS[1:], 2010)[1][0], "worth a try: β")
    (tmp_path / "known.csv").write_text("self-training,sparse coding\n")
    api.known(tmp_path / "known.csv")
    (workspace.models / "1-lp").mkdir(parents=True)
    (workspace.models / "1-lp" / "training.json").write_text("{}")
    before, kept, file = graph(), files(workspace.home), tmp_path / "saved.zip"
    assert all(f'["{label}"]' in "".join(before) for label in ("Run", "Hypothesis", "Withdrawn", "KnownPair"))

    totals = platform("db", "backup", file)
    assert (totals["papers"], totals["runs"], totals["models"]) == (40, 1, 1)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with zipfile.ZipFile(file) as archive:
        assert not any(host.server.address().password.encode() in archive.read(name) for name in archive.namelist())

    platform.load(make_papers([2012], tagged=True), name="later.jsonl")
    propose(workspace, "pair", PAIRS, 2011)
    (workspace.models / "2-cp-gnn").mkdir()
    (workspace.models / "2-cp-gnn" / "training.json").write_text("{}")
    assert "--force" in platform.error("db", "restore", file)
    assert platform("db", "status")["papers"] == 60
    assert api.restore(file, force=True) == totals
    assert (graph(), files(workspace.home)) == (before, kept)

    cypher("MATCH (n) DETACH DELETE n")
    assert platform("db", "restore", file, "--home", tmp_path / "new") == totals
    assert (graph(), files(tmp_path / "new")) == (before, kept)


def test_what_is_refused_changes_nothing(platform, workspace, graph, cypher, tmp_path):
    platform.load(PAPERS)
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    Ideagraph().backup(good)
    assert "is no backup" in platform.error("db", "backup", tmp_path / "papers.jsonl")
    assert "another workspace" in platform.error("db", "backup", bad, "--home", tmp_path / "reader")
    before, kept = graph(), files(workspace.home)

    def listing(name, format_=1):
        contents = json.dumps({"format": format_, "files": ["history.json", "corpus.parquet", name]})
        return lambda members: members | {CONTENTS: contents, name: "text"}

    for change, words in [
        (listing("rejected.txt", 99), "newer Ideagraph"),
        (listing("models/../../outside"), "no file of a workspace"),
        (listing("server.env"), "no file of a workspace"),
        (lambda members: members | {"corpus.parquet": "no table"}, "damaged"),
        (lambda members: {CONTENTS: members[CONTENTS]}, "is missing"),
    ]:
        assert words in platform.error("db", "restore", "--force", rewritten(good, bad, change))
        assert platform.said.count("\n") == 1
    assert (graph(), files(workspace.home)) == (before, kept)
    assert not list(workspace.home.glob("restoring*"))

    cypher("MATCH (s:Ideagraph) SET s.corpus = 'of a third workspace'")
    assert "not replaced" in platform.error("db", "restore", "--force", good)


def test_no_damaged_byte_and_no_cut_gets_past_the_check(tmp_path):
    (tmp_path / "corpus.parquet").write_bytes(b"the corpus")
    write_archive(file := tmp_path / "saved.zip", tmp_path, [tmp_path / "corpus.parquet"], {"Run": []})
    whole, names = file.read_bytes(), check_archive(file)
    for at in range(len(whole)):
        file.write_bytes(whole[:at])
        with pytest.raises(UsageError, match="damaged"):
            check_archive(file)
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            check_archive(file)
        except UsageError:
            continue
        with zipfile.ZipFile(file) as archive:  # the byte was of a date, or the like
            assert [archive.read(name) for name in names] == [b'{"Run": []}', b"the corpus"]
