"""Each limit refuses quickly and in little memory. Every case runs in a process of its own."""

import os
import subprocess
import sys

import pytest

from ebisu_core import limits
from ebisu_core.intake.tables import read_table

PROGRAM = """
import io, itertools, resource, sys, zipfile
import xlsxwriter
from ebisu_core.errors import Refused
from ebisu_core.intake.tables import read_table, to_cells
from ebisu_core.limits import *

def bomb(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, "a,b")
        archive.filelist[0].file_size = UNPACKED_BYTES + 1
    return file.getvalue()

def stray_cell(place):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Name")
        sheet.write(place, "x")
    return file.getvalue()

resource.setrlimit(resource.RLIMIT_DATA, (2048 * MB, 2048 * MB))
try:
    eval(sys.argv[1])
except Refused as refusal:
    print(refusal)
"""

CASES = {
    "read_table(bytes(FILE_BYTES + 1))": "the file is more than 512 MB",
    "read_table(bomb('list.csv'))": "unpacks to more than 1,024 MB",
    "read_table(bomb('xl/workbook.xml'))": "unpacks to more than 1,024 MB",
    "read_table(b'a,b\\n1,' + b'x' * (CELL_CHARS + 1))": "row 2 has a cell of more than 1,000,000",
    "read_table(b'a,b\\n1,\"' + b'x,y\\n' * 5 * MB)": "line 2 opens a quote that is never closed",
    "read_table(b'a,b\\n' + b',' * 100 * MB)": "line 2 starts a row of more than 4 MB",
    "read_table(b'a,' * COLUMNS + b'a')": "more than 1,000 columns",
    "read_table(b'a,b' + b'\\n' * 5 * ROWS)": "more than 10,000,000 rows",
    "read_table(b'a' + b',' * 999 + b'\\n1' * MB)": "more than 200,000,000 cells",
    "read_table(b'[' * MB)": "nested more than 50 deep",
    "read_table(b'[{\"a\":' + b'[' * 49 + b']' * 49 + b'}]')": "nested more than 50 deep",
    "read_table(b'[' + b'{},' * ROWS + b'{}]')": "more than 10,000,000 objects",
    "read_table(stray_cell('XFD1048576'))": "a stray cell far from its table",
    "read_table(stray_cell('ZZ100000'))": "needs more than 512 MB to open",
    "read_table(stray_cell('XFD1'))": "more than 1,000 columns",
    "to_cells({str(key): 'x'} for key in itertools.count())": "more than 1,000 columns",
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
@pytest.mark.parametrize("call", CASES)
def test_a_limit_refuses_under_a_cap_on_memory_and_time(call: str) -> None:
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, call],
        # Each of Polars' threads reserves memory, so the cap would depend on the processor.
        env={**os.environ, "POLARS_MAX_THREADS": "2"},
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert CASES[call] in done.stdout, done.stderr


def test_what_is_just_within_the_limits_is_read() -> None:
    cell = "é" * limits.CELL_CHARS
    assert read_table(f"a,b\n1,{cell}".encode()).row(0) == (2, "1", cell)
    row = b",".join([b"x"] * limits.COLUMNS)
    assert read_table(row + b"\n" + row).shape == (1, limits.COLUMNS + 1)
    nested = "[" * (limits.NESTING - 2) + "]" * (limits.NESTING - 2)
    assert read_table(f'[{{"a": {nested}}}]'.encode()).row(0) == (1, nested)
