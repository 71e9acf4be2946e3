"""The change log."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import date

from sqlalchemy import Connection

from ebisu_core.analysis.paging import ALL, Page, Paging
from ebisu_core.analysis.rows import Row, among, distinct, grouped, rows, stream, where
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import BLOCK

#: The fields that say who a vessel is and how it stands. A short account shows only these.
TELLING = ("name", "imo", "flag", "call_sign", "mmsi", "owner", "operator", "status", "listings")


def logged(
    connection: Connection,
    *,
    source: str | None = None,
    since: date | None = None,
    min_risk: float | None = None,
    batch_id: int | None = None,
    vessel_ids: list[int] | None = None,
) -> Iterator[Row]:
    """Oldest first."""
    conditions = {
        "source = :source": source,
        "as_of >= :since": since,
        "risk_score >= :min_risk": min_risk,
        "current_batch_id = :batch_id": batch_id,
        dialect_of(connection).among_ids.format("vessel_id", ":vessel_ids"): vessel_ids,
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
        vessel_ids=_joined(vessel_ids),
    )


@dataclass(frozen=True)
class Filter:
    source: str | None = None
    change_type: str | None = None
    since: date | None = None
    until: date | None = None
    min_risk: float | None = None
    vessel_ids: list[int] | None = None


def newest(connection: Connection, wanted: Filter, paging: Paging = ALL) -> Page:
    """The newest data date first, and within it the riskiest."""
    conditions = {
        "c.retraction_id IS NULL": True,
        "s.name = :source": wanted.source,
        "c.change_type = :change_type": wanted.change_type,
        "r.data_date >= :since": wanted.since,
        "r.data_date <= :until": wanted.until,
        "c.risk_score >= :min_risk": wanted.min_risk,
        dialect_of(connection).among_ids.format("c.vessel_id", ":vessel_ids"): wanted.vessel_ids,
    }
    values = asdict(wanted) | {"since": str(wanted.since), "until": str(wanted.until)}
    values["vessel_ids"] = _joined(wanted.vessel_ids)
    matching = f"""
        FROM vessel_changes c JOIN source_records r ON r.record_id = c.batch_id
        JOIN original_sources_vessels s ON s.source_id = r.source_id {where(conditions)}"""
    [counted] = rows(connection, f"SELECT count(*) AS total {matching}", **values)
    size = paging.size or counted["total"]
    found = rows(
        connection,
        f"""SELECT c.change_id {matching}
        ORDER BY r.data_date DESC, c.risk_score DESC, c.change_id LIMIT :size OFFSET :skipped""",
        **values,
        size=size,
        skipped=(paging.page - 1) * size,
    )
    ids = distinct(found, "change_id")
    details = with_evidence(connection, ids)
    return paging.of([details[change_id] for change_id in ids], counted["total"])


def with_evidence(connection: Connection, change_ids: Iterable[int]) -> dict[int, Row]:
    """These changes, retracted or not, with the file and row of the report that shows each."""
    found = among(
        connection,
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
        LEFT JOIN data_lineage l ON l.lineage_id = came.lineage_id
        WHERE c.change_id IN :keys""",
        change_ids,
    )
    return {change["change_id"]: change for change in found}


def over_time(connection: Connection, source: str | None = None, most: int = 30) -> list[Row]:
    """How many changes each data date brought, or each month if there are over `most` dates."""
    batches = rows(
        connection,
        f"""
        SELECT data_date, new_count AS new, updated_count AS updated, removed_count AS removed,
            high_risk_count AS high_risk
        FROM intelligence_import_batches
        {where({"previous_batch_id IS NOT NULL": True, "rfmo_shortname = :source": source})}
        ORDER BY data_date""",
        source=source,
    )
    by_month = len(distinct(batches, "data_date")) > most
    dated = (b | {"period": b["data_date"][: 7 if by_month else None]} for b in batches)
    return [
        {"period": period, "since": group[0]["data_date"], "until": group[-1]["data_date"]}
        | {kind: sum(b[kind] for b in group) for kind in ("new", "updated", "removed", "high_risk")}
        for period, group in grouped(dated, "period").items()
    ][-most:]


def _joined(ids: list[int] | None) -> str:
    return ",".join(map(str, ids or ()))
