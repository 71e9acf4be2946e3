"""The raw, archive and cleaned folders."""

import csv
import os
import sys

from support import TABLE, edit, fleet
from support.manual import shell

A = fleet()
B = edit(A, "ALFA", Flag="TGO")
FOLDER = "vessel_data/RFMO/A"


def names(project, folder):
    return sorted(path.name for path in (project.folder / FOLDER / folder).iterdir())


def run(project, exit_code=0):
    results = project.json("run", "--source", "a", exit_code=exit_code)
    return [(result["file"], result["status"]) for result in results]


def test_an_empty_inbox_says_where_to_get_the_file_and_where_to_put_it(lite):
    lite.configure({"nafo": {"plugin": "rfmo_nafo"}})
    said = lite.cli("run", "--source", "nafo").stdout
    inbox = lite.folder / "vessel_data/RFMO/NAFO/raw"
    assert "https://www.nafo.int" in said
    assert str(inbox) in said
    assert inbox.is_dir()


def test_files_go_in_oldest_first_and_superseded_ones_are_archived(project):
    project.write(B, f"{FOLDER}/raw/a_2025-02-01.csv")
    project.write(A, f"{FOLDER}/raw/z_2025-01-01.csv")
    project.write("half a download", f"{FOLDER}/raw/a_2025-03-01.csv.part")
    assert run(project) == [("z_2025-01-01.csv", "imported"), ("a_2025-02-01.csv", "imported")]
    assert names(project, "archive") == ["z_2025-01-01.csv"]
    assert run(project) == [("a_2025-02-01.csv", "unchanged")]


def test_a_refused_file_stays_and_blocks_no_other(lite):
    lite.write(b"", f"{FOLDER}/raw/A_2025-01-01.csv")
    lite.write(A, f"{FOLDER}/raw/A_2025-02-01.csv")
    assert [status for _, status in run(lite, exit_code=1)] == ["refused", "imported"]
    assert names(lite, "raw") == ["A_2025-01-01.csv", "A_2025-02-01.csv"]


def test_the_archive_overwrites_nothing(lite):
    lite.load(B, "2025-06-01")
    for owner in ("One", "Two"):
        lite.write(edit(A, "ALFA", Owner=owner), f"{FOLDER}/raw/A_2025-01-01.csv")
        run(lite)
    assert names(lite, "archive") == ["A_2025-01-01 (2).csv", "A_2025-01-01.csv"]
    assert "One" in (lite.folder / FOLDER / "archive/A_2025-01-01.csv").read_text()


def test_a_named_file_is_only_read(lite):
    lite.load(B, "2025-06-01")
    path = lite.write(A, f"{FOLDER}/raw/A_2025-01-01.csv")
    assert "a backfill" in lite.load(path, None)["message"]
    assert path.exists()


def test_cleaned_holds_each_batchs_normalised_table(lite):
    lite.configure({"a": TABLE | {"cleaned": True}})
    lite.load(edit(A, "ALFA", Flag="Togo"), "2025-01-01")
    [name] = names(lite, "cleaned")
    with (lite.folder / FOLDER / "cleaned" / name).open() as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["flag"]) == (20, "TGO")


def test_a_file_that_cannot_be_moved_leaves_nothing_in_the_archive(lite):
    old = lite.write(A, f"{FOLDER}/raw/A_2025-01-01.csv")
    lite.write(B, f"{FOLDER}/raw/A_2025-02-01.csv")
    old.parent.chmod(0o555)
    # Root may write anywhere, unless it gives that right up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    said = shell([*unprivileged, sys.executable, "-m", "ebisu_core", "run", "--source", "a"])
    old.parent.chmod(0o755)
    assert "2 imported" in said
    assert "was not archived" in said
    assert names(lite, "archive") == []
