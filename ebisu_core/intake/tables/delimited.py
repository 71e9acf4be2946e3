"""Delimited text, already in UTF-8.

Python's csv module defines what a file means. Polars is many times faster, but pads a short row
and guesses at odd quotes, so it gets only the blocks that a pattern has proved regular.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import polars as pl

from ebisu_core import limits
from ebisu_core.errors import Refused
from ebisu_core.intake.tables.cells import check_size, is_blank, pack, tidy
from ebisu_core.intake.tables.headers import Table, Wanted, clean, column_names, find_header
from ebisu_core.text import ROW, count

SEPARATORS = ",;\t|"
BLOCK_BYTES = 2 * limits.MB
#: The header is among this many first rows that are not blank.
HEAD_ROWS = 50

_THREADS = 4
_LINE = re.compile(rb"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_SEP_LINE = re.compile(rb'"?sep=([,;\t|:~^])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_NOTE = re.compile(r"\s*([#*]+\s|```|©|(sources?|notes?)\s*:)", re.IGNORECASE)

# The csv module has one limit for the whole process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARS + 1))


@dataclass
class _Cursor:
    """A place in the text, always between two rows."""

    data: bytes
    separator: str
    offset: int = 0
    #: Rows behind it, blank ones included.
    row: int = 0
    #: Where the latest row began.
    start: int = 0
    spaced: bool = False

    def rows(self, *, strict: bool = True) -> Iterator[list[str]]:
        reader = csv.reader(
            self._lines(), delimiter=self.separator, skipinitialspace=self.spaced, strict=strict
        )
        self.start = self.offset
        try:
            for cells in reader:
                self.row += 1
                yield cells
                self.start = self.offset
        except csv.Error as error:
            raise self.refusal(self._explain(error)) from None

    def refusal(self, fault: str) -> Refused:
        lf, cr, both = (self.data.count(end, 0, self.start) for end in (b"\n", b"\r", b"\r\n"))
        return Refused(f"line {lf + cr - both + 1} {fault}")

    def _lines(self) -> Iterator[str]:
        for line in _LINE.finditer(self.data, self.offset):
            self.offset = line.end()
            if self.offset - self.start > limits.ROW_BYTES:
                size = limits.ROW_BYTES // limits.MB
                raise self.refusal(f"starts a row of more than {size} MB, which is the limit")
            # Ctrl-Z ends a DOS text file, and OFAC's.
            yield line[0].decode().rstrip("\x1a")

    def _explain(self, error: csv.Error) -> str:
        if "end of data" in str(error):
            return "opens a quote that is never closed; is the file cut off?"
        if "field limit" in str(error):
            return (
                "opens a quote that is never closed, or has a cell of more than "
                f"{limits.CELL_CHARS:,} characters, which is the limit"
            )
        return "opens a quote that is never closed, or has text after a closing quote"


def find_table(data: bytes, wanted: Wanted, separators: str = SEPARATORS) -> Table:
    """Find the separator and the header row."""
    offset = 0
    if declared := _SEP_LINE.match(data):  # Excel obeys this line, and does not show it.
        separators, offset = declared[1].decode(), declared.end()
    head = data[: limits.MB]
    present = [each for each in separators if each == separators[0] or each.encode() in head]
    guesses = [_guess(_Cursor(data, each, offset), wanted) for each in present]
    _, cursor, titles = max(guesses, key=lambda guess: guess.score)
    headers = next(cursor.rows(), []) if wanted.header is None else wanted.header
    check_size(0, len(headers))
    header_row = cursor.row if headers and wanted.header is None else None
    return Table(
        "", header_row, headers, len(data), lambda: _read(replace(cursor), headers, wanted), titles
    )


class _Guess(NamedTuple):
    #: How much like a table the text is with one separator.
    score: tuple[int, ...]
    #: Where that table begins, and the rows above it.
    cursor: _Cursor
    titles: list[list[str]]


def _guess(cursor: _Cursor, wanted: Wanted) -> _Guess:
    scout = replace(cursor)
    rows, places = [], []
    with suppress(Refused):  # If this is the right separator, reading will meet the fault again.
        for cells in islice(filter(_filled, islice(scout.rows(strict=False), 10_000)), HEAD_ROWS):
            rows.append(cells[: limits.COLUMNS + 1])
            places.append((scout.start, scout.row - 1))
    if not rows:
        return _Guess((), cursor, [])
    at = find_header(rows, wanted) if wanted.header is None else 0
    first = rows[at]
    width = len(wanted.header or first)
    alike = sum(len(cells) == width for cells in rows)
    spaced = any(first[1:]) and all(cell.startswith(" ") for cell in first[1:] if cell)
    offset, row = places[at]
    score = (wanted.fit(first), len(first) > 1, alike, len(first))
    return _Guess(score, replace(cursor, offset=offset, row=row, spaced=spaced), rows[:at])


def _read(cursor: _Cursor, headers: Sequence[str], wanted: Wanted) -> pl.DataFrame:
    data = cursor.data
    check_size(data.count(b"\n") or data.count(b"\r"), len(headers))
    schema = pl.Schema({ROW: pl.Int64(), **dict.fromkeys(column_names(headers), pl.String())})
    unnamed = {at for at, header in enumerate(headers, 1) if not clean(header)}
    # A separator at the end of the header does not oblige the rows to have one.
    needed = max(set(range(len(schema))) - unnamed)
    packed = wanted.packs(headers)

    def read_regular(span: tuple[int, int]) -> tuple[pl.DataFrame, int] | None:
        with suppress(Refused):  # The slow way meets the fault again, and knows its row.
            if (block := _read_regular(cursor, span, schema)) is not None:
                return pack(tidy(block, plain=True), packed), block.height
        return None

    spans = list(_spans(data, cursor.offset))
    parts = [pack(schema.to_frame(), packed)]
    with ThreadPoolExecutor(_THREADS) as pool:
        for (start, end), read in zip(spans, pool.map(read_regular, spans), strict=True):
            if read and cursor.offset == start:
                block, rows = read
                parts.append(block.with_columns(block[ROW].cast(pl.Int64) + cursor.row))
                cursor.offset, cursor.row = end, cursor.row + rows
            elif cursor.offset < end:
                parts.append(pack(_read_any(cursor, end, schema, needed), packed))
            check_size(cursor.row, len(headers))

    frame = _without_footnotes(pl.concat(parts))
    unused = {at for at in unnamed if frame.select(is_blank(pl.nth(at)).all()).item()}
    return pl.DataFrame([cells for at, cells in enumerate(frame) if at not in unused])


def _spans(data: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Cut the text at line ends, outside quotes if that is easy. A bad cut costs only speed."""
    while start < len(data):
        end = min(start + BLOCK_BYTES, len(data))
        quotes = data.count(b'"', start, end) if data.find(b'"', start, end) >= 0 else 0
        for line in islice(_LINE.finditer(data, end), 100):
            end = line.end()
            quotes += data.count(b'"', *line.span())
            if quotes % 2 == 0:
                break
        yield start, end
        start = end


