"""What a source's counts count, page by page: its vessels, problem rows, runs and rollbacks."""

from typing import TypedDict

from sqlalchemy import Connection, text

from ebisu_analysis.paging import Page, Paging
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


class _Id(TypedDict):
    vessel_id: int


def vessels(connection: Connection, batch: Batch, paging: Paging) -> Page[Held]:
    block, total = block_of(batch["source_id"]), batch["vessels"] or 0
    ids = rows(
        connection,
        _Id,
        f"""SELECT DISTINCT vessel_id FROM report_spans
        WHERE vessel_id >= :first AND vessel_id < :end AND {_STOOD}
        ORDER BY vessel_id LIMIT :size OFFSET :skipped""",
        first=block.start,
        end=block.stop,
        moment=batch["moment"],
        **paging.window(total),
    )
    found = rows_for(
        connection,
        Held,
        f"""SELECT vessel_id, hull_id, name, flag, imo, call_sign, owner, file_name,
            row_number AS "row"
        FROM vessel_history WHERE vessel_id IN :keys AND {_STOOD} ORDER BY vessel_id, report_id""",
        (row["vessel_id"] for row in ids),
        moment=batch["moment"],
    )
    return paging.of([own[0] for own in grouped(found, lambda v: v["vessel_id"]).values()], total)


def problem_rows(
    connection: Connection, batch: Batch, paging: Paging, *, rejected: bool = False
) -> Page[list[Problem]]:
    """The problems of each row that has any, or of each that was `rejected`."""
    found = batches.problems(connection, batch["source"], batch["batch_id"])
    wanted = (problem for problem in found if problem["is_rejected"] or not rejected)
    return paging.through(list(grouped(wanted, lambda problem: problem["report_id"]).values()))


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
