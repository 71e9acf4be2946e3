"""Large jobs go a chunk at a time, so that memory does not grow with the file."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import polars as pl

ROWS = 25_000
_CELLS = 40 * ROWS
#: So many chunks may wait in memory as they are.
FEW = 6

Chunk = TypeVar("Chunk")


class Rows(NamedTuple):
    cells: pl.DataFrame
    places: pl.Series


def slices(rows: int, columns: int) -> list[slice]:
    size = min(ROWS, _CELLS // max(columns, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


def of_rows(cells: pl.DataFrame, places: pl.Series) -> list[Rows]:
    """The rows at these places, which are in order."""
    is_all = len(places) == len(cells)
    parts = slices(len(places), cells.width)
    return [Rows(cells[part if is_all else places[part]], places[part]) for part in parts]


def drained(waiting: list[Chunk]) -> Iterator[Chunk]:
    """Empties the list as it goes, which gives the memory back."""
    while waiting:
        yield waiting.pop(0)
