"""The script that `workbook.py` runs: a workbook on stdin, its sheets as CSV on stdout.

It imports nothing of Ebisu's, so that it starts in a few hundredths of a second.
"""

import csv
import io
import marshal
import sys
from contextlib import suppress
from datetime import datetime

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum


def spell(value: object) -> object:
    """Excel holds every number as a float, IMO numbers too."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, datetime):
        return value.isoformat()
    return value.value if isinstance(value, CellError) else value


def to_csv(sheet: CalamineSheet) -> bytes:
    if sheet.start is None:
        return b""
    text = io.StringIO()
    # calamine gives the empty rows above a table, but not the empty columns to its left.
    margin = [""] * sheet.start[1]
    rows = sheet.iter_rows(preserve_errors=True)
    csv.writer(text).writerows([*margin, *map(spell, row)] for row in rows)
    return text.getvalue().encode()


def cap_memory(size: int) -> None:
    # Windows has no such limits, and a lower cap may be in force already.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


if __name__ == "__main__":
    cap_memory(int(sys.argv[1]))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [
        (
            sheet.name,
            sheet.visible != SheetVisibleEnum.Visible,
            to_csv(book.get_sheet_by_index(at, load_merged_cells=False)),
        )
        for at, sheet in enumerate(book.sheets_metadata)
    ]
    sys.stdout.buffer.write(marshal.dumps(sheets))
