"""A file is read with no lock held, and stored in one transaction."""

from pathlib import Path

import pytest

from support import TABLE, edit, fleet
from support.unattended import eventually, finish, plugin

PAUSED = """
    @hookimpl
    def {hook}():
        if "PAUSE" in os.environ:
            Path("paused").touch()
            while not Path("go on").exists():
                time.sleep(0.02)
"""


def paused_import(project, hook, rows, day):
    project.configure({"a": plugin(project, "slow", PAUSED.format(hook=hook)), "b": TABLE})
    command = ["run", "--source", "a", "--file", project.write(rows), "--as-of", day, "--json"]
    process = project.spawn(*command, env={"PAUSE": "1"})
    eventually(Path("paused").exists)
    return process


@pytest.mark.parametrize("hook", ["parse", "normalize"])
def test_a_slow_hook_holds_up_no_other_import_even_of_the_same_rows(project, hook):
    slow = paused_import(project, hook, edit(fleet(), "ALFA", Name="ZULU"), "2025-02-01")
    assert project.load(fleet(), "2025-01-01")["new"] == 20
    Path("go on").touch()

    [result] = finish(slow)
    assert (result["status"], result["updated"], result["unchanged"]) == ("imported", 1, 19)
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(21,)]
    project.cli("verify")


def test_a_file_of_several_parts_is_stored_whole_and_in_order(lite):
    rows = fleet(60_000)
    assert lite.load(rows, "2025-01-01")["new"] == 60_000
    stored = lite.sql("SELECT row_number, registry_id FROM vessel_history ORDER BY report_id")
    assert stored == [(place + 2, row["Id"]) for place, row in enumerate(rows)]
