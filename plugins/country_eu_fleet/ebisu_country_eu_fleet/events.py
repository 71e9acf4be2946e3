"""A vessel's events follow one another, but the register may leave an earlier one open."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

import polars as pl

from ebisu_core import CellReader, Source

_ORDERS: tuple[Literal["dmy", "mdy"], ...] = ("dmy", "mdy")


def with_last_days(
    rows: pl.DataFrame, source: Source, exits: Collection[str], header: str
) -> pl.DataFrame:
    """If any event outlasts the start of the next, adds a column in which it ends before that."""
    cells = {re.sub(r"[\W_]", "", column.name).casefold(): column for column in rows}
    try:
        number, start, end = cells["cfr"], cells["eventstartdate"], cells["eventenddate"]
        kind = cells["eventtype" if "eventtype" in cells else "event"]
    except KeyError:
        return rows  # The core says which column is missing.
    if number.is_unique().all():
        return rows

    days = _days(pl.concat([start, end]), source)
    leaving = [cell for cell in kind.unique() if CellReader().code(cell) in exits]
    events = pl.select(
        began=days.head(len(rows)),
        ended=days.tail(len(rows)),
        vessel=number.str.strip_chars().str.to_uppercase().replace("", None),
        is_exit=kind.is_in(leaving).fill_null(False),
    )
    # Of two events on one day, an exit is the later.
    order = ["vessel", "began", "is_exit"]
    steps = events.select(order).drop_nulls().unique().sort(order)
    is_followed = pl.col("vessel") == pl.col("vessel").shift(-1)
    steps = steps.with_columns(next=pl.when(is_followed).then(pl.col("began").shift(-1)))
    outlasts = (pl.col("ended") > pl.col("next")).fill_null(True)
    eve = pl.when(outlasts).then(pl.col("next") - pl.duration(days=1)).cast(pl.String)
    last = events.join(steps, order, "left", maintain_order="left").select(eve).to_series()
    return rows.with_columns(last.fill_null(end).alias(header)) if last.count() else rows


def _days(cells: pl.Series, source: Source) -> pl.Series:
    """In the date order that reads most of them, since a spreadsheet may have changed it."""
    distinct, readings = cells.drop_nulls().unique(), []
    for order in sorted(_ORDERS, key=lambda order: order != source.settings.date_order):
        read, days = CellReader(order), {}
        for cell in distinct:
            with suppress(ValueError):
                days[cell] = read.date(cell.strip())
        readings.append(days)
    return cells.replace_strict(max(readings, key=len), default=None, return_dtype=pl.Date)
