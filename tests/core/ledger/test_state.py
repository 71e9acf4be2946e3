"""What `fetch` remembers moves with a commit, and with nothing else."""

import json

import pytest

from support import edit, fleet
from support.unattended import plugin
from support.web import reply, serving

# The "API" is a file of numbered rows. Each fetch gives those after the cursor, ten to a file.
CURSOR = """
    @hookimpl
    def fetch(source):
        rows = json.loads(Path("api.json").read_text())
        for start in range(source.state.get("after", 0), len(rows), 10):
            page = rows[start : start + 10]
            state = {"after": start + len(page)}
            yield File("page.json", json.dumps(page).encode(), state=state, is_delta=True)
"""


@pytest.fixture
def api(project, monkeypatch):
    monkeypatch.syspath_prepend(project.site)
    project.configure({"a": plugin(project, "cursor", CURSOR)})
    return lambda rows: project.write(json.dumps(rows), "api.json")


def run(project, *options, exit_code=0):
    results = project.json("run", "--source", "a", *options, exit_code=exit_code)
    return [
        result["new"] if result["status"] == "imported" else result["status"] for result in results
    ]


def test_each_run_goes_on_from_the_last_commit_and_a_dry_run_moves_nothing(project, api):
    api(fleet(15))
    assert len(run(project, "--dry-run")) == 2
    assert run(project) == [10, 5]
    assert run(project) == ["skipped"]
    api(fleet(18))
    assert run(project, "--dry-run") == run(project) == [3]


def test_a_refusal_stops_the_fetch_and_its_rows_are_asked_for_again(project, api):
    api([row | {"Id": None} if 10 <= n < 20 else row for n, row in enumerate(fleet(30))])
    assert run(project, exit_code=1) == [10, "refused"]
    api(fleet(30))
    assert run(project) == [10, 10]


def test_a_rollback_puts_the_state_back_before_the_withdrawn_file(project, api):
    api(fleet(30))
    run(project)
    project.cli("rollback", "--source", "a", "--batch", 2)
    api([row | {"Name": f"NEW {n}"} for n, row in enumerate(fleet(30))])
    assert run(project) == [10, 0]
    assert (len(project.vessels()), run(project)) == (30, ["skipped"])


def test_a_rollback_brings_the_same_changes_back_while_the_api_still_has_them(project, api):
    api(fleet(30))
    run(project)
    project.cli("rollback", "--source", "a", "--batch", 2)
    run(project)
    assert (len(project.vessels()), run(project)) == (30, ["skipped"])
    project.cli("verify")


# It yields the files that the test writes, and notes the state that it was given.
SCRIPTED = """
    from datetime import date
    from ebisu_core import Bundle

    def file(rows, day=None, **more):
        day = day and date.fromisoformat(day)
        if isinstance(rows, dict):
            parts = {name: File(f"{name}.json", file(each).data) for name, each in rows.items()}
            return Bundle(parts, day, is_delta=True, **more)
        return File("page.json", json.dumps(rows).encode(), data_date=day, is_delta=True, **more)

    @hookimpl
    def fetch(source):
        Path("state.json").write_text(json.dumps(source.state))
        return [file(**each) for each in json.loads(Path("files.json").read_text())]
"""


class Scripted:
    def __init__(self, project, **settings):
        self.project = project
        project.configure({"a": plugin(project, "scripted", SCRIPTED) | settings})

    def run(self, *files, exit_code=0):
        self.project.write(json.dumps(files), "files.json")
        return run(self.project, exit_code=exit_code)

    def state(self):
        self.run()
        return json.loads((self.project.folder / "state.json").read_text())


def test_the_state_of_a_last_page_does_not_pass_an_earlier_one_that_is_missing(lite):
    api = Scripted(lite)
    first, last = {"rows": fleet()[:10]}, {"rows": fleet()[10:], "state": {"after": 20}}
    assert api.run({"rows": [{"Id": None, "Name": "X"}]}, last, exit_code=1) == ["refused"]
    assert api.state() == {}
    assert (api.run(first, last), api.state()) == ([10, 10], {"after": 20})
    lite.cli("rollback", "--source", "a", "--batch", 1)
    assert api.state() == {}
    lite.cli("rollback", "--source", "a", "--undo")
    assert api.state() == {"after": 20}


def test_a_vessel_that_changes_and_changes_back_within_a_day_ends_as_it_began(lite):
    versions = [fleet(1), edit(fleet(1), "ALFA", Name="ZULU"), fleet(1)]
    api = Scripted(lite)
    api.run(*({"rows": v, "day": "2025-01-01", "state": {"n": n}} for n, v in enumerate(versions)))
    assert ([vessel["name"] for vessel in lite.vessels()], api.state()) == (["ALFA"], {"n": 2})


def test_the_state_moves_with_a_backfill_and_with_a_delta_that_is_empty(lite):
    api = Scripted(lite)
    api.run({"rows": fleet(), "day": "2025-02-01", "state": {"n": 1}})
    api.run({"rows": fleet(5), "day": "2025-01-01", "state": {"n": 2}})
    assert api.state() == {"n": 2}
    api.run({"rows": [], "state": {"n": 3}})
    assert (api.state(), len(lite.vessels())) == ({"n": 3}, 20)


def test_a_bundle_carries_a_state_and_can_be_a_delta(lite):
    api = Scripted(lite, parts={"north": "north*", "south": "south*"})
    for n in (0, 10):
        parts = {"north": fleet()[n : n + 5], "south": fleet()[n + 5 : n + 10]}
        assert api.run({"rows": parts, "state": {"after": n + 10}}) == [10]
    assert (api.state(), len(lite.vessels())) == ({"after": 20}, 20)


def test_a_download_that_is_not_modified_still_moves_the_state(lite):
    code = """
        @hookimpl
        def fetch(source):
            file = download(source, headers={"X-Runs": str(source.state.get("runs", 0))})
            file.state = {"runs": source.state.get("runs", 0) + 1}
            yield file
    """
    with serving() as site:
        url = site.serve("/list.csv", reply(fleet(), ETag='"1"'), reply(status=304))
        lite.configure({"a": plugin(lite, "counting", code) | {"url": url}})
        assert [run(lite) for _ in range(3)] == [[20], ["unchanged"], ["unchanged"]]
    assert [request.headers["X-Runs"] for request in site.requests] == ["0", "1", "2"]
