"""The `serve` command."""

from importlib.util import find_spec

import click

from ebisu_core.cli.context import App, pass_app
from ebisu_core.cli.output import say
from ebisu_core.errors import ConfigError


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks one."
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="Another name that browsers may use for this server, such as a proxy's.",
)
@click.option(
    "--edit/--no-edit",
    default=None,
    help="Let browsers write notes, tags, watches and rulings.  "
    "[default: only on loopback, and without --allow-host]",
)
@pass_app
def serve(app: App, host: str, port: int, names: tuple[str, ...], edit: bool | None) -> None:
    """Browse, screen and keep notes in a web view, with a JSON API."""
    if not all(map(find_spec, ("fastapi", "python_multipart", "uvicorn"))):
        raise ConfigError("`serve` needs the web extra: in Ebisu's folder, pip install '.[web]'")
    from ebisu_analysis.web import server

    with app.reading():
        pass  # A missing project or database is reported now, not on the first page.
    with server.listen(host, port) as listener:
        is_local = server.is_loopback(listener)
        can_edit = is_local and not names if edit is None else edit
        if not is_local:
            does = "reads all, and can edit" if can_edit else "reads all"
            say(f"Warning: there is no login. Whoever can reach this address {does}.", err=True)
        say(f"Serving {app.ebisu.database} at {server.address(listener)}  (Ctrl-C stops it)")
        server.run(app.ebisu, listener, [host, *names], can_edit=can_edit)
