"""Commands for the database and Browser."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ideagraph.cli.options import output_format, with_workspace
from ideagraph.cli.output import print_fields

if TYPE_CHECKING:
    from ideagraph.workspace import Workspace


@click.group()
def db() -> None:
    """Start, stop and inspect the workspace's Neo4j, and back the workspace up."""


@db.command()
@output_format
@with_workspace
def up(workspace: "Workspace", style: str) -> None:
    """Start Neo4j and Browser. Any command that needs them does so too.

    Example: platform db up
    """
    from ideagraph import serving

    print_fields(serving.status(workspace, start=True), style)


@db.command()
@with_workspace
def down(workspace: "Workspace") -> None:
    """Stop Neo4j. The graph stays on disk.

    Example: platform db down
    """
    from ideagraph import serving

    click.echo("Neo4j has stopped." if serving.stop(workspace) else "Neo4j was not running.", err=True)


@db.command()
@output_format
@with_workspace
def status(workspace: "Workspace", style: str) -> None:
    """Say whether Neo4j runs, where, and what it holds.

    Example: platform db status --format json
    """
    from ideagraph import serving

    print_fields(serving.status(workspace), style)


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@output_format
@with_workspace
def backup(workspace: "Workspace", file: Path, style: str) -> None:
    """Save the corpus, curation, models, runs and marks in one file.

    Example: platform db backup nlp.zip
    """
    from ideagraph import backups

    print_fields(backups.backup(workspace, file), style)


@db.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace a workspace that holds data.")
@output_format
@with_workspace
def restore(workspace: "Workspace", file: Path, force: bool, style: str) -> None:
    """Make the workspace, and its graph, what they were when a backup was made.

    Example: platform db restore nlp.zip --home copy
    """
    from ideagraph import backups

    print_fields(backups.restore(workspace, file, force=force), style)


@click.command()
@click.option("--about", metavar="CONCEPT", help="Open it on the ideas about this concept.")
@click.option(
    "--open/--no-open", "open_window", default=True, help="Whether to open a window, where there is a display."
)
@output_format
@with_workspace
def browse(workspace: "Workspace", about: str | None, open_window: bool, style: str) -> None:
    """Open Neo4j Browser on the top ideas, and print its address and login.

    Example: platform browse --about "machine translation"
    """
    from ideagraph import serving

    login = serving.browse(workspace, about, open_window=open_window)
    if style == "table" and not about:
        del login["ideas_url"]  # it fills a screen, and the guide opens on the same query
    print_fields(login, style)


COMMANDS = [db, browse]
