"""Commands that train and score taggers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ideagraph.cli.options import choice, device, output_format
from ideagraph.cli.output import print_fields, print_rows

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def tagger() -> None:
    """Train and score the networks that find concepts in text."""


@tagger.command()
@click.argument("labelled", nargs=-1, required=True, type=_FILE)
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The .safetensors file to write."
)
@click.option("--validation", type=_FILE, help="A labelled file to score after each epoch.  [default: the last tenth]")
@click.option("--unlabelled", multiple=True, type=_FILE, help="A corpus over which a teacher is distilled.")
@click.option("--teacher", type=_FILE, help="A trained tagger, to distil into a small, fast one over --unlabelled.")
@click.option("--layers", type=click.IntRange(1, 24), default=4, show_default=True, help="How deep its student is.")
@click.option("--steps", type=click.IntRange(1), default=7_000, show_default=True, help="How long --teacher teaches.")
@click.option(
    "--held-out", multiple=True, type=_FILE, help="A labelled file never to learn from, and to score at the end."
)
@device
@output_format
def train(
    labelled: Sequence[Path], out: Path, held_out: Sequence[Path], device: str, style: str, **options: Any
) -> None:
    """Train a tagger on DyGIE JSON lines or PubTator files. `platform load --tagger OUT` uses it.

    Example: platform tagger train train.json --held-out test.json --out mine.safetensors
    """
    import pandas as pd

    from ideagraph import taggers

    if out.suffix != ".safetensors":
        raise click.BadParameter("its name must end in .safetensors.", param_hint="--out")
    taggers.train_tagger(out, labelled, held_out=held_out, device=device, **options)
    scores = [{"file": str(file)} | taggers.score_tagger(file, tagger=str(out), device=device) for file in held_out]
    print_rows(pd.DataFrame(scores), style)


@tagger.command()
@click.argument("file", type=_FILE)
@click.option(
    "--domain", type=choice("cs", "biomed"), default="cs", show_default=True, help="Which of the shipped taggers."
)
@click.option("--tagger", "name", metavar="MODEL", help="`fast`, or another tagger, as for `load`.")
@device
@output_format
def score(file: Path, domain: str, name: str | None, device: str, style: str) -> None:
    """Print a tagger's F1 on a labelled file, for exact span and type.

    Example: platform tagger score scierc/test.json
    """
    from ideagraph import taggers

    print_fields(taggers.score_tagger(file, domain, name, device), style)


COMMANDS = [tagger]
