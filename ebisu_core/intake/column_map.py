"""The default `normalize`: reads each field from where the declared column map says."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

import polars as pl

from ebisu_core.contract.cells import CellReader, with_reader
from ebisu_core.contract.conditions import Condition
from ebisu_core.contract.declaration import (
    Column,
    Constant,
    Listing,
    Period,
    Spec,
    Value,
    as_column,
    columns_of,
)
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.contract.nesting import Values
from ebisu_core.vessels import names
from ebisu_core.vessels.distinct import each, per_distinct, repeated, to_json
from ebisu_core.vessels.fields import LIST_KINDS
from ebisu_core.vessels.validation import companion

_DATES = ("from", "to")


def apply_column_map(rows: pl.DataFrame, layout: FileLayout) -> pl.DataFrame:
    mapped: dict[str, pl.Series] = {}
    read = CellReader(layout.date_order, layout.decimal_mark)
    for name, spec in layout.fields.items():
        found = _field(rows, spec, read, as_list=layout.kinds[name] in LIST_KINDS)
        mapped[name] = found["value"]
        if "problem" in found and found["problem"].count():
            mapped[companion(name, "problem")] = found["problem"]
        if isinstance(spec, Column):
            whole = Constant("yes") if spec.whole else None
            for part, value in (("unit", spec.unit), ("scheme", spec.scheme), ("whole", whole)):
                if value:
                    mapped[companion(name, part)] = read_column(rows, value, read)["value"]
    return pl.DataFrame(mapped)


def as_text(value: object) -> str | None:
    """A plugin's value as the validation takes it: text, with lists and mappings as JSON."""
    if isinstance(value, list | tuple | set | Mapping):
        items = [dict(value)] if isinstance(value, Mapping) else list(value)
        return to_json(items) if items else None
    return None if value is None else str(value)


def holds(rows: pl.DataFrame, test: Column) -> pl.Series:
    """Whether its `convert` gives True, for each row."""
    when_empty = isinstance(test, Condition) and test.holds(*[None] * len(test.headers))
    return (read_column(rows, test)["value"] == "True").fill_null(when_empty)


def read_column(
    rows: pl.DataFrame, value: Value, read: CellReader | None = None, *, as_list: bool = False
) -> pl.DataFrame:
    """Each row's `value`; and its `problem`, where a conversion can have one."""
    column = as_column(value)
    if isinstance(column, Constant):
        return repeated(column.value, len(rows)).to_frame()
    nothing = repeated(None, len(rows))
    cells = [rows.get_column(spellings[0], default=nothing) for spellings in column.headers]
    if column.convert is None:
        return cells[0].to_frame("value")
    trimmed = pl.DataFrame({str(place): names.tidy(cell) for place, cell in enumerate(cells)})
    # Cells never hold a NUL, so it can separate them.
    joined = pl.concat_str(pl.all().fill_null(""), separator="\0")
    given = trimmed.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(joined))
    convert = _on_cells(column.convert, read or CellReader(), as_list)
    return per_distinct(given.to_series(), each(convert))


def _on_cells(
    convert: Callable[..., object], read: CellReader, as_list: bool
) -> Callable[[str], str | None]:
    convert = with_reader(convert, read)

    def call(joined: str) -> str | None:
        cells = [cell or None for cell in joined.split("\0")]
        try:
            value = convert(*cells)
        except ValueError as error:
            raise ValueError(f"{', '.join(map(repr, filter(None, cells)))}: {error}") from None
        if isinstance(value, float | Decimal):
            # In a file with decimal commas, 1.234 would be read as over a thousand.
            return str(value).replace(".", read.decimal_mark)
        if isinstance(value, Values) and not as_list:
            return "; ".join(value) or None
        return as_text(value)

    return call


def _field(rows: pl.DataFrame, spec: Spec, read: CellReader, *, as_list: bool) -> pl.DataFrame:
    if not isinstance(spec, list | Period | Listing):
        return read_column(rows, spec, read, as_list=as_list)
    periods: list[Any] = spec if isinstance(spec, list) else [spec]
    found = [_period(rows, period, read) for period in periods]
    body = pl.concat_str([pl.lit(f["value"]) for f in found], separator=",", ignore_nulls=True)
    return pl.select(
        value=pl.concat_str(pl.lit("["), body.replace("", None), pl.lit("]")),
        problem=pl.coalesce(pl.lit(f["problem"]) for f in found),
    )


def _period(rows: pl.DataFrame, period: Period | Listing, read: CellReader) -> pl.DataFrame:
    parts = {name: value for name, value in period.parts().items() if value is not None}
    found = {name: read_column(rows, value, read) for name, value in parts.items()}
    problems = {name: pl.lit(f["problem"]) for name, f in found.items() if "problem" in f}
    counting = [name for name, value in parts.items() if any(columns_of(value))] or list(parts)
    cells = pl.DataFrame(
        {
            name: names.tidy(f["value"]) if name in _DATES else f["value"]
            for name, f in found.items()
        }
    )
    # A date that could not be converted must not leave the period open.
    if doubts := [problems[name] for name in _DATES if name in problems]:
        cells = cells.with_columns(doubt=pl.coalesce(doubts))
        counting.append("doubt")
    filled = pl.any_horizontal(pl.col(counting).str.strip_chars().fill_null("") != "")
    return cells.select(
        value=pl.when(filled).then(pl.struct(pl.all()).struct.json_encode()),
        problem=pl.coalesce(pl.lit(None, pl.String), *problems.values()),
    )
