"""What people get wrong with a list in parts is refused, and never looks like removals."""

import zipfile

import pytest

from support import TABLE, as_csv, edit, fleet

# So few are in the south that no guard would miss them.
NORTH, SOUTH = fleet(16)[:14], fleet(16)[14:]
OPTIONAL = {"north": {"optional": True}, "south": {"optional": True}}


@pytest.fixture
def lite(lite):
    lite.configure({"a": TABLE | {"parts": OPTIONAL}})
    return lite


def run(project, files, *options):
    named = [word for name, rows in files.items() for word in ("--file", project.write(rows, name))]
    [result] = project.json("run", "--source", "a", *named, *options, exit_code=None)
    return result


def both(day, north=NORTH, south=SOUTH):
    return {f"north_{day}.csv": north, f"south_{day}.csv": south}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"list_2025-02-01.csv": NORTH}, "is named like none of them"),
        (both("2025-02-01", south=NORTH), "are the same file"),
        ({"north_2025-02-01.csv": NORTH, "south_2025-01-01.csv": SOUTH}, "for different days"),
    ],
)
def test_a_doubtful_part_is_refused_unless_forced_and_then_is_known(lite, files, cause):
    run(lite, both("2025-01-01", north=edit(NORTH, "ALFA", Flag="PAN")))
    assert cause in run(lite, files)["message"]
    assert len(lite.vessels()) == 16
    assert run(lite, files, "--force")["status"] == "imported"
    assert run(lite, files)["status"] == "unchanged"


def test_an_archive_may_not_bring_a_part_that_the_next_version_lacks(lite):
    run(lite, {"north_2025-02-01.csv": NORTH})
    assert "of 2025-02-01, lacks the part 'south'" in run(lite, both("2025-01-01"))["message"]
    lite.cli("rollback", "--source", "a")
    assert run(lite, both("2025-02-01"))["new"] == 16
    assert run(lite, both("2025-01-01"))["status"] != "refused"
    assert [c for c in lite.json("changes") if c["change_type"] == "REMOVED"] == []


def test_parts_in_different_layouts_are_refused(lite):
    lite.install(
        "two_lists",
        """
        from ebisu_core import Declaration, Layout

        layouts = [Layout({"registry_id": "Id", "name": "Name"}), Layout({"registry_id": "Nr"})]
        declaration = Declaration(category="RFMO", publisher="Example", layouts=layouts)
        """,
    )
    lite.configure({"a": {"plugin": "two_lists", "parts": OPTIONAL}})
    result = run(lite, both("2025-01-01", as_csv(NORTH), "Nr,Navn\n7,SIERRA\n"))
    assert "'north' and 'south' are in different layouts" in result["message"]


@pytest.mark.parametrize("key", ["007", "7", "7.0", " 007 "])
def test_a_joined_part_still_joins_when_a_spreadsheet_has_saved_it(lite, key):
    parts = {"boats": "*", "owners": {"join": ["Id", "Boat"]}}
    columns = TABLE["columns"] | {"owner": {"column": "owners", "pick": "Owner"}}
    lite.configure({"a": TABLE | {"parts": parts, "columns": columns}})
    boats = edit(fleet(2), "ALFA", Id="007")
    run(lite, {"boats.csv": boats, "owners.csv": f"Boat,Owner\n{key},Alfa Ltd\n"})
    assert {v["name"]: v["owner"] for v in lite.vessels()} == {"ALFA": "Alfa Ltd", "BRAVO": None}


@pytest.mark.parametrize("came_alone", [False, True])
def test_a_part_that_is_cut_off_is_refused_wherever_it_is_stacked(project, came_alone):
    project.configure({"a": TABLE | {"parts": OPTIONAL}})
    north, south = fleet(100)[:40], fleet(100)[40:]
    if came_alone:
        run(project, {"north_2024-12-01.csv": north})
    run(project, both("2025-01-01", north, south))
    message = run(project, both("2025-02-01", north[:-12], south))["message"]
    assert "lacks the last 12 rows of the previous version's part 'north'" in message


def test_a_name_that_fits_two_parts_is_of_the_one_that_says_more_of_it(lite):
    lite.configure({"a": TABLE | {"parts": {"active": None, "inactive": None}}})
    assert run(lite, {"inactive.csv": SOUTH, "active.csv": NORTH})["new"] == 16


def test_a_zip_with_no_date_has_that_of_its_files(lite):
    with zipfile.ZipFile(path := lite.folder / "download.zip", "w") as archive:
        for name, rows in both("2025-01-01").items():
            archive.writestr(name, as_csv(rows))
    assert lite.load(path, None)["as_of"] == "2025-01-01"


def test_an_empty_inbox_asks_for_the_parts_by_their_names(lite):
    assert "named like *north* and *south*" in run(lite, {})["message"]
