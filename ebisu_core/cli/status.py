"""The `status` command, for a person and for a monitor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from ebisu_core.cli import prometheus, tables
from ebisu_core.cli.context import App, json_option, pass_app
from ebisu_core.cli.output import Columns, print_json, print_table, say
from ebisu_core.entities import VESSEL, entity_of

if TYPE_CHECKING:
    from ebisu_core.queries.confirmations import Overlap, Spread
    from ebisu_core.queries.status import Health, WaitingAlerts

#: A source that has no limit cannot be stale, but past this many days its age is pointed out.
_OLD = 365


def _minute(time: str | None) -> str | None:
    return time and time[:16].replace("T", " ")


def _size(row: Health) -> int | str | None:
    entity, size = entity_of(row["entity"] or VESSEL.word), row["vessels"]
    return size if size is None or entity is VESSEL else entity.count(size)


_SOURCES: Columns[Health] = {
    "source": "source",
    "data date": "data_date",
    "days unchanged": "age_days",
    "last checked (UTC)": lambda row: _minute(row["last_checked_at"]) or "never",
    "last run": "last_status",
    "vessels": _size,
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
    from ebisu_core.queries.findings import totals

    if as_metrics and as_json:
        raise click.UsageError("choose --prometheus or --json")
    if check:
        app.ebisu.source_names()  # A check on no sources must not pass.
    with app.reading() as connection:
        sources = status.health(connection, app.ebisu.config, app.ebisu.clock())
        alerts = status.waiting_alerts(connection)
        report: dict[str, object] = {"sources": sources, "alerts": alerts}
        if not (check or as_metrics):
            shared = totals.current(connection)
            spread = report["confirmations"] = confirmations.distribution(connection, shared)
            overlaps = report["overlaps"] = confirmations.overlaps(shared)
    enabled = [source for source in sources if source["enabled"]]
    troubles = list(_troubles(enabled, alerts if app.ebisu.config.alerts else None))
    if as_json:
        print_json(report)
    elif as_metrics:
        say("\n".join(prometheus.lines(enabled, alerts["waiting"])))
    elif check:
        verdict = troubles or ["ok: no source is stale or failing"]
        say("\n".join([*verdict, *_old_without_limit(enabled)]))
    else:
        _describe(sources, [*troubles, *_old_without_limit(enabled)], spread, overlaps)
    if check and troubles:
        raise click.exceptions.Exit(1)


def _troubles(sources: Sequence[Health], alerts: WaitingAlerts | None) -> Iterator[str]:
    for source in sources:
        if source["failing"]:
            yield " ".join(f"{source['source']}: {source['fault']}".splitlines())
        if source["stale"]:
            yield f"{source['source']}: stale: {source['staleness']}"
    if alerts and alerts["error"]:
        yield f"alerts: {alerts['waiting']:,} not delivered: {alerts['error']}"


def _old_without_limit(sources: Sequence[Health]) -> Iterator[str]:
    from ebisu_core.queries.freshness import age_in_words

    for source in sources:
        day, age = source["changed_on"], source["age_days"] or 0
        if day and age > _OLD and source["max_age_days"] is None:
            yield f"{source['source']}: {age_in_words(day, age)}, and it has no `max_age`"


def _describe(
    sources: Sequence[Health],
    remarks: list[str],
    spread: Sequence[Spread],
    overlaps: Sequence[Overlap],
) -> None:
    columns = dict(_SOURCES)
    if any(source["next_run_at"] for source in sources):
        columns["next run (UTC)"] = lambda row: _minute(row["next_run_at"])
    print_table(sources, columns, empty="No sources yet.")
    for remark in remarks:
        say(remark)
    say("\nConfirmations", bold=True)
    print_table(spread, {"sources": "sources", "identities": "identities"}, empty="None.")
    say("\nLargest overlaps", bold=True)
    pairs = {"source": "source_1", "and": "source_2", "shared vessels": "shared_vessels"}
    print_table(overlaps[:10], pairs, empty="None.")
