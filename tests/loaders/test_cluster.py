import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing

import numpy as np
import pytest

from ideagraph import tagging
from ideagraph.errors import UsageError
from ideagraph.tagging import with_mentions
from ideagraph_loaders.errors import InputError
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file
from ideagraph_loaders.settings import TRAINED, Settings
from ideagraph_loaders.tagging import records as tagging_records
from ideagraph_loaders.tagging.cache import Cache, cache_keys
from ideagraph_loaders.tagging.records import chunks, cleaned_texts, open_tagger
from tests.corpora import make_papers, write_papers

# Two nodes of one core each. They have no API server: it asks cloud metadata addresses, even with usage statistics off.
CLUSTER = """
import sys
from ray._private.node import Node
from ray.cluster_utils import Cluster

Node.start_api_server = lambda *_, **__: None
cluster = Cluster(enable_token_auth=False)
for _ in range(2):
    cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True, include_log_monitor=False)
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@pytest.fixture(scope="module", autouse=True)
def loopback():
    # Ray's sockets need a shorter path than pytest's folders have.
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(dir="/tmp") as folder:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray to the loopback address
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_MODE", "disabled")
        patch.setenv("RAY_TMPDIR", folder)
        yield


@pytest.fixture(scope="module")
def address(loopback, tmp_path_factory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd=tmp_path_factory.mktemp("nodes"), **pipes) as cluster:
        yield cluster.stdout.readline().strip()


@pytest.fixture
def records(tmp_path, monkeypatch):
    monkeypatch.setattr(tagging_records, "CHUNK", 4)
    return read_file(write_papers(tmp_path / "papers.jsonl", make_papers([2000], 30)), Filter()).records


def test_a_cluster_tags_like_one_machine_and_resumes_where_it_was_stopped(address, records, tmp_path, monkeypatch):
    from ideagraph_loaders.tagging.cluster import tag_on_cluster

    # The workers' folder is another, so this path leads them nowhere.
    monkeypatch.chdir(tmp_path)
    shutil.copy(TRAINED / "cs-fast.safetensors", "mine.safetensors")
    settings, rows = Settings("cs", "mine.safetensors", {"we": "Topic"}), np.arange(1, records.num_rows)
    cache = Cache(tmp_path / "cluster" / "tags.sqlite")
    texts = [text.text for chunk in chunks(records, rows) for text in cleaned_texts(chunk)]
    keys = cache_keys(open_tagger(Settings("cs", settings.tagger), "cpu").name, texts)

    def interrupt(_count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tag_on_cluster(records, rows, settings, address=address, device="auto", cache=cache.file, advance=interrupt)
    finished = cache.read(keys)
    assert len(finished) == 4

    # A wrong entry shows in the result only if its paper is not tagged again.
    marked = {next(iter(finished)): '[[0, 3, "Drug"]]'}
    cache.write(marked)
    Cache(tmp_path / "alone" / "tags.sqlite").write(marked)
    tagged = with_mentions(records, rows, settings, cache.file.parent, "auto", address)
    assert tagged.equals(with_mentions(records, rows, settings, tmp_path / "alone", "cpu"))
    assert {"Drug", "Method", "Topic"} <= {one["type"] for row in tagged["mentions"].to_pylist()[1:] for one in row}
    assert cache.read(keys).keys() == set(keys)


def test_the_command_loads_the_same_graph_with_a_cluster(address, platform, graph, workspace):
    papers = make_papers([2000], 10)
    assert platform.load(papers, "--domain", "cs", "--tagger", "fast", "--ray", address)["concepts"] > 0
    with_cluster = graph()
    platform("unload", "papers")
    shutil.rmtree(workspace.cache)
    platform.load(papers)
    assert graph() == with_cluster


def test_a_worker_with_other_code_is_refused(address, records, tmp_path, monkeypatch):
    monkeypatch.setattr("ideagraph_loaders.tagging.cluster._code", lambda: "other")
    with pytest.raises(InputError, match=r"^Tagging failed on .* has another version of Ideagraph[^\n]*$"):
        with_mentions(records, np.arange(2), Settings("general"), tmp_path, "cpu", address)


@pytest.mark.parametrize("given", ["127.0.0.1:{port}", "local", "127.0.0.1:port", "http://127.0.0.1:{port}"])
def test_a_wrong_address_gets_one_line(records, tmp_path, given):
    with closing(socket.socket()) as unheard:
        unheard.bind(("127.0.0.1", 0))
        given = given.format(port=unheard.getsockname()[1])
        with pytest.raises(InputError, match=rf"^No Ray cluster answers at {given}: [^\n]*$"):
            with_mentions(records, np.arange(2), Settings("general"), tmp_path, "cpu", given)


def test_the_missing_extra_is_named(records, tmp_path, monkeypatch):
    monkeypatch.setattr(tagging, "find_spec", lambda _: None)
    with pytest.raises(UsageError, match=r"ideagraph\[ray\]"):
        with_mentions(records, np.arange(2), Settings("general"), tmp_path, "cpu", "127.0.0.1:1")
