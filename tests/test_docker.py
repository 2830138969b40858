"""What can be checked of docker/ without a Docker engine."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import requests
import yaml
from dotenv import dotenv_values

from ideagraph.workspace import Workspace
from ideagraph_cypher.guide import guide, style
from ideagraph_cypher.guide_server import guide_server
from ideagraph_cypher.server.settings import settings

ROOT = Path(__file__).parents[1]
COMPOSE = (ROOT / "docker/compose.yaml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


def test_compose_publishes_on_loopback_only():
    assert [port.split(":")[0] for service in SERVICES.values() for port in service.get("ports", [])] == [
        "127.0.0.1"
    ] * 3


def test_neo4j_knows_each_setting_and_is_as_silent_as_the_local_server(driver):
    known = {record["name"] for record in driver.execute_query("SHOW SETTINGS YIELD name").records}
    given = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): re.sub(r"\$\{\w+:-(\w+)\}", r"\1", value)
        for name, value in SERVICES["neo4j"]["environment"].items()
        if name != "NEO4J_AUTH"
    }
    assert given.keys() <= known | settings(7687, 7474).keys()  # Neo4j does not show its internal settings
    for name, value in settings(7687, 7474).items():
        if name.startswith(("dbms.", "client.", "internal.dbms.cypher", "internal.dbms.tx_log")):
            assert given[name].removesuffix(" http://localhost:7475") == value


def test_the_guide_is_served_to_browser_and_nothing_else_is():
    *_, module, _, port, origin = SERVICES["guide"]["command"]
    assert module == guide_server.__module__
    assert f":-{port}}}/ideagraph.html" in SERVICES["neo4j"]["environment"]["NEO4J_browser_post__connect__cmd"]
    with guide_server("127.0.0.1", 0, origin) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        page, other = (requests.get(f"http://127.0.0.1:{server.server_port}/{name}") for name in ("ideagraph.html", ""))
        server.shutdown()
    assert (page.text, page.headers["Access-Control-Allow-Origin"], other.status_code) == (guide(), origin, 404)
    # The service's image has nothing installed.
    subprocess.run(
        [sys.executable, "-I", "-S", "-c", f"import sys; sys.path.append('.'); import {module}"],
        cwd=ROOT / "cypher",
        check=True,
    )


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
    assert json.loads(dotenv_values(tmp_path / "server.env")["BROWSER_STYLE"]) == json.loads(style())
    with workspace.connect() as (database, _):
        assert database.address.bolt_url == address.bolt_url
    assert not workspace.server.home.exists()
