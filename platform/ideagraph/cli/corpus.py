"""Commands that bring papers in and take them out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ideagraph.cli.options import Command, choice, device, key_values, output_format, with_workspace
from ideagraph.cli.output import print_fields, print_rows
from ideagraph_loaders.filters import PRESETS, Filter, make_filter
from ideagraph_loaders.settings import DOMAINS, GROUPINGS

if TYPE_CHECKING:
    from ideagraph.workspace import Workspace


def load_options(command: Command) -> Command:
    options = [
        click.option(
            "--preset", type=choice(*PRESETS), help="The venues and years of one of the first paper's datasets."
        ),
        click.option("--venues", metavar="A,B", help="Only these venues."),
        click.option("--years", metavar="2000-2016", help="Only these years."),
        click.option(
            "--domain", type=choice(*DOMAINS), help="Which concepts to look for.  [default: judged from the papers]"
        ),
        click.option(
            "--tagger",
            metavar="MODEL",
            help="`fast`, a token-classification model's hub name or folder, a trained file, or `default`.",
        ),
        click.option("--terms", metavar="FILE", help="Terms of your own to find, one a line; `default` drops them."),
        click.option("--grouping", type=choice(*GROUPINGS), help="How names become concepts.  [default: rules]"),
        click.option("--ray", metavar="HOST:PORT", help="Tag on this Ray cluster, from one of its machines."),
        device,
        output_format,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def chosen_filter(options: dict[str, Any]) -> Filter:
    venues = tuple(filter(None, map(str.strip, (options.pop("venues") or "").split(","))))
    return make_filter(options.pop("preset"), venues, options.pop("years"))


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--column",
    "columns",
    metavar="FIELD=NAME",
    multiple=True,
    callback=key_values,
    help="The column of a table that holds a field: title=Headline.",
)
@load_options
@with_workspace
def load(workspace: "Workspace", files: Sequence[Path], columns: dict[str, str], style: str, **options: Any) -> None:
    """Read papers into the graph, and find their concepts.

    With no file it brings the graph up to date: after an interrupted load, or an edit of curation.txt.

    Example: platform load dblp.v10.zip --venues ACL,EMNLP --years 2000-2016
    """
    from ideagraph import loading

    print_fields(loading.load(workspace, files, chosen_filter(options), loading.Choices(**options), columns), style)


@click.command()
@click.argument("names", metavar="SOURCE...", nargs=-1, required=True)
@output_format
@with_workspace
def unload(workspace: "Workspace", names: Sequence[str], style: str) -> None:
    """Take loaded files out again, by path, folder or name. Papers that another file also gave stay.

    Example: platform unload scopus.csv
    """
    from ideagraph import unloading

    print_fields(unloading.unload(workspace, names), style)


@click.command()
@output_format
@with_workspace
def sources(workspace: "Workspace", style: str) -> None:
    """List the files that have been loaded.

    Example: platform sources
    """
    from ideagraph import unloading

    print_rows(unloading.sources(workspace), style)


COMMANDS = [load, unload, sources]
