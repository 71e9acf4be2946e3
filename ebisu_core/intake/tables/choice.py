"""Which of a file's tables is the list, and whether its cells can be trusted."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import polars as pl

from ebisu_core.errors import Refused, suggest
from ebisu_core.intake.margins import without_margins
from ebisu_core.intake.tables.headers import Table, Wanted, clean, column_names
from ebisu_core.text import ROW, fold
from ebisu_core.vessels import names

#: Each cell, after the name of its column.
_Row = Iterable[tuple[str, str]]


def choose(tables: list[Table], wanted: Wanted, sheet: str | None) -> Table:
    """The named table, or else the only one that could be the list."""
    titles = [table.name for table in tables]
    if sheet is not None and any(titles):
        named = [table for table in tables if table.name == sheet]
        named = named or [table for table in tables if fold(table.name) == fold(sheet)]
        if not named:
            raise Refused(f"there is no sheet {sheet!r}. {suggest(sheet, titles)}")
        return named[0]

    best = max(tables, key=lambda table: (wanted.fit(table.headers), not table.hidden, table.size))
    # Half of the headers are enough: a list may be split, or continue with fewer columns.
    enough = max(wanted.fit(best.headers) / 2, 1)
    others = (table for table in tables if table is not best)
    alike = (t for t in others if wanted.fit(t.headers) >= enough or _continues(best, t, wanted))
    apart = (table for table in alike if not _are_one_list(best, table, wanted))
    if rivals := list(islice((table for table in apart if len(table.read())), 4)):
        listed = " and ".join(
            repr(table.name) + " (hidden)" * table.hidden for table in [best, *rivals]
        )
        raise Refused(f"the sheets {listed} could each be the list; set `sheet` to the one to read")
    return best


def _continues(best: Table, other: Table, wanted: Wanted) -> bool:
    """A long export goes on in a sheet as wide, whose first row is a vessel's and no header."""
    is_as_wide = other.header_row == 1 and len(other.headers) == len(best.headers) > 2
    has_number = any(cell.isdigit() for cell in other.headers)
    return is_as_wide and has_number and wanted.fit(best.headers) > 0


def _are_one_list(best: Table, other: Table, wanted: Wanted) -> bool:
    """An XML record's owners have names and ids too, and so may the document around it."""
    outer, inner = sorted((best, other), key=lambda table: len(table.path))
    if not outer.path or inner.path[: len(outer.path)] != outer.path:
        return False
    return bool(outer.size) or wanted.fit(best.headers) > wanted.fit(other.headers)


def checked_cells(table: Table, wanted: Wanted) -> pl.DataFrame:
    """The table's cells, unless the file does not hold what a person would see in it."""
    columns = column_names(table.headers)
    above = (zip_longest(columns, row, fillvalue="") for row in (table.headers, *table.titles))
    _refuse_second_table(table.headers, wanted, above)
    cells = table.read()
    _refuse_second_table(table.headers, wanted, _first_without_header(table, cells))
    if table.uncalculated:
        _refuse_uncalculated(table, wanted, cells)
    if table.assumed_encoding:
        _refuse_garbled(cells, table.assumed_encoding)
    return cells


def _first_without_header(table: Table, cells: pl.DataFrame) -> Iterator[_Row]:
    """The rows in which a column that has no header begins."""
    named = zip(table.headers, column_names(table.headers), strict=True)
    unheaded = (cells[name] for header, name in named if not clean(header) and name in cells)
    # A title or two may come first.
    firsts = {row for column in unheaded for row in column.is_not_null().arg_true()[:3]}
    for row in cells[sorted(firsts)].drop(ROW).iter_rows(named=True) if firsts else ():
        yield ((name, cell) for name, cell in row.items() if cell)


def _refuse_second_table(headers: Sequence[str], wanted: Wanted, rows: Iterable[_Row]) -> None:
    """A list may repeat a header or two, as for an owner's name and flag, but not nearly all."""
    known, fewest = set(map(fold, filter(wanted.expects, headers))), min(2, len({*headers} - {""}))
    for row in rows if known else ():
        again = [cell for name, cell in row if fold(cell) in known and not wanted.expects(name)]
        if wanted.fit(again) >= fewest and wanted.fit(again) > len(known) * 2 / 3:
            raise Refused(
                f"the headers {', '.join(map(repr, again[:3]))} come again in other columns, so a "
                "second table seems to stand beside the first; move its rows below the first's"
            )


def _refuse_uncalculated(table: Table, wanted: Wanted, cells: pl.DataFrame) -> None:
    margins = set(cells[ROW]) - set(without_margins(cells)[ROW])
    unread = {at for at, header in enumerate(table.headers) if wanted.ignores(header)}
    for row, column in table.uncalculated:
        if row + 1 >= (table.header_row or 0) and row + 1 not in margins and column not in unread:
            raise Refused(
                f"cell {_letters(column)}{row + 1} of sheet {table.name!r} has a formula with no "
                "stored value; open the workbook in a spreadsheet, recalculate it and save it"
            )


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _refuse_garbled(cells: pl.DataFrame, encoding: str) -> None:
    columns = (column.drop_nulls().cast(pl.String) for column in cells.drop(ROW))
    texts = pl.concat([pl.Series(cells.columns), *columns])
    texts = texts.filter(texts.str.contains(names.NOT_ASCII)).unique().sort()
    garbled = [text for text in texts.filter(names.is_garbled(texts)) if not _is_mendable(text)]
    if len(garbled) * 2 > len(texts):
        raise Refused(
            f"read as {encoding}, the file has text such as {garbled[0][:40]!r}; set `encoding` to "
            "the one that it was saved in, such as gbk, big5, shift_jis, euc_kr or cp1251"
        )


def _is_mendable(text: str) -> bool:
    """Whether it is UTF-8 in a file that is otherwise not, which `names.tidy` puts right."""
    return "\ufffd" not in text.encode("cp1252", "ignore").decode(errors="replace")
