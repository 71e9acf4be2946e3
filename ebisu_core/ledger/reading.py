"""A file that has been read, and waits to be stored."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from ebisu_core.contract.layouts import FileLayout
from ebisu_core.intake.steps import Keyed
from ebisu_core.ledger.guards.partial import Ending


@dataclass(frozen=True)
class Chunk:
    """Some rows and all that is derived from them, compressed: a million would take a gigabyte.

    Until it is stored, a row's `report_id` is its place among the file's rows.
    """

    frames: tuple[bytes, ...]

    @classmethod
    def of(cls, cells: pl.DataFrame, keyed: Keyed) -> Self:
        frames = (cells, *vars(keyed).values())
        return cls(tuple(frame.write_ipc(None, compression="lz4").getvalue() for frame in frames))

    def unpacked(self) -> tuple[pl.DataFrame, Keyed]:
        cells, *derived = map(pl.read_ipc, self.frames)
        return cells, Keyed(*derived)


@dataclass(frozen=True)
class Reading:
    layout: FileLayout
    not_vessels: int
    #: Of each row of a vessel, in the file's order.
    hashes: pl.Series
    #: Only the rows that were not yet reports when the file was read.
    chunks: list[Chunk]
    #: The file's own bytes, as they are kept.
    compressed: bytes
    ending: Ending
