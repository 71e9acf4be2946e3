"""Between a file's layout, which holds the plugin's column map, and its stored shape."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from ebisu_core.contract import layouts
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.errors import ConfigError
from ebisu_core.intake import chunks, steps
from ebisu_core.intake.binding import Binding
from ebisu_core.intake.reading import Shape
from ebisu_core.intake.steps import Keyed
from ebisu_core.text import ROW


def of(binding: Binding, layout: FileLayout, stored: Iterable[list[str]] = ()) -> Shape:
    """Files that differ only in the order of their columns take the `stored` order."""
    alike = (headers for headers in stored if sorted(headers) == sorted(layout.headers))
    return Shape(
        next(alike, list(layout.headers)),
        layout.date_order,
        layout.decimal_mark,
        {name: [] for name in layout.declared.fields}
        | {name: list(headers) for name, headers in layout.bindings.items()},
        sorted(binding.declared_fields - layout.fields.keys()),
    )


def refit(binding: Binding, shape: Shape, stored: pl.DataFrame) -> Shape:
    """How today's declaration reads a stored layout, given the JSON of all its reports."""
    source, layout = binding.source, _fitted(binding, shape)
    if len(stored) and not binding.usable(binding.identifiers, layout.fields):
        raise ConfigError(
            f"source {source.name}: files already stored have none of the identifiers in its "
            f"key; keep a former identifier in the key. Their headers are {shape.headers}"
        )
    read = set(layout.found.values())
    parts = [slice(0), *chunks.slices(len(stored), len(shape.headers))]
    cells = pl.concat(_cells(stored[part], shape, read) for part in parts)
    return of(binding, layouts.with_conventions(layout, cells, source, pooled=True))


def derive(binding: Binding, shape: Shape, stored: pl.DataFrame) -> Keyed:
    """From the JSON of some reports, which have their ids for row numbers."""
    layout, cells = _fitted(binding, shape), _cells(stored, shape, {*shape.headers})
    hashes = steps.row_hashes(binding, cells, layout)
    return steps.key(binding, steps.normalize(binding, cells, layout), cells[ROW]).hashed(hashes)


def _fitted(binding: Binding, shape: Shape) -> FileLayout:
    layout = layouts.fit(binding.source, shape.headers, binding.key_fields, shape.bindings)
    return replace(layout, date_order=shape.date_order, decimal_mark=shape.decimal_mark)


def _cells(stored: pl.DataFrame, shape: Shape, wanted: set[str]) -> pl.DataFrame:
    arrays = stored["cells"].str.json_decode(pl.List(pl.String)).to_frame()
    places = (
        pl.first().list.get(at).alias(name)
        for at, name in enumerate(shape.headers)
        if name in wanted
    )
    return arrays.select(stored[ROW], *places)
