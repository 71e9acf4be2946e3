"""The guide's list-plus-detail plugin, taken from its page and run against such an API."""

import json

import pytest

from support.manual import example
from support.unattended import eventually
from support.web import reply, serving


class Registry:
    def __init__(self, site):
        self.site, self.changes, self.names = site, [], {}
        site.serve("/v1/changes", self.list)

    def list(self, request):
        return reply(json.dumps(self.changes[int(request.query["after"]) :][:20]))

    def put(self, vessel, name):
        """A name of None deletes it."""
        self.changes.append({"number": len(self.changes) + 1, "id": vessel, "deleted": not name})
        self.names[vessel] = name
        self.answer(vessel)

    def answer(self, vessel, instead=None):
        name = self.names[vessel]
        usual = reply(json.dumps({"id": vessel, "name": name, "flag": "NOR"}), 200 if name else 404)
        self.site.serve(f"/v1/vessels/{vessel}", instead or usual)

    def asked(self):
        """The vessels whose details were asked for since the last call."""
        paths = [request.path for request in self.site.requests]
        self.site.requests.clear()
        return [int(path.rpartition("/")[2]) for path in paths if "vessels" in path]

    def is_mirrored_in(self, project):
        listed = {int(vessel["registry_id"]): vessel["name"] for vessel in project.vessels()}
        return listed == {vessel: name for vessel, name in self.names.items() if name}


@pytest.fixture
def registry(project):
    with serving() as site:
        project.install("incremental", example("docs/plugins/fetching.md", "is_delta=True"))
        quick = {"url": f"{site.url}/v1/", "download": {"retries": 0, "rate": 1000}}
        project.configure({"a": {"plugin": "incremental"} | quick})
        registry = Registry(site)
        for vessel in range(1, 61):
            registry.put(vessel, f"BOAT {vessel}")
        yield registry


def run(project, *options, exit_code=0):
    results = project.json("run", "--source", "a", *options, exit_code=exit_code)
    return [result["status"] for result in results]


def test_a_run_that_is_killed_resumes_after_its_last_batch_with_nothing_lost(project, registry):
    assert run(project, "--dry-run") == ["imported"] * 3
    registry.asked()
    registry.answer(35, registry.site.stall)
    process = project.spawn("run", "--source", "a")
    eventually(lambda: any(r.path == "/v1/vessels/35" for r in registry.site.requests))
    process.kill()
    process.communicate()
    assert (len(project.vessels()), registry.asked()) == (20, [*range(1, 36)])

    registry.answer(35)
    assert run(project) == ["imported"] * 2
    assert registry.asked() == [*range(21, 61)]
    assert registry.is_mirrored_in(project)
    assert (run(project), registry.asked()) == (["skipped"], [])
    project.cli("verify")


def test_a_failed_page_wastes_no_other_removes_nothing_and_is_asked_for_again(project, registry):
    registry.answer(7, reply("The database is busy", status=500))
    *batches, fault = project.json("run", "--source", "a", exit_code=1)
    assert [batch["new"] for batch in batches] == [19, 20, 20]
    assert "500 Internal Server Error: The database is busy" in fault["message"]

    registry.answer(7)
    registry.put(8, "RENAMED")
    registry.answer(8, reply(status=404))
    assert run(project, exit_code=1) == ["imported", "failed"]
    assert len(project.vessels()) == 60

    registry.answer(8)
    registry.asked()
    assert (run(project), registry.asked()) == (["imported"], [8])
    assert registry.is_mirrored_in(project)
    project.cli("status", "--check")


def test_a_deletion_is_a_removal_and_a_rollback_fetches_it_again(project, registry):
    run(project)
    registry.put(5, "SOON GONE")
    registry.put(5, None)
    run(project)
    logged = [(change["change_type"], change["name"]) for change in project.json("changes")]
    assert [entry for entry in logged if entry[0] != "NEW"] == [("REMOVED", "BOAT 5")]
    project.cli("rollback", "--source", "a")
    assert len(project.vessels()) == 60
    run(project)
    assert registry.is_mirrored_in(project)
