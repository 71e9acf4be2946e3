"""Excel and OpenDocument workbooks, read as one CSV per sheet.

calamine allocates the whole rectangle around a sheet's cells, and a failed allocation ends the
process: one stray cell at ZZ100000, or one damaged byte, asks for gigabytes. So it runs in a
process of its own, with a cap on memory and time.
"""

import marshal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ebisu_core import limits
from ebisu_core.errors import EbisuError, Refused
from ebisu_core.intake.tables import delimited
from ebisu_core.intake.tables.headers import Table, Wanted

if TYPE_CHECKING:
    from ebisu_core.intake.tables.workbook_to_csv import Converted

_SCRIPT = Path(__file__).with_name("workbook_to_csv.py")


def find_tables(data: bytes, unpacked_size: int, wanted: Wanted) -> list[Table]:
    """A table for each sheet."""
    from_1904, sheets = _convert(data, unpacked_size // limits.MB)
    if not any(text for _, _, text, _ in sheets):
        raise Refused("the workbook is empty")
    return [
        replace(
            delimited.find_table(text, wanted, ","),
            name=name,
            hidden=hidden,
            uncalculated=uncalculated,
            from_1904=from_1904,
        )
        for name, hidden, text, uncalculated in sheets
    ]


def _convert(data: bytes, megabytes: int) -> "Converted":
    memory = limits.WORKBOOK_MEMORY + megabytes * limits.WORKBOOK_MEMORY_PER_MB
    seconds = limits.WORKBOOK_SECONDS + megabytes * limits.WORKBOOK_SECONDS_PER_MB
    command = [sys.executable, "-P", str(_SCRIPT), str(memory)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Refused(f"the workbook takes over {seconds} s to open, which is the limit") from None
    if done.returncode == 0:
        converted: Converted = marshal.loads(done.stdout)
        return converted
    said = done.stderr.decode(errors="replace").strip()
    if "ModuleNotFoundError" in said:
        raise EbisuError(f"cannot read workbooks: {said.splitlines()[-1]}")
    if "PasswordError" in said:
        raise Refused("the workbook is protected by a password; save it without one")
    if any(sign in said for sign in ("memory allocation", "MemoryError", "Cell limit exceeded")):
        raise Refused(
            f"the workbook needs more than {memory // limits.MB:,} MB to open, which is the limit; "
            "it is damaged, or a sheet has a stray cell far from its table"
        )
    raise Refused("the workbook is damaged or cut off, or is another kind of Office document")
