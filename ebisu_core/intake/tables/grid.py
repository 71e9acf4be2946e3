"""Cells that arrive one by one and may be merged, as in HTML: laid out as a workbook's are."""

import csv
from dataclasses import dataclass, field, replace

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables import delimited
from ebisu_core.intake.tables.cells import check_size
from ebisu_core.intake.tables.headers import Table, Wanted


@dataclass
class Room:
    """What is left for all the grids of a file. A few bytes can ask for a vast merged cell."""

    chars: int = field(default_factory=lambda: limits.UNPACKED_BYTES)

    def take(self, chars: int) -> None:
        self.chars -= chars
        if self.chars < 0:
            megabytes = limits.UNPACKED_BYTES // limits.MB
            raise Refused(
                f"the file's cells come to more than {megabytes:,} MB, which is the limit"
            )


class _Echo:
    """Makes a csv writer give back each line."""

    write = str


class Grid:
    """Cells merged down give their value to each row, and those merged across to the first column.

    Each row is held as a line of CSV, which is a fraction of the size of its cells as objects.
    """

    def __init__(self, room: Room) -> None:
        self._room = room
        self._as_line = csv.writer(_Echo()).writerow
        self._lines: list[tuple[bytes, int]] = []
        self._row: list[str] = []
        #: For each column that a cell above reaches into: its last row, and its text.
        self._merged: dict[int, tuple[int, str]] = {}
        self.width = 0

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, text: str, across: int = 1, down: int = 1, column: int = 0) -> int:
        """Puts a cell in the first free place, from `column` on, and gives that place."""
        row = self._row
        if column or across > 1 or self._merged:
            check_size(0, max(column, len(row)) + across)
            self._fill(column)
            while len(row) in self._merged:
                self._fill(len(row) + 1)
        place = len(row)
        row.append(text)
        if across > 1:
            row += [""] * (across - 1)
        if down > 1:
            last = len(self) + down - 1
            self._merged |= {at: (last, row[at]) for at in range(place, len(row))}
        return place

    def end_row(self) -> None:
        if self._merged:
            self._fill(max(self._merged) + 1)
            self._merged = {at: cell for at, cell in self._merged.items() if cell[0] > len(self)}
        row, self._row = self._row, []
        self.width = max(self.width, len(row))
        check_size(len(self) + 1, self.width)
        line = self._as_line(row).removesuffix("\r\n").encode()
        self._room.take(len(line))
        self._lines.append((line, max(len(row), 1)))

    def end_merges(self) -> None:
        self._merged = {}

    def move_to_end(self, rows: slice) -> None:
        moved, self._lines[rows] = self._lines[rows], []
        self._lines += moved

    def table(self, name: str, wanted: Wanted) -> Table:
        """Empties the grid."""
        self._room.take(len(self) * self.width)
        text = bytearray()
        self._lines.reverse()
        while self._lines:
            line, cells = self._lines.pop()
            text += line + b"," * (self.width - cells) + b"\n"
        return replace(delimited.find_table(bytes(text), wanted, ","), name=name)

    def _fill(self, width: int) -> None:
        self._row += (self._merged.get(at, (0, ""))[1] for at in range(len(self._row), width))
