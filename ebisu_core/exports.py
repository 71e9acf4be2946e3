"""Writes tables as files. Registry text stays text: no spreadsheet will run it as a formula."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import polars as pl

from ebisu_core.errors import EbisuError
from ebisu_core.vessels.fields import JSON_FIELDS

_SHEET_ROWS = 1_048_575
_SHEET_CELL = 32_767


def save(frames: Iterable[pl.DataFrame], format_name: str, path: Path) -> int:
    """Writes a file whole or not at all. Gives the number of rows."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            return write(frames, format_name, device)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            written = write(frames, format_name, file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return written


def write(frames: Iterable[pl.DataFrame], format_name: str, file: BinaryIO) -> int:
    """The frames share their columns, and there is at least one, even if it is empty."""
    if format_name in ("parquet", "xlsx"):
        table = pl.concat(frames)
        table.write_parquet(file) if format_name == "parquet" else _xlsx(table, file)
        return len(table)
    written = 0
    for place, frame in enumerate(frames):
        file.write(
            (_csv(frame, header=not place) if format_name == "csv" else _jsonl(frame)).encode()
        )
        written += len(frame)
    return written


def _csv(frame: pl.DataFrame, *, header: bool) -> str:
    defused = pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1")
    return frame.with_columns(defused).write_csv(include_header=header)


def _jsonl(frame: pl.DataFrame) -> str:
    """Lists and extras are JSON already, so they are spliced in rather than quoted."""
    nested = [name for name in frame.columns if name in JSON_FIELDS]
    line = pl.concat_str(
        pl.struct(pl.exclude(nested)).struct.json_encode().str.head(-1),
        *(pl.lit(f',"{name}":') + pl.col(name).fill_null("null") for name in nested),
        pl.lit("}\n"),
    )
    return str(frame.select(line.str.join()).item())


def _xlsx(table: pl.DataFrame, file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    lengths = table.select(pl.max_horizontal(0, pl.col(pl.String).str.len_chars().max()))
    if len(table) > _SHEET_ROWS or lengths.item() > _SHEET_CELL:
        raise EbisuError(
            f"a sheet holds {_SHEET_ROWS:,} rows, and a cell {_SHEET_CELL:,} characters: "
            "use another format"
        )
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, table.columns, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.width - 1)
        # The generic `write` would take `=...` and `{=...}` for formulas.
        by_type = {pl.String: sheet.write_string, pl.Boolean: sheet.write_boolean}
        writers = [by_type.get(type(dtype), sheet.write_number) for dtype in table.dtypes]
        for number, row in enumerate(table.iter_rows(), 1):
            for place, value in enumerate(row):
                if value is not None:
                    writers[place](number, place, value)
