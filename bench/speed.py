"""Times each step beside its peer, and writes the tables of docs/speed.md: `python bench/speed.py [STEP...]`.

A step is a module of `steps/` with a function `races()`. Its table follows the page's line `<!-- STEP -->`.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

from timing import Race

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def table(races: list[Race]) -> str:
    rows = [["Job", "Peer", "Peer, s", "Ours, s", "Times as fast", "Target", "Also"], ["---"] * 7]
    for race in races:
        ratio = race.peer_seconds / race.our_seconds
        target = f"{race.target:g}" + ("" if ratio >= race.target else ", **missed**")
        seconds = (f"{value:.{2 if value < 10 else 1}f}" for value in (race.peer_seconds, race.our_seconds))
        rows.append([race.job, race.peer, *seconds, f"{ratio:.{2 if ratio < 10 else 1}f}", target, race.note])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def publish(name: str, text: str) -> None:
    """Put a table in place of the one that follows its marker."""
    print(text, flush=True)
    marker = f"<!-- {name} -->\n"
    PAGE.write_text(re.sub(rf"{marker}(\|.*\n)*", lambda _: marker + text, PAGE.read_text()))


if __name__ == "__main__":
    for step in sys.argv[1:] or sorted(path.stem for path in Path(__file__).with_name("steps").glob("*.py")):
        publish(step, table(import_module(f"steps.{step}").races()))
