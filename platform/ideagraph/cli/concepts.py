"""Commands that look at concepts and correct them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ideagraph.cli.options import output_format, with_workspace
from ideagraph.cli.output import print_rows

if TYPE_CHECKING:
    import pandas as pd

    from ideagraph.workspace import Workspace

_SHOWN_ALIASES = 6
_DECISIONS = {
    "merge": ("Make the concepts that go by some names one.", '"word vectors" "word embeddings"'),
    "split": ("Take names out of their concept, to form one of their own.", '"dependency parser"'),
    "hide": ("Keep concepts out of hypotheses.", '"feature extraction"'),
    "show": ("Let concepts into hypotheses, even if they were hidden or found vague.", "classification"),
}


@click.group()
def concepts() -> None:
    """Find, merge, split and hide concepts. Decisions are kept in the workspace's curation.txt."""


@concepts.command()
@click.argument("text", default="")
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many to list.")
@output_format
@with_workspace
def search(workspace: "Workspace", text: str, top: int, style: str) -> None:
    """List the concepts that have some text in one of their names.

    Example: platform concepts search attention
    """
    from ideagraph import exploring

    _print(exploring.search_concepts(workspace, text, top), style)


def _add_decision(action: str, summary: str, example: str) -> None:
    @concepts.command(action, help=f"{summary}\n\nExample: platform concepts {action} {example}")
    @click.argument("names", nargs=-1, required=True)
    @output_format
    @with_workspace
    def decide(workspace: "Workspace", names: Sequence[str], style: str) -> None:
        from ideagraph import curating

        _print(curating.decide(workspace, action, names), style)


def _print(found: "pd.DataFrame", style: str) -> None:
    if style == "table":
        found = found.assign(
            aliases=[names[:_SHOWN_ALIASES] + ["..."] * (len(names) > _SHOWN_ALIASES) for names in found["aliases"]]
        )
    print_rows(found, style, ["name", "type", "papers", "excluded", "aliases", "broader"])


for _action, (_summary, _example) in _DECISIONS.items():
    _add_decision(_action, _summary, _example)

COMMANDS = [concepts]
