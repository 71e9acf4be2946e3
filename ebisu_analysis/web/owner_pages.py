"""The pages about owners and other parties."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from ebisu_analysis import notes
from ebisu_analysis.owners import Owner
from ebisu_analysis.web import api
from ebisu_analysis.web.parameters import Day, Paged, TheSite
from ebisu_analysis.web.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/owners")
def owner_leads(request: Request, site: TheSite, paging: Paged, on: Day = None) -> Response:
    return render(request, "owners", found=api.owner_leads(site, paging, on), on=on)


@router.get("/owner")
def party(
    request: Request, site: TheSite, paging: Paged, owner: Annotated[Owner, Depends(api.owner)]
) -> Response:
    with site.reading() as connection:
        watches = notes.watched_parties(connection, owner["query"])
    found = paging.through(owner["hulls"])
    return render(request, "owner", owner=owner, found=found, watches=watches)
