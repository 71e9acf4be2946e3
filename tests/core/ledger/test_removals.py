"""A row can say that its vessel is gone."""

import json

import pytest

JANUARY, FEBRUARY, MARCH = "2025-01-01", "2025-02-01", "2025-03-01"
DELTAS = {
    "plugin": "table",
    "category": "BADDIE",
    "mode": "partial",
    "columns": {"registry_id": "id", "name": "name", "flag": "flag", "call_sign": "sign"},
    "removes": {"action": "delete"},
}


def listed(*numbers):
    return [
        {"id": f"R{n}", "name": f"ALFA {n}", "flag": "ESP", "sign": f"EA{n:03}", "action": "put"}
        for n in numbers
    ]


def deleted(*numbers):
    return [
        dict.fromkeys(row, "") | {"id": row["id"], "action": "Delete"} for row in listed(*numbers)
    ]


def begun(project, number=3, **settings):
    project.configure({"a": DELTAS | settings})
    assert project.load(listed(*range(1, number + 1)), JANUARY)["new"] == number
    return project


def ids(project):
    return [vessel["registry_id"] for vessel in project.vessels()]


def test_a_delta_removes_a_vessel_by_its_key_and_a_rollback_undoes_it(project):
    before = begun(project).vessels()
    result = project.load([*deleted(2), *listed(4)], FEBRUARY)
    assert (result["new"], result["removed"], result["unchanged"]) == (1, 1, 2)
    assert (result["rejected"], result["notices"]) == (0, [])
    assert ids(project) == ["R1", "R3", "R4"]
    change = project.json("changes")[0]
    assert (change["change_type"], change["name"]) == ("REMOVED", "ALFA 2")
    assert change["risk_reasons"] == ["taken off an IUU or sanctions list"]
    archived = "SELECT row_number, is_rejected FROM intelligence_reports WHERE vessel_id IS NULL"
    assert project.sql(archived) == [(2, False)]
    project.cli("verify")

    project.cli("rollback", "--source", "a")
    assert (project.vessels(), project.json("changes")) == (before, [])
    project.cli("rollback", "--source", "a", "--undo")
    project.load(listed(2), MARCH)
    returned = project.json("changes")[-1]
    assert (returned["vessel_id"], returned["is_returning"]) == (change["vessel_id"], True)
    assert project.load(deleted(2), "2025-04-01")["removed"] == 1


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("id,action\nR2,delete\n", "delta.csv"),
        (json.dumps([{"id": "R2", "action": "delete"}]), "delta.json"),
        ("flag,sign,action\nESP,EA002,delete\n", "delta.csv"),
        ("id,name,flag,sign,action\nR2,OTHER,Atlantis,?!x,delete\n", "delta.csv"),
    ],
)
def test_a_removal_needs_one_identifier_and_nothing_else(lite, content, name):
    result = begun(lite).load(lite.write(content, name), FEBRUARY)
    assert (result["removed"], result["problems"]) == (1, 0), result
    assert ids(lite) == ["R1", "R3"]


def test_a_removal_does_nothing_to_an_unknown_vessel_or_one_that_the_file_lists(lite):
    other_id = listed(1)[0] | {"id": "R8", "action": "delete"}
    result = begun(lite).load([*deleted(9, 2), other_id, *listed(2)], FEBRUARY)
    assert (result["status"], ids(lite), lite.json("changes")) == (
        "imported",
        ["R1", "R2", "R3"],
        [],
    )
    assert result["notices"][0].startswith("3 removals did nothing")


def test_a_removal_without_a_key_is_rejected(lite):
    result = begun(lite).load([*listed(*range(4, 14)), deleted(1)[0] | {"id": ""}], FEBRUARY)
    assert (result["removed"], result["rejected"], len(lite.json("problems"))) == (0, 1, 1)


def test_a_backfill_gives_an_earlier_removal_its_vessel(lite):
    begun(lite).load(deleted(4), MARCH)
    lite.load(listed(4), FEBRUARY)
    assert [change["change_type"] for change in lite.json("changes")] == ["NEW", "REMOVED"]


@pytest.mark.parametrize("mode", ["partial", "full"])
def test_the_removal_guard_counts_them_but_they_are_no_sign_of_a_cut(lite, mode):
    begun(lite, 30, mode=mode)
    refused = lite.load([*listed(*range(1, 16)), *deleted(*range(16, 31))], FEBRUARY)
    assert "15 of 30 vessels would be removed, which is over 25%" in refused["message"]
    result = lite.load([*listed(*range(1, 27)), *deleted(27, 28, 29, 30)], FEBRUARY)
    assert (result["status"], result["removed"], len(ids(lite))) == ("imported", 4, 26)


def test_a_removal_passes_only_unless_it_names_another_kind(lite):
    begun(lite, only={"flag": "ESP"})
    result = lite.load([*deleted(1), deleted(2)[0] | {"flag": "FRA"}], FEBRUARY)
    assert (result["not_vessels"], ids(lite)) == (1, ["R2", "R3"])


def test_a_renamed_column_is_refused_and_once_followed_loses_no_stored_removal(lite):
    begun(lite).load(deleted(1), FEBRUARY)
    assert lite.load("id,name,flag,sign\nR4,ALFA 4,ESP,EA004\n", "2025-02-15")["new"] == 1
    renamed = "id,name,flag,sign,op\nR2,ALFA 2,ESP,EA002,delete\n"
    assert (
        "`removes` reads 'action', which this delta lacks" in lite.load(renamed, MARCH)["message"]
    )
    lite.configure({"a": DELTAS | {"removes": {"op": "delete"}}})
    lite.load(renamed, MARCH)
    assert ids(lite) == ["R3", "R4"]


def test_other_things_are_removed_likewise(lite):
    begun(lite, entity="club", key="registry_id").load(deleted(2), FEBRUARY)
    assert [club["name"] for club in lite.vessels("--source", "a")] == ["ALFA 1", "ALFA 3"]
