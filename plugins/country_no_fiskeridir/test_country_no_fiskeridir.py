import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from ebisu_core import Ebisu
from ebisu_core.testing import conformance, import_files

TestConformance = conformance("country_no_fiskeridir")

IDENTITY_NUMBER = "00000012345"


@pytest.fixture(scope="module")
def imported():
    return import_files("country_no_fiskeridir")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_new_owner_is_a_change_and_a_new_order_of_owners_is_none(imported):
    changed = {c["name"]: c["changed_fields"].get("owner") for c in imported.changes}
    assert changed.get("TANGLOPPEN") is None
    assert changed["MÅNESEIEN II"] == ["MÅNESEI REDERI AS", "TANGLOPPE HAVFISKE AS"]


def test_marks_are_as_painted_and_each_tonnage_has_its_scheme(vessels):
    assert {v["external_marking"]: v["schemes"] for v in vessels.values()} == {
        "X-12-ZØ": {"gross_tonnage": "GT"},
        "XY-304-Z": {"gross_tonnage": "GRT"},
        "XY-5-ZZ": None,
    }


def test_a_company_has_its_number_and_a_person_only_a_name(imported, vessels):
    assert vessels["TANGLOPPEN"]["extras"]["company_numbers"] == ["000000011", "000000022"]
    assert vessels["LILLE SKYKVEITE"]["owner"] == "NORDMANN OLA"
    assert IDENTITY_NUMBER not in str([imported.vessels, imported.changes, imported.problems])


def boat(number):
    owner = {"id": IDENTITY_NUMBER, "entityType": "PERSON", "name": f"NORDMANN {number}"}
    return {"id": str(1900000000 + number), "name": f"BÅT {number}", "owners": [owner]}


class Api(BaseHTTPRequestHandler):
    """Pages count from 1, hold 30 unless asked for up to 200, and have the newest first."""

    def do_GET(self):
        api, query = self.server, dict(parse_qsl(urlsplit(self.path).query))
        number, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 200)
        api.asked.append(number)
        api.before_page.pop(number, lambda: None)()
        is_ascending = (query.get("sort_by"), query.get("sort_asc")) == ("ID", "true")
        page = api.vessels[:: 1 if is_ascending else -1][(number - 1) * size :][:size]
        status, body = api.instead.get(number, (200, json.dumps(page)))
        self.send_response(status)
        if api.counts:
            self.send_header("x-totalcount", str(len(api.vessels)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Api) as api:
        api.vessels, api.counts = [boat(number) for number in range(450)], True
        api.asked, api.before_page, api.instead = [], {}, {}
        threading.Thread(target=api.serve_forever, args=(0.01,)).start()
        yield api
        api.shutdown()


@pytest.fixture
def ebisu(tmp_path, api):
    source = {"plugin": "country_no_fiskeridir"}
    url = f"http://127.0.0.1:{api.server_port}/vessel-api/api/v1/vessels"
    sources = {"live": source | {"url": url, "download": {"retries": 0}}, "by_hand": source}
    (tmp_path / "sources.yaml").write_text(json.dumps({"sources": sources}))
    with Ebisu(tmp_path / "sources.yaml", f"sqlite:///{tmp_path / 'ebisu.db'}") as ebisu:
        yield ebisu


@pytest.mark.parametrize(("counts", "asked"), [(True, [1, 2, 3]), (False, [1, 2, 3, 4])])
def test_a_source_with_a_url_reads_every_page_and_one_without_reads_none(ebisu, api, counts, asked):
    api.counts = counts
    live, by_hand = ebisu.run_all()
    assert (live.new, live.problems, by_hand.status, api.asked) == (450, 0, "skipped", asked)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, '{"message": "try later"}'), "try later"),
        ((200, "<html>Maintenance</html>"), "page 2 is not a JSON list"),
        ((200, "[]"), "the pages hold 200 vessels, but the API counted 450"),
        ((200, json.dumps([boat(0)])), "would never end"),
    ],
    ids=["error", "html", "empty", "repeated"],
)
def test_a_bad_page_imports_nothing(ebisu, api, answer, cause):
    api.instead[2] = answer
    [result] = ebisu.run("live")
    assert (result.ok, cause in result.message, len(ebisu.vessels())) == (False, True, 0)


def test_a_vessel_struck_off_between_two_pages_removes_no_other(ebisu, api):
    ebisu.run("live")
    api.before_page[2] = lambda: api.vessels.pop(0)
    assert [result.status for _ in range(2) for result in ebisu.run("live")] == [
        "refused",
        "imported",
    ]
    assert ebisu.changes().select("change_type", "name").rows() == [("REMOVED", "BÅT 0")]


def test_a_download_is_kept_without_identity_numbers(ebisu, tmp_path):
    [result] = ebisu.run("live")
    extract = ["--db", f"sqlite:///{tmp_path / 'ebisu.db'}", "extract", str(result.batch_id)]
    subprocess.run(
        [sys.executable, "-m", "ebisu_core", *extract, "--output", "kept.json"],
        cwd=tmp_path,
        check=True,
    )
    kept = (tmp_path / "kept.json").read_text(encoding="utf-8")
    assert (kept.count("NORDMANN"), kept.count(IDENTITY_NUMBER)) == (result.new, 0)
