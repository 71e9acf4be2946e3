"""Whole answers as CSV. No cell of them is a formula."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile

import polars as pl
from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from ebisu_analysis import change_pages, conflicts, sheets
from ebisu_analysis.versions import Versions
from ebisu_analysis.web.parameters import ChangeFilter, Day, Kind, Leads, Source, TheSite
from ebisu_core.queries import export, formats


class Csv(StreamingResponse):
    media_type = "text/csv"


router = APIRouter(prefix="/api", default_response_class=Csv)


@router.get("/changes.csv")
def changes_csv(site: TheSite, wanted: ChangeFilter) -> Csv:
    """Every change that the filter lets through."""
    with site.reading() as connection:
        parts = change_pages.newest_in_parts(connection, wanted)
        return _download("changes", map(sheets.changes, parts))


@router.get("/conflicts.csv")
def conflicts_csv(site: TheSite, kind: Kind = None, source: Source = None) -> Csv:
    """A line for each vessel of each conflict."""
    with site.reading(source) as connection:
        found = conflicts.page(connection, site.conflicts(connection), kind=kind, source=source)
    return _download("conflicts", [sheets.conflicts(found.items)])


@router.get("/screening.csv")
def screening_csv(site: TheSite, on: Day = None, leads: Leads = False) -> Csv:
    """A line for each pair of a listing and a vessel on another list."""
    with site.reading() as connection:
        found = site.screening(connection, on, leads=leads)
        versions = Versions.on(connection, on, site.config)
    return _download("leads" if leads else "hits", [sheets.hits(found, versions)])


@router.get("/vessels.csv")
def vessels_csv(site: TheSite, source: Source = None) -> Csv:
    """The vessels of the current versions, as `ebisu export` writes them."""
    with site.reading(source) as connection:
        return _download(source or "vessels", export.as_of(connection, source))


def _download(name: str, frames: Iterable[pl.DataFrame]) -> Csv:
    """It is written to disk first, so that a slow reader holds neither memory nor a snapshot."""
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        formats.write(frames, formats.CSV, file)
        file.seek(0)
        written = stack.pop_all()

    def parts() -> Iterator[bytes]:
        with written:
            yield from iter(lambda: file.read(2**20), b"")

    return Csv(parts(), headers={"Content-Disposition": f'attachment; filename="{name}.csv"'})
