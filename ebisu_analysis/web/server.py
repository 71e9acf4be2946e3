"""Listens, and runs the web view."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from ebisu_analysis.web.app import create_app
from ebisu_core.api import Ebisu
from ebisu_core.errors import EbisuError


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise EbisuError(
            f"cannot listen on {host} port {port}: {error.strerror}. Try another --host or --port."
        ) from None
    # Connections inherit this. Without it a page waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(ebisu: Ebisu, listener: socket.socket, hosts: Iterable[str], *, can_edit: bool) -> None:
    """Serves until interrupted."""
    app = create_app(ebisu, hosts, can_edit=can_edit)
    config = uvicorn.Config(app, log_level="warning", server_header=False)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
