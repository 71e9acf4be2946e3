"""What people get wrong with a list in parts is refused, and never looks like removals."""

import pytest

from support import TABLE, as_csv, edit, fleet

# So few are in the south that no guard would miss them.
NORTH, SOUTH = fleet(16)[:14], fleet(16)[14:]
OPTIONAL = {"north": {"optional": True}, "south": {"optional": True}}


@pytest.fixture
def project(lite):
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
def test_a_doubtful_part_is_refused_unless_forced_and_then_is_known(project, files, cause):
    run(project, both("2025-01-01", north=edit(NORTH, "ALFA", Flag="PAN")))
    assert cause in run(project, files)["message"]
    assert len(project.vessels()) == 16
    assert run(project, files, "--force")["status"] == "imported"
    assert run(project, files)["status"] == "unchanged"


def test_an_archive_may_not_bring_a_part_that_the_next_version_lacks(project):
    run(project, {"north_2025-02-01.csv": NORTH})
    assert "of 2025-02-01, lacks the part 'south'" in run(project, both("2025-01-01"))["message"]
    project.cli("rollback", "--source", "a")
    assert run(project, both("2025-02-01"))["new"] == 16
    assert run(project, both("2025-01-01"))["status"] != "refused"
    assert [c for c in project.json("changes") if c["change_type"] == "REMOVED"] == []


def test_parts_in_different_layouts_are_refused(project):
    project.install(
        "two_lists",
        """
        from ebisu_core import Declaration, Layout

        layouts = [Layout({"registry_id": "Id", "name": "Name"}), Layout({"registry_id": "Nr"})]
        declaration = Declaration(category="RFMO", publisher="Example", layouts=layouts)
        """,
    )
    project.configure({"a": {"plugin": "two_lists", "parts": OPTIONAL}})
    result = run(project, both("2025-01-01", as_csv(NORTH), "Nr,Navn\n7,SIERRA\n"))
    assert "'north' and 'south' are in different layouts" in result["message"]


@pytest.mark.parametrize("key", ["007", "7", "7.0", " 007 "])
def test_a_joined_part_still_joins_when_a_spreadsheet_has_saved_it(project, key):
    parts = {"boats": "*", "owners": {"join": ["Id", "Boat"]}}
    columns = TABLE["columns"] | {"owner": {"column": "owners", "pick": "Owner"}}
    project.configure({"a": TABLE | {"parts": parts, "columns": columns}})
    boats = edit(fleet(2), "ALFA", Id="007")
    run(project, {"boats.csv": boats, "owners.csv": f"Boat,Owner\n{key},Alfa Ltd\n"})
    assert {v["name"]: v["owner"] for v in project.vessels()} == {"ALFA": "Alfa Ltd", "BRAVO": None}
