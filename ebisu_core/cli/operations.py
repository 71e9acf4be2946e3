"""The commands that schedule and monitor runs."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from ebisu_core.cli import prometheus, tables
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.logs import log
from ebisu_core.cli.output import Columns, Row, print_json, print_table, say, show
from ebisu_core.errors import ConfigError, EbisuError


def _minute(time: str | None) -> str | None:
    return time and time[:16].replace("T", " ")


_SOURCES: Columns = {
    "source": "source",
    "data date": "data_date",
    "last checked (UTC)": lambda row: _minute(row["last_checked_at"]) or "never",
    "last run": "last_status",
    "vessels": "vessels",
    "batches": "batches",
    "complete": lambda row: tables.percent(row["completeness"]),
    "problems": "problems",
}


@click.command()
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 1, and say why, if a source is stale or failing, or an alert stuck.",
)
@click.option("--prometheus", "as_metrics", is_flag=True, help="Print Prometheus's text format.")
@json_option
@pass_app
def status(app: App, check: bool, as_metrics: bool, as_json: bool) -> None:
    """Each source's freshness and quality; confirmations; overlaps."""
    from ebisu_core.queries import confirmations, status

    if as_metrics and as_json:
        raise click.UsageError("choose --prometheus or --json")
    if check:
        app.ebisu.source_names()  # A check on no sources must not pass.
    with app.reading() as connection:
        sources = status.health(connection, app.ebisu.config, app.ebisu.clock())
        alerts = status.waiting_alerts(connection)
        report: dict[str, object] = {"sources": sources, "alerts": alerts}
        if not (check or as_metrics):
            shared = confirmations.shared_identities(connection)
            spread = report["confirmations"] = confirmations.distribution(connection, shared)
            overlaps = report["overlaps"] = confirmations.overlaps(shared)
    enabled = [source for source in sources if source["enabled"]]
    troubles = list(_troubles(enabled, alerts if app.ebisu.config.alerts else {}))
    if as_json:
        print_json(report)
    elif as_metrics:
        say("\n".join(prometheus.lines(enabled, alerts["waiting"])))
    elif check:
        say("\n".join(troubles) or "ok: no source is stale or failing")
    else:
        _describe(sources, troubles, spread, overlaps)
    if check and troubles:
        raise click.exceptions.Exit(1)


def _troubles(sources: Sequence[Row], alerts: Row) -> Iterator[str]:
    for source in sources:
        if source["failing"]:
            yield f"{source['source']}: {' '.join(source['fault'].splitlines())}"
        if source["stale"]:
            yield f"{source['source']}: stale: {source['staleness']}"
    if alerts.get("error"):
        yield f"alerts: {alerts['waiting']:,} not delivered: {alerts['error']}"


def _describe(
    sources: Sequence[Row], troubles: list[str], spread: Sequence[Row], overlaps: Sequence[Row]
) -> None:
    columns = dict(_SOURCES)
    if any(source["next_run_at"] for source in sources):
        columns["next run (UTC)"] = lambda row: _minute(row["next_run_at"])
    print_table(sources, columns, empty="No sources yet.")
    for trouble in troubles:
        say(trouble)
    say("\nConfirmations", bold=True)
    print_table(spread, {"sources": "sources", "identities": "identities"}, empty="None.")
    say("\nLargest overlaps", bold=True)
    pairs: Columns = {"source": "source_1", "and": "source_2", "shared vessels": "shared_vessels"}
    print_table(overlaps[:10], pairs, empty="None.")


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
                    entries = ebisu.config.sources.items()
                    timed = [name for name, entry in entries if entry.enabled and entry.schedule]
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
