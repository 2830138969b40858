"""Times the named queries and the commands that show ideas, warm, in a workspace with a trained model and a run.

Each line has the median time and the least, which other work disturbs less. `--queries` leaves out the commands.
The examples are of the nlp corpus. The runs that it computes on demand are deleted again.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ideagraph import Ideagraph
from ideagraph_cypher.queries import named_queries

BUSY_AUTHOR = "MATCH (a:Author) RETURN a.name AS name ORDER BY COUNT { (a)-[:WROTE]->() } DESC, name SKIP 100 LIMIT 1"
LATEST_PAPERS = """MATCH (p:Paper) WHERE p.abstract IS NOT NULL
    RETURN p.title AS title, p.abstract AS abstract, p.year AS year ORDER BY year DESC, p.id LIMIT 20"""


def timed(name: str, work: Callable[[], object], times: int, warm: int) -> None:
    seconds = []
    for _ in range(warm + times):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{name:<32} {statistics.median(seconds[warm:]):7.3f} s {min(seconds[warm:]):7.3f} s", flush=True)


def command(name: str, *arguments: str, times: int = 3) -> None:
    run = partial(subprocess.run, [sys.executable, "-m", "ideagraph", *arguments], check=True, capture_output=True)
    timed(name, run, times, 1)


graph = Ideagraph()
top, before = graph.ideas().iloc[0], set(graph.runs()["id"])
with graph.workspace.graph() as database:
    for name, query in named_queries().items():
        values = query.examples | {key: top["id"] for key in query.examples if key == "id"}
        values |= {"concept": top["concepts"][0]} if name == "ideas-about" else {}
        run_query = partial(database.query, query.text, values)
        timed(f"{name} ({len(run_query()[1])} rows)", run_query, 11, 5)

if "--queries" not in sys.argv:
    command("ideas", "ideas")
    command("ideas --about, stored", "ideas", "--about", top["concepts"][0])
    command("explain, stored", "explain", top["id"])
    command("explain, typed", "explain", "beam search", "active learning", "dependency parsing")
    command("ideas --about, computed", "ideas", "--about", "beam search", "--fresh")
    command("solutions, computed", "ideas", "--about", "machine translation", "--kind", "solution", "--fresh")
    for author in graph.query(BUSY_AUTHOR)["name"]:
        command("ideas --author, computed", "ideas", "--author", author, "--fresh")
    with TemporaryDirectory() as folder:
        own = Path(folder, "own.csv")
        graph.query(LATEST_PAPERS).to_csv(own, index=False)
        command("ideas --papers, computed", "ideas", "--papers", str(own), "--fresh")
        command("report", "report", str(Path(folder, "report.html")), "--no-backtest", times=1)
    for run in set(graph.runs()["id"]) - before:
        graph.delete_run(run)
