import gzip
import json
import shutil
import ssl
import subprocess
import threading
import time
from email.utils import formatdate

import pytest

from support import TABLE, as_csv, edit, fleet
from support.unattended import drop, finish, plugin, statuses
from support.web import reply, serving

MONDAY = "Mon, 06 Jan 2025 06:00:00 GMT"
CSV = as_csv(fleet()).encode()


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def stranger():
    with serving() as site:
        yield site


def tagged(rows, etag):
    def answer(request):
        if request.headers["If-None-Match"] == etag:
            return reply(status=304)
        return reply(rows, ETag=etag, Last_Modified=MONDAY)

    return answer


def run(project, *options, exit_code=0):
    [result] = project.json("run", "--source", "a", *options, exit_code=exit_code)
    return result


def run_each(project, exit_code=0, **sources):
    """Runs many sources in one go, and gives each one's last result."""
    project.configure(sources)
    return {result["source"]: result for result in project.json("run-all", exit_code=exit_code)}


def test_a_download_is_imported_once_and_a_304_moves_only_last_checked(project, site):
    url = site.serve("/list_2025-01-06.csv", tagged(fleet(), '"1"'))
    project.configure({"a": TABLE | {"url": url}})
    first, second = run(project), run(project)

    assert (first["status"], first["new"], first["as_of"]) == ("imported", 20, "2025-01-06")
    assert (second["status"], second["batch_id"]) == ("unchanged", first["batch_id"])
    assert second["message"].startswith("not modified")
    assert site.requests[1].headers["If-Modified-Since"] == MONDAY
    assert project.sql("SELECT origin FROM data_lineage") == [(url,)]
    assert project.sql("SELECT count(*) FROM run_attempts") == [(2,)]

    site.serve("/list_2025-01-06.csv", tagged(edit(fleet(), "ALFA", Flag="PAN"), '"2"'))
    assert run(project)["updated"] == 1


def test_force_and_dry_run_download_unconditionally(lite, site):
    lite.configure({"a": TABLE | {"url": site.serve("/list.csv", tagged(fleet(), '"1"'))}})
    run(lite, "--dry-run")
    assert not (lite.folder / "ebisu.db").exists()
    run(lite)
    run(lite, "--force")
    assert [request.headers["If-None-Match"] for request in site.requests] == [None] * 3


def test_an_error_page_with_status_200_is_refused_and_its_tag_forgotten(lite, site):
    page = "<!DOCTYPE html><html><body>Down for maintenance</body></html>"
    url = site.serve("/list.csv", tagged(page, '"1"'), tagged(fleet(), '"1"'))
    lite.configure({"a": TABLE | {"url": url}})
    refused = run(lite, exit_code=1)
    assert (refused["status"], "HTML" in refused["message"]) == ("refused", True)
    assert run(lite)["new"] == 20


def test_a_withdrawn_download_stays_withdrawn(lite, site):
    lite.configure({"a": TABLE | {"url": site.serve("/list.csv", tagged(fleet(), '"1"'))}})
    run(lite)
    lite.cli("rollback", "--source", "a")
    assert run(lite)["status"] == "skipped"
    assert lite.vessels() == []


