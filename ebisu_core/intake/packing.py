"""Some rows of a file, as they will be stored, with all that is derived from them."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from ebisu_core.history import sets
from ebisu_core.intake.joining import PART
from ebisu_core.intake.steps import Keyed
from ebisu_core.text import ROW


@dataclass(frozen=True)
class Chunk:
    """Until it is stored, a row's `report_id` is its place among the file's rows."""

    frames: tuple[pl.DataFrame | bytes, ...]

    @classmethod
    def of(cls, cells: pl.DataFrame, headers: list[str], keyed: Keyed) -> Self:
        as_json = _as_json(cells, headers)
        reports = pl.DataFrame(
            {
                "report_id": keyed.keys["report_id"],
                "row_number": cells[ROW],
                "data_hash": sets.checksums(as_json),
                "cells": as_json,
                **({"part": cells[PART]} if PART in cells else {}),
            }
        )
        filled = pl.DataFrame(c for c in keyed.fields if c.count() or c.name == "report_id")
        return cls((reports, *vars(replace(keyed, fields=filled)).values()))

    def packed(self) -> Self:
        """Compressed, since a million rows would take a gigabyte."""
        reports, keyed = self.unpacked()
        files = (
            f.write_ipc_stream(None, compression="lz4") for f in (reports, *vars(keyed).values())
        )
        return type(self)(tuple(file.getvalue() for file in files))

    def unpacked(self) -> tuple[pl.DataFrame, Keyed]:
        reports, *derived = (
            pl.read_ipc_stream(f) if isinstance(f, bytes) else f for f in self.frames
        )
        return reports, Keyed(*derived)


def _as_json(cells: pl.DataFrame, headers: list[str]) -> pl.Series:
    # Polars encodes only structs, so the array is cut out of {"a":[...]}.
    array = pl.concat_arr(pl.all().cast(pl.String))
    return (
        pl.DataFrame([*map(cells.get_column, headers)])
        .select(pl.struct(a=array).struct.json_encode().str.slice(5).str.head(-1))
        .to_series()
    )