def _read_regular(cursor: _Cursor, span: tuple[int, int], schema: pl.Schema) -> pl.DataFrame | None:
    """Read a block with Polars, if each of its rows is whole and is quoted by the book."""
    start, end = span
    width = len(schema) - 1
    if cursor.spaced or width < 2 or end - start > limits.ROW_BYTES:
        return None
    block = cursor.data[start:end].rstrip(b"\x1a").removesuffix(b"\n") + b"\n"
    gap = rf"\x{ord(cursor.separator):02x}"
    cell = rf'(?:(?:"[^"\r\x00]*")+|[^"{gap}\r\n\x00]*)'
    regular = rf"\A(?:{cell}(?:{gap}{cell})*\r?\n)+\z"
    if not pl.Series([block]).cast(pl.String).str.contains(regular).item():
        return None
    widths = _widths(block, cursor.separator)
    if min(widths) < width or max(widths) > width + limits.COLUMNS:
        return None
    # An empty first row keeps Polars from taking a cell for a byte order mark or a gzip header.
    frame = pl.read_csv(
        cursor.separator.encode() * (max(widths) - 1) + b"\n" + block,
        has_header=False,
        separator=cursor.separator,
        infer_schema=False,
    )
    # Separators may trail a row, if nothing is between them.
    if any(column.count() for column in frame.get_columns()[width:]):
        return None
    # Were its columns in other chunks than its row numbers, each query would copy the table.
    frame = frame[:, :width].rechunk()
    frame.columns = schema.names()[1:]
    return frame.with_row_index(ROW).slice(1)


def _widths(block: bytes, separator: str) -> set[int]:
    """How many cells its rows have, given that it is quoted by the book."""
    others = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    marks = block.translate(None, others).replace(b'""', b"")
    outside_quotes = b"".join(marks.split(b'"')[::2])
    return {len(row) + 1 for row in set(outside_quotes.splitlines())}


def _read_any(cursor: _Cursor, end: int, schema: pl.Schema, needed: int) -> pl.DataFrame:
    """Read rows one by one, up to the first that passes `end`."""
    width = len(schema) - 1
    numbers, rows = [], []
    for cells in cursor.rows():
        if len(cells) == width or _fits(cells, cursor, needed, width):
            numbers.append(cursor.row)
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
        if cursor.offset >= end:
            break
    if not rows:
        return schema.to_frame()
    return tidy(pl.DataFrame([numbers, *zip(*rows, strict=True)], schema, orient="col"))


def _fits(cells: list[str], cursor: _Cursor, needed: int, width: int) -> bool:
    """Whether a row of another width than the header is data, or can be left out. Else refuse."""
    if not _filled(cells):
        return False
    if len(cells) >= needed and not _filled(cells[width:]):
        return True
    if _NOTE.match(cells[0]) and (len(cells) == 1 or _only_notes_follow(cursor)):
        return False
    hint = "is the file cut off?" if len(cells) < needed else "does a cell lack its quotes?"
    if len(cells) == 1:
        hint += " If the line is a note, start it with `# `"
    raise cursor.refusal(f"has {count(len(cells), 'cell')} where the header has {needed}; {hint}")


def _only_notes_follow(cursor: _Cursor) -> bool:
    rows = islice(filter(_filled, replace(cursor).rows()), HEAD_ROWS)
    return all(_NOTE.match(cells[0]) for cells in rows)


def _without_footnotes(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the notes under a table, which a spreadsheet pads to the table's width."""
    height = frame.height
    while height and frame.width > 2:
        cells = [cell for cell in frame.row(height - 1)[1:] if cell]
        if len(cells) > 1 or not _NOTE.match(cells[0]):
            break
        height -= 1
    return frame.head(height)


def _filled(cells: list[str]) -> bool:
    return bool("".join(cells).replace("\0", "").strip())
