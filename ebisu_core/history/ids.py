"""Gives the vessels of a replayed history the ids that they had before it."""

from dataclasses import dataclass

import polars as pl

from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import NEVER

#: An id out of use, and the report it last stood for. An alias also names the id that won.
RETIRED = pl.Schema(dict.fromkeys(("vessel_id", "report_id", "alias_of"), pl.Int64))


@dataclass(frozen=True)
class Settlement:
    #: The `permanent_id` of each provisional `vessel_id`.
    ids: pl.DataFrame
    retired: pl.DataFrame
    last_id: int

    def apply(self, frame: pl.DataFrame, column: str = "vessel_id") -> pl.DataFrame:
        # Provisional ids run -1, -2, ... and `ids` is in that order.
        given = pl.col(column)
        place = pl.when(given < 0).then(-given - 1)
        permanent = pl.lit(self.ids["permanent_id"]).gather(place)
        return frame.with_columns(pl.coalesce(permanent, given).alias(column))


def settle(
    old: pl.DataFrame,
    new: pl.DataFrame,
    reports: pl.DataFrame,
    retired: pl.DataFrame,
    moment: int,
    last_id: int,
) -> Settlement | None:
    """Settles the provisional ids in the spans `new`, which were replayed from `moment`.

    An old id goes to the vessel that now has its earliest report. If several go to one vessel, it
    keeps the oldest and the others become aliases. An id that no vessel gets is retired, and only
    a vessel with the same key can have it again. Gives None if an id from before `moment` would
    become an alias, since the replay must then start further back.
    """
    count = -min(0, new.select(pl.col("vessel_id").min()).item() or 0)
    ids = pl.select(vessel_id=-pl.int_range(1, count + 1), old_id=pl.lit(None, pl.Int64))
    later = old.filter(pl.col("since") >= moment).drop_nulls("vessel_id")
    if later.is_empty() and retired.is_empty():
        return _numbered(ids, retired, last_id)

    unsettled = later.join(old.filter(pl.col("since") < moment), on="vessel_id", how="anti")
    claims = _claims(unsettled.rename({"vessel_id": "old_id"}), new)
    own_id = pl.when(pl.col("vessel_id") > 0).then("vessel_id")
    claims = claims.with_columns(
        winner=pl.min_horizontal(pl.col("old_id").min().over("vessel_id"), own_id)
    )
    if claims.select((own_id != pl.col("winner")).any()).item():
        return None
    kept = claims.filter(pl.col("old_id") == pl.col("winner")).select("vessel_id", "old_id")

    aliases = claims.select(vessel_id="old_id", alias_of="winner")
    unused = (
        unsettled.filter(~pl.col("vessel_id").is_in(kept["old_id"].implode()))
        .sort("since", "report_id")
        .unique("vessel_id", keep="first")
        .join(aliases, on="vessel_id", how="left")
    )
    retired = pl.concat([retired, unused.select(RETIRED.names())])
    provisional = new.filter(pl.col("vessel_id") < 0)
    reclaimed = _reclaimed(provisional.filter(~occurs_in("vessel_id", kept)), reports, retired)

    known = pl.concat([kept, reclaimed])
    ids = ids.select("vessel_id").join(known, on="vessel_id", how="left", maintain_order="left")
    retired = retired.filter(~pl.col("vessel_id").is_in(reclaimed["old_id"].implode()))
    return _numbered(ids, retired, last_id)


def _numbered(ids: pl.DataFrame, retired: pl.DataFrame, last_id: int) -> Settlement:
    """Each provisional id that has no `old_id` gets the next free one."""
    fresh = pl.col("old_id").is_null().cum_sum().cast(pl.Int64) + last_id
    return Settlement(
        ids.select("vessel_id", permanent_id=pl.coalesce("old_id", fresh)),
        retired,
        last_id + ids["old_id"].null_count(),
    )


def _claims(unsettled: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """For each old id, the first vessel that has one of its reports at the same time."""
    overlap = (pl.col("since") < pl.col("until_new").fill_null(NEVER)) & (
        pl.col("since_new") < pl.col("until").fill_null(NEVER)
    )
    return (
        unsettled.join(new.filter(occurs_in("report_id", unsettled)), on="report_id", suffix="_new")
        .drop_nulls("vessel_id")
        .filter(overlap)
        .sort("since", "since_new", "report_id")
        .unique("old_id", keep="first")
        .select("vessel_id", "old_id")
    )


def _reclaimed(
    without_id: pl.DataFrame, reports: pl.DataFrame, retired: pl.DataFrame
) -> pl.DataFrame:
    """Retired ids whose report has come back, as after a rollback that is undone, or else its key.

    The report comes first, since several vessels can have had one key.
    """
    keys = reports.select("report_id", "key")
    offers = retired.select("report_id", old_id="vessel_id").join(
        keys.filter(occurs_in("report_id", retired)), on="report_id"
    )
    takers = without_id.join(keys.filter(occurs_in("key", offers)), on="report_id")
    found = []
    for column in ("report_id", "key"):
        matched = (
            takers.join(offers, on=column)
            .sort("old_id", "since", "report_id")
            .unique("old_id", keep="first", maintain_order=True)
            .unique("vessel_id", keep="first")
            .select("vessel_id", "old_id")
        )
        takers = takers.filter(~occurs_in("vessel_id", matched))
        offers = offers.filter(~occurs_in("old_id", matched))
        found.append(matched)
    return pl.concat(found)
