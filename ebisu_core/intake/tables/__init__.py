"""From a file's bytes to a frame of text cells, or a refusal that names the cause."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest

import polars as pl

from ebisu_core.errors import Refused
from ebisu_core.intake.tables.cells import to_cells
from ebisu_core.intake.tables.choice import checked_cells, choose
from ebisu_core.intake.tables.headers import Wanted
from ebisu_core.intake.tables.kinds import find_tables

__all__ = ["Sheet", "read_sheets", "read_table", "to_cells"]

_MOST_SHEETS = 50


@dataclass(frozen=True)
class Sheet:
    """One table of a file: a workbook's sheet, a JSON array, or all of a CSV (with no name)."""

    name: str
    header_row: int | None
    frame: pl.DataFrame
    #: How many columns it has, with the empty ones that the frame leaves out.
    width: int
    hidden: bool
    #: How many XML elements lead to its records.
    depth: int


def read_table(
    data: bytes,
    *,
    expected: Iterable[str] | Callable[[str], bool] = (),
    header: Sequence[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pl.DataFrame:
    """Read CSV, Excel, JSON, HTML or XML, packed or not: row numbers, then a column per header.

    `expected` headers, or a test for them, help to find the separator, the sheet and the header
    row; none is required.
    `header` names the columns of a file that has no header row. `sheet` names one of several
    tables, and is ignored for a file that cannot have several.
    """
    wanted = Wanted(expected, header, complete=callable(expected))
    return checked_cells(choose(find_tables(data, wanted, encoding), wanted, sheet), wanted)


def read_sheets(data: bytes, *, encoding: str | None = None) -> list[Sheet]:
    """The tables in a file, for a look at one whose layout is not known yet."""
    tables = find_tables(data, Wanted(), encoding)
    # A page may have a table in each row, and XML takes a pass over the file for each.
    largest = {id(table) for table in nlargest(_MOST_SHEETS, tables, lambda table: table.size)}
    sheets = []
    for table in (table for table in tables if id(table) in largest):
        try:
            facts = len(table.headers), table.hidden, len(table.path)
            sheets.append(Sheet(table.name, table.header_row, table.read(), *facts))
        except Refused:
            # A group of XML records is too long to be a row, and the records are read anyway.
            if not any(table.path and other.path[:-1] == table.path for other in tables):
                raise
    return sheets
