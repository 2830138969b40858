"""The user's decisions about concepts, and the text file that holds them."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ideagraph_loaders.errors import InputError
from ideagraph_loaders.textfiles import read_lines, read_text
from ideagraph_loaders.vocabulary.names import name_key

ACTIONS = ("merge", "split", "hide", "show")
HEADER = """\
# Decisions about concepts, applied from top to bottom. Run `platform load` after an edit.
#   merge: NAME | NAME ...   their concepts become one
#   split: NAME | ...        these names leave their concept, and form one of their own
#   hide: NAME | ...         these concepts never appear in a hypothesis
#   show: NAME | ...         these concepts may, even if they were found vague
"""


@dataclass(frozen=True)
class Decision:
    action: str
    names: tuple[str, ...]

    @property
    def keys(self) -> list[str]:
        return [name_key(name) for name in self.names]

    def __str__(self) -> str:
        return f"{self.action}: {' | '.join(' '.join(name.replace('|', ' ').split()) for name in self.names)}"


def read_decisions(path: Path) -> list[Decision]:
    decisions = []
    for number, line in read_lines(path) if path.exists() else []:
        match = re.fullmatch(rf"(?i)({'|'.join(ACTIONS)})\s*:(.*)", line)
        names = tuple(name.strip() for name in match[2].split("|") if name_key(name)) if match else ()
        if not match or len(names) < 1 + (match[1].lower() == "merge"):
            raise InputError(
                f"{path}, line {number}: {line[:80]!r} is no decision. Write `merge: NAME | NAME`, "
                "`split: NAME`, `hide: NAME` or `show: NAME`."
            )
        decisions.append(Decision(match[1].lower(), names))
    return decisions


def curation_text(path: Path, decision: Decision) -> str:
    """The file as it would be with one more decision. The user's own comments stay."""
    return f"{read_text(path).rstrip() if path.exists() else HEADER.rstrip()}\n{decision}\n"


def owners(names: pd.DataFrame) -> pd.Series:
    """The group that each key stands for: that of the name as written with no definition, or else its commonest."""
    spelt_out = names[names["full_key"] != names["key"]]
    written = names[["key", "papers", "group"]].assign(rank=(names["expansion"] != "") * 2)
    # A name that its definition leaves as it is counts as spelt out.
    unchanged = written[(written["rank"] > 0) & (names["full_key"] == names["key"])]
    both = pd.concat([spelt_out[["full_key", "papers", "group"]].rename(columns={"full_key": "key"}), unchanged])
    both = pd.concat([written, both.sort_index().assign(rank=1)])
    order = both.sort_values(["rank", "papers"], ascending=[True, False], kind="stable")
    return order.drop_duplicates("key").set_index("key")["group"]


def regroup(names: pd.DataFrame, decisions: list[Decision]) -> pd.Series:
    """Each name's group after the merges and splits. A name that the corpus lacks waits for a later load."""
    group = names["group"].copy()
    owner = owners(names) if decisions else pd.Series()
    for decision in decisions:
        if decision.action == "merge" and (merged := owner[owner.index.isin(decision.keys)].tolist()):
            group, owner = group.mask(group.isin(merged), merged[0]), owner.mask(owner.isin(merged), merged[0])
        elif decision.action == "split":
            new = group.max() + 1
            group, owner = (
                group.mask(names["key"].isin(decision.keys), new),
                owner.mask(owner.index.isin(decision.keys), new),
            )
    return group


def verdicts(owner: pd.Series, decisions: list[Decision]) -> dict[int, bool]:
    """Whether the user hid or showed each group."""
    chosen = (decision for decision in decisions if decision.action in ("hide", "show"))
    return {owner[key]: decision.action == "hide" for decision in chosen for key in decision.keys if key in owner}
