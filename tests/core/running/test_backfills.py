"""Older files that are dropped together are replayed once, and judged as if one by one."""

import logging

from support import TABLE, edit, fleet
from support.unattended import drop

CHANGES = """SELECT as_of, name, change_type FROM intelligence_change_log
    WHERE source = :source ORDER BY 1, 2"""
SHOWN = ("status", "as_of", "rows", "new", "updated", "removed", "unchanged")


def version(month):
    return edit(fleet(40 + month), "ALFA", Owner=f"Owner {month}")


def both_ways(project, older):
    """The results of the older files: dropped together into a, and named in turn for b."""
    project.configure({"a": TABLE, "b": TABLE})
    for source in "ab":
        for month in (8, 9):
            project.load(version(month), f"2025-{month:02}-01", source=source)
    for month, rows in older.items():
        drop(project, "a", rows, f"2025-{month:02}-01")
    together = project.json("run", "--source", "a", exit_code=None)
    in_turn = [project.load(rows, f"2025-{m:02}-01", source="b") for m, rows in older.items()]
    assert [[r[key] for key in SHOWN] for r in together] == [
        [r[key] for key in SHOWN] for r in in_turn
    ]
    assert project.sql(CHANGES, source="a") == project.sql(CHANGES, source="b") != []
    project.cli("verify")
    return [result["status"] for result in together]


def test_they_give_the_results_and_the_history_of_imports_in_turn(project):
    reordered = [dict(reversed(row.items())) for row in version(4)]
    older = {1: version(1), 2: version(1), 3: version(3), 4: reordered, 5: version(3)}
    assert both_ways(project, older) == ["imported", "unchanged", *["imported"] * 3]
    assert len(list(project.folder.glob("vessel_data/*/A/archive/*"))) == 5


def test_a_bad_file_among_them_costs_only_itself(project):
    older = {month: version(month) for month in range(1, 7)} | {2: version(2)[:15], 5: ""}
    refused = [status == "refused" for status in both_ways(project, older)]
    assert refused == [False, True, False, False, True, False]
    assert len(list(project.folder.glob("vessel_data/*/A/raw/*"))) == 2


def test_two_files_that_are_cut_off_alike_do_not_vouch_for_each_other(lite):
    older = {1: version(1)[:12], 2: version(2)[:12], 3: version(3)}
    assert both_ways(lite, older) == ["refused", "refused", "imported"]


def test_each_version_is_compared_once(lite, caplog):
    for month in range(7, 13):
        lite.load(version(month), f"2025-{month:02}-01")
    for month in range(1, 7):
        drop(lite, "a", version(month), f"2025-{month:02}-01")
    with caplog.at_level(logging.INFO, "ebisu"):
        lite.cli("run", "--source", "a")
    assert caplog.text.count("comparing the version") == 12
