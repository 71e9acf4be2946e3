"""How a file ends, from which the guards judge whether it was cut off."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from ebisu_core.contract.files import File
from ebisu_core.contract.parts import Bundle, files_in
from ebisu_core.intake.joining import PART
from ebisu_core.intake.steps import Parsed
from ebisu_core.text import ROW

#: Ctrl-Z, the last byte of a DOS text file, and of OFAC's.
_END_MARK = b"\x1a"
_OPENING_BYTES = 100


@dataclass(frozen=True)
class Ending:
    """What a file's own bytes say of whether it is whole."""

    opening: bytes
    has_end_mark: bool
    #: The last line, if its last cell is the start of what the others say at full width.
    cut_line: str | None

    @classmethod
    def of(cls, file: File, parsed: Parsed) -> Self:
        data = files_in(file)[0].data
        cut_lines = filter(None, (_cut_line(*table) for table in _tables(file, parsed)))
        return cls(data[:_OPENING_BYTES], has_end_mark(data), next(cut_lines, None))


def has_end_mark(data: bytes) -> bool:
    return data[-8:].rstrip().endswith(_END_MARK)


def _tables(file: File, parsed: Parsed) -> list[tuple[File, pl.DataFrame]]:
    """The file and its rows, or each stacked part and its rows."""
    if not isinstance(file, Bundle):
        return [(file, parsed.cells)]
    # Joined cells come after PART, and are in no line of these files.
    own = parsed.cells.columns[: parsed.cells.columns.index(PART)]
    parts = parsed.cells.group_by(PART, maintain_order=True)
    return [(file.parts[str(name)], cells[own]) for (name,), cells in parts]


def _cut_line(file: File, cells: pl.DataFrame) -> str | None:
    if len(cells) < 10 or cells.columns == [ROW]:
        return None
    column = cells.to_series(-1)
    if not (last := column[-1]) or not file.data.endswith(last.encode()):
        return None
    others = column.head(-1).drop_nulls()
    is_cut = (others.str.len_chars() > len(last)).all() and others.str.starts_with(last).any()
    return f"line {cells[ROW][-1]} of {file.name}" if is_cut else None
