"""Finds the pairs of vessels that are worth weighing, and weighs them."""

from collections import defaultdict
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history.timeline import NEVER
from ebisu_core.hulls import evidence
from ebisu_core.store import bulk, hull_facts, shared_values

#: A value that more vessels of one source have pairs nobody.
MOST_BEARERS = 8

PAIR = ["vessel_id", "other_vessel_id"]


class WeighedPair(NamedTuple):
    vessel_ids: tuple[int, int]
    score: float
    reasons: list[str]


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
    shared = shared_values.of(connection, report_ids, shared_values.IMOS_DIFFER)
    current = shared.filter(pl.col("until") == NEVER)
    chosen = _pairs(current, pl.col("imo") != pl.col("imo_right"))
    # The pair's second IMO number is in question, so it does not make a value common.
    return weighed(connection, chosen, shared.with_columns(pl.col("bearers") - 1))


def weighed(
    connection: Connection, chosen: pl.DataFrame, shared: pl.DataFrame
) -> list[WeighedPair]:
    """The `chosen` pairs that are at least likely."""
    vessel_ids = ends(chosen)
    known = hull_facts.read(connection, vessel_ids)
    borne: dict[int, set[tuple[int, str, int]]] = defaultdict(set)
    theirs = shared.filter(pl.col("vessel_id").is_in(vessel_ids.implode()))
    for vessel_id, count, column, value in theirs["vessel_id", "bearers", "field", "value"].rows():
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


def _pairs(shared: pl.DataFrame, *conditions: pl.Expr) -> pl.DataFrame:
    rare = shared.lazy().filter(pl.col("bearers") <= MOST_BEARERS)
    return (
        rare.join(rare, on="value")
        .filter(pl.col("vessel_id") < pl.col("vessel_id_right"), *conditions)
        .select("vessel_id", other_vessel_id="vessel_id_right")
        .unique()
        .collect(engine="in-memory")
    )
