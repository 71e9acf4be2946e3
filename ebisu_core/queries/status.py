"""How each source stands: how old its data is, how its last run went, and when it is due."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import Connection

from ebisu_core.config import Config, Settings
from ebisu_core.config.times import next_tick
from ebisu_core.queries.rows import Row, rows
from ebisu_core.text import count

#: The pause after a failed run doubles from the first of these up to the second.
FIRST_RETRY, LONGEST_RETRY = timedelta(minutes=5), timedelta(hours=6)


def of_sources(connection: Connection, configured: Iterable[str] = ()) -> list[Row]:
    """A row for each source that is configured or stored.

    `data_date` is when the content last changed. Finding the same file again, however often,
    moves only `last_checked_at`.
    """
    return [_status(connection, name) for name in names(connection, configured)]


def health(
    connection: Connection, config: Config, now: datetime, only: Iterable[str] | None = None
) -> list[Row]:
    """The same rows, judged. Only an enabled source in sources.yaml is ever stale or failing."""
    found = []
    for name in names(connection, config.sources) if only is None else only:
        row, last = _status(connection, name), last_run(connection, name)
        settings = config.sources.get(name)
        settings = settings if settings and settings.enabled else None
        staleness = settings and _staleness(settings, row["data_date"], now)
        due = settings and next_run(settings, last, now)
        verdict = {
            "enabled": bool(settings),
            "stale": bool(staleness),
            "staleness": staleness,
            "failing": bool(settings and last["failures"]),
            "failures": last["failures"],
            "fault": last["fault"],
            "next_run_at": due and f"{due.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        }
        found.append(row | verdict)
    return found


def last_run(connection: Connection, source: str) -> Row:
    never = dict.fromkeys(["started_at", "finished_at", "resume_at", "fault"]) | {"failures": 0}
    query = f"SELECT {', '.join(never)} FROM last_runs WHERE source = :source"
    return next(iter(rows(connection, query, source=source)), never)


def next_run(settings: Settings, last: Row, now: datetime) -> datetime | None:
    """When a source is due. That may be long ago: all the ticks missed since make one run."""
    if not settings.schedule:
        return None
    if not last["started_at"]:
        return now
    due = next_tick(
        settings.schedule, settings.timezone, datetime.fromisoformat(last["started_at"])
    )
    if last["failures"]:
        pause = min(FIRST_RETRY * 2 ** min(last["failures"] - 1, 20), LONGEST_RETRY)
        due = min(due, datetime.fromisoformat(last["finished_at"]) + pause)
    return max(due, datetime.fromisoformat(last["resume_at"])) if last["resume_at"] else due


def waiting_alerts(connection: Connection) -> Row:
    """How many alerts have yet to be delivered, and why, if sending them has failed."""
    [row] = rows(
        connection,
        "SELECT count(*) AS waiting, max(delivery_error) AS error FROM alerts"
        " WHERE delivered_at IS NULL",
    )
    return row


def _staleness(settings: Settings, data_date: str | None, now: datetime) -> str | None:
    if not settings.max_age:
        return None
    if not data_date:
        return "nothing has been imported"
    # A data date has no time of day, so age goes by whole days.
    age = now.astimezone(UTC).date() - date.fromisoformat(data_date)
    if age > settings.max_age:
        return f"its data is of {data_date}, {count(age.days, 'day')} ago, which is over `max_age`"
    return None


def names(connection: Connection, configured: Iterable[str] = ()) -> list[str]:
    stored = rows(connection, "SELECT name FROM original_sources_vessels ORDER BY name")
    return list(dict.fromkeys([*configured, *(row["name"] for row in stored)]))


def _status(connection: Connection, source: str) -> Row:
    [row] = rows(
        connection,
        """
        SELECT n.source, s.category, r.data_date, b.batch_id, b.vessels, b.reports, b.rejected,
            b.problems, b.completeness,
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
    return row
