"""Options that several commands share."""

import json
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from ideagraph.devices import DEVICES

if TYPE_CHECKING:
    from ideagraph.workspace import Workspace as Workspace

Command = Callable[..., None]


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def with_workspace(command: Command, default_home: str | None = None) -> Command:
    """Adds the workspace's options, and passes the workspace as the first argument."""

    @click.option(
        "--home",
        metavar="FOLDER",
        help=f"The workspace.  [default: {default_home or '$IDEAGRAPH_HOME, or ./.ideagraph'}]",
    )
    @click.option(
        "--allow-other-data",
        is_flag=True,
        envvar="IDEAGRAPH_ALLOW_OTHER_DATA",
        help="Use a server that holds other data.",
    )
    @wraps(command)
    def run(home: str | None, allow_other_data: bool, **arguments: Any) -> None:
        from ideagraph.workspace import Workspace

        home = home or click.get_current_context().find_root().params.get("home") or default_home
        workspace = Workspace(home, allow_other_data=allow_other_data)
        click.get_current_context().meta["home"] = workspace.home
        command(workspace, **arguments)

    return run


def key_values(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{bad[0]!r} is not of the form key=value.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


def listed(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (text or "").split(","))))


def typed(value: str) -> Any:
    """A number, true, false, null, a list or a quoted string as in JSON. Anything else is text."""
    try:
        return json.loads(value)
    except ValueError:
        return value


output_format = click.option(
    "--format", "style", type=choice("table", "json", "csv"), default="table", help="How to print results."
)
device = click.option("--device", type=choice(*DEVICES), default="auto", show_default=True, help="Where networks run.")
settings = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=key_values, help="A setting of the model."
)