def test_each_failed_download_names_its_cause_and_imports_nothing(project, site):
    packed = gzip.compress(CSV)
    whole_rows = CSV[: CSV.index(b"R15")]
    cases = {
        "missing": (reply(status=404), "404 Not Found"),
        "broken": (reply(status=500), "500 Internal Server Error (tried 2 times)"),
        "busy": (reply(status=429, Retry_After=3600), "asks for a pause of 3600 s"),
        "stalled": (site.stall, "silent for 0.2 s (tried 2 times)"),
        "cut": (reply(whole_rows, Content_Length=len(CSV)), "cut off"),
        "cut_chunks": (
            reply(
                b"%x\r\n%b\r\n" % (len(CSV), CSV), Content_Length=None, Transfer_Encoding="chunked"
            ),
            "cut off",
        ),
        "cut_gzip": (reply(packed[:-12], Content_Length=None, Content_Encoding="gzip"), "cut off"),
        "part": (reply(whole_rows, status=206), "206 Partial Content"),
        "unasked": (reply(status=304), "304 Not Modified"),
        "large": (reply(CSV * 100, Content_Length=None), "download.max_mb"),
        "swelling": (reply(gzip.compress(CSV * 100), Content_Encoding="gzip"), "download.max_mb"),
        "circular": (reply(status=302, Location="/circular"), "redirects more than 10 times"),
    }
    limits = {"retries": 1, "max_mb": 0.01}
    sources = {
        name: TABLE | {"url": site.serve(f"/{name}", answer), "download": limits}
        for name, (answer, _) in cases.items()
    }
    sources["stalled"]["download"] = limits | {"timeout": "0.2s"}
    results = run_each(project, exit_code=1, **sources)

    for name, (_, cause) in cases.items():
        assert (name, results[name]["status"]) == (name, "failed")
        assert cause in results[name]["message"]
    asked = [request.path for request in site.requests]
    assert [asked.count(path) for path in ("/missing", "/busy", "/broken")] == [1, 1, 2]
    assert project.sql("SELECT count(*) FROM data_lineage") == [(0,)]
    assert project.sql("SELECT count(*) FROM run_attempts") == [(len(cases),)]


def test_a_setback_is_retried_after_the_pause_that_the_server_asks_for(lite, site):
    until = []

    def come_back_at(request):
        until.append(int(time.time()) + 3)
        return reply(status=503, Retry_After=formatdate(until[0], usegmt=True))

    setbacks = {
        "seconds": reply(status=429, Retry_After=2),
        "date": come_back_at,
        "error": reply(status=500),
        "cut": reply(CSV[:100], Content_Length=len(CSV)),
    }
    good = reply(gzip.compress(CSV), Content_Encoding="gzip")
    results = run_each(
        lite, **{n: TABLE | {"url": site.serve(f"/{n}", bad, good)} for n, bad in setbacks.items()}
    )
    assert [result["new"] for result in results.values()] == [20] * 4
    times = {n: [r.time for r in site.requests if r.path == f"/{n}"] for n in setbacks}
    assert times["seconds"][1] - times["seconds"][0] >= 2
    assert times["date"][1] >= until[0] - 0.01


def test_downloads_run_side_by_side(lite, site):
    together = threading.Barrier(3, timeout=50)

    def when_all_have_asked(request):
        together.wait()
        return reply(fleet())

    settings = {"url": site.serve("/list.csv", when_all_have_asked), "download": {"retries": 0}}
    own = plugin(lite, "own", "@hookimpl\ndef fetch(source):\n    yield download(source)")
    results = run_each(lite, a=TABLE | settings, b=TABLE | settings, c=own | settings)
    assert [result["new"] for result in results.values()] == [20] * 3


def test_the_inbox_is_read_even_if_the_download_fails(lite, site):
    lite.configure({"a": TABLE | {"url": site.url + "/gone"}})
    old = drop(lite, "a", fleet(19), "2025-01-01")
    drop(lite, "a", fleet(), "2025-02-01")
    results = lite.json("run-all", exit_code=1)
    assert [result["status"] for result in results] == ["imported", "imported", "failed"]
    assert not old.exists()


def test_a_file_takes_the_name_that_the_server_gives_it(lite, site):
    disposition = 'attachment; filename="../../fleet_2025-03-01.csv"'
    site.serve("/fleet_2025-04-01.csv", reply(fleet()))
    results = run_each(
        lite,
        a=TABLE | {"url": site.serve("/a", reply(fleet(), Content_Disposition=disposition))},
        b=TABLE | {"url": site.serve("/b", reply(status=302, Location="fleet_2025-04-01.csv"))},
    )
    assert [(result["file"], result["as_of"]) for result in results.values()] == [
        ("fleet_2025-03-01.csv", "2025-03-01"),
        ("fleet_2025-04-01.csv", "2025-04-01"),
    ]


