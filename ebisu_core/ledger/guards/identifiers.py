"""Guards against a file whose rows are all there, but no longer say who is who, or is listed."""

from collections.abc import Iterator

import polars as pl

from ebisu_core.ledger import Ledger, keys
from ebisu_core.ledger.guards.difference import VITAL, Difference
from ebisu_core.store.tables import LayoutRow, Record
from ebisu_core.text import count

#: Two vessels that swap a value may be a correction.
_FEWEST_MOVED = 3
_MARKS = ("imo", "name", "call_sign")


def shared(ledger: Ledger, record: Record) -> Iterator[str]:
    """A key that names too few fields would make one of many."""
    entity, levels = ledger.profile.entity, ledger.profile.source.settings.guards
    if entity.takes_several_rows:
        return
    members = ledger.records.report_ids(record)
    listed = keys.load(ledger).filter(pl.col("report_id").is_in(members.implode()))
    if len(hidden := keys.hidden(entity, listed)) > levels.max_rejected * len(members):
        yield (
            f"{len(hidden):,} of {count(len(members), 'row')} have the key of another, such as "
            f"{hidden[0]}, and would not be tracked. Name more fields in one identifier, as in "
            "`key: [[a, b]]`; if the file is right, use --force"
        )


def moved(difference: Difference) -> Iterator[str]:
    """Vessels take each other's values when the key counts rows, or a column was sorted alone."""
    levels, holder = difference.levels, pl.coalesce("registry_id", "identifier").alias("holder")
    for field in _MARKS:
        old, new = (
            side.select(holder, value=field).drop_nulls().unique()
            for side in (difference.old, difference.new)
        )
        given_up = old.join(new, on=["holder", "value"], how="anti")
        taken = (
            new.join(old, on=["holder", "value"], how="anti")
            .join(given_up, on="holder", how="semi")
            .join(given_up, on="value", how="semi")
        )
        takers = taken["holder"].n_unique()
        # Fleets hand their names and call signs on to other vessels, but never an IMO number.
        is_rife = takers > levels.max_removed * difference.vessels
        # Nor do they hand them down a line, in which each takes one and passes its own on.
        passed_on = given_up.join(taken, "value", "semi").join(taken, "holder", "semi")
        is_line = passed_on["holder"].n_unique() >= levels.min_removed
        if takers >= _FEWEST_MOVED and (is_rife or is_line or field == "imo"):
            key = "+".join(difference.ledger.profile.identifiers[0])
            yield (
                f"{difference.entity.count(takers)} would take the `{field}` that another has "
                f"given up. Either the key `{key}` is only a line number, and `key` must name "
                "other fields; or one column was sorted without the rest. "
                "If the file is right, use --force"
            )


def lost(difference: Difference) -> Iterator[str]:
    """An emptied IMO column would end every hit, and an emptied end date every lapse."""
    levels, session = difference.levels, difference.ledger.session
    unsupplied = session.get_one(LayoutRow, difference.incoming.layout_id).unsupplied
    old, new = (
        side.group_by("vessel_id").agg(pl.col(*VITAL).is_not_null().any())
        for side in (difference.old, difference.new)
    )
    both = old.join(new, on="vessel_id", suffix=" now")
    for field in (field for field in VITAL if field.partition(".")[0] not in unsupplied):
        losers = int((both[field] & ~both[f"{field} now"]).sum())
        if losers < 2:
            continue
        others = difference.still_have(field, int(losers / max(levels.max_removed, 0.01)))
        is_many = losers >= levels.min_removed or not others
        if is_many and losers > levels.max_removed * (losers + others):
            yield (
                f"{difference.entity.count(losers)} would lose their `{field}`: its column seems "
                "to be empty, or to hold something else. --dry-run shows the changes; "
                "if the file is right, use --force"
            )


def replaced(difference: Difference) -> Iterator[str]:
    """A column that is filled down, or swapped with another, changes most of its values."""
    levels = difference.levels
    for field in _MARKS:
        old, new = (
            side.select("vessel_id", field).drop_nulls()
            for side in (difference.old, difference.new)
        )
        given_up = old.join(new, ["vessel_id", field], "anti").join(new, "vessel_id", "semi")
        if (changers := given_up["vessel_id"].n_unique()) < max(levels.min_removed, _FEWEST_MOVED):
            continue
        # A hull keeps its IMO number for life, but an owner may rename a fleet.
        share = levels.max_removed * (1 if field == "imo" else 2)
        if changers > share * difference.still_have(field, int(changers / max(share, 0.01)) + 1):
            yield (
                f"{difference.entity.count(changers)} would get another `{field}`: its column "
                "seems to be filled down, or to hold other values, such as the owners'. "
                "--dry-run shows the changes; if the file is right, use --force"
            )


def delisted(difference: Difference) -> Iterator[str]:
    """A status or an end date filled down would clear as many as a file that is cut off."""
    if difference.ledger.row.category != "BADDIE":
        return
    levels, new = difference.levels, difference.new
    listed = difference.old.filter("in_force").join(new, "vessel_id", "semi")
    ended = listed.join(new.filter("in_force"), "vessel_id", "anti")["vessel_id"].n_unique()
    if ended >= levels.min_removed and ended > levels.max_removed * difference.vessels:
        yield (
            f"{ended:,} of {difference.entity.count(difference.vessels)} would be marked as "
            "delisted: the column of the status or the end date seems to be spoilt. "
            "--dry-run shows the changes; if the file is right, use --force"
        )
