"""Explains what went wrong: as a page or, to the API's callers, as JSON."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from ebisu_analysis.web.rendering import render
from ebisu_core.errors import ConfigError, EbisuError

KINDS = (HTTPException, RequestValidationError, EbisuError)

#: By the start of pydantic's name for the error.
_EXPECTED = {
    "date": "a date like 2025-08-26",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "literal": "one of {expected}",
    "greater_than_equal": "{ge} or more",
    "less_than_equal": "{le} or less",
    "string_too_long": "at most {max_length} characters long",
    "missing": "filled in",
}


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        status, detail = 422, " ".join(map(_in_words, error.errors()))
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
        if detail == "Not Found":
            detail = f"There is nothing at {request.url.path}."
    else:
        status, detail = 400 if isinstance(error, ConfigError) else 503, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status)
    return render(request, "error", status, code=status, detail=detail, method=request.method)


def _in_words(error: Mapping[str, Any]) -> str:
    name = error["loc"][-1]
    for start, expected in _EXPECTED.items():
        if error["type"].startswith(start):
            return f"“{name}” has to be {expected.format_map(error.get('ctx', {}))}."
    return f"“{name}”: {error['msg']}."
