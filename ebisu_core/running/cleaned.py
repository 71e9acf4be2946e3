"""The extension that writes each batch's vessels to cleaned/, for a source that asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ebisu_core import hookimpl

if TYPE_CHECKING:
    from ebisu_core import Ebisu, Result


@hookimpl
def after_import(ebisu: Ebisu, result: Result) -> None:
    if not ebisu.config.settings(result.source).cleaned:
        return
    from ebisu_core.queries import batches, export, formats

    name = result.source
    folder = ebisu.bind(name).source.folder / "cleaned"
    folder.mkdir(parents=True, exist_ok=True)
    with ebisu.database.reading() as connection:
        batch = batches.find(connection, name, str(result.batch_id))
        path = folder / f"{name.upper()}_{batch['data_date']}_batch{result.batch_id}.csv"
        formats.save(export.as_of(connection, name, moment=batch["moment"]), formats.CSV, path)
