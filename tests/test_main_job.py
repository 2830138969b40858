"""The main job as users run it: through make and the installed command, in processes of their own."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from ideagraph.workspace import Workspace
from tests.corpora import make_papers, write_papers

ROOT = Path(__file__).parents[1]
PLATFORM = Path(sys.executable).with_name("platform")


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def own_server(tmp_path, monkeypatch):
    monkeypatch.setenv("IDEAGRAPH_HOME", str(tmp_path / "home"))
    yield
    run(PLATFORM, "db", "down")
    assert Workspace().server.address() is None


@pytest.fixture
def wheel(tmp_path):
    """Installed in an environment that has only what it declares."""
    uv = ROOT / ".tools/bin/uv"
    run(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path)
    [file] = tmp_path.glob("*.whl")
    run(uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv")
    run(uv, "pip", "install", "--quiet", "--python", tmp_path / "venv", "--constraints", "requirements.txt", file)
    yield file
    shutil.rmtree(tmp_path / "venv")


def test_from_a_dblp_file_to_a_login_for_browser(own_server, wheel, tmp_path, monkeypatch):
    """make loads the file, and the wheel does the rest outside the checkout."""

    def platform(*arguments):
        return json.loads(run(tmp_path / "venv/bin/platform", *arguments, "--format", "json", cwd=tmp_path).stdout)

    file, papers = tmp_path / "dblp's v10.zip", make_papers(range(2010, 2016), per_year=30, tagged=True)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write_papers(tmp_path / "ref.json", papers), "dblp-ref/dblp-ref-0.json")
    assert "Next: .venv/bin/platform train" in run("make", "load-dblp", f"FILE={file}").stderr

    # A fresh environment has no bytecode, and each command would compile torch anew.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    untagged = write_papers(tmp_path / "more.jsonl", make_papers([2016], seed=1))
    assert platform("load", untagged, "--domain", "cs")["added"] == 20
    platform("train", "cp-gnn", "--set", "epochs=3")
    assert len(platform("ideas")) == 20
    assert urlopen(platform("browse", "--no-open")["browser"]).status == 200

    sizes = {entry.filename: entry.file_size for entry in zipfile.ZipFile(wheel).infolist()}
    assert 0 < sizes["ideagraph/data/nlp-index.jsonl.xz"] <= 2_000_000
    for domain in ("cs", "biomed"):
        assert 0 < sum(size for name, size in sizes.items() if f"/trained/{domain}" in name) <= 12_000_000
    assert {"ideagraph/report/templates/page.js", "ideagraph/py.typed"} <= sizes.keys()


def test_a_real_dblp_sample_is_accounted_for(test_data, workspace):
    file = test_data / "formats/aminer-v10/dblp-ref-1k.json"
    printed = run("make", "--silent", "load-dblp", f"FILE={file}", "PRESET=csd-cv").stdout
    assert printed.split()[:12] == "read 1000 added 3 merged 0 filtered 997 deleted 0 rejected 0".split()
