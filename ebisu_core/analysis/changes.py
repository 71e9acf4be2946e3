"""The change log."""

from collections.abc import Iterator
from datetime import date

from sqlalchemy import Connection

from ebisu_core.analysis.rows import Row, stream, where


def logged(
    connection: Connection,
    *,
    source: str | None = None,
    since: date | None = None,
    min_risk: float | None = None,
    batch_id: int | None = None,
) -> Iterator[Row]:
    """Oldest first."""
    conditions = {
        "source = :source": source,
        "as_of >= :since": since,
        "risk_score >= :min_risk": min_risk,
        "current_batch_id = :batch_id": batch_id,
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
