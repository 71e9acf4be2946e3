"""Writes tables as files. Registry text stays text: no spreadsheet will run it as a formula."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

from ebisu_core import background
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
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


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


def _defused(frame: pl.DataFrame) -> pl.DataFrame:
    """With an apostrophe before each formula. Looking is ten times quicker than replacing."""
    import polars as pl

    found = frame.select(pl.col(pl.String).str.contains(_FORMULA).any())
    return frame.with_columns(
        frame[column.name].str.replace(_FORMULA, "'$0") for column in found if column.item()
    )


def _csv(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    import polars as pl

    def add(frame: pl.DataFrame) -> None:
        text = io.BytesIO()
        _defused(_flat(frame)).write_csv(text, include_header=False)
        file.write(text.getbuffer())

    for first in islice(frames, 1):
        # A header may be a user's, or a registry's, so it is written as a row is.
        header = pl.DataFrame([first.columns], orient="row")
        background.each(add, chain([header, first], frames))


def _jsonl(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Lists and extras are JSON already, so they are spliced in rather than quoted."""
    import polars as pl

    def add(frame: pl.DataFrame) -> None:
        nested = json_columns(frame)
        line = pl.concat_str(
            pl.struct(pl.exclude(nested)).struct.json_encode().str.head(-1),
            *(pl.lit(f',"{name}":') + pl.col(name).fill_null("null") for name in nested),
            pl.lit("}\n"),
        )
        file.write(frame.select(line.str.join().cast(pl.Binary)).item())

    background.each(add, frames)


def _parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Polars cannot add to a Parquet file, so the frames wait on disk instead of in memory."""
    import polars as pl

    with TemporaryDirectory() as folder:

        def kept(numbered: tuple[int, pl.DataFrame]) -> Path:
            path = Path(folder, f"{numbered[0]}.arrow")
            numbered[1].write_ipc(path)
            return path

        parts = list(background.mapped(kept, enumerate(frames)))
        pl.scan_ipc(parts, glob=False).sink_parquet(file)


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
