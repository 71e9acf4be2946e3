"""What any version lists, one row each."""

import json
from collections.abc import Iterator
from typing import TypedDict

import polars as pl
from sqlalchemy import Connection

from ebisu_core import background
from ebisu_core.history.timeline import LINK, standing_at
from ebisu_core.ledger import spans
from ebisu_core.queries import entities, formats
from ebisu_core.queries.findings import neighbours
from ebisu_core.queries.typed import Day, rows, where
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import block_of
from ebisu_core.vessels.fields import PERIOD_FIELDS
from ebisu_core.vessels.merging import merge_reports
from ebisu_core.vessels.validation import SCHEMA

_FIELDS = pl.Schema({"report_id": pl.Int64()} | SCHEMA | {"data_completeness_score": pl.Float64()})
_STORED = pl.Schema(_FIELDS | {"vessel_id": pl.Int64, "hull_id": pl.String, "in_force": pl.Boolean})

COLUMNS = (
    *("source", "vessel_id", *(name for name in SCHEMA if name != "units")),
    *("in_force", "data_completeness_score", "data_date", "report_id", "hull_id"),
)

#: Vessels are read this many ids at a time, so that memory does not grow with the source.
CHUNK = 20_000


class _Version(TypedDict):
    name: str
    source_id: int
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
        SELECT s.name, s.source_id, max(r.moment) AS moment, max(r.data_date) AS data_date
        FROM original_sources_vessels s
        JOIN batch_summaries b ON b.source_id = s.source_id
        JOIN source_records r ON r.record_id = b.batch_id
        {where(conditions)}
        GROUP BY s.name, s.source_id ORDER BY s.name""",
        source=source,
        moment=moment,
    )
    yield _labelled(_STORED.to_frame(), "", "")
    joined = neighbours.joined(connection)
    for version in versions:
        unread = _unread(connection, version)
        parts = (
            _with_like(_with_hull(part, joined), unread) for part in _reports(connection, version)
        )
        for reports in background.mapped(_parse, parts):
            vessels = merge_reports(_with_in_force(connection, reports, version["data_date"]))
            yield _labelled(vessels.sort("vessel_id"), version["name"], version["data_date"])


def _reports(connection: Connection, version: _Version) -> Iterator[pl.LazyFrame]:
    """Each table is read in its own order, since a database would join them a row at a time."""
    links = spans.load(connection, block_of(version["source_id"]), version["moment"])
    links = links.filter(standing_at(version["moment"])).select(LINK).drop_nulls()
    by_part = links.with_columns(part=pl.col("vessel_id") // CHUNK).sort(LINK)
    for part in by_part.partition_by("part", include_key=False):
        condition, ids = bulk.holds(connection, part["report_id"])
        query = f"SELECT {', '.join(_FIELDS)} FROM report_fields WHERE {condition}"
        fields = bulk.gather(connection, query, _FIELDS, **ids)
        yield (
            part.lazy().join(fields, on="report_id", maintain_order="left").set_sorted("vessel_id")
        )


def _with_hull(reports: pl.LazyFrame, joined: pl.DataFrame) -> pl.LazyFrame:
    found = reports.join(
        joined.lazy(), on=["vessel_id", "imo"], how="left", nulls_equal=True, maintain_order="left"
    )
    own_id = pl.col("vessel_id").cast(pl.String)
    return found.with_columns(hull_id=pl.coalesce("hull_id", "imo", own_id))


def _parse(reports: pl.LazyFrame) -> pl.DataFrame:
    # The streaming engine takes twice as long over a part of this size.
    return reports.collect(engine="in-memory")


def _unread(connection: Connection, version: _Version) -> pl.Series:
    """The reports whose status could not be read."""
    block = block_of(version["source_id"])
    query = """SELECT report_id FROM report_problems
        WHERE field = 'status' AND report_id BETWEEN :first AND :last"""
    return bulk.query_ids(connection, query, first=block[0], last=block[-1])


def _with_like(reports: pl.LazyFrame, unread: pl.Series) -> pl.LazyFrame:
    """`like` is one report of all those that have the same status and periods."""
    report_id = pl.col("report_id")
    like = report_id.first().over("status", *PERIOD_FIELDS, report_id.is_in(unread.implode()))
    return reports.with_columns(like=like)


def _with_in_force(connection: Connection, reports: pl.DataFrame, day: str) -> pl.DataFrame:
    """The database is asked only about each `like`."""
    condition, ids = bulk.holds(connection, reports["like"].alias("report_id"))
    holds = in_force(dialect_of(connection), "f", "CAST(:day AS text)")
    query = f"SELECT report_id FROM report_fields f WHERE {condition} AND {holds}"
    found = bulk.query_ids(connection, query, day=day, **ids)
    return reports.with_columns(in_force=reports["like"].is_in(found.implode()))


def _labelled(vessels: pl.DataFrame, source: str, day: str) -> pl.DataFrame:
    return vessels.with_columns(source=pl.lit(source), data_date=pl.lit(day)).select(COLUMNS)


def as_rows(vessels: pl.DataFrame) -> list[dict[str, object]]:
    nested = formats.json_columns(vessels)
    return [
        {name: json.loads(v) if v and name in nested else v for name, v in row.items()}
        for row in vessels.iter_rows(named=True)
    ]
