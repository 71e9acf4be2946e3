"""Keeps the change log equal to a replay, without losing what readers have already seen."""

import polars as pl
from sqlalchemy import Connection, text

from ebisu_core.store import bulk, membership
from ebisu_core.store.dialects import dialect_of
from ebisu_core.store.tables import LAST_CHANGE_ID, Change
from ebisu_core.vessels.changes import CHANGES

LOGGED = pl.Schema(CHANGES | {"batch_id": pl.Int64(), "is_weak": pl.Boolean()})

#: A change stays the same one, under the same id, as long as these stay the same.
_EVENT = ["batch_id", "vessel_id", "change_type", "changed_fields", "is_returning"]


def write(connection: Connection, batch_ids: list[int], changes: pl.DataFrame) -> int:
    """Makes `changes` the log of these batches. Those that no longer hold are retracted."""
    stored = bulk.read(connection, Change, pl.Series("batch_id", batch_ids, pl.Int64))
    if stored.is_empty() and changes.is_empty():
        return 0
    stored = stored.filter(pl.col("retraction_id").is_null())
    retracted = stored.join(changes, on=_EVENT, how="anti").sort("change_id")
    changes = changes.join(
        stored.select(*_EVENT, "change_id"), on=_EVENT, how="left", maintain_order="left"
    )
    if len(retracted) or changes["change_id"].has_nulls():
        # Held until commit, so that ids appear in order and a reader's cursor skips none.
        dialect_of(connection).lock(connection, membership.LOCK)
        last = connection.scalar(text(LAST_CHANGE_ID))
        retracted = retracted.with_columns(retraction_id=pl.int_range(pl.len()) + last + 1)
        fresh = pl.col("change_id").is_null().cum_sum().cast(pl.Int64) + last + len(retracted)
        changes = changes.with_columns(pl.col("change_id").fill_null(fresh))
    wanted = pl.concat([retracted, changes], how="diagonal")
    return bulk.sync(connection, Change, "change_id", stored, wanted)
