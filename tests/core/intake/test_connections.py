"""Proxies and certificate authorities, as the environment sets them."""

import os
import socket
from contextlib import contextmanager
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest

from support import TABLE, fleet
from support.unattended import finish
from support.web import reply, serving


@pytest.fixture(autouse=True)
def _no_proxy_of_the_machine(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def site(lite):
    """The publisher of source a."""
    with serving() as site:
        entry = {"url": site.serve("/list.csv", reply(fleet())), "download": {"retries": 0}}
        lite.configure({"a": TABLE | entry})
        yield site


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def socks_proxy(greeting=b"\x05\x00"):
    """Relays one exchange for each connection (RFC 1928). Gives its address and the ports asked."""
    ports = []

    class Relay(StreamRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.wfile.write(greeting)
            if asked := self.request.recv(100):
                ports.append(int.from_bytes(asked[-2:]))
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
                with socket.create_connection(("127.0.0.1", ports[-1])) as onward:
                    onward.sendall(self.request.recv(10_000))
                    self.wfile.write(onward.makefile("rb").read())

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        Thread(target=server.handle_request, daemon=True).start()
        yield f"socks5://127.0.0.1:{server.server_address[1]}", ports


def run(project, **environment):
    [result] = finish(project.spawn("run-all", "--json", env=environment))
    return result


@pytest.mark.parametrize(
    ("exempt", "is_proxied"),
    [
        ("fd00::/8", True),
        ("fd00::/8, 127.0.0.0/8", False),
        ("[::1],127.0.0.1", False),
        ("*", False),
    ],
)
def test_the_proxy_is_used_unless_no_proxy_has_the_host_or_its_range(
    lite, site, exempt, is_proxied
):
    with serving() as proxy:
        proxy.serve("/list.csv", reply(fleet()))
        assert run(lite, HTTP_PROXY=proxy.url, NO_PROXY=exempt)["new"] == 20
    assert (bool(proxy.requests), bool(site.requests)) == (is_proxied, not is_proxied)


def test_a_socks_proxy_is_used(lite, site):
    with socks_proxy() as (address, ports):
        assert run(lite, ALL_PROXY=address)["new"] == 20
    assert [f"http://127.0.0.1:{port}" for port in ports] == [site.url]


def test_a_proxy_that_does_not_speak_socks_is_named(lite, site):
    with socks_proxy(greeting=b"HTTP/1.1 400 Bad Request\r\n") as (address, _):
        assert "the proxy in ALL_PROXY" in run(lite, ALL_PROXY=address)["message"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks5://me:password@127.0.0.1:{port}"),
        ("ALL_PROXY", "socks4://me:password@127.0.0.1:{port}"),
        ("HTTP_PROXY", "127.0.0.1:{port}"),
        ("HTTP_PROXY", "http://me:password@127.0.0.1:port"),
        ("SSL_CERT_FILE", "missing.pem"),
        ("SSL_CERT_FILE", "sources.yaml"),
    ],
)
def test_a_setting_that_cannot_work_is_named_and_not_bypassed(lite, site, closed_port, name, value):
    result = run(lite, **{name: value.format(port=closed_port)})
    assert (result["status"], site.requests) == ("failed", [])
    assert name in result["message"]
    assert "plugin" not in result["message"]
    assert "password" not in result["message"]
