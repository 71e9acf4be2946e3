"""The one shape that parsed rows take: row numbers, then columns of text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from itertools import chain, islice

import polars as pl

from ebisu_core import limits
from ebisu_core.errors import PluginError, Refused
from ebisu_core.intake.tables.headers import column_names
from ebisu_core.text import ROW

_CHUNK_ROWS = 10_000


def to_cells(rows: pl.DataFrame | Iterable[Mapping[str, object]]) -> pl.DataFrame:
    """Bring a frame or dicts to the shape that `read_table` gives.

    Rows without a number are numbered from 1. Every value becomes text, without NUL and with
    `\\n` for a line end. An empty cell is null, and a blank row is dropped.
    """
    frame = rows if isinstance(rows, pl.DataFrame) else from_mappings(rows)
    check_size(frame.height, frame.width - (ROW in frame))
    numbers = pl.int_range(1, frame.height + 1, dtype=pl.Int64, eager=True)
    if ROW in frame:
        numbers = frame[ROW].cast(pl.Int64, strict=False).fill_null(numbers)
    columns = [column for column in frame if column.name != ROW]
    names = column_names(column.name for column in columns)
    texts = (_as_text(column).alias(name) for column, name in zip(columns, names, strict=True))
    return tidy(pl.DataFrame([numbers.alias(ROW), *texts]))


def tidy(frame: pl.DataFrame, *, plain: bool = False) -> pl.DataFrame:
    """Apply the cell rules to row numbers and text. `plain` vouches that no cell has CR or NUL."""
    # Columns go by position, since Polars reads a name such as `*` or `^a$` as a pattern.
    numbers, *columns = frame.get_columns()
    if not plain and columns:
        odd = frame.select(pl.exclude(ROW).str.contains("[\r\0]").any()).row(0)
        columns = [
            _plain(cells) if mend else cells for cells, mend in zip(columns, odd, strict=True)
        ]
    columns = [_within_limit(cells, numbers) for cells in columns]
    frame = pl.DataFrame([numbers, *columns])
    blank = _blank_rows(columns, frame.height)
    return frame.filter(~pl.int_range(pl.len()).is_in(blank.implode())) if len(blank) else frame


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that has grown past a limit."""
    for size, limit, noun in (
        (columns, limits.COLUMNS, "columns"),
        (rows, limits.ROWS, "rows"),
        (rows * columns, limits.CELLS, "cells"),
    ):
        if size > limit:
            raise Refused(f"the table has more than {limit:,} {noun}, which is the limit")


def from_mappings(rows: Iterable[Mapping[str, object]]) -> pl.DataFrame:
    """A frame of text with a column for every key. Only a chunk is held as Python objects."""
    keys: dict[str, None] = {}
    frames = []
    height = 0
    for chunk in _chunks(iter(rows)):
        keys.update(dict.fromkeys(chain.from_iterable(chunk)))
        height += len(chunk)
        check_size(height, len(keys) - (ROW in keys))
        columns = {
            str(at): _spell_all([row.get(key) for row in chunk]) for at, key in enumerate(keys)
        }
        frames.append(pl.DataFrame(columns, height=len(chunk)))
    if not keys:
        return pl.DataFrame()
    names = iter(column_names(_valid(str(key)) for key in keys if key != ROW))
    frame = pl.concat(frames, how="diagonal")
    frame.columns = [ROW if key == ROW else next(names) for key in keys]
    return frame


def _chunks(rows: Iterator[Mapping[str, object]]) -> Iterator[list[Mapping[str, object]]]:
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for kind in set(map(type, chunk)):
            if not issubclass(kind, Mapping):
                raise PluginError(f"a parsed row must be a dict, not {kind.__name__}")
        yield chunk


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String or column.dtype.is_integer():
        return column.cast(pl.String)
    return _spell_all(column.to_list())


def _spell_all(values: list[object]) -> pl.Series:
    texts = [value if value is None or type(value) is str else _spell(value) for value in values]
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:
        return pl.Series([text and _valid(text) for text in texts], dtype=pl.String)


def _spell(value: object) -> str | None:
    match value:
        case float() if value != value:  # NaN is how pandas says "empty".
            return None
        case float() if value.is_integer():
            return str(int(value))
        case date() | datetime() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case dict() | list() | tuple():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _valid(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _plain(cells: pl.Series) -> pl.Series:
    return cells.str.replace_all("\0", "").str.replace_all("\r\n?", "\n")


def _within_limit(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """The cells with null for the empty ones, unless one is too long."""
    sizes = cells.str.len_bytes()
    if (sizes > limits.CELL_CHARS).any():
        for number in numbers.filter(cells.str.len_chars() > limits.CELL_CHARS):
            raise Refused(
                f"row {number} has a cell of more than {limits.CELL_CHARS:,} characters, "
                f"which is the limit (column {cells.name[:60]!r})"
            )
    return cells.set(sizes == 0, None) if sizes.min() == 0 else cells


def _blank_rows(columns: list[pl.Series], height: int) -> pl.Series:
    """Positions of rows with nothing but spaces. The first column clears nearly all of them."""
    blank = pl.int_range(height, eager=True)
    for cells in columns:
        suspects = cells if len(blank) == height else cells.gather(blank)
        blank = blank.filter(~suspects.str.contains(r"\S").fill_null(False))
        if blank.is_empty():
            break
    return blank
