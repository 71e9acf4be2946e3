"""The one shape that parsed rows take: row numbers, then columns of text."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date, time
from itertools import chain

import polars as pl

from ebisu_core import limits
from ebisu_core.errors import PluginError, Refused
from ebisu_core.intake.tables.headers import column_names
from ebisu_core.slicing import in_parts
from ebisu_core.text import ROW

_CHUNK_ROWS = 10_000
_TEXT = pl.exclude(ROW)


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


def as_row(record: dict[str, object]) -> dict[str, object]:
    """A space, which is trimmed later, keeps a published key from being taken for row numbers."""
    if ROW not in record:
        return record
    return {f"{key} " if key == ROW else key: value for key, value in record.items()}


def tidy(frame: pl.DataFrame, *, plain: bool = False) -> pl.DataFrame:
    """Apply the cell rules to row numbers and text. `plain` vouches that no cell has CR or NUL."""
    if frame.width == 1 or frame.is_empty():
        return frame.clear()
    # Columns go by position, since Polars reads a name such as `*` or `^a$` as a pattern.
    if not plain:
        odd = _columns_where(frame, _TEXT.str.contains("[\r\0]").any())
        frame = frame.with_columns(
            pl.nth(at).str.replace_all("\0", "").str.replace_all("\r\n?", "\n") for at in odd
        )
    sizes = _TEXT.str.len_bytes()
    for at in _columns_where(frame, (sizes.min() == 0) | (sizes.max() > limits.CELL_CHARS)):
        if long := frame.filter(pl.nth(at).str.len_chars() > limits.CELL_CHARS)[ROW].to_list():
            raise Refused(
                f"row {long[0]} has a cell of more than {limits.CELL_CHARS:,} characters, "
                f"which is the limit (column {frame.columns[at][:60]!r})"
            )
        frame = frame.with_columns(pl.when(pl.nth(at) != "").then(pl.nth(at)))
    return _without_blank_rows(frame)


def pack(frame: pl.DataFrame, places: Collection[int]) -> pl.DataFrame:
    """Makes these columns categorical. As text, even an empty cell takes sixteen bytes."""
    return frame.with_columns(pl.nth(sorted(places)).cast(pl.Categorical))


def is_blank(cells: pl.Expr) -> pl.Expr:
    return ~cells.str.contains(r"\S").fill_null(False)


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
    for chunk in _chunks(rows):
        keys.update(dict.fromkeys(chain.from_iterable(chunk)))
        height += len(chunk)
        check_size(height, len(keys) - (ROW in keys))
        columns = {
            str(at): _spell_all([row.get(key) for row in chunk]) for at, key in enumerate(keys)
        }
        frames.append(pl.DataFrame(height=len(chunk)).with_columns(**columns))
    if not keys:
        return pl.DataFrame()
    names = iter(column_names(_valid(str(key)) for key in keys if key != ROW))
    frame = pl.concat(frames, how="diagonal")
    frame.columns = [ROW if key == ROW else next(names) for key in keys]
    return frame


def _chunks(rows: Iterable[Mapping[str, object]]) -> Iterator[list[Mapping[str, object]]]:
    for chunk in in_parts(rows, _CHUNK_ROWS):
        for kind in set(map(type, chunk)):
            if not issubclass(kind, Mapping):
                raise PluginError(f"a parsed row must be a dict, not {kind.__name__}")
        yield chunk


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype in (pl.String, pl.Categorical, pl.Date) or column.dtype.is_integer():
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
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case dict() | list() | tuple():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _valid(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _columns_where(frame: pl.DataFrame, test: pl.Expr) -> list[int]:
    return [at for at, holds in enumerate(frame.select(test).row(0), 1) if holds]


def _without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    # One column that is filled throughout spares looking at the others.
    nulls = frame.null_count().row(0)
    fullest = min(range(1, frame.width), key=nulls.__getitem__)
    if not frame.select(is_blank(pl.nth(fullest)).any()).item():
        return frame
    blank = frame.select(pl.all_horizontal(is_blank(_TEXT))).to_series()
    return frame.filter(~blank) if blank.any() else frame
