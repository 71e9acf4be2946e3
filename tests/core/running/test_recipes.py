"""The manual's recipes for running unattended, tried as printed but for their paths and servers."""

import json
import os
import shlex
import shutil
import sysconfig
from configparser import ConfigParser
from datetime import UTC, datetime
from pathlib import Path
from subprocess import Popen

import pytest
from cronsim import CronSim

from support import TABLE, Project, edit, fleet, imo, postgres
from support.manual import example, shell
from support.unattended import drop, eventually
from support.web import serving

SCRIPTS = sysconfig.get_path("scripts")


@pytest.fixture(autouse=True)
def _ebisu_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", SCRIPTS, prepend=os.pathsep)


@pytest.fixture
def deployed(tmp_path):
    """A project away from the working folder, whose source nafo is due and has a file waiting."""
    project = Project(tmp_path / "state")
    project.configure({"nafo": TABLE | {"schedule": "0 6 1 1 *"}})
    drop(project, "nafo", fleet(), "2025-01-01")
    return project


def moved(recipe, project):
    recipe = recipe.replace("/opt/ebisu/.venv/bin", SCRIPTS)
    return recipe.replace("/var/lib/ebisu", str(project.folder))


def test_the_systemd_unit_runs_what_is_due_and_stops_cleanly(deployed):
    unit = ConfigParser()
    unit.read_string(moved(example("docs/operations.md", "[Service]"), deployed))
    with Popen(shlex.split(unit["Service"]["ExecStart"])) as service:
        try:
            eventually(lambda: service.poll() is not None or deployed.vessels())
        finally:
            service.terminate()
    assert (service.returncode, len(deployed.vessels())) == (0, 20)


def test_the_cron_line_prints_only_when_a_source_ran(deployed):
    *times, command = moved(example("docs/operations.md", "```cron"), deployed).split(maxsplit=5)
    assert next(CronSim(" ".join(times), datetime(2025, 1, 1, tzinfo=UTC))).minute == 5
    assert "imported" in shell(command)
    assert shell(command) == ""


def test_an_orchestrators_task_gets_json(deployed):
    [result] = json.loads(shell(moved(example("docs/operations.md", "nafo --json"), deployed)))
    assert result["new"] == 20


def test_the_prometheus_recipe_works_in_the_collectors_folder(deployed):
    deployed.cli("run-all")
    shell(moved(example("docs/operations.md", "--prometheus"), deployed))
    assert 'ebisu_source_vessels{source="nafo"} 20' in Path("ebisu.prom").read_text()


def test_the_python_task_counts_high_risks_and_fails_on_a_refusal(lite):
    task = {}
    exec(example("docs/python.md", "def import_source"), task)
    drop(lite, "a", fleet(), "2025-01-01")
    drop(lite, "a", edit(fleet(), "ALFA", Name="ZULU", Flag="PAN"), "2025-02-01")
    assert task["import_source"]("a") == 1
    drop(lite, "a", "<html>Sign in</html>", "2025-03-01")
    with pytest.raises(RuntimeError, match="refused"):
        task["import_source"]("a")


def test_the_digest_reads_as_the_manual_shows(lite):
    with serving() as site:
        sources = {"nafo": TABLE, "iotc": TABLE | {"url": f"{site.url}/list.csv"}}
        lite.configure(sources, alerts={"urls": site.hook()})
        lite.load(fleet(), "2025-01-01", source="nafo")
        drop(lite, "nafo", edit(fleet(), "ALFA", Name="ZULU", Flag="PAN"), "2025-02-01")
        lite.cli("run-all", exit_code=1)
    [alert] = site.posted()
    shown = example("docs/alerts.md", "needs attention").replace("1000007", imo(0))
    assert f"{alert['title']}\n\n{alert['message']}\n" == shown.replace(
        "https://registry.example", site.url
    )


def test_a_backup_restores_each_database(lite, postgres_server, tmp_path, monkeypatch):
    if not shutil.which("sqlite3"):
        pytest.skip("sqlite3 is not installed")
    monkeypatch.setenv("PATH", str(postgres.programs()), prepend=os.pathsep)

    def follow(recipe, url):
        shell(
            "set -e\n" + recipe.replace("dump ebisu", f"dump {url}").replace("=ebisu ", f"={url} ")
        )

    with postgres_server.database() as first, postgres_server.database() as second:
        original, restored = Project(tmp_path / "1", first), Project(tmp_path / "2", second)
        for project in (lite, original):
            project.load(fleet(), "2025-01-01")
        before = lite.vessels(), original.vessels()
        follow(example("docs/operations.md", "pg_dump"), shlex.quote(first))
        lite.load(fleet(21), "2025-02-01")
        follow(example("docs/operations.md", "pg_restore"), shlex.quote(second))
        assert (lite.vessels(), restored.vessels()) == before
        restored.cli("verify")
