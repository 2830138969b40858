"""Tells a corpus's last complete year from its paper counts."""

from collections.abc import Mapping
from datetime import date

# Conferences that meet every other year make counts swing, so a year is held to the lesser of the two before it.
PART_YEAR = 0.7


def last_complete_year(papers_per_year: Mapping[int, int]) -> int:
    """Exports end in a part year, and often in a few papers dated later still."""
    years = sorted(papers_per_year)
    while len(years) > 1 and (years[-1] >= date.today().year or _is_short(years, papers_per_year)):
        years.pop()
    return years[-1]


def _is_short(years: list[int], papers: Mapping[int, int]) -> bool:
    before = [papers[year] for year in years[-3:-1]]
    return papers[years[-1]] < PART_YEAR * min(before) or papers[years[-1]] < 0.05 * max(before)
