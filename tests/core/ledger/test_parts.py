"""The files of one date are one version, and a missing one never looks like removals."""

import io
import json
import zipfile

import pytest

from support import TABLE, as_csv, edit, fleet
from support.web import reply, serving

NORTH, SOUTH = fleet(16)[:8], fleet(16)[8:]
OWNERS = "Boat,Owner\nR0,Alfa Ltd\nR0,Second Ltd\nR9,Juliett SA\nR99,Nobody\n"
STACKED = {"north": "*north*", "south": None}
JOINED = {"boats": "*", "owners": {"join": ["Id", "Boat"], "optional": True}}
RAW = "vessel_data/RFMO/A/raw"


def with_parts(project, parts, **settings):
    project.configure({"a": TABLE | {"parts": parts} | settings})


def drop(project, day, **parts):
    for name, content in parts.items():
        project.write(content, f"{RAW}/{name}_{day}.csv")


def run(project, *options, exit_code=0):
    return project.json("run", "--source", "a", *options, exit_code=exit_code)


def inbox(project):
    return sorted(path.name for path in (project.folder / RAW).iterdir())


def zipped(**parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in parts.items():
            archive.writestr(f"list/{name}.csv", as_csv(rows))
    return packed.getvalue()


def test_parts_in_the_inbox_are_stacked_and_each_has_its_lineage(project):
    with_parts(project, STACKED)
    drop(project, "2025-01-01", north=NORTH, south=as_csv(SOUTH).replace("Call sign", "CALLSIGN"))
    drop(project, "2025-02-01", north=NORTH, south=edit(SOUTH, "KILO", Flag="PAN", IMO="1"))
    first, second = run(project)
    assert (first["new"], first["as_of"]) == (16, "2025-01-01")
    assert (second["updated"], second["unchanged"], second["notices"]) == (1, 15, [])
    [problem] = project.json("problems")
    assert (problem["file_name"], problem["row"]) == ("south_2025-02-01.csv", 4)
    assert project.sql("SELECT count(*) FROM data_lineage WHERE part = 'north'") == [(2,)]
    assert inbox(project) == ["north_2025-02-01.csv", "south_2025-02-01.csv"]
    assert [result["status"] for result in run(project)] == ["unchanged"]
    project.cli("verify")


def test_the_same_parts_are_one_version_however_they_arrive(lite):
    with serving() as site:
        urls = {"north": reply(NORTH), "south": reply(SOUTH)}
        with_parts(lite, {n: {"url": site.serve(f"/{n}.csv", r)} for n, r in urls.items()})
        named = ["--file", lite.write(SOUTH, "south.csv"), "--file", lite.write(NORTH, "north.csv")]
        assert run(lite, *named, "--as-of", "2025-01-01")[0]["new"] == 16
        archive = lite.write(zipped(north=NORTH, south=SOUTH), "list_2025-02-01.zip")
        result = lite.load(archive, None)
        assert (result["status"], result["as_of"]) == ("unchanged", "2025-02-01")
        assert [result["status"] for result in run(lite)] == ["unchanged"]
    kept = zipfile.ZipFile(io.BytesIO(lite.cli("extract", 1, "-o", "-").stdout_bytes))
    assert kept.read("south.csv").decode() == as_csv(SOUTH)


@pytest.mark.parametrize("optional", [False, True])
def test_a_missing_part_is_refused_until_it_comes(lite, optional):
    with_parts(lite, {"north": None, "south": {"optional": optional}})
    drop(lite, "2025-01-01", north=NORTH, south=SOUTH)
    drop(lite, "2025-02-01", north=edit(NORTH, "ALFA", Flag="PAN"))
    assert "lacks its part 'south'" in run(lite, exit_code=1)[1]["message"]
    assert len(lite.vessels()) == 16
    drop(lite, "2025-02-01", south=SOUTH)
    assert (run(lite)[1]["updated"], len(lite.vessels())) == (1, 16)


@pytest.mark.parametrize("content", ["", as_csv([]), "Name\nALFA\n"])
def test_an_unfit_part_refuses_the_version_by_its_own_name(lite, content):
    with_parts(lite, STACKED)
    drop(lite, "2025-01-01", north=NORTH, south=content)
    assert run(lite, exit_code=1)[0]["message"].startswith("south_2025-01-01.csv: ")


def test_a_correction_of_one_part_keeps_the_others(lite):
    with_parts(lite, STACKED)
    lite.load(lite.write(zipped(north=NORTH, south=SOUTH), "list_2025-01-01.zip"), None)
    result = lite.load(lite.write(edit(NORTH, "ALFA", Flag="PAN"), "north.csv"), "2025-01-01")
    assert (result["updated"], result["removed"]) == (1, 0)


def test_a_joined_part_is_a_cell_of_its_vessel_and_is_lent_to_a_version_without_it(project):
    with_parts(project, JOINED, extras={"owners": "owners"})
    drop(project, "2024-06-01", owners=OWNERS)
    drop(project, "2025-01-01", boats=fleet(10))
    assert run(project)[0]["as_of"] == "2025-01-01"
    assert inbox(project) == ["boats_2025-01-01.csv", "owners_2024-06-01.csv"]
    owners = json.loads(project.vessels()[0]["extras"]["owners"])
    assert owners == [{"Owner": "Alfa Ltd"}, {"Owner": "Second Ltd"}]

    result = project.load(project.write(fleet(11), "boats.csv"), "2025-02-01")
    assert (result["new"], result["updated"]) == (1, 0)


def test_a_list_without_its_joined_part_is_the_one_file_that_it_always_was(lite):
    lite.load(lite.write(fleet(), "boats.csv"), "2025-01-01")
    with_parts(lite, JOINED)
    assert lite.load(lite.folder / "boats.csv", "2025-01-01")["status"] == "unchanged"
    assert "lacks its part 'boats'" in lite.load(lite.write(OWNERS, "owners.csv"), None)["message"]


def test_several_files_need_parts_to_be(lite):
    named = ["--file", lite.write(NORTH), "--file", lite.write(SOUTH)]
    assert (
        "none of the source's parts" in lite.cli("run", "--source", "a", *named, exit_code=2).stderr
    )


def test_a_part_that_ends_inside_its_last_cell_is_refused_by_its_name(lite):
    with_parts(lite, STACKED)
    drop(lite, "2025-01-01", north=as_csv(fleet(12))[:-4], south=fleet(24)[12:])
    assert "line 13 of north_2025-01-01.csv" in run(lite, exit_code=1)[0]["message"]


def test_a_part_that_is_corrected_before_the_others_come_stays_corrected(lite):
    with_parts(lite, STACKED)
    drop(lite, "2025-01-01", north=NORTH)
    drop(lite, "2025-01-01_mended", north=edit(NORTH, "ALFA", Flag="PAN"))
    drop(lite, "2025-01-01", south=SOUTH)
    run(lite)
    assert [result["status"] for result in run(lite)] == ["unchanged"]
    assert lite.vessels()[0]["flag"] == "PAN"
