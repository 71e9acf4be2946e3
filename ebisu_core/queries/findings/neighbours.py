"""Reads the reports that have a name, an IMO number or a hull in common with another.

Indexes alone give their ids. Each table is then read in the order of its key, and joined here.
"""

from collections.abc import Mapping

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history import sets
from ebisu_core.history.timeline import DATED_LINK
from ebisu_core.store import bulk, finding_table, views
from ebisu_core.store.tables import Span

_FIELDS = pl.Schema(
    {"report_id": pl.Int64()}
    | dict.fromkeys(["name", "name_key", "imo", "flag", "own_identity", "identity"], pl.String())
)
_MEMBERS = pl.Schema({"vessel_id": pl.Int64, "imo": pl.String, "hull_id": pl.String})
_PART = 100_000

IS_CURRENT = pl.col("vessel_id").is_not_null() & pl.col("until").is_null()


def stored(connection: Connection, name: str) -> pl.DataFrame | None:
    content = finding_table.read(connection, name)
    return sets.unpack([content]) if content else None


def by_value(connection: Connection, column: str, report_ids: pl.Series | None = None) -> pl.Series:
    """The reports that have the same value as another: any value, or one of these reports'."""
    among = f"{column} IS NOT NULL"
    values: Mapping[str, str] = {}
    if report_ids is not None:
        condition, values = bulk.holds(connection, report_ids.alias("report_id"))
        among = f"{column} IN (SELECT {column} FROM report_fields WHERE {condition})"
    query = f"""SELECT report_id FROM report_fields WHERE {column} IN (
        SELECT {column} FROM report_fields WHERE {among} GROUP BY {column} HAVING count(*) > 1)"""
    return _ids(connection, query, **values)


def by_hull(connection: Connection, vessel_ids: pl.Series | None = None) -> pl.Series:
    """The current reports of the hulls that may have several: of all, or of these vessels'."""
    hulls, spans = "true", "vessel_id IS NOT NULL"
    values: Mapping[str, str] = {}
    if vessel_ids is not None:
        spans, values = bulk.holds(connection, vessel_ids.alias("vessel_id"))
        hulls = f"hull_id IN (SELECT hull_id FROM hull_members WHERE {spans})"
    members = f"""SELECT vessel_id FROM hull_members WHERE hull_id IN (
        SELECT hull_id FROM hull_members WHERE {hulls} GROUP BY hull_id HAVING count(*) > 1)"""
    several = f"SELECT vessel_id FROM report_spans WHERE {spans} GROUP BY 1 HAVING count(*) > 1"
    found = pl.concat(_ids(connection, query, **values) for query in (members, several))
    condition, ids = bulk.holds(connection, found.alias("vessel_id"))
    query = f"SELECT report_id FROM report_spans WHERE {condition} AND until IS NULL"
    return _ids(connection, query, **ids)


def joined(connection: Connection) -> pl.DataFrame:
    """The members whose hull is not named after their own IMO number or, lacking one, their id."""
    query = """SELECT vessel_id, nullif(imo, ''), hull_id FROM hull_members
        WHERE hull_id <> imo AND (imo <> '' OR hull_id <> CAST(vessel_id AS text))"""
    return _frame(connection, query, _MEMBERS).sort("vessel_id", "imo")


def read(connection: Connection, *report_ids: pl.Series) -> pl.DataFrame:
    """A row for each span of these reports, and for each of them that has none."""
    wanted = pl.concat(report_ids).unique().sort().alias("report_id")
    starts = range(0, max(len(wanted), 1), _PART)
    return pl.concat(_part(connection, wanted.slice(start, _PART)) for start in starts)


def _part(connection: Connection, report_ids: pl.Series) -> pl.DataFrame:
    condition, ids = bulk.holds(connection, report_ids)
    query = f"""SELECT report_id, name, name_key, imo, flag, vessel_key_hash,
        {views.identity_of("f")} FROM report_fields f WHERE {condition}"""
    fields = _frame(connection, query, _FIELDS, **ids)
    spans = bulk.gather_by(connection, Span, report_ids, DATED_LINK).collect(engine="in-memory")
    condition, ids = bulk.holds(connection, spans["vessel_id"])
    query = f"SELECT vessel_id, nullif(imo, ''), hull_id FROM hull_members WHERE {condition}"
    members = _frame(connection, query, _MEMBERS, **ids)
    return fields.join(spans, on="report_id", how="left").join(
        members, on=["vessel_id", "imo"], how="left", nulls_equal=True
    )


def _ids(connection: Connection, query: str, **values: str) -> pl.Series:
    return _frame(connection, query, pl.Schema({"id": pl.Int64}), **values).to_series()


def _frame(connection: Connection, query: str, schema: pl.Schema, **values: str) -> pl.DataFrame:
    return bulk.gather(connection, query, schema, **values).collect(engine="in-memory")
