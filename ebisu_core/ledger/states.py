"""Reads what vessels' reports say. A *link* is a row with a `vessel_id` and a `report_id`."""

from os.path import commonprefix

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.traits import Traits
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import FormerName, ReportFields
from ebisu_core.vessels import traits
from ebisu_core.vessels.fields import PERIOD_FIELDS
from ebisu_core.vessels.identity import Identifier

#: Vessels are read this many at a time, so that memory does not grow with the change.
CHUNK = 50_000

HAS_SEVERAL_REPORTS = pl.col("vessel_id").is_duplicated()


def read(connection: Connection, *sides: pl.DataFrame) -> list[pl.DataFrame]:
    """Each side's links with their fields, their layout, and whether `in_force` on their `day`."""
    wanted = pl.concat(side.select("report_id") for side in sides)
    fields = bulk.read(connection, ReportFields, wanted["report_id"])
    fields = fields.join(layouts(connection, wanted), on="report_id")
    return [_marked(connection, side).join(fields, on="report_id") for side in sides]


def turned(connection: Connection, links: pl.DataFrame, then: str, now: str) -> pl.DataFrame:
    """Those of these reports that are in force on only one of two days."""
    differs = f"{_in_force(connection, ':then')} <> {_in_force(connection, ':now')}"
    # That takes a date between the two, which begins as they both do. LIKE is far quicker to ask.
    start = commonprefix([then, now])  # noqa: RUF071
    dated = " OR ".join(f"{name} LIKE :between" for name in PERIOD_FIELDS)
    condition = f"({dated}) AND {differs}"
    return _query(connection, links, condition, then=then, now=now, between=f'%"{start}%')


def layouts(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    return _query(connection, links, table="reports", columns={"layout_id": pl.Int64()})


def with_flags(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    flags = _query(connection, links, columns={"flag": pl.String()})
    return links.join(flags, on="report_id")


def describe(
    connection: Connection, weak: list[Identifier], report_ids: pl.Series
) -> dict[int, Traits]:
    """The traits of these reports, in a source whose key has the `weak` identifiers."""
    described = {}
    for part in report_ids.to_frame().iter_slices(CHUNK):
        named = bulk.read(connection, FormerName, part["report_id"])
        former_names = dict(named.group_by("report_id").agg("name_key").rows())
        for report in bulk.read(connection, ReportFields, part["report_id"]).iter_rows(named=True):
            former = former_names.get(report["report_id"], [])
            found = described[report["report_id"]] = Traits(traits.marks(report, former))
            if weak:
                found.names = traits.names(report, former, weak)
                found.facts, found.constants = traits.facts(report), traits.first_listings(report)
    return described


def _marked(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    """`in_force` only picks a vessel's leading report, so a sole report need not be asked."""
    marked = [links.filter(~HAS_SEVERAL_REPORTS).with_columns(in_force=True)]
    for (day,), several in links.filter(HAS_SEVERAL_REPORTS).group_by("day"):
        found = _query(connection, several, _in_force(connection, ":day"), day=day)
        marked.append(several.with_columns(in_force=occurs_in("report_id", found)))
    return pl.concat(marked)


def _in_force(connection: Connection, day: str) -> str:
    return in_force(dialect_of(connection), "f", f"CAST({day} AS text)")


def _query(
    connection: Connection,
    links: pl.DataFrame,
    condition: str = "TRUE",
    *,
    table: str = "report_fields",
    columns: dict[str, pl.DataType] | None = None,
    **values: str,
) -> pl.DataFrame:
    """The `report_id` and `columns` of those of these reports that meet the condition."""
    schema = pl.Schema({"report_id": pl.Int64(), **(columns or {})})
    if links.is_empty():
        return schema.to_frame()
    is_wanted, ids = bulk.holds(connection, links["report_id"])
    sql = f"SELECT {', '.join(schema)} FROM {table} f WHERE {is_wanted} AND {condition}"
    return bulk.query(connection, sql, schema, **ids, **values)
