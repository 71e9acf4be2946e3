"""Downloads, for the default `fetch` and for a plugin's own.

httpx is imported on first use: a plugin that only might download should not pay for it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from ebisu_core.contract.files import File, Tag
from ebisu_core.contract.source import Source
from ebisu_core.errors import EbisuError, Refused

Params: TypeAlias = Mapping[str, str | int]
NextPage: TypeAlias = Callable[[Any, Mapping[str, str]], str | Params | None]


class DownloadError(EbisuError):
    """A download failed, and trying again at once would not help."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        #: For how many seconds the server asked to be left alone.
        self.retry_after = retry_after


def download(
    source: Source,
    url: str | None = None,
    *,
    params: Params | None = None,
    headers: Mapping[str, str] | None = None,
) -> File:
    """The file at `url`, which defaults to the source's own and may be relative to it.

    Use it in `fetch` instead of an HTTP client: it brings the source's headers, retries and
    limits, and does not download again a file that `fetch` has yielded before, if the server says
    that it is the same.
    """
    from ebisu_core.intake.http.client import Client

    with Client(source.settings, url, params, headers) as client:
        address = str(client.start.copy_with(userinfo=b""))
        url_hash = hashlib.sha256(address.encode()).hexdigest()
        stored = source.stored_tags.get(url_hash)
        reply = client.get(client.start, stored)
    if reply.body is None:
        return File(reply.file_name, b"", origin=client.shown, tag=stored, not_modified=True)
    tag = Tag(url_hash, reply.etag, reply.last_modified)
    return File(reply.file_name, reply.body, origin=client.shown, tag=tag)


def json_pages(
    source: Source,
    url: str | None = None,
    *,
    params: Params | None = None,
    headers: Mapping[str, str] | None = None,
    next_page: NextPage | None = None,
) -> Iterator[Any]:
    """Each page of a JSON API, parsed. Join them in one File: a file is a whole version.

    `next_page` gets a page and the query that fetched it. It gives the next page's address, or
    the parameters to change, or nothing after the last. The default follows the Link header.
    """
    from ebisu_core.intake.http.client import Client

    with Client(source.settings, url, params, headers) as client:
        address, seen = client.start, set[bytes]()
        while True:
            reply = client.get(address)
            body, place = reply.body or b"", f"page {len(seen) + 1} of {client.shown}"
            if (digest := hashlib.sha256(body).digest()) in seen:
                raise EbisuError(f"{place} repeats an earlier one, so the pages would never end")
            seen.add(digest)
            try:
                page = json.loads(body)
            except (ValueError, RecursionError):
                raise Refused(f"{place} is not JSON") from None
            yield page
            following = next_page(page, dict(address.params)) if next_page else reply.next_link
            if not following:
                return
            if isinstance(following, str):
                address = reply.url.join(following)
            else:
                address = address.copy_merge_params(following)
