"""Commands that train models, grade them and predict."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ideagraph.cli.explore import BRIEF
from ideagraph.cli.options import choice, device, listed, output_format, settings, with_workspace
from ideagraph.cli.output import print_groups, print_rows
from ideagraph.errors import UsageError

if TYPE_CHECKING:
    from ideagraph.workspace import Workspace

horizon = click.option(
    "--horizon",
    type=click.IntRange(1, 100),
    default=3,
    show_default=True,
    help="The years in which a hypothesis can come true.",
)
preset = click.option("--preset", type=choice("paper"), help="Take the settings of the model's paper.")
train_venues = click.option("--train-venues", metavar="A,B", callback=listed, help="Learn only from these venues.")
test_venues = click.option("--test-venues", metavar="A,B", callback=listed, help="Grade only on these venues.")
text = click.option(
    "--text",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Further text for tega and jega to read, a passage on each line. May be repeated.",
)


@click.command()
@click.argument("model", required=False)
@click.option("--until", type=int, metavar="YEAR", help="The slice's last year.  [default: the corpus's]")
@horizon
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The same seed gives the same model.",
)
@click.option(
    "--predict/--no-predict", "then_predict", default=True, help="Whether to end by writing the top hypotheses."
)
@train_venues
@test_venues
@text
@preset
@settings
@device
@output_format
@with_workspace
def train(workspace: "Workspace", model: str | None, style: str, **options: Any) -> None:
    """Train a model on the papers up to a year, and write its top hypotheses.

    MODEL is forecast (the default), lp, cp-pro, cp-avg, cp-gnn or cp-enb; or, for solutions
    alone, kgega, tega or jega. The first six print how often the last year's new sets rank in
    the top 10, 20 and 30 among 100 false ones. Under torchrun its workers train one model.

    Example: platform train --until 2018
    """
    from ideagraph import forecasting

    if not (figures := forecasting.train(workspace, model, **options)).empty:
        print_rows(figures, style)


@click.command()
@click.option("--model", help="The model whose latest training to use.  [default: the last trained]")
@click.option("--kind", type=choice("pair", "combination", "solution"), help="[default: combination, if the model can]")
@click.option("--size", type=click.IntRange(2), help="Concepts in each hypothesis.  [default: 3; 2 for other kinds]")
@click.option("--about", metavar="CONCEPT", multiple=True, help="A concept that every set must hold. May be repeated.")
@click.option("--top", type=int, default=500, show_default=True, help="How many hypotheses to write.")
@click.option(
    "--search",
    type=choice("nominees", "ga", "every", "random"),
    help="How solutions are found.  [default: ga for its own models and for several solutions, else nominees]",
)
@device
@output_format
@with_workspace
def predict(workspace: "Workspace", model: str | None, style: str, **options: Any) -> None:
    """Write a trained model's best new sets as a further run, and print them. A table shows the first 20.

    Example: platform predict --kind pair --top 100
    """
    from ideagraph import exploring, forecasting

    _alone()
    run = forecasting.predict(workspace, model, **options)
    print_rows(
        exploring.ideas(workspace, run=run, top=20 if style == "table" else options["top"], varied=False), style, BRIEF
    )


@click.command()
@click.argument("models", nargs=-1)
@click.option("--until", type=int, metavar="YEAR", required=True, help="The last year that models know.")
@click.option(
    "--protocol",
    "protocols",
    type=choice("csd", "csd-hard", "pairs", "sets", "solutions"),
    multiple=True,
    help="May be repeated.  [default: all that the corpus allows]",
)
@horizon
@click.option("--size", type=click.IntRange(2, 8), default=3, show_default=True, help="Of the sets in `sets`.")
@click.option("--against", metavar="MODEL", help="What gains are measured against.  [default: the best baseline]")
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True, help="How many trainings to average.")
@train_venues
@test_venues
@text
@preset
@settings
@device
@output_format
@with_workspace
def backtest(workspace: "Workspace", models: Sequence[str], until: int, style: str, **options: Any) -> None:
    """Grade models on later papers, beside chance and the baselines. Writes no hypotheses.

    A model of your own is named as module:Class.

    Example: platform backtest forecast cp-gnn --until 2018
    """
    from ideagraph import backtesting
    from ideagraph_models.backtest import ABOUT

    _alone()
    print_groups(backtesting.backtest(workspace, models, until, **options), style, ABOUT)


def _alone() -> None:
    if "TORCHELASTIC_RUN_ID" in os.environ and os.environ["WORLD_SIZE"] != "1":
        raise UsageError("Only train has work for several workers. Run this without torchrun.")


COMMANDS = [train, predict, backtest]
