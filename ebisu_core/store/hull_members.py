"""Groups vessels into hulls by the stored rulings and evidence, and writes what differs."""

from collections.abc import Iterable
from functools import cache

import polars as pl
from sqlalchemy import Connection, select, text

from ebisu_core.hulls import evidence, grouping
from ebisu_core.hulls.grouping import Edge, Ruled, Vessel, is_imo
from ebisu_core.store import bulk, hull_facts
from ebisu_core.store.aliases import surviving
from ebisu_core.store.analyst_tables import Ruling
from ebisu_core.store.columns import table_of
from ebisu_core.store.hull_candidates import PAIR, ends
from ebisu_core.store.hull_tables import HullEvidence, HullMember
from ebisu_core.store.tables import ARRIVALS, BLOCK

_NUMBERED = pl.Schema({"vessel_id": pl.Int64, "imo": pl.String, "since": pl.Int64})
_SPANS = "report_spans p JOIN report_fields f ON f.report_id = p.report_id"


def rulings(connection: Connection) -> dict[int, Ruled]:
    """By `ruling_id`, with the ids that their vessels go by now."""
    table = table_of(Ruling)
    found = connection.execute(select(table).order_by(table.c.ruling_id)).all()
    now = surviving(connection, (side for row in found for side in (row.one, row.other)))
    return {row.ruling_id: Ruled(now[row.one], now[row.other], row.is_same) for row in found}


def regroup(
    connection: Connection,
    vessel_ids: pl.Series,
    weighed: pl.DataFrame,
    in_hand: pl.DataFrame | None = None,
) -> int:
    """Places these vessels, and all that a ruling or the `weighed` pairs tie to them.

    `in_hand` is as for `imos_of`. Gives the number of vessels whose rows it had to rewrite.
    """
    ruled = list(rulings(connection).values())
    moved = around(connection, (side for ruling in ruled for side in (ruling.one, ruling.other)))
    sure = weighed.filter(pl.col("score") >= evidence.SURE)
    sure = _reached(sure, pl.concat([vessel_ids, moved]))
    tied = pl.concat([moved, ends(sure)]).unique()
    vessel_ids = pl.concat([vessel_ids, tied]).unique().alias("vessel_id")
    numbered = imos_of(connection, vessel_ids, in_hand)
    numbered = numbered.with_columns(last=hull_facts.last_imo(numbered))

    # Most vessels are tied to no other, and their IMO number or their own id is all it takes.
    vessel, imo, last = pl.col("vessel_id").cast(pl.String), pl.col("imo"), pl.col("last")
    hull_id = pl.coalesce(imo, last, vessel)
    if len(tied):
        is_tied = pl.col("vessel_id").is_in(tied.implode())
        grouped = _grouped(connection, numbered.filter(is_tied), ruled, sure)
        member = pl.when(is_tied).then(pl.when(imo != last).then(imo).otherwise(vessel))
        hull_id = member.replace_strict(grouped, default=hull_id, return_dtype=pl.String)
    wanted = numbered.select("vessel_id", imo.fill_null(""), hull_id=hull_id)
    stored = bulk.read(connection, HullMember, vessel_ids)
    changed = bulk.sync(connection, HullMember, "vessel_id", stored, wanted)
    bulk.tune(connection, HullMember, HullEvidence)
    return changed


def imos_of(
    connection: Connection, vessel_ids: pl.Series, in_hand: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Each IMO number, or lack of one, that these vessels have had, and when it last came.

    `in_hand` has all the spans of some vessels, with their IMO numbers. Those are not read again.
    """
    spans = _NUMBERED.to_frame() if in_hand is None else in_hand.select(_NUMBERED.names())
    spans = spans.filter(pl.col("vessel_id").is_in(vessel_ids.implode()))
    if len(others := vessel_ids.filter(~vessel_ids.is_in(spans["vessel_id"].implode()))):
        condition, values = bulk.holds(connection, others)
        sql = f"SELECT p.vessel_id, f.imo, p.since FROM {_SPANS} WHERE {condition}"
        spans = pl.concat([spans, bulk.query(connection, sql, _NUMBERED, **values)])
    in_order = spans.sort("vessel_id", "imo", "since")
    is_last = (pl.col(name).ne_missing(pl.col(name).shift(-1)) for name in ("vessel_id", "imo"))
    return in_order.filter(pl.any_horizontal(is_last))


def around(connection: Connection, sides: Iterable[str]) -> pl.Series:
    """The vessels that rulings on these can move: those of their hulls and their IMO numbers."""
    given = set(sides)
    found = pl.Series("vessel_id", [int(side) for side in given if not is_imo(side)], pl.Int64)
    if not given:
        return found
    bearers = f"SELECT p.vessel_id FROM {_SPANS} WHERE f.imo IN"
    for imo in filter(is_imo, given):
        found.append(bulk.query_ids(connection, f"{bearers} (:imo)", imo=imo))
    for sql in (
        """SELECT vessel_id FROM hull_members
        WHERE hull_id IN (SELECT hull_id FROM hull_members WHERE {})""",
        f"{bearers} (SELECT f.imo FROM {_SPANS} WHERE {{}})",
    ):
        condition, values = bulk.holds(connection, found)
        found.append(bulk.query_ids(connection, sql.format(condition), **values))
    return found.drop_nulls().unique()


def _grouped(
    connection: Connection, numbered: pl.DataFrame, ruled: list[Ruled], sure: pl.DataFrame
) -> dict[str, str]:
    last_imos = dict(numbered.select("vessel_id", "last").rows())
    condition, values = bulk.holds(connection, numbered["vessel_id"])
    firsts = f"""
        SELECT p.vessel_id, min(p.since) / {ARRIVALS}, min(f.identifier),
            (SELECT name FROM original_sources_vessels WHERE source_id = p.vessel_id / {BLOCK})
        FROM {_SPANS} WHERE {condition} GROUP BY p.vessel_id"""
    vessels = {
        str(vessel_id): Vessel(last_imos[vessel_id], (day, source, identifier, vessel_id))
        for vessel_id, day, identifier, source in connection.execute(text(firsts), values)
    }

    @cache
    def facts() -> dict[int, evidence.Facts]:
        divided = around(connection, (ruling.one for ruling in ruled if not ruling.is_same))
        return hull_facts.read(connection, divided)

    def score(one: str, other: str) -> float:
        return evidence.weigh(facts()[int(one)], facts()[int(other)], {}).score

    edges = (Edge(str(one), str(other), points) for one, other, points, _ in sure.rows())
    return grouping.group(vessels, ruled, edges, score)


def _reached(pairs: pl.DataFrame, vessel_ids: pl.Series) -> pl.DataFrame:
    """The pairs that a chain leads to from these vessels."""
    reached = pairs.clear()
    while True:
        further = pairs.filter(pl.any_horizontal(pl.col(PAIR).is_in(vessel_ids.implode())))
        if len(further) == len(reached):
            return reached
        reached, vessel_ids = further, ends(further)
