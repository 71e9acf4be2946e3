"""Which row is the header, and what its columns are called."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ebisu_core.text import ROW, fold

_EDGE = 30


@dataclass(frozen=True)
class Wanted:
    """What the caller knows: some of the headers, or all the names of a file that has none."""

    expected: Iterable[str] | Callable[[str], bool] = ()
    header: Sequence[str] | None = None
    #: The caller reads no column that it does not expect.
    complete: bool = False
    #: The caller can take such columns as categorical.
    takes_packed: bool = False

    def expects(self, cell: str) -> bool:
        return self.expected(cell) if callable(self.expected) else fold(cell) in self._folded

    def ignores(self, header: str) -> bool:
        return self.complete and bool(self.expected) and not self.expects(header)

    def packs(self, headers: Sequence[str]) -> set[int]:
        """The places, from 1, of a wide table's idle columns. Its edges are checked as text."""
        inner = list(enumerate(headers, 1))[_EDGE:-_EDGE] if self.takes_packed else []
        return {at for at, header in inner if clean(header) and self.ignores(header)}

    def fit(self, cells: Iterable[str]) -> int:
        """How many of the expected headers are among these cells."""
        return len(set(map(fold, filter(self.expects, cells)))) if self.expected else 0

    @cached_property
    def _folded(self) -> set[str]:
        return set() if callable(self.expected) else set(map(fold, self.expected)) - {""}


@dataclass(frozen=True)
class Table:
    """A table that was found in a file. Only the one that is chosen has its rows read."""

    name: str
    header_row: int | None
    headers: Sequence[str]
    size: int
    read: Callable[[], pl.DataFrame]
    #: The rows above its header.
    titles: Sequence[Sequence[str]] = ()
    hidden: bool = False
    #: The row and column, from 0, of each formula whose result the workbook does not hold.
    uncalculated: Sequence[tuple[int, int]] = ()
    #: The workbook counts its days from 1904.
    from_1904: bool = False
    #: Records may leave out the keys that they have no value for, as in JSON.
    omits_empty: bool = False
    #: In XML, the elements that lead to its records. One table may lie inside another.
    path: tuple[str, ...] = ()
    #: The encoding, if neither the bytes nor the caller vouched for it.
    assumed_encoding: str | None = None


def find_header(rows: Sequence[Sequence[str]], wanted: Wanted) -> int:
    """The index of the row with most expected headers, or else of the first well-filled row.

    Titles, export details and group names fill few cells.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    enough = max(filled) * 2 / 3
    return max(range(len(rows)), key=lambda at: (wanted.fit(rows[at]), filled[at] > enough))


def column_names(headers: Iterable[str]) -> list[str]:
    """A distinct name for each header: `Reason`, `Reason (2)`, and `column 7` for a blank."""
    labels = [clean(header) or f"column {at}" for at, header in enumerate(headers, 1)]
    published = set(labels)
    taken = {ROW: 1}
    names = []
    for label in labels:
        name = label
        while name in taken or (name != label and name in published):
            taken[label] += 1
            name = f"{label} ({taken[label]})"
        taken[name] = 1
        names.append(name)
    return names


def clean(header: str) -> str:
    return header.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()
