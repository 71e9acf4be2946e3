"""The commands that schedule and monitor runs."""

import signal
from contextlib import suppress

import click

from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.logs import log
from ebisu_core.cli.output import show
from ebisu_core.cli.status import status
from ebisu_core.errors import ConfigError, EbisuError


@click.command()
@pass_app
def schedule(app: App) -> None:
    """Run each source when it is due, until stopped.

    Edits to sources.yaml take effect by themselves. SIGTERM or Ctrl-C stops it at once: an import
    under way is undone, and stays due.
    """
    from ebisu_core.running.loop import rounds

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        ebisu = app.ebisu
        ebisu.source_names()
        for edited in rounds(ebisu.config.path, ebisu.clock):
            if edited:
                try:
                    ebisu.reload()
                except EbisuError as error:
                    log.error("keeping the settings as they were: %s", error)
                else:
                    sources = ebisu.config.sources.items()
                    timed = [name for name, each in sources if each.enabled and each.schedule]
                    log.info("scheduled: %s", ", ".join(timed) or "no source has a `schedule`")
            try:
                ebisu.run_all(due=True)
            except (EbisuError, OSError) as error:
                log.error("%s", error)
    log.info("stopped")


@click.command("test-alert")
@json_option
@pass_app
def test_alert(app: App, as_json: bool) -> None:
    """Send a test message to each address under `alerts`."""
    from ebisu_core.running.alerts.delivery import send_test

    config = app.ebisu.config
    if not config.alerts:
        raise ConfigError(
            f"{config.path} has no `alerts`. Add them, with Apprise addresses as `urls`."
        )
    sent = [
        {"address": address, "status": "failed" if error else "ok", "error": error}
        for address, error in send_test(config.alerts)
    ]
    show(sent, {name: name for name in sent[0]}, as_json=as_json, empty="")
    if any(row["error"] for row in sent):
        raise click.exceptions.Exit(1)


COMMANDS = [status, schedule, test_alert]
