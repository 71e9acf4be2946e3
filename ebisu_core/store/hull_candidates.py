"""Finds the pairs of vessels that are worth weighing, through the indexes, and weighs them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection

from ebisu_core.hulls import evidence
from ebisu_core.store import bulk, hull_facts
from ebisu_core.store.tables import BLOCK

#: Two vessels are weighed if they have had the same value in one of these columns, in these tables.
_TABLES = {
    "name_key": ("report_fields", "report_former_names"),
    "call_sign": ("report_fields",),
    "mmsi": ("report_fields",),
    "registration": ("report_fields",),
}
_IMO = {
    "report_fields": "t.imo",
    "report_former_names": "(SELECT imo FROM report_fields f WHERE f.report_id = t.report_id)",
}
#: A value that more vessels of one source have pairs nobody.
MOST_BEARERS = 8
#: For more reports than this, reading a whole index is quicker than looking each one up.
_MOST_LOOKUPS = 50_000

#: Conditions on the reports that have a value.
_ONE_LACKS_AN_IMO = "count(imo) < count(*)"
IMOS_DIFFER = "min(imo) <> max(imo)"

PAIR = ["vessel_id", "other_vessel_id"]
_VALUE = ["column", "value"]
_BORNE = pl.Schema(
    dict.fromkeys([*_VALUE, "imo"], pl.String)
    | dict.fromkeys(["vessel_id", "since", "until"], pl.Int64)
)
_NEVER = 2**62


class WeighedPair(NamedTuple):
    vessel_ids: tuple[int, int]
    score: float
    reasons: list[str]


def shared_values(
    connection: Connection, report_ids: pl.Series | None, having: str = _ONE_LACKS_AN_IMO
) -> pl.DataFrame:
    """Who has borne the values of these reports, or of all, that another vessel has too.

    A row per value and vessel, with when it bore it, and the most `bearers` in any one source.
    """
    chosen = None
    values: Mapping[str, str] = {}
    if report_ids is not None and len(report_ids) <= _MOST_LOOKUPS:
        chosen, values = bulk.holds(connection, report_ids.alias("report_id"))
    queries = (_bearers(column, chosen, having) for column in _TABLES)
    hull = pl.coalesce("imo", pl.col("vessel_id").cast(pl.String))
    return (
        pl.concat(bulk.query(connection, query, _BORNE, **values) for query in queries)
        .lazy()
        .drop_nulls("vessel_id")
        .group_by(*_VALUE, "vessel_id")
        .agg(pl.max("imo"), pl.min("since"), pl.col("until").fill_null(_NEVER).max())
        .with_columns(source=pl.col("vessel_id") // BLOCK)
        .with_columns(bearers=hull.n_unique().over(*_VALUE, "source"))
        .with_columns(pl.max("bearers").over(_VALUE))
        .collect(engine="in-memory")
    )


def linkable(shared: pl.DataFrame) -> pl.DataFrame:
    """The pairs that share a rare value, which one of them bore without an IMO number.

    A source that gives two vessels a value at the same time says that they are two.
    """
    return _pairs(
        shared,
        pl.col("imo").is_null() | pl.col("imo_right").is_null(),
        (pl.col("source") != pl.col("source_right"))
        | (pl.col("until") <= pl.col("since_right"))
        | (pl.col("until_right") <= pl.col("since")),
    )


def across_imos(connection: Connection, vessel_ids: pl.Series | None) -> list[WeighedPair]:
    """The likely pairs of current vessels with different IMO numbers: all, or around these."""
    report_ids = None if vessel_ids is None else reports_of(connection, vessel_ids)
    shared = shared_values(connection, report_ids, IMOS_DIFFER)
    current = shared.filter(pl.col("until") == _NEVER)
    chosen = _pairs(current, pl.col("imo") != pl.col("imo_right"))
    # The pair's second IMO number is in question, so it does not make a value common.
    return weighed(connection, chosen, shared.with_columns(pl.col("bearers") - 1))


def weighed(
    connection: Connection, chosen: pl.DataFrame, shared: pl.DataFrame
) -> list[WeighedPair]:
    """The `chosen` pairs that are at least likely."""
    vessel_ids = ends(chosen)
    known = hull_facts.read(connection, vessel_ids)
    borne: dict[int, set[tuple[int, str, str]]] = defaultdict(set)
    theirs = shared.filter(pl.col("vessel_id").is_in(vessel_ids.implode()))
    for vessel_id, count, column, value in theirs["vessel_id", "bearers", *_VALUE].rows():
        borne[vessel_id].add((count, column, value))
    found = []
    for one, other in chosen[PAIR].rows():
        rarest_last = sorted(borne[one] & borne[other], reverse=True)
        bearers = {column: count for count, column, _ in rarest_last}
        score, reasons = evidence.weigh(known[one], known[other], bearers)
        if score >= evidence.LIKELY:
            found.append(WeighedPair((one, other), score, reasons))
    return found


def ends(pairs: pl.DataFrame) -> pl.Series:
    return pl.concat([pairs[side] for side in PAIR]).unique()


def reports_of(connection: Connection, vessel_ids: pl.Series) -> pl.Series:
    condition, values = bulk.holds(connection, vessel_ids.alias("vessel_id"))
    sql = f"SELECT report_id FROM report_spans WHERE {condition}"
    return bulk.query_ids(connection, sql, **values)


def _bearers(column: str, chosen: str | None, having: str) -> str:
    def of_each_table(select: str) -> str:
        return " UNION ALL ".join(select.format(table, _IMO[table]) for table in _TABLES[column])

    if chosen:
        values = of_each_table(f"SELECT {column} FROM {{0}} WHERE {chosen}")
    else:
        # An index alone finds these, so that only their reports are read.
        given = of_each_table(f"SELECT {column} AS value FROM {{0}} WHERE {column} IS NOT NULL")
        values = f"SELECT value FROM ({given}) given GROUP BY value HAVING count(*) > 1"
    reports = of_each_table(
        f"""SELECT t.{column} AS value, t.report_id, {{1}} AS imo
        FROM {{0}} t WHERE t.{column} IN (SELECT value FROM sought)"""
    )
    return f"""
        WITH sought (value) AS ({values}), borne AS ({reports}), spans AS (
            SELECT b.value, b.imo, p.vessel_id, p.since, p.until
            FROM borne b CROSS JOIN report_spans p WHERE p.report_id = b.report_id AND b.value IN (
                SELECT value FROM borne GROUP BY value HAVING count(*) > 1 AND {having}))
        SELECT '{column}', value, imo, vessel_id, since, until FROM spans WHERE value IN (
            SELECT value FROM spans GROUP BY value HAVING min(vessel_id) <> max(vessel_id))"""


def _pairs(shared: pl.DataFrame, *conditions: pl.Expr) -> pl.DataFrame:
    rare = shared.lazy().filter(pl.col("bearers") <= MOST_BEARERS)
    return (
        rare.join(rare, on=_VALUE)
        .filter(pl.col("vessel_id") < pl.col("vessel_id_right"), *conditions)
        .select("vessel_id", other_vessel_id="vessel_id_right")
        .unique()
        .collect(engine="in-memory")
    )
