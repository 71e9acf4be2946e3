"""What `fetch` remembers moves with a commit, and with nothing else."""

import json

import pytest

from support import fleet
from support.unattended import plugin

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
