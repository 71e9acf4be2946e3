"""Keeps the stored hulls equal to what the reports and rulings imply, inside their transaction.

The work follows what changed: the touched vessels, those that share a value with them, and those
that evidence or a ruling ties to either.
"""

from collections.abc import Iterable
from functools import cache

import polars as pl
from sqlalchemy import Connection, bindparam, select, text

from ebisu_core.hulls import evidence, grouping
from ebisu_core.hulls.grouping import Edge, Ruled, Vessel, is_imo
from ebisu_core.store import bulk, hull_facts
from ebisu_core.store import hull_candidates as candidates
from ebisu_core.store.aliases import surviving
from ebisu_core.store.analyst_tables import Ruling
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_candidates import PAIR, ends, reports_of
from ebisu_core.store.hull_tables import HullEvidence, HullMember
from ebisu_core.store.tables import ARRIVALS, BLOCK
from ebisu_core.vessels.distinct import to_json

#: Hulls span sources, so one writer at a time derives them, and sees all that the last committed.
#: It is the change log's lock, since two locks could be taken in either order, and deadlock.
LOCK = "the change log"

_EVERY_ID = range(2**62)
_NUMBERED = pl.Schema({"vessel_id": pl.Int64, "imo": pl.String, "since": pl.Int64})
_SPANS = "report_spans p JOIN report_fields f ON f.report_id = p.report_id"


def update(connection: Connection, block: range, moment: int, *spans: pl.DataFrame) -> int:
    """After a source's replay from `moment`, given its `spans` as they were and as they are.

    Gives the number of vessels whose hull or evidence it had to rewrite.
    """
    if not moment:
        return rebuild(connection, block)
    recent = pl.max_horizontal("since", "until") >= moment
    touched = pl.concat(some.filter(recent).select("report_id", "vessel_id") for some in spans)
    if touched.is_empty():
        return 0
    dialect_of(connection).lock(connection, LOCK)
    vessel_ids = touched["vessel_id"].drop_nulls().unique()
    stored = bulk.read_block(connection, HullEvidence, "vessel_id", _EVERY_ID)
    report_ids = pl.concat([touched["report_id"], reports_of(connection, vessel_ids)])
    shared = candidates.shared_values(connection, report_ids)

    # A value that gained or lost a bearer weighs differently for the others too.
    near = pl.col(PAIR).is_in(shared["vessel_id"].implode())
    own = pl.col(PAIR).is_in(vessel_ids.implode())
    outdated = stored.filter(pl.all_horizontal(near) | pl.any_horizontal(own))
    chosen = pl.concat([candidates.linkable(shared), outdated.select(PAIR)])
    if len(chosen):
        theirs = reports_of(connection, ends(chosen))
        shared = candidates.shared_values(connection, theirs)
        chosen = candidates.linkable(shared).join(chosen, on=PAIR, how="semi")
    kept = stored.join(outdated, on=PAIR, how="anti")
    return _rewrite(connection, vessel_ids, stored, kept, chosen, shared)


def rebuild(connection: Connection, block: range = _EVERY_ID) -> int:
    """Weighs everything again, and checks each vessel whose id is in `block`."""
    dialect_of(connection).lock(connection, LOCK)
    vessel_ids = bulk.query(
        connection,
        """SELECT vessel_id FROM report_spans WHERE vessel_id BETWEEN :first AND :last
        UNION SELECT vessel_id FROM hull_members WHERE vessel_id BETWEEN :first AND :last""",
        pl.Schema({"vessel_id": pl.Int64}),
        first=block[0],
        last=block[-1],
    ).to_series()
    stored = bulk.read_block(connection, HullEvidence, "vessel_id", _EVERY_ID)
    shared = candidates.shared_values(connection, None)
    return _rewrite(
        connection, vessel_ids, stored, stored.clear(), candidates.linkable(shared), shared
    )


def regroup(connection: Connection, sides: Iterable[str]) -> None:
    """After a ruling on these has been made or taken back. The caller holds LOCK."""
    stored = bulk.read_block(connection, HullEvidence, "vessel_id", _EVERY_ID)
    _regroup(connection, _around(connection, surviving(connection, sides).values()), stored)


def rulings(connection: Connection) -> dict[int, Ruled]:
    """By `ruling_id`, with the ids that their vessels go by now."""
    table = bulk.table_of(Ruling)
    found = connection.execute(select(table).order_by(table.c.ruling_id)).all()
    now = surviving(connection, (side for row in found for side in (row.one, row.other)))
    return {row.ruling_id: Ruled(now[row.one], now[row.other], row.is_same) for row in found}


