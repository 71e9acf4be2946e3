"""The hash, layout and identifiers of each of a source's reports, kept as Parquet segments."""

import polars as pl
from sqlalchemy import ColumnElement
from sqlmodel import col, delete, insert, select

from ebisu_core.entities import Entity
from ebisu_core.history import sets
from ebisu_core.intake.binding import Binding
from ebisu_core.ledger import Ledger, chunks
from ebisu_core.store.tables import KeySegment


def load(ledger: Ledger, columns: list[str] | None = None) -> pl.DataFrame:
    """In the order of the reports' ids."""
    segments = select(KeySegment.frame).where(_of_source(ledger))
    frames = ledger.session.exec(segments.order_by(col(KeySegment.first_report_id))).all()
    return sets.unpack(list(frames), columns) if frames else _none(ledger.binding)


def completed(keys: pl.DataFrame, hashes: pl.Series, layout_id: int) -> pl.DataFrame:
    """The keys that `steps.key` gives, as they are stored."""
    return keys.with_columns(hash=hashes, layout_id=pl.lit(layout_id, pl.Int32))


def hidden(entity: Entity, listed: pl.DataFrame) -> pl.Series:
    """The key of each of one file's rows that is not tracked, since another has that key."""
    if entity.takes_several_rows:
        return pl.Series(dtype=pl.String)
    distinct = listed.filter(is_removal=False).drop_nulls("key").unique("hash")["key"].sort()
    return distinct.filter(~distinct.is_first_distinct())


def append(ledger: Ledger, keys: pl.DataFrame) -> None:
    segment = {"first_report_id": keys["report_id"][0], "frame": sets.pack(keys)}
    ledger.connection.execute(insert(KeySegment), segment)


def replace(ledger: Ledger, keys: pl.DataFrame) -> None:
    ledger.session.exec(delete(KeySegment).where(_of_source(ledger)))
    for segment in keys.iter_slices(chunks.ROWS):
        append(ledger, segment)


def _of_source(ledger: Ledger) -> ColumnElement[bool]:
    return col(KeySegment.first_report_id).between(ledger.block[0], ledger.block[-1])


def _none(binding: Binding) -> pl.DataFrame:
    matching = binding.entity.matching(binding.identifiers)
    texts = dict.fromkeys([*matching.anchors, *matching.identifiers, "key"], pl.String)
    others = {"report_id": pl.Int64, "completeness": pl.Float64, "has_problem": pl.Boolean}
    return pl.DataFrame(
        schema=texts
        | others
        | {"is_removal": pl.Boolean, "hash": pl.UInt128, "layout_id": pl.Int32}
    )
