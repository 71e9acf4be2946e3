"""The pages and the API of a real `ebisu serve`, asked by an HTTP client."""

import csv
import re

import httpx
import pytest

from support import ROOT, imo
from support.browsing import PAGES, links, served, sheets, shown
from support.manual import example

pytest_plugins = ["support.waters"]


@pytest.fixture(scope="module")
def site(waters):
    with served(waters, "--allow-host", "vessels.test") as client:
        yield client


def routes(site):
    return list(site.get("/api/openapi.json").json()["paths"])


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
    candidates = waters.json("vessel", "golf")["candidates"]
    assert ask("search?q=golf")["items"] == [hull | {"listed": "not listed"} for hull in candidates]
    assert ask("owner?name=shell+co") == waters.json("owner", "shell co")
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
        answer = site.get(route.format(reference=imo(0)), params={"name": "Shell Co"})
        stated = site.get("/api/openapi.json").json()["paths"][route]["get"]["responses"]["200"]
        assert [answer.raise_for_status().headers["content-type"].partition(";")[0]] == list(
            stated["content"]
        )


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        (f"/vessels/{imo(999)}", 404, "No list has"),
        ("/changes?source=iuv", 400, "Did you mean"),
        ("/changes?since=yesterday", 422, "“since” has to be a date like 2025-08-26"),
        ("/changes?size=1001", 422, "1000 or less"),
        ("/conflicts?kind=odd", 422, "kind"),
        ("/screening?page=0", 422, "page"),
        ("/nowhere", 404, "There is nothing at"),
    ],
)
def test_a_mistake_is_explained_as_a_page_and_as_json(site, path, status, said):
    as_page, as_json = site.get(path), site.get(f"/api{path}")
    assert (as_page.status_code, as_json.status_code) == (status, status)
    assert said in shown(as_page)
    assert said in as_json.json()["detail"]


