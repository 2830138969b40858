"""Tells a corpus's last complete year from its paper counts."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa

from ideagraph_models.slice import Slice

# Conferences that meet every other year make counts swing, so a year is held to the lesser of the two before it.
PART_YEAR = 0.7


def last_complete_year(papers_per_year: Mapping[int, int]) -> int:
    """Exports end in a part year, and often in a few papers dated later still."""
    years = sorted(papers_per_year)
    while len(years) > 1 and (years[-1] >= date.today().year or _is_short(years, papers_per_year)):
        years.pop()
    return years[-1]


def complete_years(slice_: Slice) -> Slice:
    return slice_.cut(last_complete_year(slice_.per_year))


def without_part_year(slice_: Slice) -> Slice:
    """With a part year's papers counted to the last complete one. Left alone, they make every concept seem to wane."""
    last = last_complete_year(slice_.per_year)
    if last == slice_.until:
        return slice_
    years = pa.array(np.minimum(slice_.years, last))
    return replace(
        slice_, papers=slice_.papers.set_column(slice_.papers.column_names.index("year"), "year", years), until=last
    )


def _is_short(years: list[int], papers: Mapping[int, int]) -> bool:
    before = [papers[year] for year in years[-3:-1]]
    return papers[years[-1]] < PART_YEAR * min(before) or papers[years[-1]] < 0.05 * max(before)
