"""Connects as the environment says: through which proxy, and trusting which authorities."""

import os
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError

from ebisu_core.errors import ConfigError

_CANNOT_CONNECT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError)


class Transport(httpx.BaseTransport):
    """httpx alone ignores an IPv4 range in NO_PROXY, and fails on an IPv6 range."""

    def __init__(self) -> None:
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        scheme = _proxy_scheme(request.url)
        if scheme not in self._by_proxy:
            self._by_proxy[scheme] = _through(scheme)
        try:
            return self._by_proxy[scheme].handle_request(request)
        except _CANNOT_CONNECT as error:
            if not scheme:
                raise
            cause = f"no connection through the proxy in {scheme.upper()}_PROXY: {error}"
            raise httpx.ConnectError(cause) from None

    def close(self) -> None:
        for transport in self._by_proxy.values():
            transport.close()


def _proxy_scheme(url: httpx.URL) -> str | None:
    """`https` if HTTPS_PROXY applies to the address, and so on. None if no proxy does."""
    proxies = getproxies()
    for exempt in proxies.get("no", "").split(","):
        with suppress(ValueError):
            if ip_address(url.host) in ip_network(exempt.strip(), strict=False):
                return None
    if proxy_bypass(url.netloc.decode()):
        return None
    return next((scheme for scheme in (url.scheme, "all") if scheme in proxies), None)


def _through(scheme: str | None) -> httpx.HTTPTransport:
    if not scheme:
        return httpx.HTTPTransport(_authorities())
    address = getproxies()[scheme]
    try:
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx.InvalidURL):
        raise ConfigError(
            f"{scheme.upper()}_PROXY is not the address of an http, https or socks5 proxy"
        ) from None
    return httpx.HTTPTransport(_authorities(), proxy=proxy)


@cache
def _authorities() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        if path := os.environ.get("SSL_CERT_FILE"):
            cause = f"SSL_CERT_FILE names {path}, which is no readable file of certificates"
            raise ConfigError(f"{cause}: {error}") from None
        raise
