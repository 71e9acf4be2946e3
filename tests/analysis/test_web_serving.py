"""The web view while its project changes, or fails, under it."""

import re
import socket
from datetime import date, timedelta

from sqlalchemy import event

from ebisu_analysis import change_pages
from ebisu_core import Ebisu
from support import TABLE, Project, edit, fleet, imo, vessel
from support.browsing import PAGES, links, served, shown


def test_an_empty_project_has_pages_and_an_import_or_rollback_shows_at_once(project):
    project.cli("init")

    def conflicts():
        return site.get("/api/conflicts").json()["total"]

    with served(project) as site:
        assert "Nothing has been imported yet" in site.get("/").text
        for path in (*PAGES, *site.get("/api/openapi.json").json()["paths"]):
            needs_more = re.match("(/api)?/vessels/|/sources/a/(?!runs)|/api/owner$", path)
            assert site.get(path).status_code // 100 == (4 if needs_more else 2), path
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
    with served(lite) as site:
        assert site.get("/api/screening").json()["total"] == 0
        lite.cli("link", *(one["vessel_id"] for one in lite.vessels()), "--reason", "A photograph")
        assert site.get("/api/screening").json()["total"] == 1
        assert "A photograph" in site.get(f"/vessels/{imo(0)}").text


def test_a_port_in_use_is_named(lite):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in lite.cli("serve", "--port", port, exit_code=1).stderr


def test_pages_show_the_old_version_until_an_import_commits(project):
    project.load(fleet(2), "2025-01-01")
    file = project.write(edit(fleet(2), "ALFA", Name="ZULU"), "a_2025-02-01.csv")
    seen = []

    def note(connection, cursor, statement, *_):
        connection.info["has_imported"] = "INTO run_attempts" in statement

    def look(connection):
        if connection.info.pop("has_imported", False):
            seen.append(state())

    def state():
        assert {site.get(path).status_code for path in ("/", "/sources/a", "/screening")} == {200}
        changes = site.get("/api/changes").json()["total"]
        return site.get(f"/api/vessels/{imo(0)}").json()["name"], changes

    with served(project) as site, Ebisu(project.config) as ebisu:
        event.listen(ebisu.database.engine, "after_cursor_execute", note)
        event.listen(ebisu.database.engine, "commit", look)
        ebisu.run("a", file)
        assert (seen, state()) == ([("ALFA", 0)], ("ZULU", 1))


def test_a_database_that_fails_is_explained_and_serving_resumes(tmp_path, postgres_server):
    with postgres_server.database() as url:
        project, name = Project(tmp_path, url), re.search(r"test_\d+", url)[0]
        project.load(fleet(2), "2025-01-01")
        with served(project) as site:
            postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            postgres_server.execute(
                f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                f"WHERE datname = '{name}'"
            )
            page, answer = site.get("/"), site.get("/api/sources")
            edited = site.post("/notes", data={"about": imo(0), "text": "Lost"})
            assert {page.status_code, answer.status_code, edited.status_code} == {503}
            assert "The database cannot answer" in shown(page)
            assert name in answer.json()["detail"]
            postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            assert "ALFA" in shown(site.get(f"/vessels/{imo(0)}"))


def test_an_edit_of_the_settings_is_followed_and_a_mistake_in_it_is_shown(lite):
    lite.cli("init")
    with served(lite) as site:
        lite.configure({"late": TABLE})
        lite.load(fleet(2), "2025-01-01", source="late")
        assert "late RFMO ok" in shown(site.get("/sources"))
        lite.configure({"late": TABLE | {"enabld": False}})
        page = shown(site.get("/sources"))
        assert "late RFMO ok" in page
        assert "enabld" in page


def test_a_sources_page_leads_to_its_problems_runs_notices_and_rollbacks(project):
    rows = edit(fleet(20), "ALFA", IMO="1234568", Length="long")
    project.load(rows, "2025-01-01")
    project.load([row | {"Colour": "red"} for row in rows], "2025-02-01")
    project.load(project.write([*rows, vessel(20)], "mistake.csv"), "2025-03-01")
    project.cli("rollback", "--source", "a")
    refusal = project.load("Nothing,Useful\n1,2\n", "2025-04-01")["message"]
    with served(project) as site:
        page = site.get("/sources/a")
        assert "new columns: 'Colour'" in shown(page)
        assert re.search(r"Rollbacks.* UTC 3 2025-03-01 mistake.csv", shown(page))
        assert " ".join(refusal.split()) in shown(site.get("/sources/a/runs"))
        [(href, number), _] = (link for link in links(page) if "/problems" in link[0])
        problems = shown(site.get(href))
    assert problems.startswith(f"{number} problem row ")
    assert re.search("ALFA imo 1234568 .* length m long", problems)


def test_a_list_of_other_things_is_not_shown_as_vessels(project):
    columns = {"number": "No", "name": "Name"}
    firms = {"plugin": "table", "category": "BADDIE", "entity": "company", "columns": columns}
    project.configure({"a": TABLE, "firms": firms | {"key": "number"}})
    project.load([vessel(0, Owner="Dark Tankers Ltd"), vessel(1)], "2025-01-01")
    project.load("No,Name\n1,Dark Tankers LLC\n", "2025-01-01", source="firms")
    project.load("No,Name\n1,Dark Tankers LLC\n2,Night Oil\n", "2025-02-01", source="firms")
    with served(project) as site:
        overview = shown(site.get("/"))
        assert "Vessels2in 1 source" in overview
        assert "no IUU or sanctions list imported" in overview
        assert "2 companies" in overview
        assert shown(site.get("/changes")).startswith("Changes 0 changes")
        for path in ("/changes?source=firms", "/sources/firms/vessels"):
            assert "Night Oil" in shown(page := site.get(path))
            assert "/vessels/" not in page.text
        assert all(site.get(href).is_success for href, _ in links(site.get("/sources/firms")))
        for path in ("/owners", "/owner?name=dark+tankers", f"/vessels/{imo(0)}"):
            assert "firms: Dark Tankers LLC listed" in shown(site.get(path))
        listed = site.post("/list", files={"file": ("mine.csv", f"IMO\n{imo(0)}\n")})
        assert "firms: Dark Tankers LLC listed" in shown(listed)


def test_a_licence_whose_status_cannot_be_read_is_not_shown_as_running(lite):
    lite.configure({"a": TABLE | {"columns": TABLE["columns"] | {"status": "Status"}}})
    rows = [row | {"Status": "active", "To": ""} for row in fleet(20)]
    lite.load(edit(rows, "ALFA", Status="in abeyance?"), "2025-01-01")
    with served(lite) as site:
        assert "2024-01-15 not in force" in shown(site.get(f"/vessels/{imo(0)}"))
        assert "2024-01-15 running" in shown(site.get(f"/vessels/{imo(1)}"))


def test_the_chart_drops_no_period_however_many_there_are(lite):
    with Ebisu(lite.config) as ebisu:
        for month in range(33):
            day = date(2020, 1, 15) + timedelta(31 * month)
            ebisu.run(
                "a", lite.write([vessel(0, Owner=f"Owner {month}")], f"a_{day}.csv"), force=True
            )
        with ebisu.database.reading() as connection:
            periods = change_pages.over_time(connection)
    assert [period["period"] for period in periods] == ["2020", "2021", "2022"]
    assert sum(period["updated"] for period in periods) == 32
