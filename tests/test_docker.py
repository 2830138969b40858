"""What can be checked of docker/ without a Docker engine."""

import os
import re
import stat
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import yaml
from dotenv import dotenv_values

from ideagraph.workspace import Workspace
from ideagraph_cypher.server.settings import settings

ROOT = Path(__file__).parents[1]
COMPOSE = (ROOT / "docker/compose.yaml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


def test_compose_publishes_on_loopback_only():
    assert [port.split(":")[0] for service in SERVICES.values() for port in service.get("ports", [])] == [
        "127.0.0.1"
    ] * 2


def test_neo4j_knows_each_setting_and_is_as_silent_as_the_local_server(driver):
    known = {record["name"] for record in driver.execute_query("SHOW SETTINGS YIELD name").records}
    given = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): re.sub(r"\$\{\w+:-(\w+)\}", r"\1", value)
        for name, value in SERVICES["neo4j"]["environment"].items()
        if name != "NEO4J_AUTH"
    }
    assert given.keys() <= known
    for name, value in settings(7687, 7474).items():
        if name.startswith(("dbms.", "client.")):
            assert given[name] == value


def test_the_image_copies_every_package():
    copied = re.findall(r"(?m)^COPY (.+) \S+$", (ROOT / "docker/Dockerfile").read_text())
    sources = {name for line in copied for name in line.split()}
    assert {"platform", "loaders", "models", "cypher", "requirements.txt"} <= sources
    assert all((ROOT / name).exists() for name in sources)


def test_the_host_uses_the_server_that_compose_is_configured_for(host, cypher, tmp_path):
    """The session's server stands where compose's would: on those ports, with that password."""
    address, workspace = host.server.address(), Workspace(tmp_path)
    (tmp_path / "password").write_text(address.password)
    environment = os.environ | {"IDEAGRAPH_HOME": str(tmp_path), "BOLT_PORT": str(urlsplit(address.bolt_url).port)}
    subprocess.run([ROOT / "docker/configure.sh"], env=environment, check=True)

    assert stat.S_IMODE((tmp_path / "server.env").stat().st_mode) == 0o600
    assert set(re.findall(r"\$\{(\w+):\?", COMPOSE)) <= dotenv_values(tmp_path / "server.env").keys()
    with workspace.connect() as (database, _):
        assert database.address.bolt_url == address.bolt_url
    assert not workspace.server.home.exists()
