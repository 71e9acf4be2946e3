"""Answers a request with a page."""

from functools import partial
from time import time_ns

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ebisu_analysis.paging import Page
from ebisu_analysis.web.parameters import site_of
from ebisu_analysis.web.templating import address, fill


def render(request: Request, template: str, status: int = 200, **values: object) -> Response:
    """A page past the end of what was `found` leads to the last."""
    found, site = values.get("found"), site_of(request)
    if isinstance(found, Page) and found.page > found.pages:
        return RedirectResponse(link_from(request, page=found.pages), 303)
    shared: dict[str, object] = {
        "link": partial(link_from, request),
        "asked": request.query_params,
        "path": request.url.path,
        "can_edit": site.can_edit,
        "settings_fault": site.settings_fault,
    }
    response = HTMLResponse(fill(template, **shared | values), status)
    # On Back, Chromium shows a page as it was left, with the next filter chosen above the old
    # rows, unless the page is `no-store` and a cookie has changed since. Nothing reads this one.
    response.set_cookie("ebisu_page", str(time_ns()), httponly=True, samesite="strict")
    return response


def link_from(request: Request, path: str | None = None, /, **changed: object) -> str:
    """The request's query with some parameters changed, from its first page again."""
    return address(
        path or request.url.path, **dict(request.query_params) | {"page": None} | changed
    )
