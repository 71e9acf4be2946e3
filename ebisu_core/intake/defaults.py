"""What each hook does for a plugin that leaves it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ebisu_core.contract.files import File
from ebisu_core.contract.source import Source
from ebisu_core.hookspecs import hookimpl
from ebisu_core.intake.http import download

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.contract.layouts import FileLayout

# Polars is imported inside the hooks: a run that finds nothing new never needs it.


@hookimpl(trylast=True)
def fetch(source: Source) -> list[File]:
    return [download(source)] if source.settings.url else []


@hookimpl(trylast=True)
def parse(file: File, source: Source) -> pl.DataFrame:
    from ebisu_core.intake.tables.declared import read_declared

    return read_declared(file.data, source)


@hookimpl(trylast=True)
def normalize(rows: pl.DataFrame, layout: FileLayout) -> pl.DataFrame:
    from ebisu_core.intake.column_map import apply_column_map

    return apply_column_map(rows, layout)


@hookimpl(trylast=True)
def key(source: Source) -> Sequence[str | Sequence[str]]:
    return source.declaration.key
