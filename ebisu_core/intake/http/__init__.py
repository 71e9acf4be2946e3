"""Downloads, for the default `fetch` and for a plugin's own.

httpx is imported on first use: a plugin that only might download should not pay for it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from ebisu_core.contract.files import File, Tag
from ebisu_core.contract.source import Source
from ebisu_core.errors import EbisuError, Refused

if TYPE_CHECKING:
    import httpx

Params: TypeAlias = Mapping[str, str | int]
NextPage: TypeAlias = Callable[[Any, Mapping[str, str]], str | Params | None]


class DownloadError(EbisuError):
    """A download failed, and trying again at once would not help."""

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        explanation: str = "",
        retry_after: float = 0,
    ) -> None:
        super().__init__(message)
        #: The HTTP status, if the fault is the server's answer.
        self.status = status
        #: The start of what the server wrote with it, as one line that holds no secret.
        self.explanation = explanation
        #: For how many seconds the server asked to be left alone.
        self.retry_after = retry_after

    def saying(self, message: str) -> DownloadError:
        return DownloadError(
            message, status=self.status, explanation=self.explanation, retry_after=self.retry_after
        )


def http_client(source: Source, *, headers: Mapping[str, str] | None = None) -> httpx.Client:
    """An `httpx.Client` with the source's headers, retries, limits and rate. Use it in `with`.

    It is for what `download` and `json_pages` cannot do, such as a POST or a request for each
    vessel. An address may be relative to the source's `url`. A failure raises DownloadError.
    """
    from ebisu_core.intake.http.client import Client

    return Client(source.settings, headers)


def download(
    source: Source,
    url: str | None = None,
    *,
    params: Params | None = None,
    headers: Mapping[str, str] | None = None,
) -> File:
    """The file at `url`, which defaults to the source's own and may be relative to it.

    It does not download again a file that `fetch` has yielded before, if the server says that it
    is the same.
    """
    from ebisu_core.intake.http import naming
    from ebisu_core.intake.http.client import Client
    from ebisu_core.intake.http.rules import SHOWN

    with Client(source.settings, headers, url) as client:
        request = client.build_request("GET", url or "", params=params)
        url_hash = hashlib.sha256(str(request.url.copy_with(userinfo=b"")).encode()).hexdigest()
        stored = source.stored_tags.get(url_hash, Tag(url_hash, None, None))
        known = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
        request.headers.update({name: value for name, value in known.items() if value})
        response = client.whole_file(request, or_not_modified=any(known.values()))
    name, origin = naming.file_name(response, source.settings.url or ""), request.extensions[SHOWN]
    if not response.is_success:
        return File(name, b"", origin, tag=stored, not_modified=True)
    given = (response.headers.get(header, "") for header in ("ETag", "Last-Modified"))
    # Anything but ASCII could not be sent back.
    etag, modified = (value if value and value.isascii() else None for value in given)
    return File(name, response.content, origin, tag=Tag(url_hash, etag, modified))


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
    from ebisu_core.intake.http.rules import SHOWN

    with Client(source.settings, headers, url) as client:
        request, seen = client.build_request("GET", url or "", params=params), set[bytes]()
        shown = request.extensions[SHOWN]
        while True:
            response, place = client.whole_file(request), f"page {len(seen) + 1} of {shown}"
            if (digest := hashlib.sha256(response.content).digest()) in seen:
                raise EbisuError(f"{place} repeats an earlier one, so the pages would never end")
            seen.add(digest)
            try:
                page = response.json()
            except (ValueError, RecursionError):
                raise Refused(f"{place} is not JSON") from None
            yield page
            link = response.links.get("next", {}).get("url")
            following = next_page(page, dict(request.url.params)) if next_page else link
            if not following:
                return
            if isinstance(following, str):
                address = response.url.join(following)
            else:
                address = request.url.copy_merge_params(following)
            request = client.build_request("GET", address, extensions={SHOWN: shown})
