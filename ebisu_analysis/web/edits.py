"""The forms that write: notes, tags, the watch list and rulings."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Path, Request, Response
from fastapi.responses import RedirectResponse

from ebisu_analysis import notes, rulings
from ebisu_analysis.web.parameters import TheSite
from ebisu_analysis.web.rendering import link_from
from ebisu_analysis.web.templating import address
from ebisu_core.store import membership

#: PostgreSQL stores no NUL.
Text = Annotated[str, Form(max_length=10_000, pattern=r"^[^\x00]*$")]
Number = Annotated[int, Path(ge=1, le=2**31 - 1)]

_NOTEBOOK = "the notebook"


def _allowed(site: TheSite) -> None:
    if not site.can_edit:
        raise HTTPException(403, "This server is read-only. `ebisu serve --edit` allows edits.")


def _subject(site: TheSite, about: Text) -> str:
    with site.reading() as connection:
        return notes.subject(connection, about)


About = Annotated[str, Depends(_subject)]

router = APIRouter(include_in_schema=False, dependencies=[Depends(_allowed)])


@router.post("/notes")
def add_note(site: TheSite, about: About, text: Text) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.write(connection, about, text.replace("\r\n", "\n"))
    return _to_notebook_of(about)


@router.post("/notes/{note_id}/remove")
def remove_note(site: TheSite, about: About, note_id: Number) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.remove(connection, note_id)
    return _to_notebook_of(about)


@router.post("/tags")
def add_tag(site: TheSite, about: About, tag: Text) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.write(connection, about, tags=[tag])
    return _to_notebook_of(about)


@router.post("/tags/remove")
def remove_tag(site: TheSite, about: About, tag: Text) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.write(connection, about, untags=[tag])
    return _to_notebook_of(about)


@router.post("/watches")
def watch(site: TheSite, about: About, reason: Text = "") -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.watch(connection, about, reason.strip() or None)
    return _to_notebook_of(about)


@router.post("/watches/remove")
def unwatch(site: TheSite, about: About) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.unwatch(connection, about)
    return _to_notebook_of(about)


@router.post("/party-watches")
def watch_party(site: TheSite, name: Text, reason: Text = "") -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.watch_party(connection, name, reason.strip() or None)
    return RedirectResponse(address("/owner", name=name), 303)


@router.post("/party-watches/remove")
def unwatch_party(site: TheSite, name: Text) -> Response:
    with site.database.editing(_NOTEBOOK) as connection:
        notes.unwatch_party(connection, name)
    return RedirectResponse(address("/owner", name=name), 303)


@router.post("/rulings")
def rule(
    request: Request,
    site: TheSite,
    sides: Annotated[tuple[str, str], Form()],
    is_same: Annotated[bool, Form()],
    reason: Text = "",
) -> Response:
    """The query is that of the review's page, to which this leads back."""
    with site.database.editing(membership.LOCK) as connection:
        ruled = rulings.rule(connection, *sides, reason.strip() or None, is_same=is_same)
    page = request.query_params.get("page")
    return RedirectResponse(link_from(request, "/review", page=page, ruled=ruled["ruling_id"]), 303)


@router.post("/rulings/{ruling_id}/remove")
def withdraw(site: TheSite, ruling_id: Number) -> Response:
    with site.database.editing(membership.LOCK) as connection:
        rulings.withdraw(connection, ruling_id)
    return RedirectResponse("/rulings", 303)


def _to_notebook_of(about: str) -> Response:
    return RedirectResponse(f"/vessels/{about}#notebook", 303)
