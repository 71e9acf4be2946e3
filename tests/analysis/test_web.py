"""A real `ebisu serve` on loopback, asked by an HTTP client and by Chromium."""

import csv
import re
import shutil
import signal
import socket
from contextlib import contextmanager
from importlib.util import find_spec

import httpx
import pytest

from support import ROOT, TABLE, edit, fleet, imo, vessel
from support.manual import example

pytest_plugins = ["support.waters"]

#: Each page of the shared lists, its title, and something that it has to show.
PAGES = {
    "/": ("Overview", "of 5 screening hits"),
    "/changes": ("Changes", "BRAVO → ZULU"),
    "/screening": ("Screening", "GHOST"),
    "/screening?leads=true": ("Screening", "same call sign EA012"),
    "/screening?on=2020-01-01": ("Screening", "as old as 2020-01-01"),
    "/conflicts": ("Conflicts", "QUEBEC STAR"),
    "/sources": ("Sources", "CIVIL_SOCIETY"),
    "/sources/a": ("a", "a_2024-06-01.csv"),
    "/search?q=golf": ("Search", imo(66)),
    f"/vessels/{imo(1)}": ("ZULU", "renamed and reflagged together"),
    f"/vessels/{imo(2)}": ("CHARLIE", "iuu: GHOST, in force"),
    f"/vessels/{imo(10)}": ("KILO", "Unconfirmed leads"),
    f"/vessels/{imo(5)}": ("FOXTROT", "like b's vessel"),
    f"/vessels/{imo(0)}": ("ALFA", "days old"),
    "/notebook": ("Notebook", "watched"),
    "/api": ("API", "/api/feed"),
}


@contextmanager
def serving(project, *options):
    server = project.spawn("serve", "--port", 0, *options)
    try:
        [address] = re.findall(r"http://127\.0\.0\.1:\d+", server.stdout.readline())
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
            client.get("/static/ebisu.css").raise_for_status()
            yield client
        server.send_signal(signal.SIGINT)
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)
    finally:
        server.kill()
        server.communicate()


