"""The whole job on 100,000 and on 1,000,000 generated papers. It writes its table of docs/speed.md."""

from pathlib import Path

from commands import Cost, empty_workspace, measure
from generating import write_corpus
from speed import publish

SIZES = (100_000, 1_000_000)
FIRST, MORE = "`load` into an empty workspace", "`load` of 1% more"


def costs(papers: int) -> dict[str, Cost]:
    with empty_workspace() as workspace:
        first, more = (Path(workspace.home.parent, name) for name in ("first.jsonl", "more.jsonl"))
        write_corpus(first, more, papers)
        found = {FIRST: measure(workspace, "load", first), MORE: measure(workspace, "load", more)}
        for command in ("train cp-gnn", "train forecast", "predict --top 1000", "ideas", "query rising-concepts"):
            found[f"`{command}`"] = measure(workspace, *command.split())
        return found


def table(small: dict[str, Cost], large: dict[str, Cost]) -> str:
    rows = [["Command", *(f"{size:,} papers" for size in SIZES), "Times as long"], ["---"] * 4]
    for name in small:
        cells = (f"{one[name].seconds:.1f} s, {one[name].gigabytes:.1f} GB" for one in (small, large))
        rows.append([name, *cells, f"{large[name].seconds / small[name].seconds:.1f}"])
    gains = (f"{one[FIRST].seconds / one[MORE].seconds:.1f}" for one in (small, large))
    rows.append(["The first load over the second (target: 4 at a million)", *gains, ""])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    publish("scale", table(*map(costs, SIZES)))
