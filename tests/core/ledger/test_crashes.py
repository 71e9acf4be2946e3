"""Kills, full disks, dropped connections and rivals. The old version stands until a commit."""

import json
import resource
import time
from contextlib import contextmanager

import pytest

from support import TABLE, Project, edit, fleet, kills, without

A = fleet()
B = edit(without(A, "BRAVO"), "ALFA", Flag="TGO")
JAN, FEB = "2025-01-01", "2025-02-01"

# It stops inside the transaction, after the file and its reports have been written.
PAUSING = """
    import os, pathlib, time
    from sqlalchemy import Engine, event
    from ebisu_core import Declaration, Layout

    columns = {"imo": "IMO", "name": "Name", "flag": "Flag"}
    declaration = Declaration(category="RFMO", publisher="X", layouts=[Layout(columns)])

    def pause(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO source_files"):
            pathlib.Path("paused").touch()
            while pathlib.Path("hold").exists():
                time.sleep(0.02)

    if "PAUSE" in os.environ:
        event.listen(Engine, "after_cursor_execute", pause)
"""


@contextmanager
def paused_import(project):
    """A process that is halfway through importing B over A."""
    project.install("pausing", PAUSING)
    project.configure({"a": {"plugin": "pausing"}, "b": TABLE})
    project.load(A, JAN)
    hold = project.write("", "hold")
    process = project.spawn(
        "run", "--source", "a", "--file", project.write(B), "--as-of", FEB, env={"PAUSE": "1"}
    )
    try:
        while not (project.folder / "paused").exists():
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)
        yield process
    finally:
        hold.unlink(missing_ok=True)
        process.communicate()


def assert_old_version_stands_and_the_next_run_is_free(project):
    assert [batch["data_date"] for batch in project.json("batches")] == [JAN]
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(20,)]
    assert project.load(B, FEB)["updated"] == 1
    project.cli("verify")


def test_an_import_blocks_no_reader_and_shows_nothing_until_it_commits(project):
    with paused_import(project):
        assert project.json("status")["sources"][0]["data_date"] == JAN
        assert len(project.vessels()) == 20
        assert project.sql("SELECT count(*) FROM intelligence_change_log") == [(0,)]
    assert len(project.vessels()) == 19


def test_a_kill_inside_the_transaction_leaves_no_trace(project):
    with paused_import(project) as process:
        process.kill()
    assert_old_version_stands_and_the_next_run_is_free(project)


def test_kills_at_random_points_lose_and_duplicate_nothing(project):
    kills.trial(project, kills=4, rows=2000, seed=1)


def test_a_dropped_connection_fails_the_run_and_leaves_no_trace(lite, postgres_server):
    with postgres_server.database() as url:
        project = Project(lite.folder, url)
        with paused_import(project) as process:
            assert postgres_server.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE state = 'idle in transaction'"
            )
        assert process.returncode == 1
        assert "database" in project.json("status")["sources"][0]["last_message"]
        assert_old_version_stands_and_the_next_run_is_free(project)


def test_on_postgresql_one_source_does_not_wait_for_another(lite, postgres_server):
    with postgres_server.database() as url:
        project = Project(lite.folder, url)
        with paused_import(project):
            assert project.load(A, JAN, source="b")["status"] == "imported"


def test_a_full_disk_fails_a_sqlite_run_and_leaves_no_trace(lite):
    lite.load(A, JAN)
    room = (lite.folder / "ebisu.db").stat().st_size + 100_000
    process = lite.spawn(
        *("run", "--source", "a", "--file", lite.write(fleet(5000)), "--as-of", FEB),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    out, errors = process.communicate()
    assert (process.returncode, "failed" in out, "disk" in out) == (1, True, True), out
    assert "Traceback" not in errors
    assert_old_version_stands_and_the_next_run_is_free(lite)


def test_a_full_disk_fails_a_postgresql_run_and_leaves_no_trace(lite, postgres_server):
    with postgres_server.database() as url:
        project = Project(lite.folder, url)
        project.load(A, JAN)
        # The server's own error for a full disk, raised at the last write of an import.
        project.sql(
            """CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
            CREATE TRIGGER full_disk BEFORE INSERT ON vessel_changes EXECUTE FUNCTION full_disk()"""
        )
        result = project.load(B, FEB)
        assert (result["status"], "No space left" in result["message"]) == ("failed", True)
        project.sql("DROP FUNCTION full_disk CASCADE")
        assert_old_version_stands_and_the_next_run_is_free(project)


@pytest.mark.parametrize("sources", ["aaa", "abc"])
def test_runs_at_once_on_a_new_database_equal_a_serial_run(project, sources):
    for source in set(sources):
        for rows, day in ((A, JAN), (B, FEB)):
            project.write(rows, f"vessel_data/RFMO/{source.upper()}/raw/{day}.csv")
    processes = [project.spawn("run", "--source", source, "--json") for source in sources]
    results = [result for process in processes for result in json.loads(process.communicate()[0])]

    count = len(set(sources))
    assert [process.returncode for process in processes] == [0, 0, 0], results
    assert sum(result["status"] == "imported" for result in results) == 2 * count
    assert len(project.json("batches")) == 2 * count
    assert len({change["change_id"] for change in project.json("changes")}) == 2 * count
    confirmed = project.json("confirmations", "--min-count", 1)
    assert [identity["confirmation_count"] for identity in confirmed] == [count] * 19
    assert len(list(project.folder.glob("vessel_data/*/*/archive/*"))) == count
