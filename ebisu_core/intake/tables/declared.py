"""The default `parse`: a source's table, read with what its column map says of it."""

from datetime import date

import polars as pl

from ebisu_core.contract import layouts
from ebisu_core.contract.source import Source
from ebisu_core.intake.tables.choice import checked_cells, choose
from ebisu_core.intake.tables.headers import Wanted
from ebisu_core.intake.tables.kinds import find_tables
from ebisu_core.text import ROW
from ebisu_core.vessels import names

#: Day 0 of the date system that Excel for Mac used.
_EPOCH_1904 = date(1904, 1, 1)


def read_declared(data: bytes, source: Source, *, may_pack: bool = False) -> pl.DataFrame:
    """With `may_pack`, the idle columns of a wide table are categorical, and not text."""
    settings, declaration = source.settings, source.declaration
    # Joining parts and withholding values may read any column.
    takes_packed = may_pack and not (source.parts or declaration.withheld)
    expected = layouts.expected_headers(source)
    wanted = Wanted(expected, declaration.header, complete=True, takes_packed=takes_packed)
    tables = find_tables(data, wanted, settings.encoding or declaration.encoding)
    table = choose(tables, wanted, settings.sheet)
    cells = checked_cells(table, wanted)
    if not (table.omits_empty or table.from_1904) or cells.is_empty():
        return cells
    layout = layouts.fit(source, cells.drop(ROW).columns, key=())
    if table.from_1904:
        return cells.with_columns(_as_dates(cells[header]) for header in layout.date_headers)
    # In a whole list, a required key that no record has may have been renamed to an unused one.
    if layout.missing and layout.unused and settings.mode == "full":
        return cells
    return cells.with_columns(**dict.fromkeys(sorted(layout.absent), pl.lit(None, pl.String)))


def _as_dates(cells: pl.Series) -> pl.Series:
    """A bare serial number is a date only with its workbook's epoch, which stored cells lack."""
    days = names.tidy(cells).str.extract(r"^([0-9]{5})(?:\.[0-9]+)?$").cast(pl.Int64)
    dates = (days + (_EPOCH_1904 - date(1970, 1, 1)).days).cast(pl.Date)
    return dates.cast(pl.String).fill_null(cells).alias(cells.name)
