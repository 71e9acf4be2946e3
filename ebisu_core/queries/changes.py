"""The change log."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, TypedDict

from sqlalchemy import Connection

from ebisu_core.queries.typed import Day, joined, rows_for, stream, where
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import BLOCK


class Difference(TypedDict):
    """How one vessel differs between two versions."""

    source: str
    as_of: Day
    change_type: str
    vessel_id: int
    name: str | None
    imo: str | None
    flag: str | None
    #: Each field's old value and new one.
    changed_fields: dict[str, list[Any]]
    risk_score: float
    risk_reasons: list[str]


class Change(Difference):
    """A difference between a batch and the one before, as the log holds it."""

    change_id: int
    batch_id: int
    is_returning: bool
    is_weak: bool
    related_vessel_id: int | None


class CitedChange(Change):
    file_name: str
    row: int


def logged(
    connection: Connection,
    *,
    source: str | None = None,
    since: date | None = None,
    until: date | None = None,
    change_type: str | None = None,
    min_risk: float | None = None,
    batch_id: int | None = None,
    vessel_ids: list[int] | None = None,
) -> Iterator[Change]:
    """Oldest first."""
    conditions = {
        "source = :source": source,
        "as_of >= :since": since,
        "as_of <= :until": until,
        "change_type = :change_type": change_type,
        "risk_score >= :min_risk": min_risk,
        "current_batch_id = :batch_id": batch_id,
        dialect_of(connection).among_ids.format("vessel_id", ":vessel_ids"): vessel_ids,
    }
    return stream(
        connection,
        Change,
        f"""
        SELECT change_id, source, as_of, current_batch_id AS batch_id, change_type, vessel_id,
            name, imo, flag, changed_fields, risk_score, risk_reasons,
            is_returning, is_weak, related_vessel_id
        FROM intelligence_change_log {where(conditions)}
        ORDER BY as_of, source, moment, vessel_id""",
        source=source,
        since=since and str(since),
        until=until and str(until),
        change_type=change_type,
        min_risk=min_risk,
        batch_id=batch_id,
        vessel_ids=joined(vessel_ids),
    )


def flew(change: Difference, flag: str) -> bool:
    """A vessel that left a flag is as much that state's concern as one that took it."""
    return flag in (change["flag"], *change["changed_fields"].get("flag", ()))


def with_evidence(connection: Connection, change_ids: Iterable[int]) -> dict[int, CitedChange]:
    """These changes, retracted or not, with the file and row of the report that shows each."""
    found = rows_for(
        connection,
        CitedChange,
        f"""
        SELECT c.change_id, s.name AS source, b.data_date AS as_of, c.batch_id, c.change_type,
            c.vessel_id, f.name, f.imo, f.flag, c.changed_fields, c.risk_score, c.risk_reasons,
            c.is_returning, c.is_weak, c.related_vessel_id, l.file_name, r.row_number AS "row"
        FROM vessel_changes c
        LEFT JOIN source_records b ON b.record_id = c.batch_id
        LEFT JOIN original_sources_vessels s ON s.source_id = c.vessel_id / {BLOCK}
        LEFT JOIN reports r ON r.report_id = coalesce(c.current_report_id, c.previous_report_id)
        LEFT JOIN report_fields f ON f.report_id = r.report_id
        LEFT JOIN source_records came ON came.record_id = r.record_id
        LEFT JOIN data_lineage l ON l.lineage_id = coalesce(r.lineage_id, came.lineage_id)
        WHERE c.change_id IN :keys""",
        change_ids,
    )
    return {change["change_id"]: change for change in found}


def list_changes(old: list[object], new: list[object]) -> Iterator[tuple[str, object]]:
    """What a changed list lost, under `-`, and what it gained, under `+`."""
    yield from (("-", item) for item in old if item not in new)
    yield from (("+", item) for item in new if item not in old)
