"""Reads what vessels' reports say. A *link* is a row with a `vessel_id` and a `report_id`."""

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.traits import Traits
from ebisu_core.store import bulk
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.in_force import in_force
from ebisu_core.store.tables import FormerName, ReportFields
from ebisu_core.vessels import traits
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


def in_force_on(connection: Connection, links: pl.DataFrame, day: str) -> pl.Expr:
    """True for those of these reports that are in force on that day."""
    condition = in_force(dialect_of(connection), "f", "CAST(:day AS text)")
    return occurs_in("report_id", _query(connection, links, "report_fields f", {}, condition, day))


def layouts(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    return _query(connection, links, "reports", {"layout_id": pl.Int64()})


def with_flags(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    flags = _query(connection, links, "report_fields", {"flag": pl.String()})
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
        marked.append(several.with_columns(in_force=in_force_on(connection, several, day)))
    return pl.concat(marked)


def _query(
    connection: Connection,
    links: pl.DataFrame,
    table: str,
    columns: dict[str, pl.DataType],
    condition: str = "TRUE",
    day: str | None = None,
) -> pl.DataFrame:
    schema = pl.Schema({"report_id": pl.Int64(), **columns})
    if links.is_empty():
        return schema.to_frame()
    is_wanted, ids = bulk.holds(connection, links["report_id"])
    sql = f"SELECT {', '.join(schema)} FROM {table} WHERE {is_wanted} AND {condition}"
    return bulk.query(connection, sql, schema, **ids, day=day)
