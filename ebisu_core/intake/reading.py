"""A file that has been read and waits to be stored, in a form that can leave its process."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.history.sets import Matches
    from ebisu_core.intake.endings import Ending
    from ebisu_core.intake.packing import Chunk
    from ebisu_core.vessels.dates import DateOrder


@dataclass(frozen=True)
class Shape:
    """A file's layout, as `source_layouts` stores it."""

    headers: list[str]
    date_order: DateOrder | None
    decimal_mark: str
    #: The headers that each field of the declared layout is read from.
    bindings: dict[str, list[str | None]]
    #: The source's fields that it lacks.
    unsupplied: list[str]


@dataclass(frozen=True)
class Known:
    """What a source has already, so that reading can leave it out."""

    #: Its reports' keys, as they are stored.
    segments: list[bytes]
    #: The headers of each of its layouts, in their stored order.
    headers: list[list[str]]
    #: The hashes of the new rows in files that are read, but not yet stored.
    coming: list[pl.Series] = field(default_factory=list)

    def after(self, reading: Reading) -> Known:
        headers = [*self.headers, reading.shape.headers]
        return Known(self.segments, headers, [*self.coming, reading.rows.hashes[reading.new_rows]])


@dataclass(frozen=True)
class Reading:
    shape: Shape
    #: The headers that nothing reads.
    unused: list[str]
    not_vessels: int
    #: Each row of a vessel, in the file's order.
    rows: Matches
    #: The places of the rows that were not yet reports, and those rows.
    new_rows: pl.Series
    chunks: list[Chunk]
    #: The file's own bytes, as they are kept.
    compressed: bytes
    ending: Ending
