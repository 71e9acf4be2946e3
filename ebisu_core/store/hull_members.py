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
from ebisu_core.store.hull_candidates import PAIR, ends
from ebisu_core.store.hull_tables import HullEvidence, HullMember
from ebisu_core.store.tables import ARRIVALS, BLOCK

_SPANS = "report_spans p JOIN report_fields f ON f.report_id = p.report_id"


def rulings(connection: Connection) -> dict[int, Ruled]:
    """By `ruling_id`, with the ids that their vessels go by now."""
    table = bulk.table_of(Ruling)
    found = connection.execute(select(table).order_by(table.c.ruling_id)).all()
    now = surviving(connection, (side for row in found for side in (row.one, row.other)))
    return {row.ruling_id: Ruled(now[row.one], now[row.other], row.is_same) for row in found}


def regroup(connection: Connection, vessel_ids: pl.Series, weighed: pl.DataFrame) -> int:
    """Places these vessels, and all that a ruling or the `weighed` pairs tie to them.

    Gives the number of vessels whose rows it had to rewrite.
    """
    ruled = list(rulings(connection).values())
    moved = around(connection, (side for ruling in ruled for side in (ruling.one, ruling.other)))
    sure = weighed.filter(pl.col("score") >= evidence.SURE)
    sure = _reached(sure, pl.concat([vessel_ids, moved]))
    tied = pl.concat([moved, ends(sure)]).unique()
    changed = 0
    if len(tied):
        numbered = _numbered(connection, tied)
        changed += _place(connection, tied, numbered, _grouped(connection, numbered, ruled, sure))

    # Most vessels are tied to no other, and their IMO number or their own id is all it takes.
    alone = vessel_ids.filter(~vessel_ids.is_in(tied.implode())).sort().unique(maintain_order=True)
    for (some,) in alone.to_frame("vessel_id").iter_slices(4 * bulk.SLICE):
        changed += _place(connection, some, _numbered(connection, some), {})
    bulk.tune(connection, HullMember, HullEvidence)
    return changed


def _numbered(connection: Connection, vessel_ids: pl.Series) -> pl.DataFrame:
    return imos_of(connection, vessel_ids).with_columns(last=hull_facts.last_imo())


def _place(
    connection: Connection, vessel_ids: pl.Series, numbered: pl.DataFrame, grouped: dict[str, str]
) -> int:
    vessel, imo, last = pl.col("vessel_id").cast(pl.String), pl.col("imo"), pl.col("last")
    hull_id = pl.coalesce(imo, last, vessel)
    if grouped:
        member = pl.when(imo != last).then(imo).otherwise(vessel)
        hull_id = member.replace_strict(grouped, default=hull_id, return_dtype=pl.String)
    wanted = numbered.select("vessel_id", imo.fill_null(""), hull_id=hull_id)
    stored = bulk.read(connection, HullMember, vessel_ids)
    return bulk.sync(connection, HullMember, "vessel_id", stored, wanted)


def imos_of(connection: Connection, vessel_ids: pl.Series) -> pl.DataFrame:
    """Each IMO number, or lack of one, that these vessels have had, and when it last came."""
    condition, values = bulk.holds(connection, vessel_ids)
    sql = f"""SELECT p.vessel_id, f.imo, max(p.since) FROM {_SPANS} WHERE {condition}
        GROUP BY p.vessel_id, f.imo"""
    shape = pl.Schema({"vessel_id": pl.Int64, "imo": pl.String, "since": pl.Int64})
    return bulk.query(connection, sql, shape, **values)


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
