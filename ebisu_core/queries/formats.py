"""Writes tables as files. Registry text stays text: no spreadsheet will run it as a formula."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ebisu_core.contract.formats import Format
from ebisu_core.errors import ConfigError, EbisuError
from ebisu_core.hookspecs import hookimpl
from ebisu_core.vessels.fields import JSON_FIELDS

# This module is an extension, which `ebisu --help` loads. So Polars is imported where it is used.
if TYPE_CHECKING:
    import polars as pl

_SHEET_ROWS = 1_048_575
_SHEET_CELL = 32_767
#: In characters.
_WIDEST = 40


def save(frames: Iterable[pl.DataFrame], format: Format, path: Path) -> int:
    """Writes a file whole or not at all. Gives the number of rows."""
    with replacing(path) as file:
        return write(frames, format, file)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write(frames: Iterable[pl.DataFrame], format: Format, file: BinaryIO) -> int:
    """Gives the number of rows."""
    sizes = []

    def counted() -> Iterator[pl.DataFrame]:
        for frame in frames:
            sizes.append(len(frame))
            yield frame

    format.write(counted(), file)
    return sum(sizes)


def json_columns(frame: pl.DataFrame) -> list[str]:
    """A vessel's lists and extras are JSON text. Other entities' fields may have any name."""
    return [] if "entity_id" in frame else [name for name in frame.columns if name in JSON_FIELDS]


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """With each list as JSON text, which a cell can hold."""
    import polars as pl

    from ebisu_core.vessels.distinct import to_json

    return frame.with_columns(
        pl.Series(each.name, [items and to_json(items) for items in each.to_list()], pl.String)
        for each in frame
        if each.dtype == pl.List
    )


def _csv(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    import polars as pl

    defused = pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1")
    for place, frame in enumerate(map(_flat, frames)):
        # A header may be a user's, or a registry's, so it is written as a row is.
        header = [] if place else [pl.DataFrame([frame.columns], orient="row")]
        for part in (*header, frame):
            file.write(part.with_columns(defused).write_csv(include_header=False).encode())


def _jsonl(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Lists and extras are JSON already, so they are spliced in rather than quoted."""
    import polars as pl

    for frame in frames:
        nested = json_columns(frame)
        line = pl.concat_str(
            pl.struct(pl.exclude(nested)).struct.json_encode().str.head(-1),
            *(pl.lit(f',"{name}":') + pl.col(name).fill_null("null") for name in nested),
            pl.lit("}\n"),
        )
        file.write(frame.select(line.str.join()).item().encode())


def _parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    import polars as pl

    pl.concat(frames).write_parquet(file)


def _xlsx(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    import polars as pl

    write_workbook({"Sheet1": _flat(pl.concat(frames))}, file)


def write_workbook(
    tables: Mapping[str, pl.DataFrame], file: BinaryIO, *, in_memory: bool = False
) -> None:
    """A sheet for each table. Unless `in_memory`, the cells pass through temporary files."""
    import polars as pl
    from xlsxwriter import Workbook

    for table in tables.values():
        lengths = table.select(pl.max_horizontal(0, pl.col(pl.String).str.len_chars().max()))
        if len(table) > _SHEET_ROWS or lengths.item() > _SHEET_CELL:
            raise EbisuError(
                f"a sheet holds {_SHEET_ROWS:,} rows, and a cell {_SHEET_CELL:,} characters: "
                "use another format"
            )
    options = {"in_memory" if in_memory else "constant_memory": True, "use_zip64": True}
    with Workbook(file, options) as workbook:
        bold = workbook.add_format({"bold": True})
        # The generic `write` would take `=...` and `{=...}` for formulas.
        for name, table in tables.items():
            sheet = workbook.add_worksheet(name)
            for place, column in enumerate(table):
                longest = max(map(len, map(str, [column.name, *column.head(100).drop_nulls()])))
                sheet.set_column(place, place, min(longest + 3, _WIDEST))
                sheet.write_string(0, place, column.name, bold)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.width - 1)
            by_type = {pl.String: sheet.write_string, pl.Boolean: sheet.write_boolean}
            writers = [by_type.get(type(dtype), sheet.write_number) for dtype in table.dtypes]
            for number, row in enumerate(table.iter_rows(), 1):
                for place, value in enumerate(row):
                    if value is not None:
                        writers[place](number, place, value)


CSV = Format("csv", _csv)
XLSX = Format("xlsx", _xlsx, is_text=False)


def sheet_for(path: Path, xlsx: Format = XLSX) -> Format:
    """The kind of spreadsheet that `-o` names."""
    if not (format := {".csv": CSV, ".xlsx": xlsx}.get(path.suffix.lower())):
        raise ConfigError("-o takes a name that ends in .csv or .xlsx")
    return format


@hookimpl
def register_formats() -> list[Format]:
    return [CSV, Format("jsonl", _jsonl), Format("parquet", _parquet, is_text=False), XLSX]
