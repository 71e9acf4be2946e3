"""What a source's counts count, page by page: its vessels, problem rows, runs and rollbacks."""

from datetime import date
from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_analysis import quality, reports
from ebisu_analysis.paging import Page, Paging
from ebisu_analysis.versions import Versions
from ebisu_core.queries import batches
from ebisu_core.queries.batches import Batch, Problem
from ebisu_core.queries.typed import Day, Time, grouped, rows, rows_for
from ebisu_core.store.tables import block_of

_STOOD = "since <= :moment AND (until IS NULL OR until > :moment)"


class Held(TypedDict):
    """A vessel of a batch, by the first of its reports there."""

    vessel_id: int
    hull_id: str
    name: str | None
    flag: str | None
    imo: str | None
    call_sign: str | None
    owner: str | None
    file_name: str
    row: int


class Other(TypedDict):
    entity_id: int
    fields: dict[str, object]


class Compared(TypedDict):
    imo: str
    agrees: bool
    #: What the sources said of that number on the batch's data date.
    reports: list[reports.Report]


class Run(TypedDict):
    attempted_at: Time
    status: str
    file_name: str | None
    batch_id: int | None
    message: str


class Rollback(TypedDict):
    batch_id: int
    data_date: Day
    file_name: str
    withdrawn_at: Time


def vessels(connection: Connection, batch: Batch, paging: Paging) -> Page[Held]:
    query = f"""SELECT vessel_id, hull_id, name, flag, imo, call_sign, owner, file_name,
            row_number AS "row"
        FROM vessel_history WHERE vessel_id IN :keys AND {_STOOD} ORDER BY vessel_id, report_id"""
    ids = _ids(connection, batch, paging)
    found = grouped(
        rows_for(connection, Held, query, ids, moment=batch["moment"]), lambda v: v["vessel_id"]
    )
    return paging.of([own[0] for own in found.values()], batch["vessels"] or 0)


def entities(connection: Connection, batch: Batch, paging: Paging) -> Page[Other]:
    """The same for a list of other things."""
    query = f"""SELECT s.vessel_id AS entity_id, f.extras AS fields
        FROM report_spans s JOIN report_fields f ON f.report_id = s.report_id
        WHERE s.vessel_id IN :keys AND {_STOOD} ORDER BY s.vessel_id"""
    found = rows_for(
        connection, Other, query, _ids(connection, batch, paging), moment=batch["moment"]
    )
    return paging.of(found, batch["vessels"] or 0)


def problem_rows(
    connection: Connection, batch: Batch, paging: Paging, *, rejected: bool = False
) -> Page[list[Problem]]:
    """The problems of each row that has any, or of each that was `rejected`."""
    unread = "AND NOT EXISTS (SELECT 1 FROM report_fields f WHERE f.report_id = p.report_id)"
    every = f"""SELECT DISTINCT p.report_id FROM report_problems p
        JOIN report_spans s ON s.report_id = p.report_id
        WHERE p.report_id >= :first AND p.report_id < :end AND {_STOOD}
            {unread if rejected else ""}"""
    values = _of_batch(batch)
    total = connection.execute(text(f"SELECT count(*) FROM ({every}) found"), values).scalar_one()
    shown = text(f"{every} ORDER BY 1 LIMIT :size OFFSET :skipped")
    ids = list(connection.scalars(shown, values | paging.window(total)))
    found = batches.problems(connection, batch["source"], batch["batch_id"], ids)
    return paging.of(list(grouped(found, lambda problem: problem["report_id"]).values()), total)


def compared(connection: Connection, batch: Batch, paging: Paging) -> Page[Compared]:
    """The hulls behind a batch's agreement, those that disagree first."""
    every = quality.compared(connection, batch)
    shown = dict(every[paging.part].rows())
    versions = Versions.on(connection, date.fromisoformat(batch["data_date"]))

    def stood(report: reports.Report) -> bool:
        if report["source"] == batch["source"]:
            return reports.stood(report, batch["moment"])
        return report["stands"] and not report["is_later"]

    found = grouped(
        filter(stood, reports.find(connection, versions, "imo", shown)), lambda r: r["imo"]
    )
    described = [Compared(imo=imo, agrees=shown[imo], reports=found[imo]) for imo in shown]
    return paging.of(described, len(every))


def runs(connection: Connection, source: str, paging: Paging) -> Page[Run]:
    """Every attempt to import, the latest first."""
    own = "FROM run_attempts WHERE source = :source"
    total = connection.execute(text(f"SELECT count(*) {own}"), {"source": source}).scalar_one()
    query = f"""SELECT {", ".join(Run.__annotations__)} {own}
        ORDER BY attempt_id DESC LIMIT :size OFFSET :skipped"""
    return paging.of(rows(connection, Run, query, source=source, **paging.window(total)), total)


def rollbacks(connection: Connection, source: str) -> list[Rollback]:
    """The files that are withdrawn now, the latest to be withdrawn first."""
    return rows(
        connection,
        Rollback,
        """SELECT r.record_id AS batch_id, r.data_date, l.file_name, r.withdrawn_at
        FROM source_records r
        JOIN original_sources_vessels s ON s.source_id = r.source_id
        JOIN data_lineage l ON l.lineage_id = r.lineage_id
        WHERE s.name = :source AND r.withdrawn_at IS NOT NULL
        ORDER BY r.withdrawn_at DESC, r.moment DESC""",
        source=source,
    )


def _ids(connection: Connection, batch: Batch, paging: Paging) -> list[int]:
    query = f"""SELECT DISTINCT vessel_id FROM report_spans
        WHERE vessel_id >= :first AND vessel_id < :end AND {_STOOD}
        ORDER BY vessel_id LIMIT :size OFFSET :skipped"""
    values = _of_batch(batch) | paging.window(batch["vessels"] or 0)
    return list(connection.scalars(text(query), values))


def _of_batch(batch: Batch) -> dict[str, int]:
    block = block_of(batch["source_id"])
    return {"first": block.start, "end": block.stop, "moment": batch["moment"]}
