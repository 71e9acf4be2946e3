"""A long frame of one source, kept as Parquet segments so that a change rewrites only its end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlalchemy import Connection, Table, delete, insert, select

if TYPE_CHECKING:
    import polars as pl

ROWS = 25_000


def read(connection: Connection, table: Table, block: range) -> list[bytes]:
    """In order. The table's key is the id in `block` that a segment's first row would have."""
    first, frame = table.columns
    of_source = select(frame).where(first.between(block[0], block[-1]))
    return list(connection.scalars(of_source.order_by(first)))


def write(
    connection: Connection, table: Table, block: range, frame: pl.DataFrame, *, unchanged: int
) -> None:
    """Stores a frame, of which so many first rows are as they were when it was last stored."""
    from ebisu_core.history import sets  # It brings Polars, which `read` does not need.

    first, origin = table.columns[0], block.start + 1
    earlier = select(first).where(first.between(origin, origin + unchanged))
    # The segment in which the change begins is written again, so that only the last is short.
    start = max(connection.scalars(earlier), default=origin)
    connection.execute(delete(table).where(first.between(start, block[-1])))
    for row in range(start - origin, len(frame), ROWS):
        connection.execute(insert(table).values((origin + row, sets.pack(frame.slice(row, ROWS)))))
