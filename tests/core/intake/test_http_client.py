"""The httpx client that a plugin's `fetch` gets."""

import json
import time
from contextlib import ExitStack

import httpx
import pytest

from ebisu_core import ConfigError, DownloadError, Ebisu, download, http_client
from support import TABLE
from support.web import reply, serving


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def source(lite, site):
    def source(path="/api/vessels", **settings):
        usual = {"url": site.url + path, "download": {"retries": 0, "rate": 1000}}
        lite.configure({"a": TABLE | usual | settings})
        with Ebisu(lite.config) as ebisu:
            return ebisu.bind("a").source

    return source


@pytest.fixture
def connect(source):
    with ExitStack() as clients:
        yield lambda *path, **more: clients.enter_context(http_client(source(*path, **more)))


def failure(client, url="", **options):
    with pytest.raises(DownloadError) as raised:
        client.get(url, **options)
    return raised.value


def test_it_is_httpx_and_posts_and_gets_over_one_connection(connect, site):
    site.serve("/api/vessels", lambda request: reply(request.body, Connection="keep-alive"))
    site.serve("/api/vessels/7", reply("seven", Connection="keep-alive"))
    client = connect()
    assert isinstance(client, httpx.Client)
    assert client.post("", json={"flag": "NOR"}).json() == {"flag": "NOR"}
    assert client.get("vessels/7").text == "seven"
    client.close()
    assert [request.method for request in site.requests] == ["POST", "GET"]
    assert len({request.port for request in site.requests}) == 1


def test_params_are_added_to_the_query_of_the_source(connect, site, monkeypatch):
    monkeypatch.setenv("KEY", "key-of-ours")
    site.serve("/api", reply())
    client = connect("/api?key=${KEY}")
    client.params = {"format": "json"}
    client.get("", params={"page": 2})
    assert site.requests[0].query == {"key": "key-of-ours", "format": "json", "page": "2"}


def test_the_headers_of_the_source_go_to_its_site_alone_and_under_a_requests_own(connect, site):
    client = connect(headers={"X-Api-Key": "ours", "User-Agent": "patrol", "Cookie": "id=1"})
    with serving() as stranger:
        elsewhere = stranger.serve("/", reply())
        site.serve("/api/vessels", reply(status=307, Location=elsewhere))
        site.serve("/api/other", reply(Set_Cookie="seen=yes"))
        client.post("", content=b"query")
        client.get(elsewhere)
    client.get("other", headers={"X-Api-Key": "another"})
    client.get("other")
    assert [r.headers["X-Api-Key"] for r in site.requests] == ["ours", "another", "ours"]
    assert {(r.headers["User-Agent"], r.headers["Cookie"]) for r in site.requests} == {
        ("patrol", "id=1")
    }
    assert [(r.headers["X-Api-Key"], r.body) for r in stranger.requests] == [
        (None, b"query"),
        (None, b""),
    ]


def test_a_post_is_retried_with_its_body(connect, site):
    site.serve("/api/vessels", reply(status=503), reply("done"))
    client = connect(download={"retries": 1})
    assert (
        client.post("", content=iter([b"que", b"ry"]), headers={"Content-Length": "5"}).text
        == "done"
    )
    assert [request.body for request in site.requests] == [b"query"] * 2


def test_an_auth_flow_of_httpx_sees_its_401(connect, site):
    challenge = reply(status=401, WWW_Authenticate='Digest realm="r", nonce="n", qop="auth"')
    site.serve("/api/vessels", challenge, reply("in"))
    assert connect().get("", auth=httpx.DigestAuth("me", "word")).text == "in"


@pytest.mark.parametrize(
    ("body", "explanation"),
    [
        ('{"error": "no key abc\\/def\\u002dghi"}', '{"error": "no key ${KEY}"}'),
        ("<html><style>p {}</style><p>No key\nabc&#47;def-ghi</p></html>", "No key ${KEY}"),
        ("Neither got-at-login nor in-the-query\x1b", "Neither *** nor ***"),
        ("x" * 295 + "abc/def-ghi", "x" * 295 + "${KE…"),
        ("x" * 100_000, ""),
    ],
    ids=["json", "html", "from the plugin", "long", "huge"],
)
def test_an_error_has_the_status_and_the_explanation_less_secrets(
    connect, site, monkeypatch, body, explanation
):
    monkeypatch.setenv("KEY", "abc/def-ghi")
    site.serve("/api/vessels", reply(body, status=403))
    client = connect(headers={"X-Api-Key": "${KEY}"})
    sent = {"headers": {"Authorization": "Bearer got-at-login"}}
    error = failure(client, params={"token": "in-the-query"}, **sent)
    assert (error.status, error.explanation) == (403, explanation)
    assert str(error).endswith(f"answered 403 Forbidden: {explanation}".removesuffix(": "))


def test_a_failed_request_leaves_the_client_fit_for_the_next(connect, site):
    site.serve("/api/vessels", reply("{", Content_Length=9), reply(status=500), reply("{}"))
    client = connect()
    assert [failure(client).status, failure(client).status] == [None, 500]
    assert client.get("").json() == {}


def test_a_site_that_asks_for_a_long_pause_is_not_asked_again(connect, site):
    site.serve("/api/vessels", reply(status=429, Retry_After=600))
    client = connect()
    assert [failure(client, url).retry_after for url in ("", "vessels/7")] == [600, 600]
    assert len(site.requests) == 1


def test_the_size_limit_holds_for_all_replies_together(connect, site):
    site.serve("/api/vessels", reply(json.dumps("x" * 6000)))
    client = connect(download={"max_mb": 0.01})
    client.get("")
    assert "download.max_mb" in str(failure(client))


def test_the_rate_holds_across_clients(source, site):
    site.serve("/api/vessels", reply("a"))
    slow = source(download={"rate": 4})
    started = time.time()
    for _ in range(4):
        download(slow)
    assert site.requests[-1].time - started >= 0.75


def test_a_source_without_a_url_gets_no_client(source):
    with pytest.raises(ConfigError, match="give the source a `url`"):
        http_client(source(url=None))
