"""Notes, tags, watches and rulings, sent as the pages' forms send them."""

from datetime import UTC, datetime

import pytest

from support import Project, imo, vessel
from support.browsing import served, shown

FORMS = (
    *("/notes", "/notes/1/remove", "/tags", "/tags/remove", "/watches", "/watches/remove"),
    *("/party-watches", "/party-watches/remove", "/rulings", "/rulings/1/remove"),
)
NOTE = {"about": imo(0), "text": "Seen in Vigo"}


def fill(project):
    project.load([vessel(0)], "2025-01-01")
    project.load([vessel(0, IMO="", Name="OTHER NAME")], "2025-01-01", source="b")
    return project


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(fill(Project(tmp_path_factory.mktemp("edits")))) as client:
        yield client


def test_what_is_written_is_dated_and_can_be_taken_back(project):
    start = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    about = {"about": imo(0)}
    with served(fill(project)) as site:
        site.post("/notes", data=about | {"text": "One\r\nTwo"})
        site.post("/tags", data=about | {"tag": "Port  Call"})
        site.post("/party-watches", data={"name": "Shell Co", "reason": "A front"})
        page = site.post("/watches", data=about | {"reason": "A tip"})
        assert "UTC watched A tip" in shown(page)
        assert "UTC Shell Co A front" in shown(site.get("/notebook"))
        [hull] = project.json("note")
        [note] = hull["notes"]
        assert (note["text"], hull["tags"]) == ("One\nTwo", ["port call"])
        assert min(note["created_at"], hull["watched_at"]) >= start

        site.post(f"/notes/{note['note_id']}/remove", data=about)
        site.post("/tags/remove", data=about | {"tag": "port call"})
        site.post("/watches/remove", data=about)
        site.post("/party-watches/remove", data={"name": "Shell Co"})
        assert site.get("/api/notebook").json()["items"] == project.json("watch", "--owner") == []


def test_not_the_same_takes_a_pair_off_the_queue_until_it_is_taken_back(project):
    sides = [one["vessel_id"] for one in fill(project).vessels()]
    with served(project) as site:
        assert "1 pair that" in shown(site.get("/review"))
        page = shown(site.post("/rulings?source=b", data={"sides": sides, "is_same": "false"}))
        assert "0 pairs in b" in page
        assert "UTC {} is not {}".format(*sides) in page
        assert "now two hulls" in shown(site.get("/review?one={}&other={}".format(*sides)))
        assert "0 rulings" in shown(site.post("/rulings/1/remove"))
        assert "1 pair that" in shown(site.get("/review"))


def test_a_watched_number_that_no_list_has_has_a_page(site):
    page = site.post("/watches", data={"about": f"IMO {imo(77)}", "reason": "Being built"})
    assert (page.status_code, page.url.path) == (200, f"/vessels/{imo(77)}")
    assert "No list has" in shown(page)
    assert "Being built" in shown(page)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": ""}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://other.test", "Host": "other.test"}, 400),
    ],
)
def test_a_form_from_another_site_is_refused(site, headers, status):
    statuses = {site.post(path, data=NOTE, headers=headers).status_code for path in FORMS}
    assert statuses == {status}
    assert "Vigo" not in site.get("/notebook").text


@pytest.mark.parametrize(
    ("path", "form", "said"),
    [
        ("/notes", NOTE | {"text": "x" * 10_001}, "at most 10000 characters"),
        ("/notes", NOTE | {"text": "a\0b"}, "“text”"),
        ("/notes", NOTE | {"about": "NOBODY"}, "no vessel matches"),
        ("/tags", {"about": imo(0), "tag": " "}, "cannot be empty"),
        ("/notes/99/remove", NOTE, "no note 99"),
        ("/party-watches", {"name": "Unknown"}, "names no party"),
        ("/rulings", {"sides": [imo(0), "5000000000"], "is_same": "true"}, "no vessel 5000000000"),
    ],
)
def test_a_mistake_in_a_form_is_explained(site, path, form, said):
    page = site.post(path, data=form)
    assert page.is_client_error
    assert said in shown(page)


@pytest.mark.parametrize("options", [["--allow-host", "vessels.test"], ["--no-edit"]])
def test_a_shared_server_has_no_forms_and_takes_no_edits(lite, options):
    with served(fill(lite), *options) as site:
        assert {site.post(path, data=NOTE).status_code for path in FORMS} == {403}
        for path in (f"/vessels/{imo(0)}", "/review", "/notebook", "/owner?name=shell"):
            assert 'method="post"' not in site.get(path).text


def test_the_option_allows_edits_behind_a_proxy(lite):
    behind = {"Host": "vessels.test", "Origin": "https://vessels.test"}
    with served(fill(lite), "--allow-host", "vessels.test", "--edit") as site:
        assert "Seen in Vigo" in shown(site.post("/notes", data=NOTE, headers=behind))
