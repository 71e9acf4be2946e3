"""Where there may be a conflict, whoever is in force and whatever the rulings say."""

import polars as pl
from sqlalchemy import Connection

from ebisu_core.hulls.evidence import STRONG
from ebisu_core.queries.findings import neighbours
from ebisu_core.store import hull_candidates, shared_values

DISPUTED, TWINS, JOINED = "disputed hulls", "twins", "joined vessels"

_COMPARED = ("name_key", "flag")
_TWINS = pl.Schema(
    {"vessel_ids": pl.List(pl.Int64), "score": pl.Float64(), "reasons": pl.List(pl.String)}
)


def disputed(spans: pl.DataFrame) -> pl.DataFrame:
    """From all the spans of some hulls: the vessels of those whose current reports differ."""
    differ = (pl.min(name).over("hull_id") < pl.max(name).over("hull_id") for name in _COMPARED)
    found = spans.filter(neighbours.IS_CURRENT, pl.col("hull_id").is_not_null())
    members = found.filter(pl.any_horizontal(differ)).select("hull_id", "vessel_id")
    return members.unique().sort(pl.all())


def twins(connection: Connection, vessel_ids: pl.Series | None = None) -> pl.DataFrame:
    """The pairs under different IMO numbers that strong evidence ties: all, or around these."""
    pairs = hull_candidates.across_imos(connection, vessel_ids)
    strong = sorted([list(ids), score, why] for ids, score, why in pairs if score >= STRONG)
    return pl.DataFrame(strong, _TWINS, orient="row")


def update_twins(
    connection: Connection, before: pl.DataFrame, vessel_ids: pl.Series, report_ids: pl.Series
) -> pl.DataFrame:
    """After a change to these vessels, which have or had these reports."""
    # A value that gained or lost a bearer weighs differently for its other bearers too.
    near = shared_values.of(connection, report_ids, shared_values.IMOS_DIFFER)["vessel_id"]
    kept = before.filter(~_has_one_of(pl.concat([vessel_ids, near])))
    if near.is_empty():
        return kept
    fresh = twins(connection, near.unique()).filter(_has_one_of(near))
    return pl.concat([kept, fresh]).sort("vessel_ids")


def _has_one_of(vessel_ids: pl.Series) -> pl.Expr:
    sides = pl.col("vessel_ids").list
    return sides.first().is_in(vessel_ids.implode()) | sides.last().is_in(vessel_ids.implode())
