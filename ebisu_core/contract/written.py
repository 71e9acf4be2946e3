"""The texts in which a file writes its dates and numbers. They show its conventions."""

import datetime
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from ebisu_core.contract.cells import CellReader, with_reader
from ebisu_core.contract.declaration import Column, Listing, Period, Spec, columns_of
from ebisu_core.contract.nesting import Values
from ebisu_core.vessels import names
from ebisu_core.vessels.fields import NUMBER_KINDS, Kind


def dates_and_numbers(
    cells: pl.DataFrame, fields: Mapping[str, Spec], kinds: Mapping[str, Kind]
) -> tuple[pl.Series, pl.Series]:
    """Whole cells, and the parts of cells that a `convert` passes on or has the core read."""
    listener = _Listener("dmy")
    whole: dict[str, list[pl.Series]] = {"date": [], "number": []}
    for column, holds in columns_holding(fields, kinds):
        if column.convert:
            listener.follow(column, cells, holds)
        elif holds and column.headers[0][0] in cells:
            whole[holds].append(cells[column.headers[0][0]].drop_nulls().unique())
    dates, numbers = (
        pl.concat([pl.Series(listener.heard[holds], dtype=pl.String), *whole[holds]])
        for holds in whole
    )
    return names.tidy(dates).drop_nulls(), names.tidy(numbers).drop_nulls()


def columns_holding(
    fields: Mapping[str, Spec], kinds: Mapping[str, Kind]
) -> Iterator[tuple[Column, str | None]]:
    """Each column, and whether it holds a `date` or a `number`."""
    for name, spec in fields.items():
        kind = kinds.get(name)
        holds = "number" if kind in NUMBER_KINDS else "date" if kind == "date" else None
        for item in spec if isinstance(spec, list) else [spec]:
            parts: list[tuple[Spec | None, str | None]] = [(item, holds)]
            if isinstance(item, Period | Listing):
                given = item.parts().items()
                parts = [(v, "date" if part in ("from", "to") else None) for part, v in given]
            for value, held in parts:
                # After the first come the columns of its unit and scheme.
                for place, column in enumerate(columns_of(value)):
                    yield column, None if place else held


@dataclass(frozen=True)
class _Listener(CellReader):
    heard: dict[str, list[str]] = field(default_factory=lambda: {"date": [], "number": []})

    def number(self, text: str) -> float:
        self.heard["number"].append(text)
        return super().number(text)

    def date(self, text: str, *, end: bool = False) -> datetime.date:
        self.heard["date"].append(text)
        return super().date(text, end=end)

    def follow(self, column: Column, cells: pl.DataFrame, holds: str | None) -> None:
        assert column.convert
        convert = with_reader(column.convert, self)
        if convert is column.convert and not holds:
            return
        given = cells.select(
            (pl.col(first) if first in cells else pl.lit(None, pl.String)).alias(str(place))
            for place, (first, *_) in enumerate(column.headers)
        )
        for row in zip(*(names.tidy(part).to_list() for part in given.unique()), strict=True):
            # `normalize` calls it again, and reports its faults.
            with suppress(Exception):
                made = convert(*row) if any(row) else None
                for text in made if isinstance(made, Values) else [made]:
                    if (
                        holds
                        and isinstance(text, str)
                        and any(text in cell for cell in row if cell)
                    ):
                        self.heard[holds].append(text)
