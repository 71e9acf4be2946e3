"""Keeps a source's spans: as rows for queries, and as one packed copy for the next replay."""

import polars as pl
from sqlmodel import Session

from ebisu_core.history import sets
from ebisu_core.history.pairing import occurs_in
from ebisu_core.history.timeline import SPANS
from ebisu_core.store import bulk
from ebisu_core.store.tables import PackedSpans, Span, block_of


def load(session: Session, source_id: int, moment: int) -> pl.DataFrame:
    """A replay from the start reads the rows themselves, and so finds any damage to them."""
    packed = session.get(PackedSpans, source_id) if moment else None
    if packed:
        return sets.unpack([packed.frame])
    rows = bulk.read_block(session.connection(), Span, "report_id", block_of(source_id))
    return rows.select(SPANS.names())


def save(
    session: Session, source_id: int, stored: pl.DataFrame, wanted: pl.DataFrame, moment: int
) -> int:
    """Writes what a replay from `moment` has changed. Gives the number of reports affected."""
    wanted = wanted.sort("report_id", "since")
    session.merge(PackedSpans(source_id=source_id, frame=sets.pack(wanted)))
    if len(stored):
        recent = pl.max_horizontal("since", "until") >= moment
        affected = occurs_in("report_id", pl.concat([stored.filter(recent), wanted.filter(recent)]))
        stored, wanted = stored.filter(affected), wanted.filter(affected)

    return bulk.sync(session.connection(), Span, "report_id", stored, wanted)
