"""Batches, their problems and their files."""

from datetime import date
from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.queries.typed import Day, Time, joined, rows, where
from ebisu_core.store import kept_files
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import BLOCK, end_of


class Batch(TypedDict):
    """A withdrawn batch has no counts."""

    batch_id: int
    source_id: int
    source: str
    entity: str
    data_date: Day
    moment: int
    label: str | None
    file_name: str
    file_hash: str
    imported_at: Time
    previous_batch_id: int | None
    rows: int
    rejected: int | None
    not_vessels: int
    vessels: int | None
    new: int | None
    updated: int | None
    removed: int | None
    unchanged: int | None
    raw_changed: int | None
    high_risk: int | None
    problems: int | None
    completeness: float | None
    notices: list[str] | None
    is_incremental: bool
    is_current: bool
    is_withdrawn: bool


class Problem(TypedDict):
    source: str
    file_name: str
    row: int
    field: str
    value: str | None
    reason: str
    is_rejected: bool
    name: str | None
    vessel_id: int | None
    report_id: int


class _File(TypedDict):
    source_id: int
    file_hash: str
    file_name: str


def listed(connection: Connection, source: str | None = None) -> list[Batch]:
    """In the order of history, withdrawn ones included."""
    return rows(
        connection,
        Batch,
        f"""
        SELECT batch_id, source_id, rfmo_shortname AS source, entity_type AS entity, data_date,
            moment, label, file_name, file_hash, import_date AS imported_at, previous_batch_id,
            raw_records_count AS "rows", rejected_count AS rejected,
            not_vessels_count AS not_vessels, vessel_count AS vessels, new_count AS new,
            updated_count AS updated, removed_count AS removed, unchanged_count AS unchanged,
            raw_changed_count AS raw_changed, high_risk_count AS high_risk,
            problem_count AS problems, completeness, notices,
            is_incremental, is_current, is_withdrawn
        FROM intelligence_import_batches {where({"rfmo_shortname = :source": source})}
        ORDER BY rfmo_shortname, moment""",
        source=source,
    )


def standing(connection: Connection, source: str | None = None) -> list[Batch]:
    return [batch for batch in listed(connection, source) if not batch["is_withdrawn"]]


def find(connection: Connection, source: str, which: str | None = None) -> Batch:
    """A standing batch by its id or label, or the one current on a date; else the current one."""
    moment = end_of(date.max) if which is None else _moment(connection, source, which)
    found = [batch for batch in standing(connection, source) if batch["moment"] <= moment]
    if not found:
        what = f"batch for {which}" if which else "batch yet"
        raise ConfigError(f"{source} has no {what}. See `ebisu batches --source {source}`.")
    return found[-1]


def _moment(connection: Connection, source: str, which: str) -> int:
    """The place in history of an id, a label or a date; 0 if there is none.

    Any record counts, since a backfill of the same bytes turns a batch into a repeat.
    """
    query = """SELECT max(r.moment) FROM source_records r
        JOIN original_sources_vessels s USING (source_id)
        WHERE s.name = :source AND r.withdrawn_at IS NULL
            AND (CAST(r.record_id AS text) = :which OR r.label = :which)"""
    if moment := connection.scalar(text(query), {"source": source, "which": which}):
        return int(moment)
    try:
        return end_of(date.fromisoformat(which)) if "-" in which else 0
    except ValueError:
        raise ConfigError(f"{which!r} is not a batch, a label or a YYYY-MM-DD date") from None


def problems(
    connection: Connection,
    source: str | None,
    batch_id: int | None = None,
    report_ids: list[int] | None = None,
) -> list[Problem]:
    """Rejected rows and bad values, in a batch or in the current versions.

    Each names the file and row where its report first came.
    """
    stood = "s.until IS NULL"
    if batch_id:
        stood = """EXISTS (SELECT 1 FROM source_records b WHERE b.record_id = :batch_id
            AND b.source_id = o.source_id
            AND s.since <= b.moment AND (s.until IS NULL OR s.until > b.moment))"""
    among = dialect_of(connection).among_ids.format("p.report_id", ":report_ids")
    return rows(
        connection,
        Problem,
        f"""
        SELECT o.name AS source, l.file_name, r.row_number AS "row", p.field, p.value, p.reason,
            f.report_id IS NULL AS is_rejected, f.name, s.vessel_id, p.report_id
        FROM report_problems p
        JOIN original_sources_vessels o ON o.source_id = p.report_id / {BLOCK}
        JOIN report_spans s ON s.report_id = p.report_id
        JOIN reports r ON r.report_id = p.report_id
        JOIN source_records c ON c.record_id = r.record_id
        JOIN data_lineage l ON l.lineage_id = coalesce(r.lineage_id, c.lineage_id)
        LEFT JOIN report_fields f ON f.report_id = p.report_id
        {where({stood: True, "o.name = :source": source, among: report_ids})}
        ORDER BY o.name, p.report_id, p.field""",
        source=source,
        batch_id=batch_id,
        report_ids=joined(report_ids),
    )


def kept_file(connection: Connection, batch_id: int) -> tuple[str, bytes]:
    """The name and original bytes of a batch's file, withdrawn or not."""
    found = rows(
        connection,
        _File,
        """SELECT r.source_id, r.file_hash, l.file_name FROM source_records r
        JOIN data_lineage l ON l.lineage_id = r.lineage_id WHERE r.record_id = :batch_id""",
        batch_id=batch_id,
    )
    if not found:
        raise ConfigError(f"there is no batch {batch_id}. See `ebisu batches`.")
    data = kept_files.read(connection, found[0]["source_id"], found[0]["file_hash"])
    if data is None:
        raise EbisuError(f"the file of batch {batch_id} was pruned; its reports remain")
    return found[0]["file_name"], data
