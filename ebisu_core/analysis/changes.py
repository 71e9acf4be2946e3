"""The change log."""

from collections.abc import Iterator
from datetime import date

from sqlalchemy import Connection

from ebisu_core.analysis.rows import Row, stream, where

#: The ids that watches name, their aliases, and every vessel that ever had a watched IMO number.
_WATCHED = """
    WITH RECURSIVE watched(vessel_id) AS (
        SELECT vessel_id FROM analyst_watches WHERE vessel_id IS NOT NULL
        UNION SELECT r.alias_of FROM watched w
        JOIN retired_vessel_ids r ON r.vessel_id = w.vessel_id AND r.alias_of IS NOT NULL)
    SELECT vessel_id FROM watched
    UNION SELECT p.vessel_id FROM analyst_watches w
    JOIN report_fields f ON f.imo = w.imo JOIN report_spans p ON p.report_id = f.report_id"""


def logged(
    connection: Connection,
    *,
    source: str | None = None,
    since: date | None = None,
    min_risk: float | None = None,
    batch_id: int | None = None,
    watched: bool = False,
) -> Iterator[Row]:
    """Oldest first."""
    conditions = {
        "source = :source": source,
        "as_of >= :since": since,
        "risk_score >= :min_risk": min_risk,
        "current_batch_id = :batch_id": batch_id,
        f"vessel_id IN ({_WATCHED})": watched or None,
    }
    return stream(
        connection,
        f"""
        SELECT change_id, source, as_of, current_batch_id AS batch_id, change_type, vessel_id,
            name, imo, flag, changed_fields, risk_score, risk_reasons,
            is_returning, is_weak, related_vessel_id
        FROM intelligence_change_log {where(conditions)}
        ORDER BY as_of, source, moment, vessel_id""",
        source=source,
        since=since and str(since),
        min_risk=min_risk,
        batch_id=batch_id,
    )
