"""Whole answers as CSV or as Excel workbooks. No cell of them is a formula."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse

from ebisu_analysis import change_pages, conflicts, screening, sheets
from ebisu_analysis.versions import Versions
from ebisu_analysis.web.parameters import ChangeFilter, Day, InForce, Kind, Leads, Source, TheSite
from ebisu_core.contract.formats import Format
from ebisu_core.queries import change_sheet, export, formats

_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

router = APIRouter(prefix="/api", default_response_class=StreamingResponse)


def _format(request: Request) -> Format:
    return formats.XLSX if request.url.path.endswith(".xlsx") else formats.CSV


Asked = Annotated[Format, Depends(_format)]


def _in_each_format(path: str) -> Callable[[Callable[..., Response]], None]:
    def register(endpoint: Callable[..., Response]) -> None:
        for ending, media_type in _MEDIA_TYPES.items():
            router.get(f"{path}.{ending}", responses={200: {"content": {media_type: {}}}})(endpoint)

    return register


@_in_each_format("/changes")
def changes(site: TheSite, format: Asked, wanted: ChangeFilter) -> Response:
    """Every change that the filter lets through."""
    with site.reading() as connection:
        parts = change_pages.newest_in_parts(connection, wanted)
        return _download("changes", format, map(change_sheet.frame, parts))


@_in_each_format("/conflicts")
def conflict_list(
    site: TheSite, format: Asked, kind: Kind = None, source: Source = None
) -> Response:
    """A line for each vessel of each conflict."""
    with site.reading(source) as connection:
        every = site.conflicts(connection)
        found = conflicts.page(connection, every, kind=kind, source=source)
    return _download("conflicts", format, [sheets.conflicts(found.items)])


@_in_each_format("/screening")
def hits(
    site: TheSite, format: Asked, on: Day = None, leads: Leads = False, in_force: InForce = False
) -> Response:
    """A line for each pair of a listing and another list's vessel, with the day and the caveats."""
    with site.reading() as connection:
        found = site.screening(connection, on, leads=leads)
        versions = Versions.on(connection, on, site.config)
    table = sheets.hits(screening.in_force(found) if in_force else found, versions)
    return _screened("leads" if leads else "hits", format, table, versions)


@_in_each_format("/owners")
def owner_leads(site: TheSite, format: Asked, on: Day = None) -> Response:
    """The leads through parties, with the day and the caveats."""
    with site.reading() as connection:
        found = site.owner_leads(connection, on)
        versions = Versions.on(connection, on, site.config)
    return _screened("owners", format, sheets.party_hits(found, versions), versions)


@_in_each_format("/vessels")
def vessels(site: TheSite, format: Asked, source: Source = None) -> Response:
    """The vessels of the current versions, as `ebisu export` writes them."""
    with site.reading(source) as connection:
        return _download(source or "vessels", format, export.as_of(connection, source))


def attachment(name: str, format: Format, parts: Iterable[bytes]) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format.name}"'}
    return StreamingResponse(parts, headers=headers, media_type=_MEDIA_TYPES[format.name])


def _screened(name: str, format: Format, table: pl.DataFrame, versions: Versions) -> Response:
    format = sheets.xlsx(versions) if format is formats.XLSX else format
    return _download(f"{name}_{versions.day or versions.today}", format, [table])


def _download(name: str, format: Format, frames: Iterable[pl.DataFrame]) -> Response:
    """It is written to disk first, so that a slow reader holds neither memory nor a snapshot."""
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        formats.write(frames, format, file)
        file.seek(0)
        written = stack.pop_all()

    def parts() -> Iterator[bytes]:
        with written:
            yield from iter(lambda: file.read(2**20), b"")

    return attachment(name, format, parts())
