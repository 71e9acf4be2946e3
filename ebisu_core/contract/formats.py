"""What an extension can add to `ebisu export`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

if TYPE_CHECKING:
    import polars as pl

#: Gets a frame of rows, and gives further columns with as many rows.
FurtherColumns: TypeAlias = "Callable[[pl.DataFrame], pl.DataFrame]"


@dataclass(frozen=True)
class Format:
    #: Its name after `--format`, and the suffix of its files.
    name: str
    #: Gets the rows in frames that share their columns. There is at least one, even if it is empty.
    write: Callable[[Iterator[pl.DataFrame], BinaryIO], object]
    _: KW_ONLY
    #: Only text is written to a terminal.
    is_text: bool = True
