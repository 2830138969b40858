"""Recognises the nodes whose id has changed, so that they keep their links.

A concept's id follows its commonest name. When a hub's changes, thousands of links would else be deleted and made anew.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_cypher.writing.parts import Nodes


def renamed(held: Nodes, wanted: Nodes) -> tuple[Nodes, list[list[str]]]:
    """The held nodes under their new ids, and each change as [old id, new id].

    Of the nodes that would go and those that would come, the two with most `known_by` items in common are one.
    """
    if not wanted.known_by:
        return held, []
    going, coming = (_items(one, other, wanted.known_by) for one, other in ((held, wanted), (wanted, held)))
    shared = going.merge(coming, on="item", suffixes=("_old", "_new")).value_counts(["row_old", "row_new"])
    pairs = shared.reset_index().drop_duplicates("row_old").drop_duplicates("row_new").sort_values("row_old")
    ids = held.table["id"].combine_chunks()
    old, new = ids.take(pairs["row_old"].to_numpy()), wanted.table["id"].take(pairs["row_new"].to_numpy())
    ids = pc.replace_with_mask(ids, pc.is_in(ids, old), new.combine_chunks())
    table = held.table.set_column(held.table.column_names.index("id"), "id", ids)
    return replace(held, table=table), list(map(list, zip(old.to_pylist(), new.to_pylist(), strict=True)))


def _items(nodes: Nodes, others: Nodes, column: str) -> pd.DataFrame:
    """Each `item` and `row` of the nodes whose id none of the others has."""
    rows = np.flatnonzero(~np.asarray(pc.is_in(nodes.table["id"], others.table["id"].combine_chunks())))
    lists = nodes.table[column].take(rows).combine_chunks()
    found: pd.DataFrame = pa.table({"item": lists.flatten(), "row": rows[pc.list_parent_indices(lists)]}).to_pandas()
    return found
