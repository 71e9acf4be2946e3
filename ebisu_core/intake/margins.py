"""The rows of a table that are about the table, and not about a vessel."""

import re
from math import isclose

import polars as pl

from ebisu_core.errors import Refused
from ebisu_core.text import ROW, fold
from ebisu_core.vessels import measures, names

_TOTAL = re.compile(
    r"(?i)\W*(?:(?:grand|sub)\W?)?(?:totals?|totales|sum)(?: (?:gen?e?ral|vessels|rows))?"
    r"(?P<gap>\W*)(?P<number>\d[\d,. ]*)?\W*"
)
_UNITS = {
    *(word for words in measures.UNITS.values() for word in words),
    *measures.SCHEMES,
    *("ton", "tons", "kg", "kn", "knots", "year", "date", "unit", "units"),
}
#: A repeated header is looked for in so many of the first columns.
_FIRST_COLUMNS = 3


def without_margins(cells: pl.DataFrame) -> pl.DataFrame:
    """Drops the header wherever it recurs, a row of units below it, and a last row of totals."""
    if cells.is_empty():
        return cells
    if repeats := _repeated_headers(cells):
        cells = cells.filter(~cells[ROW].is_in(repeats))
    if len(cells) > 1 and {fold(cell) for cell in cells.row(0)[1:] if cell} - {""} <= _UNITS:
        cells = cells.tail(-1)
    return cells.head(-1) if len(cells) and _ends_in_totals(cells.drop(ROW)) else cells


def _repeated_headers(cells: pl.DataFrame) -> list[int]:
    """The rows that are mostly headers, as where pages or files were joined."""
    headers = [fold(header) for header in cells.columns[1:]]
    # A header such as `2024` could as well be a value.
    worded = {header for header in headers if not header.isdigit()} - {""}
    first = pl.nth(range(1, min(cells.width, 1 + _FIRST_COLUMNS)))
    # A joined file brings its byte order mark along.
    trimmed = first.str.strip_chars("\ufeff \t\n").str.to_lowercase()
    is_suspect = pl.any_horizontal(trimmed.is_in([*map(str.lower, cells.columns)]))
    suspects = cells.filter(cells.lazy().select(is_suspect).collect().to_series())
    repeats = []
    for number, *row in suspects.iter_rows():
        filled = {at: fold(cell) for at, cell in enumerate(row) if cell and fold(cell)}
        named = {at for at, cell in filled.items() if cell in worded}
        if len(named) * 2 <= len(filled) or len(named) < min(2, len(headers)):
            continue
        # A header that occurs twice has a number after it the second time.
        if any(not headers[at].startswith(filled[at]) for at in named):
            raise Refused(f"row {number} repeats the header, with the columns in another order")
        repeats.append(number)
    return repeats


def _ends_in_totals(cells: pl.DataFrame) -> bool:
    """Whether the last row is a label and numbers, and could not be a vessel called TOTAL 2."""
    last = {header: cell for header, cell in cells.row(-1, named=True).items() if fold(cell or "")}
    worded = [header for header, cell in last.items() if any(map(str.isalpha, cell))]
    labels = [_TOTAL.fullmatch(last.pop(header)[:100]) for header in worded]
    if not labels or not (label := labels[0]) or not all(labels):
        return False
    if label["number"] and not label["gap"].strip(" -#."):
        return not last and label["number"].strip() == str(len(cells) - 1) and cells.width > 1
    # Unlike a vessel, totals leave a column empty that all the others fill, or are sums.
    above = cells.head(-1)
    empty = set(cells.columns) - {*last, *worded}
    return (
        set(last.values()) <= {"0"}
        or any(not above[header].has_nulls() for header in empty)
        or any(_is_total(cells[header]) for header in last)
    )


def _is_total(column: pl.Series) -> bool:
    for mark in ".,":
        numbers = measures.split(names.tidy(column.cast(pl.String)), mark)["number"]
        total, above = numbers[-1], numbers.head(-1)
        if total and (total == len(above) or isclose(total, above.sum(), rel_tol=1e-3)):
            return True
    return False
