import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
import xlsxwriter

from ebisu_core import ConfigError, Ebisu
from support import HEADERS, TABLE, edit, fleet
from support.unattended import drop, plugin


def script(project, code):
    """What a script prints. It has no `__main__` guard, as an orchestrator's task has none."""
    path = project.write(textwrap.dedent(code), "site/task.py")
    ran = subprocess.run([sys.executable, path], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_a_source_is_run_judged_and_rolled_back(project):
    with Ebisu(project.config) as ebisu:
        ebisu.run("a", project.write(fleet()), as_of=date(2025, 1, 1))
        reflagged = project.write(edit(fleet(), "ALFA", Flag="PAN"))
        [result] = ebisu.run("a", reflagged, as_of=date(2025, 2, 1))
        assert (result.ok, result.updated, result.unchanged) == (True, 1, 19)
        assert (ebisu.verify("a"), ebisu.rebuild("a")) == ([], {})
        assert ebisu.rollback("a") == result.batch_id
        assert ebisu.status()[0]["data_date"] == "2025-01-01"


def test_a_bad_file_is_a_result_and_a_bad_argument_an_exception(lite):
    with Ebisu(lite.config) as ebisu:
        [result] = ebisu.run("a", lite.write(""))
        assert (result.ok, result.status) == (False, "refused")
        with pytest.raises(ConfigError, match="Did you mean 'a'"):
            ebisu.run("A")
        with pytest.raises(ConfigError, match="not a date"):
            ebisu.run("a", as_of="yesterday")


@pytest.mark.parametrize("given", ["2025-01-06", datetime(2025, 1, 6, 6, tzinfo=UTC)])
def test_a_data_date_may_be_text_or_have_a_time(lite, given):
    with Ebisu(lite.config) as ebisu:
        [result] = ebisu.run("a", lite.write(fleet()), as_of=given)
    assert (result.status, result.as_of) == ("imported", date(2025, 1, 6))


def test_threads_may_share_a_project_and_a_new_database(project):
    for name in "ab":
        drop(project, name, fleet(), "2025-01-01")
    with Ebisu(project.config) as ebisu, ThreadPoolExecutor() as threads:
        assert [result.new for [result] in threads.map(ebisu.run, "ab")] == [20, 20]


@pytest.mark.skipif(sys.platform == "win32", reason="it forks, as Celery and Airflow do")
def test_it_works_in_a_daemonic_process_that_has_threads_and_polars(lite):
    path = drop(lite, "a", "", "2025-01-01")
    path.unlink()
    # A workbook is read in a process of its own, which a daemonic one may be denied.
    with xlsxwriter.Workbook(path.with_suffix(".xlsx")) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([HEADERS, *(row.values() for row in fleet())]):
            sheet.write_row(number, 0, cells)
    code = """
        import multiprocessing
        from concurrent.futures import ThreadPoolExecutor
        from ebisu_core import Ebisu

        def task():
            import polars
            polars.DataFrame({"n": range(9999)}).group_by("n").len()
            with Ebisu("sources.yaml") as ebisu, ThreadPoolExecutor() as threads:
                print([result.new for result in threads.submit(ebisu.run_all).result()])

        print("once", flush=True)
        process = multiprocessing.get_context("fork").Process(target=task, daemon=True)
        process.start()
        process.join()
    """
    assert script(lite, code) == "once\n[20, 0, 0]\n"


@pytest.mark.parametrize(
    "host",
    [
        pytest.param("pass", id="plain"),
        pytest.param("del os.fork; worker._may_fork = lambda: False", id="without fork"),
        pytest.param("signal.signal(signal.SIGCHLD, signal.SIG_IGN)", id="reaping its children"),
    ],
)
def test_a_script_is_run_once_and_outlives_a_plugin_that_dies(lite, host):
    lite.configure({"a": plugin(lite, "dying", "os._exit(1)"), "b": TABLE})
    code = f"""
        import os, signal
        from ebisu_core import Ebisu
        from ebisu_core.running import worker

        {host}
        print("once")
        with Ebisu() as ebisu:
            print(*(result.status for result in ebisu.run_all()))
    """
    assert script(lite, code) == "once\nfailed skipped\n"


def test_a_database_in_memory_is_filled_in_this_process(lite):
    drop(lite, "a", fleet(), "2025-01-01")
    with Ebisu(lite.config, "sqlite:///:memory:") as ebisu:
        ebisu.run_all()
        assert [source["vessels"] for source in ebisu.status()] == [20, None, None]


def test_vessels_changes_and_confirmations_come_as_frames(project):
    project.load(fleet(3), "2025-01-01")
    project.load(edit(fleet(3), "ALFA", Flag="PAN"), "2025-02-01")
    project.load(fleet(2), "2025-02-01", source="b")
    with Ebisu(project.config) as ebisu:
        assert len(ebisu.vessels()) == 5
        assert ebisu.vessels("a")["flag"].to_list() == ["PAN", "ESP", "ESP"]
        assert ebisu.vessels("a", as_of="2025-01-31")["flag"].to_list() == ["ESP"] * 3
        assert ebisu.changes().select("name", "risk_score").rows() == [("ALFA", 0.3)]
        assert ebisu.changes("a", since="2025-02-02").columns == ebisu.changes().columns
        assert ebisu.changes(since="2025-02-02").is_empty()
        assert ebisu.confirmations()["vessel_name"].to_list() == ["BRAVO"]
        with pytest.raises(ConfigError, match="no source 'z'"):
            ebisu.vessels("z")
        with pytest.raises(ConfigError, match="since: 'May' is not a date"):
            ebisu.changes(since="May")
