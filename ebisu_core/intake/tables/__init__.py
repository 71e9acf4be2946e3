"""From a file's bytes to a frame of text cells, or a refusal that names the cause."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from ebisu_core.errors import Refused, suggest
from ebisu_core.intake.tables.cells import to_cells
from ebisu_core.intake.tables.headers import Table, Wanted
from ebisu_core.intake.tables.kinds import find_tables
from ebisu_core.text import fold

__all__ = ["Sheet", "read_sheets", "read_table", "to_cells"]


@dataclass(frozen=True)
class Sheet:
    """One table of a file: a workbook's sheet, a JSON array, or all of a CSV (with no name)."""

    name: str
    header_row: int | None
    frame: pl.DataFrame


def read_table(
    data: bytes,
    *,
    expected: Iterable[str] | Callable[[str], bool] = (),
    header: Sequence[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pl.DataFrame:
    """Read CSV, TSV, Excel or JSON, zipped or not: row numbers, then a text column per header.

    `expected` headers, or a test for them, help to find the separator, the sheet and the header
    row; none is required.
    `header` names the columns of a file that has no header row. `sheet` names a workbook's sheet
    or a JSON object's array, and is ignored for a file that has neither.
    """
    wanted = Wanted(expected, header)
    return _choose(find_tables(data, wanted, encoding), wanted, sheet).read()


def read_sheets(data: bytes, *, encoding: str | None = None) -> list[Sheet]:
    """Every table in a file, for a look at one whose layout is not known yet."""
    tables = find_tables(data, Wanted(), encoding)
    return [Sheet(table.name, table.header_row, table.read()) for table in tables]


def _choose(tables: list[Table], wanted: Wanted, sheet: str | None) -> Table:
    names = [table.name for table in tables]
    if sheet is not None and any(names):
        named = [table for table in tables if table.name == sheet]
        named = named or [table for table in tables if fold(table.name) == fold(sheet)]
        if not named:
            raise Refused(f"there is no sheet {sheet!r}. {suggest(sheet, names)}")
        return named[0]

    def rank(table: Table) -> tuple[int, bool]:
        return wanted.fit(table.headers), not table.hidden

    best = max(map(rank, tables))
    rivals = [table for table in tables if rank(table) == best]
    if len(rivals) > 1 and best[0]:
        listed = " and ".join(repr(table.name) for table in rivals[:5])
        raise Refused(f"the sheets {listed} fit equally well; set `sheet` to the one to read")
    return max(rivals, key=lambda table: table.size)