@pytest.mark.parametrize(
    "path",
    [
        *("/search", "/search?q=%00", "/search?q=%27%25", "/search?q=" + "9" * 200),
        *("/screening?on=0001-01-01", "/screening?on=9999-12-31", "/notebook?tag=+"),
        *("/changes?page=1000000000&size=1000", "/api/feed?after=" + "9" * 30),
        *(
            "/sources/%00",
            "/vessels/%00",
            "/vessels/a/b",
            "/vessels/" + "9" * 18,
            "/owner?name=%00",
        ),
        *("/review?one=1&other=2", "/review?one=1", "/confirmations?hull=1", "/changes?hull=0"),
        *("/sources/a/vessels?batch=999", "/sources/a/runs?page=1000000000&size=1000"),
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


def test_the_manuals_commands_serve_and_ask(waters_on_sqlite):
    _, _, *options = example("docs/web.md", "--allow-host vessels").split()
    [url] = re.findall(r"http://[^']+", example("docs/web.md", "curl"))
    assert example("docs/web.md", "ebisu serve\n").split() == ["ebisu", "serve"]
    assert f"default: {httpx.URL(url).port}" in waters_on_sqlite.cli("serve", "--help").stdout
    with served(waters_on_sqlite, *options) as site:
        answer = site.get(httpx.URL(url).raw_path.decode(), headers={"Host": options[-1]})
    assert min(change["risk_score"] for change in answer.json()["items"]) >= 0.5


def test_every_link_leads_somewhere(site):
    found = {href for path in PAGES for href, _ in links(site.get(path)) if href != "#main"}
    assert len(found) > len(PAGES)
    assert [href for href in found if href[0] != "/" or site.get(href).is_error] == []


def test_every_number_that_is_a_link_leads_to_as_many_rows(site):
    paths = ("/", "/sources", "/sources/a", "/sources/iuu", f"/vessels/{imo(1)}")
    numbers = {
        href: text
        for path in paths
        for href, text in links(site.get(path))
        if text.isdigit() and not href.startswith("/vessels/")
    }
    assert {httpx.URL(href).path for href in numbers} >= {
        *("/changes", "/confirmations", "/sources/a", "/sources/a/vessels", "/sources/a/agreement")
    }
    for href, number in numbers.items():
        heading = "batch" if re.fullmatch("/sources/[a-z]+", href) else "change|identit|vessel|hull"
        assert re.search(rf"(\d+) ({heading})", shown(site.get(href)))[1] == number, href


def test_openapi_states_the_keys_of_each_answer(site):
    document = site.get("/api/openapi.json").json()
    shapes = document["components"]["schemas"]
    hull = site.get(f"/api/vessels/{imo(2)}").json()
    assert set(shapes["Dossier"]["required"]) == set(hull)
    assert set(shapes["Member"]["required"]) == set(hull["entries"][0])
    assert set(shapes["HitPage"]["required"]) == set(site.get("/api/screening").json())
    assert set(shapes["Period"]["required"]) == {"from", "to"}


def test_screening_counts_filters_and_downloads_those_in_force_on_both_sides(site):
    assert "3 hulls listed and in force on another list, of 5" in shown(site.get("/screening"))
    page = site.get("/screening?in_force=true&on=2025-07-01")
    downloads = {text: site.get(href) for href, text in links(page) if href.startswith("/api/")}
    lines = list(csv.DictReader(downloads["CSV"].text.splitlines()))
    assert {line["imo"] for line in lines} == {imo(2), imo(17), imo(18)}
    assert {line["checked_for"] for line in lines} == {"2025-07-01"}
    assert len(sheets(downloads["Excel"].content)[0]) == 1 + len(lines)


def test_a_download_of_no_hits_still_states_the_day_and_the_caveats(site):
    content = site.get("/api/screening.xlsx?in_force=true&on=2020-01-01").content
    answers, checked = sheets(content)
    assert len(answers) == 1
    assert "is as old as 2020-01-01" in dict(checked)["checked_caveats"]


@pytest.mark.parametrize(
    ("query", "number", "verdict"),
    [
        ("Lone Owner 2", 2, "listed"),
        ("delta", 3, "formerly listed"),
        ("Example Fishing", 11, "unconfirmed lead"),
    ],
)
def test_search_gives_each_hulls_verdict_whatever_it_was_found_by(site, query, number, verdict):
    found = site.get("/api/search", params={"q": query}).json()["items"]
    assert {hull["hull_id"]: hull["listed"] for hull in found}[imo(number)] == verdict


def test_the_search_page_shows_each_verdict(site):
    assert f"{imo(11)} EA011 unconfirmed lead" in shown(site.get("/search?q=Example+Fishing"))


def test_a_period_is_labelled_by_its_own_dates(site):
    assert "2024-01-15 2024-12-31 ended list of" in shown(site.get(f"/vessels/{imo(4)}"))
    assert "2024-01-15 running list of" in shown(site.get(f"/vessels/{imo(4)}"))
    assert "2025-12-31 ended unless renewed" in shown(site.get(f"/vessels/{imo(2)}"))


def test_nothing_is_said_only_in_a_tooltip(site):
    for path in PAGES:
        assert not re.search(' title="|<title>', site.get(path).text.partition("<body>")[2]), path


@pytest.mark.parametrize("given", [f"IMO{imo(0)}", f"imo {imo(0)}", "old alfa", "F/V Alfa"])
def test_a_hulls_address_takes_what_the_search_box_takes(site, given):
    assert site.get(f"/vessels/{given}").url.path == f"/vessels/{imo(0)}"


def test_a_mistyped_filter_comes_back_in_a_form(site):
    page = site.get("/changes?source=a&since=20255-01-01").text
    assert re.findall(r'<input name="(\w+)" value="(.*?)"', page) == [
        ("source", "a"),
        ("since", "20255-01-01"),
    ]


def test_a_page_past_the_end_leads_to_the_last(site):
    assert "Page 2 of 2" in shown(site.get("/changes?source=iuu&size=3&page=999"))
