import hashlib
import json
import os
import socket
import stat
from functools import partial
from http.server import SimpleHTTPRequestHandler

import psutil
import pytest

from ideagraph_cypher.errors import DatabaseError
from ideagraph_cypher.server.distribution import fetch_jar
from ideagraph_cypher.server.local import LocalServer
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


def test_a_stale_process_id_is_not_taken_for_the_server(tmp_path):
    (tmp_path / "server.json").write_text(json.dumps({"pid": os.getpid(), "ready": True, "bolt": 1, "http": 2}))
    server = LocalServer(tmp_path, tmp_path / "password")
    assert (server.address(), server.stop()) == (None, False)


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
