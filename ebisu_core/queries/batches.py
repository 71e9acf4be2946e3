"""Batches, their problems and their files."""

from datetime import date

from sqlalchemy import Connection

from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.queries.rows import Row, rows, where
from ebisu_core.store import kept_files
from ebisu_core.store.tables import BLOCK


def listed(connection: Connection, source: str | None = None) -> list[Row]:
    """In the order of history, withdrawn ones included."""
    return rows(
        connection,
        f"""
        SELECT batch_id, source_id, rfmo_shortname AS source, data_date, moment, label,
            file_name, file_hash, import_date AS imported_at, previous_batch_id,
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


def find(connection: Connection, source: str, which: str | None = None) -> Row:
    """A standing batch by its id or label, or the one current on a date; else the current one."""
    standing = [batch for batch in listed(connection, source) if not batch["is_withdrawn"]]
    found = [b for b in standing if which in (None, str(b["batch_id"]), b["label"])]
    if which and not found and which.isdecimal() and len(which) < 10:
        # A backfill of the same bytes turns a batch into a repeat, and its id is still known.
        repeats = rows(
            connection,
            """SELECT r.moment FROM source_records r
            JOIN original_sources_vessels s USING (source_id)
            WHERE s.name = :source AND r.record_id = :id AND r.withdrawn_at IS NULL""",
            source=source,
            id=int(which),
        )
        found = [b for repeat in repeats for b in standing if b["moment"] <= repeat["moment"]]
    if which and not found and "-" in which:
        try:
            found = [b for b in standing if b["data_date"] <= str(date.fromisoformat(which))]
        except ValueError:
            raise ConfigError(f"{which!r} is not a batch, a label or a YYYY-MM-DD date") from None
    if not found:
        what = f"batch for {which}" if which else "batch yet"
        raise ConfigError(f"{source} has no {what}. See `ebisu batches --source {source}`.")
    return found[-1]


def problems(connection: Connection, source: str | None, batch_id: int | None = None) -> list[Row]:
    """Rejected rows and bad values, in a batch or in the current versions.

    Each names the file and row where its report first came.
    """
    standing = "s.until IS NULL"
    if batch_id:
        standing = """EXISTS (SELECT 1 FROM source_records b WHERE b.record_id = :batch_id
            AND b.source_id = o.source_id
            AND s.since <= b.moment AND (s.until IS NULL OR s.until > b.moment))"""
    return rows(
        connection,
        f"""
        SELECT o.name AS source, l.file_name, r.row_number AS "row", p.field, p.value, p.reason,
            f.report_id IS NULL AS is_rejected, f.name, s.vessel_id, p.report_id
        FROM report_problems p
        JOIN original_sources_vessels o ON o.source_id = p.report_id / {BLOCK}
        JOIN report_spans s ON s.report_id = p.report_id
        JOIN reports r ON r.report_id = p.report_id
        JOIN source_records c ON c.record_id = r.record_id
        JOIN data_lineage l ON l.lineage_id = c.lineage_id
        LEFT JOIN report_fields f ON f.report_id = p.report_id
        {where({standing: True, "o.name = :source": source})}
        ORDER BY o.name, p.report_id, p.field""",
        source=source,
        batch_id=batch_id,
    )


def kept_file(connection: Connection, batch_id: int) -> tuple[str, bytes]:
    """The name and original bytes of a batch's file, withdrawn or not."""
    found = rows(
        connection,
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
