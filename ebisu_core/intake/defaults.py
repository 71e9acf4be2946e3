"""What each hook does for a plugin that leaves it out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ebisu_core.contract.declaration import Declaration
from ebisu_core.contract.files import File
from ebisu_core.contract.source import Source
from ebisu_core.hookspecs import hookimpl
from ebisu_core.intake import bundling
from ebisu_core.intake.http import download

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core.contract.layouts import FileLayout

# Polars is imported inside the hooks: a run that finds nothing new never needs it.


@hookimpl(trylast=True)
def fetch(source: Source) -> list[File]:
    settings = source.settings
    if not (urls := {name: part.url for name, part in settings.parts.items() if part.url}):
        return [download(source)] if settings.url else []

    def afresh(url: str) -> File:
        """A version needs the bytes of all its parts, even of those that are not modified."""
        own = settings.model_copy(update={"url": url})
        return download(replace(source, settings=own, stored_tags={}))

    named = bundling.of_files(source.parts, [afresh(settings.url)]).parts if settings.url else {}
    return [bundling.bundled(source.parts, named | {n: afresh(url) for n, url in urls.items()})]


@hookimpl(trylast=True)
def parse(file: File, source: Source, *, may_pack: bool = False) -> pl.DataFrame:
    from ebisu_core.intake.tables import read_table
    from ebisu_core.intake.tables.declared import read_declared

    for part in source.parts:
        if part.name == file.part and part.join:
            encoding = source.settings.encoding or source.declaration.encoding
            return read_table(
                file.data, expected=part.join[1:], header=part.header, encoding=encoding
            )
    return read_declared(file.data, source, may_pack=may_pack)


@hookimpl(trylast=True)
def normalize(rows: pl.DataFrame, layout: FileLayout) -> pl.DataFrame:
    from ebisu_core.intake.column_map import apply_column_map

    return apply_column_map(rows, layout)


@hookimpl(trylast=True)
def key(source: Source) -> Sequence[str | Sequence[str]]:
    declared = source.declaration
    is_listing = source.category == "BADDIE" and declared.entity == Declaration.entity
    # A listed vessel is often known by nothing but its name, and a rejected row warns nobody.
    return (
        (*declared.key, "name") if is_listing and declared.key is Declaration.key else declared.key
    )
