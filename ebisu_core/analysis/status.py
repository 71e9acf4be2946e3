"""How each source stands: how old its data is, and how its last run went."""

from collections.abc import Iterable

from sqlalchemy import Connection

from ebisu_core.analysis.rows import Row, rows


def of_sources(connection: Connection, configured: Iterable[str] = ()) -> list[Row]:
    """A row for each source that is configured or stored.

    `data_date` is when the content last changed. Finding the same file again, however often,
    moves only `last_checked_at`.
    """
    return [_status(connection, name) for name in names(connection, configured)]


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