@pytest.fixture(scope="module")
def site(waters):
    with serving(waters, "--allow-host", "vessels.test") as client:
        yield client


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or not find_spec("playwright"):
        pytest.skip("Chromium or Playwright is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def browsed(waters_on_sqlite):
    """How a page looks does not depend on the database."""
    with serving(waters_on_sqlite) as client:
        yield client


@pytest.fixture
def page(chromium, browsed):
    """A browser tab. It must meet no error, and ask for nothing outside the site."""
    origin = str(browsed.base_url).rstrip("/")
    strays, errors = [], []

    def admit(route):
        if route.request.url.startswith(f"{origin}/"):
            return route.continue_()
        strays.append(route.request.url)
        return route.abort()

    with chromium.new_context(base_url=origin) as context:
        context.route("**/*", admit)
        tab = context.new_page()
        # What the content security policy blocks is never requested, but is logged here.
        tab.on("console", lambda message: errors.append(message.text))
        yield tab
    assert (strays, errors) == ([], [])


def routes(site):
    return list(site.get("/api/openapi.json").json()["paths"])


def test_every_page_shows_its_answer_and_fits_the_window(page):
    for path, (title, shown) in PAGES.items():
        assert page.goto(path).status == 200
        assert page.title() == f"{title} · Ebisu"
        assert shown in page.inner_text("main")
        for width in (400, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width, path


def test_every_link_leads_somewhere(site):
    links = {link for path in PAGES for link in re.findall('href="(.*?)"', site.get(path).text)}
    assert len(links) > len(PAGES)
    answers = {link: site.get(link.replace("&amp;", "&")) for link in links if link[0] == "/"}
    assert [link for link in links if link not in answers or answers[link].is_error] == []


def test_markup_in_a_name_an_owner_or_a_note_stays_text(page, waters_on_sqlite):
    markup = waters_on_sqlite.markup
    paths = ("/", "/changes", "/screening", "/notebook", f"/vessels/{imo(17)}")
    for path in (*paths, f"/search?{httpx.QueryParams(q='nothing ' + markup)}"):
        page.goto(path)
        assert markup in page.inner_text("main"), path
        assert page.locator("img[src=x], b:text-is('BOLD'), i:text-is('odd')").count() == 0
        assert page.title().endswith(" · Ebisu")


def test_the_search_box_opens_one_hull_and_lists_several(page):
    page.goto("/")
    for query, title in (("old alfa", "ALFA · Ebisu"), ("golf", "Search · Ebisu")):
        with page.expect_navigation():
            page.get_by_role("searchbox").fill(query)
            page.keyboard.press("Enter")
        assert page.title() == title
    page.get_by_role("link", name="GOLF").last.click()
    assert f"IMO {imo(66)}" in page.inner_text(".title")


def test_the_timeline_draws_each_identity_in_its_place_and_colour(page):
    page.goto(f"/vessels/{imo(1)}")
    bars = page.locator(".timeline .stretch").all()
    old, new, other = (bar.bounding_box() for bar in bars)
    assert old["x"] < other["x"] < new["x"]
    gap = page.locator(".timeline .gap").bounding_box()
    assert gap["x"] + gap["width"] == pytest.approx(new["x"], abs=2)
    bravo, zulu, bravo_too = (bar.evaluate("bar => getComputedStyle(bar).fill") for bar in bars)
    assert bravo == bravo_too != zulu


def test_the_heat_map_and_the_chart_show_what_the_api_counts(page, browsed):
    page.goto("/")
    for pair in browsed.get("/api/overlaps").json():
        cell = page.get_by_title("{source_2} and {source_1}".format(**pair), exact=True)
        assert cell.inner_text() == str(pair["shared_vessels"])
    [period] = browsed.get("/api/changes/over-time").json()
    page.locator(".chart rect").first.click()
    total = period["new"] + period["updated"] + period["removed"]
    assert page.inner_text(".title p").startswith(f"{total} changes")


def test_changes_are_filtered_with_the_form_and_downloaded_alike(page, waters_on_sqlite):
    page.goto("/changes")
    page.get_by_label("Source").select_option("a")
    page.get_by_label("Change").select_option("NEW")
    page.get_by_role("button", name="Filter").click()
    names = page.locator("tbody .name").all_inner_texts()
    assert sorted(names) == ["+1+2", waters_on_sqlite.markup, "PAPA"]
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "changes.csv"
    lines = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert [line["name"] for line in lines] == [name.replace("+1+2", "'+1+2") for name in names]


def test_next_leads_through_every_item_once_and_keeps_the_filter(page):
    page.goto("/changes?source=iuu")
    whole = page.locator("tbody tr").all_inner_texts()
    page.goto("/changes?source=iuu&size=3")
    assert "Page 1 of 2" in page.inner_text(".pager")
    first = page.locator("tbody .name").all_inner_texts()
    page.get_by_role("link", name="Next").click()
    paged = first + page.locator("tbody .name").all_inner_texts()
    assert all(name in row for name, row in zip(paged, whole, strict=True))
    assert page.get_by_role("link", name="Next").count() == 0


@pytest.mark.parametrize("route", ["changes", "conflicts", "screening", "search?q=example"])
def test_the_pages_of_an_answer_add_up_to_it(site, route):
    def ask(**paging):
        return site.get(httpx.URL(f"/api/{route}").copy_merge_params(paging)).json()

    whole, pages = ask(), ask(size=2)["pages"]
    assert pages > 1
    items = [item for n in range(1, pages + 2) for item in ask(size=2, page=n)["items"]]
    assert (items, len(items)) == (whole["items"], whole["total"])


def test_the_api_answers_as_the_commands_do(site, waters):
    def ask(route):
        return site.get(f"/api/{route}").json()

    assert ask(f"vessels/{imo(1)}") == waters.json("vessel", imo(1))["vessel"]
    assert ask("search?q=golf")["items"] == waters.json("vessel", "golf")["candidates"]
    assert ask("conflicts?kind=names")["items"] == waters.json("conflicts", "--kind", "names")
    assert ask("screening?on=2024-07-01")["items"] == waters.json("screen", "--on", "2024-07-01")
    assert ask("screening?leads=true")["items"] == waters.json("screen", "--leads")
    assert ask("feed?after=2&limit=3") == waters.json("feed", "--after", 2, "--limit", 3)
    assert ask("quality") == waters.json("quality")
    assert ask("notebook")["items"] == waters.json("watch")
    assert site.get("/api/vessels.csv").content == waters.cli("export").stdout_bytes


@pytest.mark.parametrize("change_type", ["", "NEW", "UPDATED", "REMOVED"])
@pytest.mark.parametrize("min_risk", [0, 0.1, 0.5, 0.7])
def test_a_filter_lets_through_the_changes_that_meet_it(site, waters, change_type, min_risk):
    logged = waters.json("changes", "--min-risk", min_risk)
    meeting = [change for change in logged if change_type in ("", change["change_type"])]
    meeting.sort(key=lambda change: (-change["risk_score"], change["change_id"]))
    found = site.get(f"/api/changes?change_type={change_type}&min_risk={min_risk}").json()
    assert [c["change_id"] for c in found["items"]] == [c["change_id"] for c in meeting]
    assert found["total"] == len(meeting)


def test_changes_are_narrowed_to_dates_or_to_the_watch_list(site):
    def found(query):
        return [change["imo"] for change in site.get(f"/api/changes?{query}").json()["items"]]

    assert found("watched=true") == [imo(17), imo(17)]
    assert found("until=2025-05-31") == found("since=2025-06-02") == []
    assert found("since=2025-06-01&until=2025-06-01") == found("") != []


def test_every_route_in_openapi_answers_and_is_in_the_manual(site):
    manual = (ROOT / "docs/web.md").read_text(encoding="utf-8")
    assert set(routes(site)) == set(re.findall(r"`(/api/[^`]+)`", manual)) - {"/api/openapi.json"}
    for route in routes(site):
        answer = site.get(route.format(reference=imo(0))).raise_for_status()
        expected = "text/csv" if route.endswith(".csv") else "application/json"
        assert answer.headers["content-type"].startswith(expected)


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        (f"/vessels/{imo(999)}", 404, "No list has"),
        ("/vessels/nonsense", 404, "No list has"),
        ("/vessels/" + "9" * 18, 404, "No list has"),
        ("/changes?source=iuv", 400, "Did you mean"),
        ("/changes?since=yesterday", 422, "since"),
        ("/changes?size=1001", 422, "size"),
        ("/conflicts?kind=odd", 422, "kind"),
        ("/screening?page=0", 422, "page"),
        ("/nowhere", 404, "Not Found"),
    ],
)
def test_a_mistake_is_explained_as_a_page_and_as_json(site, path, status, said):
    as_page, as_json = site.get(path), site.get(f"/api{path}")
    assert (as_page.status_code, as_json.status_code) == (status, status)
    assert said in as_page.text.partition("<main>")[2]
    assert said in as_json.json()["detail"]


