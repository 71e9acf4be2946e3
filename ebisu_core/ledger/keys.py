"""The hash, layout and identifiers of each of a source's reports, kept as Parquet segments."""

import polars as pl

from ebisu_core.entities import Entity
from ebisu_core.history import sets
from ebisu_core.intake.profile import Profile
from ebisu_core.ledger import Ledger
from ebisu_core.store import segments
from ebisu_core.store.columns import table_of
from ebisu_core.store.tables import KeySegment


def load(ledger: Ledger) -> pl.DataFrame:
    """In the order of the reports' ids."""
    if ledger.keys is None:
        packed = ledger.key_segments()
        ledger.keys = sets.unpack(packed) if packed else _none(ledger.profile)
    return ledger.keys


def in_layout(keys: pl.DataFrame, layout_id: int) -> pl.DataFrame:
    return keys.with_columns(layout_id=pl.lit(layout_id, pl.Int32))


def hidden(entity: Entity, listed: pl.DataFrame) -> pl.Series:
    """The key of each of one file's rows that is not tracked, since another has that key."""
    if entity.takes_several_rows:
        return pl.Series(dtype=pl.String)
    distinct = listed.filter(is_removal=False).drop_nulls("key").unique("hash")["key"].sort()
    return distinct.filter(~distinct.is_first_distinct())


def append(ledger: Ledger, keys: pl.DataFrame) -> None:
    before = load(ledger)
    save(ledger, pl.concat([before, keys]) if len(before) else keys, unchanged=len(before))


def save(ledger: Ledger, keys: pl.DataFrame, *, unchanged: int = 0) -> None:
    ledger.keys = keys
    segments.write(ledger.connection, table_of(KeySegment), ledger.block, keys, unchanged=unchanged)


def _none(profile: Profile) -> pl.DataFrame:
    matching = profile.entity.matching(profile.identifiers)
    texts = dict.fromkeys([*matching.anchors, *matching.identifiers, "key"], pl.String)
    others = {"report_id": pl.Int64, "completeness": pl.Float64, "has_problem": pl.Boolean}
    return pl.DataFrame(
        schema=texts
        | others
        | {"is_removal": pl.Boolean, "hash": pl.UInt128, "layout_id": pl.Int32}
    )