def test_credentials_follow_a_redirect_only_within_their_site(lite, site, stranger, monkeypatch):
    monkeypatch.setenv("TOKEN", "very-secret\n")
    site.serve("/moved", reply(status=307, Location=stranger.serve("/list.csv", reply(fleet()))))
    url = site.serve("/list", reply(status=302, Location=site.url + "/moved"))
    entry = {"url": url.replace("://", "://me:word@"), "headers": {"X-Api-Key": "${TOKEN}"}}
    assert run_each(lite, a=TABLE | entry)["a"]["new"] == 20

    def seen(site):
        return [(r.headers["X-Api-Key"], r.headers["Authorization"]) for r in site.requests]

    assert seen(site) == [("very-secret", "Basic bWU6d29yZA==")] * 2
    assert seen(stranger) == [(None, None)]


def test_no_secret_is_printed_logged_or_stored(project, site):
    secrets = ["env/secret 1", "literal-password", "literal-token", "header-token", "short"]
    careless = plugin(
        project,
        "careless",
        """
        import logging
        @hookimpl
        def fetch(source):
            logging.getLogger("careless").warning("using %s", os.environ["TOKEN"])
            yield File("list.csv", download(source).data, origin=os.environ["TOKEN"])
            raise ValueError(os.environ["TOKEN"], source.settings.url, source.settings.headers)
        """,
    )
    base = site.url.replace("://", "://me:literal-password@")
    site.serve("/env/secret%201", reply(fleet()))
    query = "?token=literal-token&k=short&v=${TOKEN}"
    headers = {"headers": {"Authorization": "Bearer header-token"}}
    project.configure(
        {
            "a": TABLE | headers | {"url": base + "/${TOKEN}" + query},
            "b": TABLE | headers | {"url": base + "/gone" + query},
            "c": careless | headers | {"url": base + "/${TOKEN}" + query},
        }
    )
    command = project.spawn("--debug", "run-all", "--json", env={"TOKEN": secrets[0]})
    out, err = command.communicate()

    assert [status for _, status in statuses(json.loads(out))] == ["imported", "failed"] * 2
    assert site.requests[0].query == {"token": "literal-token", "k": "short", "v": secrets[0]}
    assert "Traceback" in err
    tables = ("data_lineage", "run_attempts", "last_runs", "download_tags")
    everything = out + err + str([project.sql(f"SELECT * FROM {table}") for table in tables])
    assert [secret for secret in [*secrets, "secret%201", "secret 1"] if secret in everything] == []


def test_an_address_from_the_environment_stays_out_of_those_relative_to_it(lite, site, monkeypatch):
    monkeypatch.setenv("LISTS", site.url + "/token-in-path/index")
    site.serve("/token-in-path/list.csv", reply(fleet()))
    code = "@hookimpl\ndef fetch(source):\n    yield download(source, 'list.csv')"
    assert run_each(lite, a=plugin(lite, "beside", code) | {"url": "${LISTS}"})["a"]["new"] == 20
    assert lite.sql("SELECT origin FROM data_lineage") == [("${LISTS}/../list.csv",)]


def test_a_variable_that_is_not_set_is_named(lite, site):
    lite.configure({"a": TABLE | {"url": site.url + "/?key=${NOT_SET}"}})
    assert "NOT_SET is not set" in lite.cli("run", "--source", "a", exit_code=2).stderr
    assert site.requests == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_tls_is_verified_and_never_dropped(lite, site):
    key, certificate = lite.folder / "key.pem", lite.folder / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    make += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(make, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls) as secure:
        down = reply(status=302, Location=site.serve("/list.csv", reply(fleet())))
        urls = {"a": secure.serve("/a", reply(fleet())), "b": secure.serve("/b", down)}
        lite.configure({name: TABLE | {"url": url} for name, url in urls.items()})
        untrusted, _ = finish(lite.spawn("run-all", "--json"))
        a, b = finish(lite.spawn("run-all", "--json", env={"SSL_CERT_FILE": str(certificate)}))
    assert "certificate is not trusted" in untrusted["message"]
    assert a["new"] == 20
    assert "not encrypted" in b["message"]
    assert site.requests == []


