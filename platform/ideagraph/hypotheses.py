"""Derives Hypothesis nodes, their links and their statuses from what runs proposed.

A proposal names its members by normalised name, and its own id is a hash of them. Proposals whose
members are today the same concepts are one Hypothesis. It goes by the id of the first of them, and
keeps the others' as aliases, so an id that was once shown always resolves.
"""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import pyarrow as pa

from ideagraph_cypher.connection import Database, Row, Run
from ideagraph_cypher.sync import Links, Nodes, Sync
from ideagraph_loaders.vocabulary.names import id_key
from ideagraph_models.years import last_complete_year

EVIDENCE_PER_PART = 2

_RUN = ["id", "model", "until", "horizon", "seed", "created"]
_HYPOTHESIS = ["id", "aliases", "kind", "statement", "score", "probability", "as_of", "horizon", "status", "dismissed"]
_PROPOSED = ["rank", "score", "probability", "members", "status"]

Paper = tuple[int, str]


@dataclass(frozen=True)
class _Member:
    """A concept with the year and id of its papers. One that the corpus no longer has is not `present`."""

    id: str
    name: str
    present: bool = False
    broader: frozenset[str] = frozenset()
    papers: frozenset[Paper] = field(default=frozenset(), compare=False)


def hypothesis_id(kind: str, members: list[str]) -> str:
    return f"h-{hashlib.sha256('|'.join([kind, *sorted(members)]).encode()).hexdigest()[:12]}"


def settle(database: Database, new_run: Row | None = None) -> None:
    """In one transaction, add a run if one is given and bring every hypothesis up to date.

    `new_run` has the `run` and its `proposals`, as the `proposals` query gives them.
    """

    def work(run: Run) -> None:
        if runs := run("proposals") + ([new_run] if new_run else []):
            Sync(run).apply(_parts(runs, _members(run, runs), _covered(run)))

    database.transaction(work, write=True)


def _covered(run: Run) -> int:
    years = {row["year"]: row["papers"] for row in run("years")}
    return last_complete_year(years) if years else 0


def _members(run: Run, runs: list[Row]) -> dict[str, _Member]:
    names = {name for one in runs for proposal in one["proposals"] for name in proposal["members"]}
    by_key: dict[str, _Member] = {}
    for row in run("members", keys=dict.fromkeys(map(id_key, names), True)):
        member = _Member(row["id"], row["name"], True, frozenset(row["broader"]), frozenset(map(tuple, row["papers"])))
        by_key |= dict.fromkeys(row["keys"], member)
    return {name: by_key.get(id_key(name), _Member(name, name)) for name in names}


def _parts(runs: list[Row], named: dict[str, _Member], covered: int) -> list[Nodes | Links]:
    ideas: dict[tuple[str, frozenset[_Member]], list[Row]] = defaultdict(list)
    for one in runs:
        for proposal in one["proposals"]:
            ideas[proposal["kind"], frozenset(named[name] for name in proposal["members"])].append(
                proposal | {"run": one["run"]}
            )

    hypotheses: list[Row] = []
    links: dict[str, list[Row]] = defaultdict(list)
    for (kind, members), proposals in ideas.items():
        ids = list(dict.fromkeys(hypothesis_id(kind, proposal["members"]) for proposal in proposals))
        together = _shared(members)
        for proposal in proposals:
            proposal["status"] = _status(proposal, members, together, covered)
            links["PROPOSED"].append(proposal | {"start": proposal["run"]["id"], "end": ids[0]})
        shown = next(proposal for proposal in proposals if proposal["run"] is proposals[-1]["run"])
        as_of, horizon = shown["run"]["until"], shown["run"]["horizon"]
        statement = " + ".join(sorted((member.name for member in members), key=str.casefold))
        dismissed = any(proposal["dismissed"] for proposal in proposals)
        hypotheses.append(
            shown
            | {
                "id": ids[0],
                "aliases": ids[1:],
                "statement": statement,
                "as_of": as_of,
                "horizon": horizon,
                "dismissed": dismissed,
            }
        )
        confirming = {
            paper for one in proposals if one["status"] == "confirmed" for paper in _within(together, one["run"])
        }
        ends = {
            "COMBINES": {member.id for member in members if member.present},
            "SUPPORTED_BY": _evidence(members, as_of),
            "CONFIRMED_BY": confirming,
        }
        for name, found in ends.items():
            links[name] += [{"start": ids[0], "end": end} for end in found]

    return [
        Nodes("Run", _table([one["run"] for one in runs], _RUN)),
        Nodes("Hypothesis", _table(hypotheses, _HYPOTHESIS)),
        Links("Run", "PROPOSED", "Hypothesis", _table(links["PROPOSED"], ["start", "end", *_PROPOSED]), key=["rank"]),
        *(
            Links("Hypothesis", name, end, _table(links[name], ["start", "end"]))
            for name, end in (("COMBINES", "Concept"), ("SUPPORTED_BY", "Paper"), ("CONFIRMED_BY", "Paper"))
        ),
    ]


def _status(proposal: Row, members: frozenset[_Member], together: frozenset[Paper], covered: int) -> str:
    run = proposal["run"]
    related = any(one.id in other.broader for one in members for other in members)
    if related or len(members) < len(proposal["members"]) or any(year <= run["until"] for year, _ in together):
        return "known"
    if _within(together, run):
        return "confirmed"
    return "expired" if covered >= run["until"] + run["horizon"] else "open"


def _within(papers: frozenset[Paper], run: Row) -> list[str]:
    return [paper for year, paper in papers if run["until"] < year <= run["until"] + run["horizon"]]


def _shared(members: Any) -> frozenset[Paper]:
    return frozenset.intersection(*sorted((member.papers for member in members), key=len))


def _evidence(members: frozenset[_Member], as_of: int) -> set[str]:
    """The latest papers up to `as_of` for each pair of members, and for each member that is in no such pair."""

    def latest(papers: frozenset[Paper]) -> list[Paper]:
        return sorted(paper for paper in papers if paper[0] <= as_of)[-EVIDENCE_PER_PART:]

    found = {paper for pair in combinations(members, 2) for paper in latest(_shared(pair))}
    found |= {paper for member in members if found.isdisjoint(member.papers) for paper in latest(member.papers)}
    return {paper for _, paper in found}


def _table(rows: list[Row], columns: list[str]) -> pa.Table:
    return pa.table({name: [row[name] for row in rows] for name in columns})
