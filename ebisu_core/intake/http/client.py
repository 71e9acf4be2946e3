"""A GET that is retried, checked to be whole, and sends credentials only to their own site."""

from __future__ import annotations

import gzip
import io
import logging
import ssl
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Self, cast

import httpx
import tenacity

from ebisu_core import __version__, limits
from ebisu_core.config import Settings, expand, redact
from ebisu_core.contract.files import Tag
from ebisu_core.errors import ConfigError
from ebisu_core.intake.http import DownloadError, naming
from ebisu_core.intake.http.transport import Transport

log = logging.getLogger("ebisu")
# httpx logs every address in full, at INFO.
logging.getLogger("httpx").addFilter(lambda record: record.levelno > logging.INFO)

_TRANSIENT = {408, 425, 429, 500, 502, 503, 504}
_MOST_REDIRECTS = 10
#: A server that asks for a longer pause is left to the scheduler.
_LONGEST_WAIT = 120
_DOUBLING = tenacity.wait_exponential(max=60)


class _TemporaryError(DownloadError):
    """Another try may succeed."""


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    file_name: str
    #: None if the file has not been modified.
    body: bytes | None
    etag: str | None
    last_modified: str | None
    next_link: str | None


class Client:
    """The requests that make up one file. They share its size limit."""

    def __init__(
        self,
        settings: Settings,
        url: str | None,
        params: Mapping[str, str | int] | None,
        headers: Mapping[str, str] | None,
    ) -> None:
        own = self._configured = settings.url or ""
        if not (own or url):
            raise ConfigError("there is nothing to download: give the source a `url`")
        # Only sources.yaml is expanded. Any other address may be a server's, and ask for ${ANY}.
        is_own = (url := url or own).startswith(own) and bool(own)
        try:
            self._home = httpx.URL(expand(own) or url)
            start = httpx.URL(expand(own) + url[len(own) :]) if is_own else self._home.join(url)
        except httpx.InvalidURL:
            raise ConfigError(f"{redact(url)} is not a valid address") from None
        self.start = start.copy_merge_params(params) if params else start
        self.shown = redact(url if is_own else str(start))
        self._headers = {name: expand(value).strip() for name, value in settings.headers.items()}
        self._headers |= headers or {}
        for name, value in self._headers.items():
            if not (value.isascii() and value.isprintable()):
                raise ConfigError(f"the header {name} must be one line of ASCII")
        self._limits = settings.download
        self._room = int(self._limits.max_mb * limits.MB)
        self._http = httpx.Client(
            headers={"User-Agent": f"ebisu/{__version__}", "Accept-Encoding": "gzip"},
            timeout=self._limits.timeout.total_seconds(),
            transport=Transport(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, url: httpx.URL, stored: Tag | None = None) -> Reply:
        conditions = {}
        if stored:
            known = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
            conditions = {name: value for name, value in known.items() if value}
        log.info("downloading %s", self.shown)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_retrying),
            wait=_pause,
            stop=tenacity.stop_after_attempt(self._limits.retries + 1),
            before_sleep=self._log_retry,
            reraise=True,
        )
        try:
            return retrying(self._try, url, conditions)
        except DownloadError as error:
            tries = retrying.statistics["attempt_number"]
            cause = redact(str(error)) + (f" (tried {tries} times)" if tries > 1 else "")
            message = f"cannot download {self.shown}: {cause}"
            raise DownloadError(message, error.retry_after) from None

    def _log_retry(self, state: tenacity.RetryCallState) -> None:
        cause = redact(str(_error(state)))
        log.info("%s: %s; trying again in %.0f s", self.shown, cause, state.upcoming_sleep)

    def _try(self, url: httpx.URL, conditions: dict[str, str]) -> Reply:
        try:
            return self._follow(url, conditions)
        except httpx.TimeoutException:
            silence = self._limits.timeout.total_seconds()
            raise _TemporaryError(f"the server was silent for {silence:g} s") from None
        except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "SSL_CERT_FILE can name the authorities to trust, in place of the usual"
                raise DownloadError(f"its certificate is not trusted ({error}). {advice}") from None
            cut = "" if isinstance(error, httpx.ConnectError) else "the reply was cut off: "
            raise _TemporaryError(f"{cut}{error}") from None
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError) as error:
            raise DownloadError(str(error)) from None

    def _follow(self, url: httpx.URL, conditions: dict[str, str]) -> Reply:
        """Follows redirects. httpx would send another site every header but Authorization."""
        for _ in range(_MOST_REDIRECTS + 1):
            home, headers, login = self._home, conditions, None
            if _same_site(home, url):
                headers = self._headers | conditions
                login = (home.username, home.password) if home.userinfo else None
            with self._http.stream("GET", url, headers=headers, auth=login) as response:
                if not response.next_request:
                    return self._reply(response, conditional=bool(conditions))
                url = response.next_request.url
                if response.url.scheme == "https" and url.scheme != "https":
                    raise DownloadError("it redirects from https to a site that is not encrypted")
        raise DownloadError(f"it redirects more than {_MOST_REDIRECTS} times")

    def _reply(self, response: httpx.Response, *, conditional: bool) -> Reply:
        status, headers = response.status_code, response.headers
        if status not in (200, 203) and not (status == 304 and conditional):
            said = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
            wait = _retry_after(headers.get("Retry-After", ""))
            said += f", and asks for a pause of {wait:.0f} s" if wait else ""
            raise _TemporaryError(said, wait) if status in _TRANSIENT else DownloadError(said)
        etag, modified = (headers.get(name) for name in ("ETag", "Last-Modified"))
        return Reply(
            response.url,
            naming.file_name(response, self._configured),
            None if status == 304 else self._body(response),
            # Anything but ASCII could not be sent back.
            etag if etag and etag.isascii() else None,
            modified if modified and modified.isascii() else None,
            response.links.get("next", {}).get("url"),
        )

    def _body(self, response: httpx.Response) -> bytes:
        self._check_size(int(response.headers.get("Content-Length", 0)))
        received = io.BytesIO()
        # httpx's own decoder has no limit, and takes a gzip stream that breaks off for whole.
        for chunk in response.iter_raw():
            received.write(chunk)
            self._check_size(received.tell())
        body = received.getvalue()
        if response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip"):
            try:
                body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(self._room + 1)
            except (EOFError, OSError, zlib.error):
                raise _TemporaryError("the reply was cut off, or its gzip is damaged") from None
            self._check_size(len(body))
        self._room -= len(body)
        return body

    def _check_size(self, size: int) -> None:
        if size > self._room:
            raise DownloadError(
                f"it is larger than the {self._limits.max_mb:g} MB of `download.max_mb`"
            )


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, _TemporaryError) and error.retry_after <= _LONGEST_WAIT


def _error(state: tenacity.RetryCallState) -> DownloadError:
    return cast(DownloadError, state.outcome and state.outcome.exception())


def _pause(state: tenacity.RetryCallState) -> float:
    return max(_DOUBLING(state), _error(state).retry_after)


def _same_site(home: httpx.URL, url: httpx.URL) -> bool:
    """The same host and port, and no less encrypted. httpx gives a default port as None."""
    return (url.host, url.port) == (home.host, home.port) and url.scheme in (home.scheme, "https")


def _retry_after(value: str) -> float:
    """The header gives seconds or a date."""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
