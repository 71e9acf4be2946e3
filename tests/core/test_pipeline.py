"""A file is read with no lock held, and stored in one transaction."""

import json
from pathlib import Path

import pytest

from ebisu_core import limits
from support import HEADERS, TABLE, as_csv, edit, fleet, imo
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


def test_a_file_of_many_chunks_is_stored_whole_and_in_order_and_can_be_built_on(project):
    rows = fleet(51_000)
    assert project.load(rows, "2025-01-01")["new"] == 51_000
    stored = project.sql("SELECT row_number, registry_id FROM vessel_history ORDER BY report_id")
    assert stored == [(place + 2, row["Id"]) for place, row in enumerate(rows)]

    # So many rows are indexed after they are inserted, and on PostgreSQL in a table of their own.
    assert project.load(edit(rows, "ALFA", IMO=imo(999_001)), "2025-02-01")["updated"] == 1
    project.sql("UPDATE report_fields SET flag = 'TGO' WHERE name = 'BRAVO'")
    assert project.json("rebuild", "--source", "a")
    found = project.sql("SELECT name, flag FROM report_fields WHERE name_key = 'BRAVO'")
    assert found == [("BRAVO", "ESP")]
    assert project.sql("SELECT count(*) FROM hull_members") == [(51_001,)]


def test_a_table_of_the_greatest_width_keeps_every_cell_and_rebuilds(lite):
    idle = dict.fromkeys((f"Remark {n}" for n in range(limits.COLUMNS - len(HEADERS))), "")
    rows = [row | idle | {f"Remark {40 * n}": f'é, "{n}"'} for n, row in enumerate(fleet())]
    assert lite.load(rows, "2025-01-01")["new"] == 20
    stored = lite.sql("SELECT raw_vessel_data FROM intelligence_reports ORDER BY report_id")
    assert [json.loads(cells) for (cells,) in stored] == [
        {header: cell or None for header, cell in row.items()} for row in rows
    ]
    lite.cli("verify")

    # Read row by row, and in another encoding, they are the same reports.
    resaved = as_csv(rows, lineterminator="\r").encode("cp1252")
    assert lite.load(resaved, "2025-02-01")["unchanged"] == 20
    assert lite.sql("SELECT count(*) FROM reports") == [(20,)]
