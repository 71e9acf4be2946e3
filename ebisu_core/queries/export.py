"""What any version lists, one row each."""

import json
from collections.abc import Iterator
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core.queries import entities, formats
from ebisu_core.queries.typed import Day, rows, where
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_tables import member_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import BLOCK
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

_LEAD = pl.Schema(
    {"vessel_id": pl.Int64, "report_id": pl.Int64, "hull_id": pl.String, "in_force": pl.Boolean}
)
_STORED = pl.Schema(_LEAD | SCHEMA | {"data_completeness_score": pl.Float64()})

COLUMNS = (
    *("source", "vessel_id", *(name for name in SCHEMA if name != "units")),
    *("in_force", "data_completeness_score", "data_date", "report_id", "hull_id"),
)

#: Vessels are read this many ids at a time, so that memory does not grow with the source.
CHUNK = 50_000


class _Version(TypedDict):
    name: str
    source_id: int
    vessel_ids_issued: int
    moment: int
    data_date: Day


def as_of(
    connection: Connection,
    source: str | None = None,
    *,
    moment: int | None = None,
) -> Iterator[pl.DataFrame]:
    """Frames of the versions that stood at `moment`, or else the current ones.

    The first frame is empty, so that there always is one. They are vessels under COLUMNS, unless
    `source` names a list of something else.
    """
    frames = _stored(connection, source, moment)
    other = entities.listed_by(connection, source)
    return entities.on_own_fields(frames, other) if other else frames


def _stored(
    connection: Connection, source: str | None, moment: int | None
) -> Iterator[pl.DataFrame]:
    conditions = {
        "s.name = :source": source,
        "s.entity = 'vessel'": None if source else True,
        "r.moment <= :moment": moment,
    }
    versions = rows(
        connection,
        _Version,
        f"""
        SELECT s.name, s.source_id, s.vessel_ids_issued,
            max(r.moment) AS moment, max(r.data_date) AS data_date
        FROM original_sources_vessels s
        JOIN batch_summaries b ON b.source_id = s.source_id
        JOIN source_records r ON r.record_id = b.batch_id
        {where(conditions)}
        GROUP BY s.name, s.source_id, s.vessel_ids_issued ORDER BY s.name""",
        source=source,
        moment=moment,
    )
    fields = ", ".join(f"f.{name}" for name in _STORED if name not in _LEAD)
    query = f"""
        SELECT p.vessel_id, f.report_id, m.hull_id,
            {in_force(dialect_of(connection), "f", "CAST(:day AS text)")}, {fields}
        FROM report_spans p JOIN report_fields f ON f.report_id = p.report_id
        LEFT {member_of("m", "p", "f")}
        WHERE p.vessel_id > :after AND p.vessel_id <= CAST(:after AS bigint) + {CHUNK}
            AND p.since <= :moment AND (p.until IS NULL OR p.until > :moment)"""
    yield _labelled(_STORED.to_frame(), "", "")
    for version in versions:
        first, day = version["source_id"] * BLOCK, version["data_date"]
        for after in range(first, first + version["vessel_ids_issued"], CHUNK):
            found = bulk.query(
                connection, query, _STORED, day=day, after=after, moment=version["moment"]
            )
            if len(found):
                yield _labelled(merge_reports(found).sort("vessel_id"), version["name"], day)


def _labelled(vessels: pl.DataFrame, source: str, day: str) -> pl.DataFrame:
    return vessels.with_columns(source=pl.lit(source), data_date=pl.lit(day)).select(COLUMNS)


def as_rows(vessels: pl.DataFrame) -> list[dict[str, object]]:
    nested = formats.json_columns(vessels)
    return [
        {name: json.loads(v) if v and name in nested else v for name, v in row.items()}
        for row in vessels.iter_rows(named=True)
    ]
