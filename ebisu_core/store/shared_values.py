"""Finds the vessels that have had a name or a number in common."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import polars as pl
from sqlalchemy import Connection, text

from ebisu_core import background
from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import DATED_LINK, NEVER
from ebisu_core.slicing import by_weight
from ebisu_core.store import bulk
from ebisu_core.store.tables import BLOCK, Span

#: Conditions on the reports that have a value.
ONE_LACKS_AN_IMO = pl.col("imo").has_nulls()
IMOS_DIFFER = pl.min("imo") != pl.max("imo")

#: The columns of each table that are compared, and the IMO number of its row `t`.
_COLUMNS = {
    "report_fields": ("name_key", "call_sign", "mmsi", "registration"),
    "report_former_names": ("name_key",),
}
_IMO = {
    "report_fields": "t.imo",
    "report_former_names": "(SELECT imo FROM report_fields f WHERE f.report_id = t.report_id)",
}
#: Looking up the values of one report takes about as long as reading this many in their order.
_LOOKUP = 8
_PART = 100_000

_REPORT = {"report_id": pl.Int64(), "imo": pl.String()}
_BORNE = pl.Schema(_REPORT | dict.fromkeys(["field", "value"], pl.String()))


def of(connection: Connection, report_ids: pl.Series | None, having: pl.Expr) -> pl.DataFrame:
    """Who has borne the values of these reports, or of all, that another vessel has too.

    A row per value and vessel, with when it bore it, and the most `bearers` in any one source.
    """
    stored = _stored(connection)
    if report_ids is not None and len(report_ids) * _LOOKUP < sum(map(len, stored)):
        parts = [_looked_up(connection, report_ids)]
    else:
        parts = _scanned(connection, stored)
    if report_ids is not None:
        having &= occurs_in("report_id", report_ids).any()
    borne = pl.concat(_in_common(part, having) for part in parts)

    spans = bulk.gather_by(connection, Span, borne["report_id"], DATED_LINK)
    hull = pl.coalesce("imo", "vessel_id")
    return (
        borne.lazy()
        .join(spans.drop_nulls("vessel_id"), on="report_id")
        .group_by("field", "value", "vessel_id")
        .agg(pl.max("imo"), pl.min("since"), pl.col("until").fill_null(NEVER).max())
        .filter(pl.len().over("value") > 1)
        .with_columns(source=pl.col("vessel_id") // BLOCK)
        .with_columns(bearers=hull.n_unique().over("value", "source"))
        .with_columns(pl.max("bearers").over("value"))
        .collect(engine="in-memory")
    )


def _in_common(borne: pl.DataFrame, having: pl.Expr) -> pl.DataFrame:
    several = borne.filter(pl.col("value").is_duplicated())
    wanted = several.group_by("value").agg(is_wanted=having).filter("is_wanted")
    return several.filter(occurs_in("value", wanted))


def _stored(connection: Connection) -> list[range]:
    """The ids of each source's reports, which have no gaps."""
    first = f"CAST(source_id AS bigint) * {BLOCK}"
    query = f"""SELECT (SELECT max(report_id) FROM reports
        WHERE report_id BETWEEN {first} AND {first} + {BLOCK - 1}) FROM original_sources_vessels"""
    lasts = sorted(filter(None, connection.scalars(text(query))))
    return [range(last - last % BLOCK + 1, last + 1) for last in lasts]


def _looked_up(connection: Connection, report_ids: pl.Series) -> pl.DataFrame:
    """Through the indexes: the reports that have any value of these."""
    chosen, ids = bulk.holds(connection, report_ids.alias("report_id"))
    own = (
        f"own_{table} AS (SELECT {', '.join(columns)} FROM {table} WHERE {chosen})"
        for table, columns in _COLUMNS.items()
    )

    def sought(column: str) -> str:
        tables = (table for table, columns in _COLUMNS.items() if column in columns)
        return " UNION ALL ".join(f"SELECT {column} FROM own_{table}" for table in tables)

    alike = (
        f"""SELECT report_id, {_IMO[table]}, '{column}', {column} FROM {table} t
        WHERE {column} IN ({sought(column)})"""
        for table, columns in _COLUMNS.items()
        for column in columns
    )
    query = f"WITH {', '.join(own)} {' UNION ALL '.join(alike)}"
    return _compact(bulk.gather(connection, query, _BORNE, **ids))


def _scanned(connection: Connection, stored: list[range]) -> list[pl.DataFrame]:
    """Every report's values, in a frame for each field."""
    found = defaultdict(list, name_key=[_compact(_BORNE.to_frame().lazy())])
    for part in background.mapped(_by_field, _in_parts(connection, stored)):
        for field, borne in part.items():
            found[field].append(borne)
    return list(map(pl.concat, found.values()))


def _in_parts(connection: Connection, stored: list[range]) -> Iterator[pl.LazyFrame]:
    pieces = (ids[at : at + _PART] for ids in stored for at in range(0, len(ids), _PART))
    for part, (table, columns) in product(by_weight(pieces, len, _PART), _COLUMNS.items()):
        query = f"""SELECT report_id, {_IMO[table]}, {", ".join(columns)} FROM {table} t
            WHERE report_id BETWEEN {part[0][0]} AND {part[-1][-1]}"""
        schema = pl.Schema(_REPORT | dict.fromkeys(columns, pl.String()))
        yield bulk.gather(connection, query, schema)


def _by_field(part: pl.LazyFrame) -> dict[str, pl.DataFrame]:
    rows = part.collect(engine="in-memory")

    def of_field(field: str) -> pl.DataFrame:
        given = rows.lazy().drop_nulls(field)
        return _compact(given.select(*_REPORT, field=pl.lit(field), value=field))

    return {field.name: of_field(field.name) for field in rows.drop(*_REPORT) if field.count()}


def _compact(borne: pl.LazyFrame) -> pl.DataFrame:
    """As numbers, millions of values take little memory. Two that collide are merely weighed."""
    return borne.with_columns(
        pl.col("imo").cast(pl.UInt32),
        pl.col("field").cast(pl.Enum(_COLUMNS["report_fields"])),
        value=pl.struct("field", "value").hash(),
    ).collect(engine="in-memory")
