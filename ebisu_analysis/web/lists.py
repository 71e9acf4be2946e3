"""Screens a user's own list. The server keeps nothing: the list travels in its page's form."""

import re
from base64 import b64encode
from collections import Counter
from datetime import date
from io import BytesIO
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Base64Bytes, BaseModel, Field, ValidationError
from starlette.datastructures import FormData, UploadFile

from ebisu_analysis import fleet_check, fleet_file, given, sheets
from ebisu_analysis.fleet_file import FleetFile, NoIdentifier
from ebisu_analysis.paging import Paging
from ebisu_analysis.verdicts import WORST_FIRST
from ebisu_analysis.versions import Versions
from ebisu_analysis.web import uploads
from ebisu_analysis.web.downloads import attachment
from ebisu_analysis.web.parameters import TheSite
from ebisu_analysis.web.rendering import render
from ebisu_core.errors import ConfigError, Refused
from ebisu_core.limits import MB
from ebisu_core.queries import formats

MOST_ROWS = 20_000
_ROWS_ON_A_PAGE = 200

router = APIRouter(prefix="/list", include_in_schema=False)


class Sent(BaseModel):
    """What the form sends."""

    data: Base64Bytes = b""
    name: str = "pasted list"
    on: date | None = None
    sheet: str | None = None
    encoding: str | None = None
    has_no_header: bool = False
    #: The `layout` under which `columns` were chosen.
    chosen_for: str = ""
    #: Each header, and the field that it holds or else nothing.
    columns: list[tuple[str, str]] = []
    page: int = Field(1, ge=1)
    download: bool = False

    @property
    def layout(self) -> str:
        return repr((self.sheet, self.encoding, self.has_no_header))

    @property
    def carried(self) -> str:
        return b64encode(self.data).decode()


def _sent(form: Annotated[FormData, Depends(uploads.form)]) -> Sent:
    typed = {name: value for name, value in form.items() if value and isinstance(value, str)}
    columns = list(zip(form.getlist("header"), form.getlist("field"), strict=False))
    try:
        sent = Sent.model_validate(typed | {"columns": columns})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    file, pasted = form.get("file"), typed.get("pasted", "")
    if isinstance(file, UploadFile) and file.filename:
        if pasted.strip():
            raise HTTPException(400, "There is both a file and pasted text. Give one at a time.")
        sent.name, sent.data = file.filename, file.file.read()
    elif pasted.strip():
        sent.data, sent.encoding = pasted.encode(), "utf-8"
    if len(sent.data) > uploads.MOST_BYTES:
        raise HTTPException(413, uploads.TOO_LARGE)
    return sent


@router.get("")
def ask(request: Request) -> Response:
    return _ask(request)


@router.post("")
def screen(request: Request, site: TheSite, sent: Annotated[Sent, Depends(_sent)]) -> Response:
    if not sent.data:
        return _ask(request, "Choose a file that is not empty, or paste a list.")
    try:
        fleet = _read(sent)
    except NoIdentifier as error:
        fault = "Say which column holds an IMO number, a name or another identifier."
        return _page(request, sent, 400, fault=fault, columns=dict.fromkeys(error.headers))
    except (ConfigError, Refused) as error:
        fault = re.sub("--(sheet|encoding)", r"“\1” below", str(error))
        return _page(request, sent, 400, fault=f"This list cannot be read: {fault}", columns={})
    with site.reading() as connection:
        versions = Versions.on(connection, sent.on, site.config)
        answers = fleet_check.check(connection, versions, fleet, site.config.risk)
    answers.sort(key=lambda a: (WORST_FIRST.index(a["listed"]), -(a["risk_score"] or 0)))
    if sent.download:
        file, xlsx = BytesIO(), sheets.xlsx(versions)
        formats.write([sheets.fleet(fleet, answers, versions)], xlsx, file)
        return attachment(f"screened_{versions.today}", xlsx, [file.getvalue()])
    last = Paging(size=_ROWS_ON_A_PAGE).through(answers).pages
    verdicts = [answer["listed"] for answer in answers]
    return _page(
        request,
        sent,
        columns=dict.fromkeys(fleet.headers) | dict(fleet.columns),
        fleet=fleet,
        found=Paging(min(sent.page, last), _ROWS_ON_A_PAGE).through(answers),
        counts=Counter(verdicts),
        first_pages={v: verdicts.index(v) // _ROWS_ON_A_PAGE + 1 for v in set(verdicts)},
        versions=versions,
    )


def _read(sent: Sent) -> FleetFile:
    is_chosen = bool(sent.columns) and sent.chosen_for == sent.layout
    fleet = fleet_file.read(
        sent.data,
        [column for column in sent.columns if is_chosen and column[1] in given.FIELDS],
        sheet=sent.sheet,
        encoding=sent.encoding,
        guess=not is_chosen,
        has_header=not sent.has_no_header,
    )
    if len(fleet.rows) > MOST_ROWS:
        raise Refused(f"it has over {MOST_ROWS:,} rows. Split it, or use `ebisu screen FILE`.")
    return fleet


def _ask(request: Request, fault: str | None = None) -> Response:
    limits = {"megabytes": uploads.MOST_BYTES // MB, "rows": MOST_ROWS}
    return render(request, "list", 400 if fault else 200, fault=fault, limits=limits)


def _page(request: Request, sent: Sent, status: int = 200, **values: object) -> Response:
    """Its links open new tabs, since the server could not give this page again."""
    shared = {"sent": sent, "fields": given.FIELDS, "new_tabs": True, "fault": None, "found": None}
    return render(request, "answers", status, **shared | values)
