import hashlib
import json
import os
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler

import psutil
import pytest

from ideagraph_cypher.errors import DatabaseError
from ideagraph_cypher.server.distribution import fetch_jar
from ideagraph_cypher.server.local import ADMIN, LocalServer
from ideagraph_cypher.server.settings import free_ports
from tests.serving import serve


def test_the_server_is_private(host, driver):
    process = psutil.Process(json.loads((host.server.home / "server.json").read_text())["pid"])
    listening = [link.laddr.ip for link in process.net_connections() if link.status == psutil.CONN_LISTEN]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2
    assert stat.S_IMODE((host.home / "password").stat().st_mode) == 0o600
    assert host.server.address().password not in " ".join(process.cmdline())
    names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
    shown = driver.execute_query("SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN value", names=names)
    assert [record["value"] for record in shown.records] == ["false", "false"]


def test_starting_twice_gives_the_same_server(host):
    assert host.server.address() == host.server.start()


@pytest.mark.parametrize(
    "noted",
    ["", "\0\xff{", "[]", '{"pid": "x"}', json.dumps({"pid": os.getpid(), "ready": 1, "bolt": 1, "http": 2})],
    ids=["empty", "garbled", "a list", "no number", "of another process"],
)
def test_a_stale_process_id_is_not_taken_for_the_server(tmp_path, noted):
    (tmp_path / "server.json").write_text(noted, encoding="latin-1")
    server = LocalServer(tmp_path, tmp_path / "password")
    assert (server.address(), server.stop()) == (None, False)


def test_a_stray_admin_command_is_ended_and_others_wait_for_a_server_that_is_held(tmp_path):
    stray = subprocess.Popen([sys.executable, "-c", "input()", ADMIN], cwd=tmp_path, stdin=subprocess.PIPE)
    server, other = (LocalServer(tmp_path, tmp_path / "password") for _ in range(2))
    with stray, ThreadPoolExecutor() as pool, server.stopped():
        assert stray.poll() is not None
        waiting = pool.submit(other.stop)
        assert not wait([waiting], 0.3).done
    assert waiting.result() is False


def test_no_java_and_no_way_to_fetch_one_gets_one_line(tmp_path):
    with serve(BaseHTTPRequestHandler) as proxy:  # which refuses everything
        done = subprocess.run(
            [sys.executable, "-m", "ideagraph", "--home", tmp_path / "home", "db", "up"],
            env={"PYTHONPATH": os.pathsep.join(sys.path), "PATH": "", "HOME": str(tmp_path), "https_proxy": proxy},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: Neo4j needs Java 17 or 21")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("listening", [True, False])
def test_a_port_in_use_is_passed_over(listening):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        if listening:
            taken.listen()
        assert port not in free_ports(port)
    first, second = free_ports(port, port)
    assert first == port != second


def test_a_jar_is_used_only_if_its_checksum_is_right(tmp_path):
    (tmp_path / "remote/g/a/1").mkdir(parents=True)
    (tmp_path / "remote/g/a/1/a-1.jar").write_bytes(b"jar")
    (tmp_path / "cache/g/a/1").mkdir(parents=True)
    (tmp_path / "cache/g/a/1/a-1.jar").write_bytes(b"j")
    with serve(partial(SimpleHTTPRequestHandler, directory=tmp_path / "remote")) as url:
        assert fetch_jar("g:a:1", hashlib.sha256(b"jar").hexdigest(), tmp_path / "cache", url).read_bytes() == b"jar"
        with pytest.raises(DatabaseError, match="checksum"):
            fetch_jar("g:a:1", "0" * 64, tmp_path / "cache", url)
        with pytest.raises(DatabaseError, match="Could not download g:b:1"):
            fetch_jar("g:b:1", "0" * 64, tmp_path / "cache", url)
