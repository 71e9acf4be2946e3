"""Keeps the stored hulls equal to what the reports and rulings imply, inside their transaction.

The work follows what changed: the touched vessels, those that share a value with them, and those
that evidence or a ruling ties to either. Each function gives how many vessels it had to rewrite.
"""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import Connection

from ebisu_core.store import bulk, hull_members, shared_values
from ebisu_core.store import hull_candidates as candidates
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.hull_candidates import PAIR, ends, reports_of
from ebisu_core.store.hull_tables import HullEvidence
from ebisu_core.store.tables import is_vessel
from ebisu_core.store.touched import Touched
from ebisu_core.vessels.distinct import to_json

#: Hulls span sources, so one writer at a time derives them, and sees all that the last committed.
#: It is the change log's lock, since two locks could be taken in either order, and deadlock.
LOCK = "the change log"

_EVERY_ID = range(2**62)


def update(connection: Connection, touched: Touched, spans: pl.DataFrame) -> int:
    """After a source's replay. `spans` are the touched vessels', each with its `imo`."""
    if (vessel_ids := touched.vessel_ids).is_empty():
        return 0
    stored = _locked_evidence(connection)
    shared = _shared(connection, touched.report_ids)

    # A value that gained or lost a bearer weighs differently for its other bearers too.
    near = pl.all_horizontal(pl.col(PAIR).is_in(shared["vessel_id"].implode()))
    is_touched = pl.any_horizontal(pl.col(PAIR).is_in(vessel_ids.implode()))
    is_outdated = near | is_touched
    chosen = candidates.linkable(shared)
    in_question = pl.concat([chosen, stored.filter(is_outdated)[PAIR]])
    # All that a pair shares is among the values of either side.
    if len(untouched := in_question.filter(~is_touched)["vessel_id"]):
        theirs = _shared(connection, reports_of(connection, untouched))
        shared = pl.concat([shared, theirs]).unique()
        chosen = candidates.linkable(shared).join(in_question, on=PAIR, how="semi")
    wanted = pl.concat([stored.filter(~is_outdated), _weighed(connection, chosen, shared)])
    return _rewrite(connection, vessel_ids, stored, wanted, spans)


def rebuild(connection: Connection, block: range = _EVERY_ID) -> int:
    """Weighs every pair again, and places each vessel whose id is in `block`."""
    stored = _locked_evidence(connection)
    shared = _shared(connection, None)
    wanted = _weighed(connection, candidates.linkable(shared), shared)
    return _rewrite(connection, _vessels(connection, block), stored, wanted)


def place(connection: Connection, block: range) -> int:
    """Places each vessel whose id is in `block`, by the evidence as it is stored."""
    stored = _locked_evidence(connection)
    return hull_members.regroup(connection, _vessels(connection, block), stored)


def after_ruling(connection: Connection, sides: Iterable[str]) -> int:
    """After a ruling on these vessel ids or IMO numbers has been made or taken back."""
    stored = _locked_evidence(connection)
    return hull_members.regroup(connection, hull_members.around(connection, sides), stored)


def _vessels(connection: Connection, block: range) -> pl.Series:
    return bulk.query_ids(
        connection,
        f"""SELECT vessel_id FROM report_spans
        WHERE vessel_id BETWEEN :first AND :last AND {is_vessel("vessel_id")}
        UNION SELECT vessel_id FROM hull_members WHERE vessel_id BETWEEN :first AND :last""",
        first=block[0],
        last=block[-1],
    ).alias("vessel_id")


def _shared(connection: Connection, report_ids: pl.Series | None) -> pl.DataFrame:
    return shared_values.of(connection, report_ids, shared_values.ONE_LACKS_AN_IMO)


def _locked_evidence(connection: Connection) -> pl.DataFrame:
    dialect_of(connection).lock(connection, LOCK)
    return bulk.read_block(connection, HullEvidence, "vessel_id", _EVERY_ID)


def _weighed(connection: Connection, chosen: pl.DataFrame, shared: pl.DataFrame) -> pl.DataFrame:
    if chosen.is_empty():
        return bulk.schema_of(HullEvidence).to_frame()
    # A report without an IMO number may belong to a vessel that has one.
    numbered = hull_members.imos_of(connection, ends(chosen)).drop_nulls("imo")["vessel_id"]
    chosen = chosen.filter(~pl.all_horizontal(pl.col(PAIR).is_in(numbered.implode())))
    rows = [
        (*pair.vessel_ids, pair.score, to_json(pair.reasons))
        for pair in candidates.weighed(connection, chosen, shared)
    ]
    return pl.DataFrame(rows, bulk.schema_of(HullEvidence), orient="row")


def _rewrite(
    connection: Connection,
    vessel_ids: pl.Series,
    stored: pl.DataFrame,
    wanted: pl.DataFrame,
    in_hand: pl.DataFrame | None = None,
) -> int:
    changed = bulk.sync(connection, HullEvidence, "vessel_id", stored, wanted)
    differing = ends(pl.concat([stored, wanted]).unique(keep="none"))
    return changed + hull_members.regroup(
        connection, pl.concat([vessel_ids, differing]), wanted, in_hand
    )