@pytest.mark.parametrize(
    "path",
    [
        *("/search", "/search?q=%00", "/search?q=%27%25", "/search?q=" + "9" * 200),
        *("/screening?on=0001-01-01", "/screening?on=9999-12-31", "/notebook?tag=+"),
        *("/changes?page=1000000000&size=1000", "/api/feed?after=" + "9" * 30),
        *("/sources/%00", "/vessels/%00"),
    ],
)
def test_odd_input_is_no_server_error(site, path):
    assert site.get(path).status_code < 500


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8765", 200),
        ("[::1]:8765", 200),
        ("Vessels.test", 200),
        ("other.test", 400),
        ("localhost.other.test", 400),
        ("", 400),
    ],
)
def test_only_known_host_names_are_answered(site, host, status):
    for path in ("/", "/api/notebook", "/static/ebisu.css"):
        assert site.get(path, headers={"Host": host}).status_code == status


def test_nothing_can_be_written(site):
    for method in ("POST", "PUT", "PATCH", "DELETE"):
        assert {site.request(method, path).status_code for path in (*PAGES, *routes(site))} == {405}


def test_an_empty_project_has_pages_and_an_import_or_rollback_shows_at_once(project):
    project.cli("init")

    def conflicts():
        return site.get("/api/conflicts").json()["total"]

    with serving(project) as site:
        assert "Nothing has been imported yet" in site.get("/").text
        for path in (*PAGES, *routes(site)):
            assert site.get(path).status_code == (404 if "/vessels/" in path else 200), path
        project.load(fleet(2), "2025-01-01")
        project.load(fleet(2), "2025-01-01", source="b")
        assert conflicts() == 0
        project.load([*edit(fleet(2), "ALFA", Flag="PAN"), vessel(2)], "2025-02-01")
        assert conflicts() == 1
        project.cli("rollback", "--source", "a")
        assert conflicts() == 0


def test_a_ruling_shows_at_once(lite):
    lite.configure({"a": TABLE, "b": TABLE | {"category": "BADDIE"}})
    lite.load(fleet(1), "2025-01-01")
    lite.load([vessel(1, IMO="")], "2025-01-01", source="b")
    with serving(lite) as site:
        assert site.get("/api/screening").json()["total"] == 0
        lite.cli("link", *(one["vessel_id"] for one in lite.vessels()), "--reason", "A photograph")
        assert site.get("/api/screening").json()["total"] == 1
        assert "A photograph" in site.get(f"/vessels/{imo(0)}").text


def test_the_manuals_commands_serve_and_ask(waters_on_sqlite):
    _, _, *options = example("docs/web.md", "--allow-host vessels").split()
    [url] = re.findall(r"http://[^']+", example("docs/web.md", "curl"))
    assert example("docs/web.md", "ebisu serve\n").split() == ["ebisu", "serve"]
    assert f"default: {httpx.URL(url).port}" in waters_on_sqlite.cli("serve", "--help").stdout
    with serving(waters_on_sqlite, *options) as site:
        answer = site.get(httpx.URL(url).raw_path.decode(), headers={"Host": options[-1]})
    assert min(change["risk_score"] for change in answer.json()["items"]) >= 0.5


def test_a_port_in_use_is_named(lite):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in lite.cli("serve", "--port", port, exit_code=1).stderr
