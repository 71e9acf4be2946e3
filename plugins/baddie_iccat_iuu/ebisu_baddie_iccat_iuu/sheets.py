"""The list and its history have the same columns, but for one that tells each from the other."""

from collections.abc import Sequence

import polars as pl

from ebisu_core import File, Refused, Source, read_table

_OF_LIST, _OF_HISTORY, _SERIAL = "Historic Data", "Historical Number", "Serial Number"


def read_with_history(file: File, source: Source, headers: Sequence[str]) -> pl.DataFrame:
    """The list, with a cell `Former HEADER` for the other values that the history gives."""
    encoding = source.settings.encoding
    rows = read_table(
        file.data, expected=[_OF_LIST], encoding=encoding, sheet=source.settings.sheet
    )
    if _has(rows, _OF_HISTORY):
        raise Refused(
            f"this table has the column {_OF_HISTORY!r}, so it is the history and not the list. "
            f"The list's sheet has the column {_OF_LIST!r}"
        )
    history = read_table(file.data, expected=[_OF_HISTORY], encoding=encoding)
    if not _has(history, _OF_HISTORY):
        return rows
    serials = _cells(rows, _SERIAL)
    for header in headers:
        now = pl.DataFrame({"serial": serials, "value": _cells(rows, header)})
        then = pl.DataFrame({"serial": _cells(history, _SERIAL), "value": _cells(history, header)})
        former = (
            then.filter(pl.col("value").str.to_lowercase() != "unknown")
            .join(now, on=["serial", "value"], how="anti")
            .group_by("serial")
            .agg(pl.col("value").unique().sort().str.join(" | "))
        )
        found = now.select("serial").join(former, "serial", "left", maintain_order="left")
        rows = rows.with_columns(found["value"].alias(f"Former {header}"))
    return rows


def _has(table: pl.DataFrame, header: str) -> bool:
    return header.casefold() in map(str.casefold, table.columns)


def _cells(table: pl.DataFrame, header: str) -> pl.Series:
    for column in table:
        if column.name.casefold() == header.casefold():
            return column.str.strip_chars()
    raise Refused(f"one of the two sheets lacks the column {header!r}")
