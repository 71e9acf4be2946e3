"""The rows of a table that are about the table, and not about a vessel."""

from string import digits

import polars as pl

from ebisu_core.text import fold
from ebisu_core.vessels import measures

_TOTALS = {"total", "totals", "grandtotal", "sum"}
_UNITS = {
    *(word for words in measures.UNITS.values() for word in words),
    *measures.SCHEMES,
    *(
        "t",
        "mt",
        "ton",
        "tons",
        "tonnes",
        "kg",
        "m3",
        "kn",
        "knots",
        "year",
        "date",
        "unit",
        "units",
    ),
}


def without_margins(cells: pl.DataFrame) -> pl.DataFrame:
    """Drops a row of units below the header, and one of totals (identifiers summed too) last."""

    def filled(rows: pl.DataFrame) -> set[str]:
        return {fold(cell) for row in rows.rows() for cell in row[1:] if cell} - {""}

    if len(cells) > 1 and filled(cells.head(1)) <= _UNITS:
        cells = cells.tail(-1)
    words = {cell.strip(digits) for cell in filled(cells.tail(1))} - {""}
    return cells.head(-1) if len(words) == 1 and words <= _TOTALS else cells
