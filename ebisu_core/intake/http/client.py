"""httpx's client for one source: addresses are relative to its `url`, and a failure is raised."""

from __future__ import annotations

import logging
import ssl
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import httpx

from ebisu_core.config import Settings, expand, redact, secrets
from ebisu_core.errors import ConfigError
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.http.replies import error_of
from ebisu_core.intake.http.rules import SHOWN, Rules

log = logging.getLogger("ebisu")
# httpx logs every address in full, at INFO.
logging.getLogger("httpx").addFilter(lambda record: record.levelno > logging.INFO)

_MOST_REDIRECTS = 10


class Client(httpx.Client):
    def __init__(
        self, settings: Settings, headers: Mapping[str, str] | None, home: str | None = None
    ) -> None:
        """`home` stands in for the `url` of a source that has none."""
        self._configured = settings.url or ""
        if not (address := expand(self._configured) or home):
            raise ConfigError("there is nothing to download: give the source a `url`")
        try:
            self._home = httpx.URL(address)
        except httpx.InvalidURL:
            shown = redact(self._configured or address)
            raise ConfigError(f"{shown} is not a valid address") from None
        super().__init__(
            timeout=settings.download.timeout.total_seconds(),
            follow_redirects=True,
            max_redirects=_MOST_REDIRECTS,
            transport=Rules(self._home, self._credentials(settings, headers), settings.download),
        )
        # The transport has the usual ones, so that it can tell them from a request's own.
        self.headers.clear()

    def build_request(self, method: str, url: httpx.URL | str, **more: Any) -> httpx.Request:
        own, given = self._configured, str(url) or self._configured
        # Only sources.yaml is expanded. Any other address may be a server's, and ask for ${ANY}.
        is_own = bool(own) and given.startswith(own)
        try:
            address = httpx.URL(expand(own) + given[len(own) :] if is_own else given)
            address = address if address.is_absolute_url else self._home.join(address)
        except httpx.InvalidURL:
            raise DownloadError(f"{redact(given)} is not a valid address") from None
        # httpx would drop the address's own query, and with it the source's key.
        if params := self.params.merge(more.pop("params", None)):
            address = address.copy_merge_params(params)
        request = super().build_request(method, address, **more)
        request.url = address
        request.extensions.setdefault(SHOWN, redact(given if is_own else str(address)))
        return request

    def send(self, request: httpx.Request, **more: Any) -> httpx.Response:
        log.info("downloading %s", request.extensions.setdefault(SHOWN, redact(str(request.url))))
        try:
            response = super().send(request, **more)
        except httpx.TooManyRedirects:
            error = DownloadError(f"it redirects more than {self.max_redirects} times")
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError) as cause:
            error = DownloadError(str(cause))
        except DownloadError as cause:
            error = cause
        else:
            if not response.is_error:
                return response
            error = error_of(response)
        raise _naming(request, error)

    def whole_file(
        self, request: httpx.Request, *, or_not_modified: bool = False
    ) -> httpx.Response:
        """Any other answer, such as 204 or 206, would pass for a list that has shrunk."""
        response = self.send(request)
        status = response.status_code
        if status not in (200, 203) and not (status == 304 and or_not_modified):
            raise _naming(request, error_of(response))
        return response

    def _credentials(self, settings: Settings, more: Mapping[str, str] | None) -> dict[str, str]:
        headers = {name.lower(): expand(value).strip() for name, value in settings.headers.items()}
        headers |= {name.lower(): value for name, value in (more or {}).items()}
        for name in (*settings.headers, *(more or ())):
            if not ((value := headers[name.lower()]).isascii() and value.isprintable()):
                raise ConfigError(f"the header {name} must be one line of ASCII")
        if self._home.userinfo:
            login = f"{self._home.username}:{self._home.password}".encode()
            headers["authorization"] = f"Basic {b64encode(login).decode()}"
        secrets.conceal("", "", headers)
        return headers


def _naming(request: httpx.Request, error: DownloadError) -> DownloadError:
    return error.saying(f"cannot download {request.extensions[SHOWN]}: {redact(str(error))}")
