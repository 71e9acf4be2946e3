"""Each request is paced, retried, checked to be whole, and has credentials only for their site.

This is a transport, so it sees each step of a redirect by itself. httpx never sees the source's
headers: it would send another site all of them but Authorization.
"""

from __future__ import annotations

import gzip
import io
import logging
import threading
import time
import zlib
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import cast

import httpx
import tenacity

from ebisu_core import __version__, limits
from ebisu_core.config import redact
from ebisu_core.config.schema import Download
from ebisu_core.intake.http import DownloadError
from ebisu_core.intake.http.replies import TRANSIENT, TemporaryError, error_of
from ebisu_core.intake.http.transport import Transport

log = logging.getLogger("ebisu")

#: The extension of a request that holds its address as messages show it.
SHOWN = "ebisu_shown"

_USUAL = {"User-Agent": f"ebisu/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}
#: A server that asks for a longer pause is left to the scheduler.
_LONGEST_WAIT = 120
_DOUBLING = tenacity.wait_exponential(max=60)
_ERROR_PAGE_BYTES = 64_000

#: When each site was last asked, or is about to be. Sources that share a site share its pace.
_last_asked: dict[bytes, float] = {}
_pacing = threading.Lock()


class Rules(httpx.BaseTransport):
    def __init__(self, home: httpx.URL, headers: Mapping[str, str], settings: Download) -> None:
        self._home, self._headers, self._settings = home, headers, settings
        self._room = int(settings.max_mb * limits.MB)
        self._connections = Transport()
        #: The answer of each site that has asked for a long pause. It is not asked again.
        self._resting: dict[bytes, DownloadError] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if error := self._resting.get(request.url.netloc):
            raise error
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_retrying),
            wait=_pause,
            stop=tenacity.stop_after_attempt(self._settings.retries + 1),
            before_sleep=_log_retry,
            reraise=True,
        )
        try:
            return retrying(self._try, self._with_headers(request))
        except DownloadError as error:
            if error.retry_after > _LONGEST_WAIT:
                self._resting[request.url.netloc] = error
            tries = retrying.statistics["attempt_number"]
            raise error.saying(f"{error} (tried {tries} times)") if tries > 1 else error from None

    def close(self) -> None:
        self._connections.close()

    def _with_headers(self, request: httpx.Request) -> httpx.Request:
        headers = httpx.Headers(_USUAL)
        headers.update(request.headers)
        for name, value in self._headers.items() if _same_site(self._home, request.url) else ():
            # A request's own header wins, unless it is one that httpx fills in by itself.
            if name not in request.headers or name.lower() in ("host", "cookie"):
                headers[name] = value
        body, more = httpx.ByteStream(request.read()), request.extensions
        return httpx.Request(
            request.method, request.url, headers=headers, stream=body, extensions=more
        )

    def _try(self, request: httpx.Request) -> httpx.Response:
        _wait_for_turn(request.url, self._settings.rate)
        try:
            with closing(self._connections.handle_request(request)) as coming:
                response = self._whole(request, coming)
        except httpx.TimeoutException:
            silence = request.extensions["timeout"]["read"] or 0
            raise TemporaryError(f"the server was silent for {silence:g} s") from None
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "SSL_CERT_FILE can name the authorities to trust, in place of the usual"
                raise DownloadError(f"its certificate is not trusted ({error}). {advice}") from None
            cut = "" if isinstance(error, httpx.ConnectError) else "the reply was cut off: "
            raise TemporaryError(f"{cut}{error}") from None
        if response.status_code in TRANSIENT:
            raise error_of(response)
        if response.has_redirect_location and request.url.scheme == "https":
            following = request.url.join(response.headers["Location"])
            if following.scheme != "https":
                raise DownloadError("it redirects from https to a site that is not encrypted")
        return response

    def _whole(self, request: httpx.Request, coming: httpx.Response) -> httpx.Response:
        body = b""
        if not coming.is_success:
            # Its status is the news, even if its page cannot be read.
            with suppress(DownloadError, httpx.TransportError):
                body = _body(coming, _ERROR_PAGE_BYTES) or b""
        elif request.method != "HEAD":
            if (whole := _body(coming, self._room)) is None:
                limit = f"{self._settings.max_mb:g} MB of `download.max_mb`"
                raise DownloadError(f"it is larger than the {limit}")
            body, self._room = whole, self._room - len(whole)
        coming.headers.pop("Content-Encoding", None)
        return httpx.Response(
            coming.status_code,
            headers=coming.headers,
            stream=httpx.ByteStream(body),
            request=request,
            extensions=coming.extensions,
        )


def _body(response: httpx.Response, room: int) -> bytes | None:
    """None if it is larger than `room`."""
    if int(response.headers.get("Content-Length", 0)) > room:
        return None
    received = io.BytesIO()
    # httpx's own decoder has no limit, and takes a gzip stream that breaks off for whole.
    for chunk in response.iter_raw():
        received.write(chunk)
        if received.tell() > room:
            return None
    body = received.getvalue()
    if response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(room + 1)
        except (EOFError, OSError, zlib.error):
            raise TemporaryError("the reply was cut off, or its gzip is damaged") from None
    return body if len(body) <= room else None


def _wait_for_turn(url: httpx.URL, rate: float) -> None:
    with _pacing:
        now, last = time.monotonic(), _last_asked.get(url.netloc)
        turn = _last_asked[url.netloc] = now if last is None else max(now, last + 1 / rate)
    time.sleep(turn - now)


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TemporaryError) and error.retry_after <= _LONGEST_WAIT


def _error(state: tenacity.RetryCallState) -> DownloadError:
    return cast(DownloadError, state.outcome and state.outcome.exception())


def _pause(state: tenacity.RetryCallState) -> float:
    return max(_DOUBLING(state), _error(state).retry_after)


def _log_retry(state: tenacity.RetryCallState) -> None:
    shown, cause = state.args[0].extensions[SHOWN], redact(str(_error(state)))
    log.info("%s: %s; trying again in %.0f s", shown, cause, state.upcoming_sleep)


def _same_site(home: httpx.URL, url: httpx.URL) -> bool:
    """The same host and port, and no less encrypted. httpx gives a default port as None."""
    return (url.host, url.port) == (home.host, home.port) and url.scheme in (home.scheme, "https")
