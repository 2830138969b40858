"""How well names are grouped, beside the first paper's rule.

The pairs of name_pairs.tsv are model-labelled. They are judged within their corpus, whose papers
define the acronyms.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
from corpora import DATA, tagged

from ideagraph_loaders.cleaning import clean
from ideagraph_loaders.records import RECORDS
from ideagraph_loaders.settings import GROUPINGS, Settings
from ideagraph_loaders.tagging.labelled import read_labelled
from ideagraph_loaders.tagging.mentions import describe
from ideagraph_loaders.vocabulary.grouped import group_mentions

DOMAINS = {"nlp": "cs", "cv": "cs", "drug-reviews": "biomed"}


def one_paper_each(names: list[str], kind: str) -> pa.Table:
    return pa.Table.from_pylist([{"mentions": [{"form": name, "type": kind}]} for name in names], RECORDS)


def report(label: str, right: int, said: int, true: int) -> None:
    print(f"{label}: precision {right / said:.3f} ({right}/{said}), recall {right / true:.3f} ({right}/{true})")


def labelled_pairs() -> None:
    with Path(__file__).with_name("name_pairs.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    outcomes: dict[str, Counter[tuple[bool, bool]]] = {grouping: Counter() for grouping in GROUPINGS}
    for corpus, domain in DOMAINS.items():
        own = [pair for pair in pairs if pair["corpus"] == corpus]
        asked = one_paper_each(
            [pair[side] for pair in own for side in ("first", "second")], "Drug" if domain == "biomed" else "Method"
        )
        papers = pa.concat_tables([asked, tagged(corpus, domain)])
        for grouping in GROUPINGS:
            groups = (
                group_mentions(papers, Settings(domain, grouping=grouping), [])
                .mentions.groupby("paper")["group"]
                .unique()
            )
            for at, pair in enumerate(own):
                same = set(groups[2 * at]) == set(groups[2 * at + 1])
                outcomes[grouping][same, pair["same"] == "1"] += 1
                if grouping == "rules" and same != (pair["same"] == "1"):
                    print("   ", "merged" if same else "kept apart", pair["first"], "|", pair["second"])
    for grouping, count in outcomes.items():
        report(
            f"Name pairs, {grouping}",
            count[True, True],
            count[True, True] + count[True, False],
            count[True, True] + count[False, True],
        )


def mesh_ids() -> None:
    """Over pairs of distinct names in BC5CDR's test set, whose ids grouping has never seen."""
    documents = read_labelled(DATA / "entities/bc5cdr/CDR_TestSet.PubTator.txt")
    rows, ids = [], {}
    for number, document in enumerate(documents):
        labels = document.labels
        spans = {
            label[:2]: mesh
            for label, mesh in zip(labels, document.ids, strict=True)
            if mesh[0] in "CD" and "|" not in mesh
        }
        mentions = [
            one for one in describe(clean(document.text), sorted(labels)) if (one["start"], one["end"]) in spans
        ]
        rows.append({"mentions": mentions})
        ids |= {(number, one["form"]): spans[one["start"], one["end"]] for one in mentions}
    for grouping in GROUPINGS:
        grouped = group_mentions(pa.Table.from_pylist(rows, RECORDS), Settings("biomed", grouping=grouping), [])
        found = grouped.mentions.join(grouped.names["form"], "name")
        found = found.assign(
            mesh=[ids.get(pair) for pair in zip(found["paper"], found["form"], strict=True)],
            name=found["form"].str.lower(),
        )
        names = found.dropna(subset="mesh").drop_duplicates(["name", "mesh"])
        sizes = (names.groupby(columns).size() for columns in (["group", "mesh"], ["group"], ["mesh"]))
        report(f"MeSH ids, {grouping}", *(int((size * (size - 1) // 2).sum()) for size in sizes))


for step in (mesh_ids, labelled_pairs):
    if step.__name__ in sys.argv or len(sys.argv) == 1:
        step()
