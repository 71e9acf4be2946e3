"""Reads a form with a file in it, within a limit and without touching the disk."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from fastapi import HTTPException, Request
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from ebisu_core.limits import MB

MOST_BYTES = 5 * MB
TOO_LARGE = (
    f"A list may be {MOST_BYTES // MB} MB at most. Split it, or check it with `ebisu screen FILE`."
)

#: A file comes back from its page in base64, which is a third longer.
_MOST_FORM_BYTES = 2 * MOST_BYTES


class _InMemory(MultiPartParser):
    spool_max_size = _MOST_FORM_BYTES


async def form(request: Request) -> AsyncIterator[FormData]:
    length = request.headers.get("content-length")
    if not length or "transfer-encoding" in request.headers:
        raise HTTPException(411, "An upload has to state its length.")
    if int(length) > _MOST_FORM_BYTES:
        raise HTTPException(413, TOO_LARGE)
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise HTTPException(415, "An upload has to be multipart/form-data.")
    async with aclosing(request.stream()) as stream:
        parser = _InMemory(
            request.headers, stream, max_files=1, max_fields=5000, max_part_size=_MOST_FORM_BYTES
        )
        try:
            parsed = await parser.parse()
        except MultiPartException as error:
            raise HTTPException(400, error.message) from None
    try:
        yield parsed
    finally:
        await parsed.close()
