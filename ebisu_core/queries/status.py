"""How each source stands: how old its data is, how its last run went, and when it is due."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_core.config import Config, Settings
from ebisu_core.config.times import next_tick
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.queries import freshness
from ebisu_core.queries.typed import Day, Time, as_time, one, rows

#: The pause after a failed run doubles from the first of these up to the second.
FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=5), timedelta(hours=6)


class Status(TypedDict):
    """A source's current batch and last attempt. The same file again is only an attempt."""

    source: str
    category: str | None
    entity: str | None
    data_date: Day | None
    batch_id: int | None
    vessels: int | None
    reports: int | None
    rejected: int | None
    problems: int | None
    completeness: float | None
    batches: int
    last_checked_at: Time | None
    last_status: str | None
    last_message: str | None


class Health(Status, freshness.Freshness):
    enabled: bool
    stale: bool
    failing: bool
    failures: int
    fault: str | None
    next_run_at: Time | None


class LastRun(TypedDict):
    started_at: Time | None
    finished_at: Time
    resume_at: Time | None
    fault: str | None
    failures: int


class WaitingAlerts(TypedDict):
    waiting: int
    error: str | None


def names(connection: Connection, configured: Iterable[str] = ()) -> list[str]:
    """The sources that are configured, and then those that are only stored."""
    stored = connection.scalars(text("SELECT name FROM original_sources_vessels ORDER BY name"))
    return list(dict.fromkeys([*configured, *stored]))


def check_source(connection: Connection, source: str | None, configured: Iterable[str]) -> None:
    """A misspelt source is an error, not an empty answer."""
    if source and source not in (known := names(connection, configured)):
        raise ConfigError(f"there is no source {source!r}. {suggest(source, known)}")


def of_sources(connection: Connection, configured: Iterable[str] = ()) -> list[Status]:
    return [_status(connection, name) for name in names(connection, configured)]


def health(
    connection: Connection, config: Config, now: datetime, only: Iterable[str] | None = None
) -> list[Health]:
    """Each source's status, judged. Only an enabled one in sources.yaml is stale or failing."""
    ages = freshness.of_sources(connection, config, now.astimezone(UTC).date())
    found: list[Health] = []
    for name in names(connection, config.sources) if only is None else only:
        settings, last = config.sources.get(name), last_run(connection, name)
        enabled = bool(settings and settings.enabled)
        staleness = ages[name]["staleness"] if enabled else None
        failures = last["failures"] if last else 0
        due = next_run(settings, last, now) if settings and enabled else None
        found.append(
            {
                **_status(connection, name),
                **ages[name],
                "enabled": enabled,
                "stale": bool(staleness),
                "staleness": staleness,
                "failing": enabled and failures > 0,
                "failures": failures,
                "fault": last["fault"] if last else None,
                "next_run_at": as_time(due) if due else None,
            }
        )
    return found


def last_run(connection: Connection, source: str) -> LastRun | None:
    query = f"SELECT {', '.join(LastRun.__annotations__)} FROM last_runs WHERE source = :source"
    return next(iter(rows(connection, LastRun, query, source=source)), None)


def next_run(settings: Settings, last: LastRun | None, now: datetime) -> datetime | None:
    """When a source is due. That may be long ago: all the ticks missed since make one run."""
    if not settings.schedule:
        return None
    if not last or not last["started_at"]:
        return now
    due = next_tick(
        settings.schedule, settings.timezone, datetime.fromisoformat(last["started_at"])
    )
    if last["failures"]:
        pause = min(FIRST_RETRY * 2 ** min(last["failures"] - 1, 20), LONGEST_RETRY)
        due = min(due, datetime.fromisoformat(last["finished_at"]) + pause)
    return max(due, datetime.fromisoformat(last["resume_at"])) if last["resume_at"] else due


def waiting_alerts(connection: Connection) -> WaitingAlerts:
    """How many alerts have yet to be delivered, and why, if sending them has failed."""
    query = """SELECT count(*) AS waiting, max(delivery_error) AS error FROM alerts
        WHERE delivered_at IS NULL"""
    return one(connection, WaitingAlerts, query)


def _status(connection: Connection, source: str) -> Status:
    return one(
        connection,
        Status,
        """
        SELECT n.source, s.category, s.entity, r.data_date, b.batch_id, b.vessels, b.reports,
            b.rejected, b.problems, b.completeness,
            (SELECT count(*) FROM batch_summaries x WHERE x.source_id = s.source_id) AS batches,
            a.attempted_at AS last_checked_at, a.status AS last_status, a.message AS last_message
        FROM (SELECT CAST(:source AS text) AS source) n
        LEFT JOIN original_sources_vessels s ON s.name = n.source
        LEFT JOIN batch_summaries b ON b.source_id = s.source_id AND b.is_current
        LEFT JOIN source_records r ON r.record_id = b.batch_id
        LEFT JOIN run_attempts a
            ON a.attempt_id = (SELECT max(attempt_id) FROM run_attempts WHERE source = :source)""",
        source=source,
    )
