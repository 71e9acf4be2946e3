"""A kind of file that `ebisu export` can write."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Format:
    #: Its name after `--format`, and the suffix of its files.
    name: str
    #: Gets the rows in frames that share their columns. There is at least one, even if it is empty.
    write: Callable[[Iterator[pl.DataFrame], BinaryIO], object]
    _: KW_ONLY
    #: Only text is written to a terminal.
    is_text: bool = True
