"""Keeps a source's spans: as rows for queries, and as a packed copy for the next replay.

The copy is in the order in which they ended, so a replay rewrites only what follows its moment.
"""

import polars as pl
from sqlalchemy import Connection

from ebisu_core.history import sets
from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import SPANS, changed_from
from ebisu_core.store import bulk, segments
from ebisu_core.store.columns import table_of
from ebisu_core.store.tables import Span, SpanSegment


def load(connection: Connection, block: range, moment: int) -> pl.DataFrame:
    """A replay from the start reads the rows themselves, and so finds any damage to them."""
    if moment and (packed := segments.read(connection, table_of(SpanSegment), block)):
        return sets.unpack(packed).rechunk()
    rows = bulk.read_block(connection, Span, "report_id", block)
    return _in_order(rows.select(SPANS.names()), 0)


def save(
    connection: Connection, block: range, stored: pl.DataFrame, wanted: pl.DataFrame, moment: int
) -> int:
    """Writes what a replay from `moment` has changed. Gives the number of reports affected."""
    over = stored.filter(pl.col("until") < moment)
    frame = pl.concat([over, _in_order(wanted, moment)])
    segments.write(connection, table_of(SpanSegment), block, frame, unchanged=len(over))
    if len(stored):
        recent = pl.concat(spans.filter(changed_from(moment)) for spans in (stored, wanted))
        stored, frame = (spans.filter(occurs_in("report_id", recent)) for spans in (stored, frame))
    return bulk.sync(connection, Span, "report_id", stored, frame)


def _in_order(spans: pl.DataFrame, moment: int) -> pl.DataFrame:
    """Those that had not ended before that moment."""
    ended = spans.filter(pl.col("until") >= moment).sort("until")
    return pl.concat([ended, spans.filter(pl.col("until").is_null()).sort("report_id")])
