"""The `platform` command. Each command parses, calls one function and prints; imports wait until it runs."""

import atexit
import gc
import logging
import os
import sys
from typing import Any

import click

from ideagraph.cli import concepts, corpus, database, explore, export, fetch, models, record, taggers
from ideagraph.cli.failures import plain_words


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise  # click ends on these in its own way
        except Exception as error:
            if (words := plain_words(error, ctx.meta.get("home"))) is None:
                raise
            raise click.ClickException(words) from error


class _Messages(logging.Handler):
    """Writes to whatever standard error is at the time, which a progress bar replaces while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        sys.stderr.write(f"{'Warning: ' * (record.levelno >= logging.WARNING)}{record.getMessage()}\n")


def _skip_last_collection() -> None:
    """It takes half a second once torch is loaded. Triton, which training loads, would report its objects as leaked."""
    if "triton" not in sys.modules:
        gc.freeze()


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("--home", metavar="FOLDER", help="The workspace.  [default: $IDEAGRAPH_HOME, or ./.ideagraph]")
@click.version_option(package_name="ideagraph")
def main(home: str | None) -> None:
    """Read a field's papers into Neo4j, and forecast which of its concepts will be combined next.

    \b
    Example:
      platform load papers.jsonl
      platform train
      platform ideas
    """
    # Looking for cycles among torch's objects while it is imported costs half a second.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    for package in ("ideagraph", "ideagraph_cypher", "ideagraph_loaders", "ideagraph_models"):
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [_Messages()], False
        logger.setLevel(logging.INFO)
    # These report each retry of what ends as one error of ours.
    for library in ("neo4j", "huggingface_hub.utils._http"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


for module in (concepts, corpus, database, explore, export, fetch, models, record, taggers):
    for command in module.COMMANDS:
        main.add_command(command)