def paged(project, name, arguments=""):
    code = f"""
        @hookimpl
        def fetch(source):
            rows = [row for page in json_pages(source, {arguments}) for row in page["data"]]
            yield File("list.json", json.dumps(rows).encode())
    """
    return plugin(project, name, code)


def test_the_pages_of_an_api_make_one_version(lite, site):
    def page(request):
        number = int(request.query.get("page", 0))
        rows = fleet()[number * 8 :][:8]
        following = f"?page={number + 1}" if number < 2 else None
        body = json.dumps({"data": rows, "next": following})
        return reply(body, Link=following and f'<{following}>; rel="next"')

    entry = {"url": site.serve("/api", page), "headers": {"X-Api-Key": "key"}}
    counted = "lambda page, query: page['data'] and {'page': int(query['page']) + 1}"
    results = run_each(
        lite,
        a=paged(lite, "by_header") | entry,
        b=paged(lite, "by_link", "next_page=lambda page, _: page['next']") | entry,
        c=paged(lite, "by_number", f"params={{'page': 0}}, next_page={counted}") | entry,
    )
    assert [result["new"] for result in results.values()] == [20] * 3
    assert {request.headers["X-Api-Key"] for request in site.requests} == {"key"}
    assert lite.sql("SELECT DISTINCT origin FROM data_lineage") == [(entry["url"],)]


def test_an_api_that_breaks_off_or_goes_round_imports_nothing(lite, site):
    def first(following):
        return reply(json.dumps({"data": fleet()}), Link=f'<{following}>; rel="next"')

    site.serve("/html", reply("<html>Sign in</html>"))
    api = paged(lite, "api")
    urls = {name: site.serve(f"/to-{name}", first(f"/{name}")) for name in ("gone", "html")}
    urls["round"] = site.serve("/round", first("/round"))
    results = run_each(lite, exit_code=1, **{n: api | {"url": url} for n, url in urls.items()})
    assert "404" in results["gone"]["message"]
    assert "page 2 of" in results["html"]["message"]
    assert "would never end" in results["round"]["message"]
    assert lite.vessels() == []


def test_a_link_from_a_server_gets_no_variable_and_no_header(lite, site, stranger, monkeypatch):
    monkeypatch.setenv("TOKEN", "very-secret")
    link = stranger.serve("/list.csv", reply(fleet())) + "?x=${TOKEN}"
    code = (
        "@hookimpl\ndef fetch(source):\n    yield download(source, download(source).data.decode())"
    )
    entry = {"url": site.serve("/index", reply(link)), "headers": {"X-Api-Key": "${TOKEN}"}}
    assert run_each(lite, a=plugin(lite, "linked", code) | entry)["a"]["new"] == 20
    [request] = stranger.requests
    assert (request.query, request.headers["X-Api-Key"]) == ({"x": "${TOKEN}"}, None)


def test_only_a_download_that_fetch_yields_is_asked_for_conditionally(lite, site):
    code = """
        @hookimpl
        def fetch(source):
            for name in download(source).data.decode().split():
                yield download(source, name)

    """
    peeking = """
        @hookimpl
        def fetch(source):
            file = download(source)
            assert file.data
            yield file
    """
    old = site.serve("/list_2025-01-01.csv", tagged(fleet(19), '"old"'))
    site.serve("/list_2025-02-01.csv", tagged(fleet(), '"new"'))
    names = "list_2025-01-01.csv", "list_2025-01-01.csv list_2025-02-01.csv"
    index = site.serve("/index", *(tagged(listed, '"index"') for listed in names))
    lite.configure(
        {
            "a": plugin(lite, "indexed", code) | {"url": index},
            "b": plugin(lite, "peeking", peeking) | {"url": old},
        }
    )
    lite.cli("run-all")
    again = lite.json("run-all")
    assert statuses(again) == [("a", "unchanged"), ("a", "imported"), ("b", "unchanged")]
    assert all(result["message"].startswith("not modified") for result in again[::2])
