"""A few of the points of bench/faults/, and commands that run at once."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from subprocess import PIPE, Popen

import psutil
import pytest

from bench.faults import disturbing
from bench.faults.disturbing import Point, kill_command, kill_neo4j, press_ctrl_c
from bench.faults.states import state
from bench.faults.tagging import tagged_around_a_kill
from bench.faults.trials import Trial
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database
from ideagraph_cypher.errors import DatabaseError
from tests.corpora import make_papers, write_papers
from tests.planted import propose


def test_a_killed_trainer_leaves_nothing_half_written_and_commands_at_once_take_turns(workspace, cypher, tmp_path):
    trial = Trial("train", workspace.home, tmp_path, per_year=20)
    assert trial.strike(Point(kill_command, "hypotheses_list", 0)) == "exit -9, as before"

    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(trial.command, ["grow", "train", "predict"] * 2))
    assert [outcome.status for outcome in outcomes] == [0] * 6, [outcome.said for outcome in outcomes]
    assert any("Waiting for another command" in outcome.said for outcome in outcomes)
    assert cypher("RETURN COUNT { (:Run) }, COUNT { (:Paper) }, COUNT { ()-[:MENTIONS]->() }") == [(6, 160, 480)]
    assert len(list(workspace.models.iterdir())) == 1


def test_ctrl_c_ends_a_long_query_on_both_sides(workspace, cypher):
    def wait_for(count):
        deadline = time.monotonic() + 30
        while len(cypher("SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND'")) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a + b)"
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores the signal
    command = Popen([sys.executable, "-m", "ideagraph", "query", endless], stderr=PIPE, text=True, preexec_fn=heeding)
    try:
        wait_for(1)
        command.send_signal(signal.SIGINT)
        assert (command.communicate(timeout=30)[1].strip(), command.returncode) == ("Aborted!", 1)
    finally:
        command.kill()
    wait_for(0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a running process's files")
def test_a_server_that_could_not_write_its_log_adds_nothing_to_it_and_recovers(tmp_path):
    own = Workspace(tmp_path / "own")
    try:
        with own.connect() as (database, _):
            database.write("nodes_create", label="Paper", labels=[[]], rows=[{"id": "kept"}])
            [log] = own.server.home.glob("data/transactions/neo4j/neostore.transaction.db.*")
            [server] = disturbing.java_processes(own.home)
            usual, limit = server.rlimit(psutil.RLIMIT_FSIZE), log.stat().st_size + 100_000
            server.rlimit(psutil.RLIMIT_FSIZE, (limit, usual[1]))
            with pytest.raises(DatabaseError):
                database.write("nodes_create", label="Paper", labels=[[]], rows=[{"id": "lost", "title": "é" * 10**6}])
            server.rlimit(psutil.RLIMIT_FSIZE, usual)
        own.server.stop()
        assert log.stat().st_size == limit
        with closing(Database(own.server.start())) as database:
            assert database.query("MATCH (p:Paper) RETURN p.id AS id", {})[1] == [{"id": "kept"}]
    finally:
        own.server.stop()


def test_a_killed_load_tags_nothing_twice(workspace, tmp_path):
    before, after = tagged_around_a_kill(workspace.home, tmp_path)
    assert (len(before), len(after), set(before) & set(after)) == (256, 40, set())


def test_an_interrupted_restore_is_finished_and_a_killed_neo4j_gets_one_line(
    platform, workspace, tmp_path, monkeypatch
):
    platform.load(make_papers([2010], tagged=True))
    propose(workspace, "pair", [["beam search", "RANSAC"]], 2010)
    platform("db", "backup", tmp_path / "saved.zip")
    saved = state(workspace)
    grow = ["load", write_papers(tmp_path / "more.jsonl", make_papers([2011], tagged=True))]

    monkeypatch.delenv("NEO4J_URI")
    own = Workspace(tmp_path / "own")
    try:
        ended = disturbing.run(own.home, ["db", "restore", tmp_path / "saved.zip"], Point(press_ctrl_c, "Java", 0.2))
        assert (ended.status, ended.said.split()[-1], disturbing.java_processes(own.home)) == (1, "Aborted!", [])
        assert state(own) == saved

        ended = disturbing.run(own.home, grow, Point(kill_neo4j, "links_create", 0))
        assert ended.said.splitlines()[-1].startswith("Error: Neo4j does not answer")
        assert own.server.address() is None
    finally:
        own.server.stop()
