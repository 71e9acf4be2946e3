"""Puts the web view together, behind the checks that every request passes."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ebisu_analysis.web import api, downloads, pages
from ebisu_analysis.web.rendering import render
from ebisu_analysis.web.site import Site
from ebisu_analysis.web.templating import compile_templates
from ebisu_core import __version__
from ebisu_core.api import Ebisu
from ebisu_core.errors import ConfigError, EbisuError

LOOPBACK = ("localhost", "127.0.0.1", "::1")

#: No page has a script or an inline style, so text that slipped past the escaping could not run.
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def create_app(ebisu: Ebisu, hosts: Iterable[str] = ()) -> FastAPI:
    """`hosts` are the names, beside loopback's, under which browsers may ask for it."""
    site = Site(ebisu)
    allowed = {host.lower().strip("[]") for host in (*LOOPBACK, *hosts)}

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        compile_templates()
        with site.kept_warm():
            yield

    app = FastAPI(
        title="Ebisu",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for module in (pages, api, downloads):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (HTTPException, RequestValidationError, EbisuError):
        app.add_exception_handler(kind, _explain)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        # Any web site can point its own name at 127.0.0.1, and would then read these pages.
        host = re.sub(r":\d+$", "", request.headers.get("host", "")).lower().strip("[]")
        if host in allowed:
            response = await answer(request)
        else:
            response = PlainTextResponse("Unknown host name. See `ebisu serve --allow-host`.", 400)
        response.headers.update(HEADERS)
        return response

    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors())
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    else:
        status, detail = 400 if isinstance(error, ConfigError) else 503, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status)
    return render(request, "error", status, code=status, detail=detail)
