import socket
from pathlib import Path

import pytest

from ideagraph import corpus
from ideagraph.errors import UsageError
from tests.corpora import make_papers, write_papers

PAPERS = make_papers([2010], tagged=True)


def test_a_server_with_other_data_is_refused_unless_the_user_says_so(platform, cypher, tmp_path):
    cypher("CREATE (:Movie {id: 'm'})-[:CITES]->(:Movie {id: 'n'})")
    assert "--allow-other-data" in platform.error("load", write_papers(tmp_path / "papers.jsonl", PAPERS))
    assert cypher("MATCH (n) RETURN count(n)") == [(2,)]
    platform.load(PAPERS, "--allow-other-data")
    platform.load(PAPERS)
    assert cypher("MATCH (:Movie)-[r]->(:Movie) RETURN count(r)") == [(1,)]


def test_another_tools_papers_are_never_replaced(platform, cypher, tmp_path):
    cypher("CREATE (:Paper {id: 'theirs'})")
    assert "Paper nodes" in platform.error(
        "load", write_papers(tmp_path / "papers.jsonl", PAPERS), "--allow-other-data"
    )
    assert cypher("MATCH (n) RETURN n.id") == [("theirs",)]


def test_another_workspace_may_read_the_graph_but_not_replace_it(platform, graph, tmp_path):
    platform.load(PAPERS)
    before = graph()
    assert "another workspace" in platform.error("load", tmp_path / "papers.jsonl", "--home", tmp_path / "other")
    assert platform("--home", tmp_path / "other", "query", "papers-per-year")[0]["papers"] == 20
    assert graph() == before


def test_newer_formats_are_refused(platform, cypher, workspace, monkeypatch):
    platform.load(PAPERS)
    cypher("MATCH (s:Ideagraph) SET s.format = 99")
    assert "newer Ideagraph" in platform.error("ideas")
    monkeypatch.setattr(corpus, "FORMAT", 0)
    with pytest.raises(UsageError, match="newer Ideagraph"):
        corpus.Corpus.open(workspace.corpus_file)


def test_a_workspace_of_a_newer_format_is_refused_untouched(platform, tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "format").write_text("99\n")
    papers = write_papers(tmp_path / "papers.jsonl", PAPERS)
    for command in (["db", "up"], ["load", papers], ["train", "lp"], ["ideas"], ["query", "RETURN 1"]):
        assert "newer Ideagraph" in platform.error("--home", home, *command)
    assert [path.name for path in home.iterdir()] == ["format"]


def test_a_full_disk_gets_one_line_and_keeps_the_corpus(platform, workspace, tmp_path):
    if not Path("/dev/full").exists():
        pytest.skip("There is no /dev/full")
    platform.load(PAPERS)
    kept = workspace.corpus_file.read_bytes()
    workspace.corpus_file.with_suffix(".partial").symlink_to("/dev/full")
    said = platform.error("load", write_papers(tmp_path / "more.jsonl", make_papers([2011], tagged=True)))
    assert said.splitlines()[-1].startswith("Error: The disk is full")
    assert workspace.corpus_file.read_bytes() == kept


def test_a_reader_that_a_load_overtakes_says_so(platform, workspace):
    platform.load(PAPERS)
    with workspace.graph() as database:
        platform.load(make_papers([2011], tagged=True))
        with pytest.raises(UsageError, match="A load changed the graph"):
            database.read("counts")


def test_an_index_that_a_cut_off_constraint_left_does_not_block_a_load(platform, cypher):
    cypher("DROP CONSTRAINT paper_id IF EXISTS")
    cypher("CREATE INDEX paper_id FOR (n:Paper) ON (n.id)")
    platform.load(PAPERS)
    assert cypher("SHOW CONSTRAINTS YIELD name WHERE name = 'paper_id'") == [("paper_id",)]


def test_a_wrong_password_gets_one_line(platform, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not the one")
    assert "refused the password" in platform.error("db", "status")
    assert platform.said.count("\n") == 1


def test_a_server_that_is_down_gets_one_line(platform, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{unused.getsockname()[1]}")
        assert "does not answer" in platform.error("db", "status")
    assert platform.said.count("\n") == 1


def test_browse_gives_the_login_and_a_tunnel_for_both_ports(platform, host, monkeypatch):
    monkeypatch.delenv("NEO4J_URI")
    monkeypatch.setenv("SSH_CONNECTION", "yes")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    shown, address = platform("browse", "--home", host.home), host.server.address()
    assert shown["password"] == address.password
    assert shown["browser"].startswith(address.http_url)
    for url in (address.http_url, address.bolt_url):
        assert "-L {0}:localhost:{0}".format(url.rsplit(":", 1)[1]) in shown["tunnel"]


def test_an_empty_folder_starts_no_server(platform, workspace, monkeypatch):
    monkeypatch.delenv("NEO4J_URI")
    assert platform("db", "status")["running"] is False
    assert "holds no papers yet" in platform.error("ideas")
    assert not workspace.home.exists()