def _rewrite(
    connection: Connection,
    vessel_ids: pl.Series,
    stored: pl.DataFrame,
    kept: pl.DataFrame,
    chosen: pl.DataFrame,
    shared: pl.DataFrame,
) -> int:
    """Makes the evidence `kept` and what the `chosen` pairs weigh, and regroups around it."""
    # A report without an IMO number may belong to a vessel that has one.
    numbered = _numbered(connection, ends(chosen)).drop_nulls("imo")["vessel_id"]
    chosen = chosen.filter(~pl.all_horizontal(pl.col(PAIR).is_in(numbered.implode())))
    weighed = candidates.weighed(connection, chosen, shared)
    rows = [(*pair.vessel_ids, pair.score, to_json(pair.reasons)) for pair in weighed]
    wanted = pl.concat([kept, pl.DataFrame(rows, stored.schema, orient="row")])
    changed = bulk.sync(connection, HullEvidence, "vessel_id", stored, wanted)
    differing = pl.concat([stored, wanted]).unique(keep="none")
    return changed + _regroup(connection, pl.concat([vessel_ids, ends(differing)]), wanted)


def _regroup(connection: Connection, vessel_ids: pl.Series, weighed: pl.DataFrame) -> int:
    ruled = list(rulings(connection).values())
    tied = _around(connection, (side for ruling in ruled for side in (ruling.one, ruling.other)))
    sure = weighed.filter(pl.col("score") >= evidence.SURE)
    sure = _reached(sure, pl.concat([vessel_ids, tied]))
    tied = pl.concat([tied, ends(sure)]).unique()
    vessel_ids = pl.concat([vessel_ids, tied]).unique()

    numbered = _numbered(connection, vessel_ids)
    numbered = numbered.with_columns(last=hull_facts.last_imo())
    hull_ids = _grouped(
        connection, numbered.filter(pl.col("vessel_id").is_in(tied.implode())), ruled, sure
    )
    vessel, imo, last = pl.col("vessel_id").cast(pl.String), pl.col("imo"), pl.col("last")
    alone = pl.coalesce(imo, last, vessel)
    node = pl.when(imo != last).then(imo).otherwise(vessel)
    wanted = numbered.select(
        "vessel_id",
        imo.fill_null(""),
        hull_id=node.replace_strict(hull_ids, default=alone, return_dtype=pl.String)
        if hull_ids
        else alone,
    ).sort("vessel_id", "imo")
    stored = bulk.read(connection, HullMember, vessel_ids)
    changed = bulk.sync(connection, HullMember, "vessel_id", stored, wanted)
    bulk.tune(connection, HullMember, HullEvidence)
    return changed


def _grouped(
    connection: Connection, numbered: pl.DataFrame, ruled: list[Ruled], sure: pl.DataFrame
) -> dict[str, str]:
    if numbered.is_empty():
        return {}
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
        return hull_facts.read(
            connection, _around(connection, (r.one for r in ruled if not r.is_same))
        )

    def score(one: str, other: str) -> float:
        return evidence.weigh(facts()[int(one)], facts()[int(other)], {}).score

    edges = (Edge(str(one), str(other), points) for one, other, points, _ in sure.rows())
    return grouping.group(vessels, ruled, edges, score)


def _reached(edges: pl.DataFrame, vessel_ids: pl.Series) -> pl.DataFrame:
    """The edges that a chain leads to from these vessels."""
    reached = edges.clear()
    while True:
        further = edges.filter(pl.any_horizontal(pl.col(PAIR).is_in(vessel_ids.implode())))
        if len(further) == len(reached):
            return reached
        reached, vessel_ids = further, ends(further)


def _around(connection: Connection, sides: Iterable[str]) -> pl.Series:
    """The vessels that rulings on these can move: their hulls', and their IMO numbers'."""
    given = set(sides)
    found = {int(side) for side in given if not is_imo(side)}
    imos = set(filter(is_imo, given))

    def column(sql: str, keys: Iterable[object]) -> set:
        return set(
            connection.scalars(text(sql).bindparams(bindparam("keys", list(keys), expanding=True)))
        )

    if given:
        bearers = f"SELECT p.vessel_id FROM {_SPANS} WHERE f.imo IN :keys"
        found |= column(bearers, imos)
        found |= column(
            """SELECT vessel_id FROM hull_members WHERE hull_id IN (
                SELECT hull_id FROM hull_members WHERE vessel_id IN :keys)""",
            found - {None},
        )
        imos |= column(f"SELECT f.imo FROM {_SPANS} WHERE p.vessel_id IN :keys", found - {None})
        found |= column(bearers, imos - {None})
    return pl.Series("vessel_id", list(found - {None}), pl.Int64)


def _numbered(connection: Connection, vessel_ids: pl.Series) -> pl.DataFrame:
    """Each IMO number, or lack of one, that these vessels have had, and when it last came."""
    condition, values = bulk.holds(connection, vessel_ids)
    sql = f"""SELECT p.vessel_id, f.imo, max(p.since) FROM {_SPANS} WHERE {condition}
        GROUP BY p.vessel_id, f.imo"""
    return bulk.query(connection, sql, _NUMBERED, **values)
