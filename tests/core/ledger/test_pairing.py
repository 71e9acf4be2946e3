"""Pairing where an identifier is not enough: bare names, reused ids and shared ids."""

import pytest

from support import TABLE, edit, fleet, imo, vessel, without
from support.listings import LISTED, with_two_listings

A = fleet()
JAN, FEB, MAR, APR, MAY = (f"2025-0{month}-01" for month in range(1, 6))
SIGN = "Call sign"

FIELDS = ("name", "imo", "call_sign", "gear", "previous_names")


def listed(name, **cells):
    return dict.fromkeys(FIELDS, "") | LISTED | {"name": name} | cells


def changes(project):
    return sorted((change["change_type"], change["name"]) for change in project.json("changes"))


def ids(project, *fields):
    return {tuple(map(found.get, fields)): found["vessel_id"] for found in project.vessels()}


@pytest.fixture
def names(lite):
    return with_two_listings(lite, FIELDS, ["imo", "call_sign", "name"])


def test_namesakes_pair_on_their_other_facts(names):
    names.load([listed("STAR", gear="TX"), listed("STAR", gear="LN")], JAN)
    before = ids(names, "gear")
    again = {"body2": "NAFO", "from2": "2025-01-20"}
    names.load([listed("STAR", gear="LN", **again), listed("STAR", gear="TX", **again)], FEB)
    assert ids(names, "gear") == before
    assert [(c["change_type"], c["is_weak"]) for c in names.json("changes")] == [
        ("UPDATED", True)
    ] * 2


def test_of_namesakes_only_the_one_that_is_gone_is_removed(names):
    names.load([listed("STAR", gear="TX"), listed("STAR", gear="LN")], JAN)
    before = ids(names, "gear")
    names.load([listed("STAR", gear="LN", imo=imo(1))], FEB)
    assert ids(names, "gear") == {("LN",): before["LN",]}
    assert changes(names) == [("REMOVED", "STAR"), ("UPDATED", "STAR")]


@pytest.mark.parametrize("identifiers", [{}, {"call_sign": "EAAA"}])
def test_a_former_name_pairs_a_renamed_vessel(names, identifiers):
    names.load([listed("ALFA 5", **identifiers)], JAN)
    names.load([listed("ZULU", imo=imo(1), call_sign="EBBB", previous_names="AL FA 05")], FEB)
    [change] = names.json("changes")
    assert (change["change_type"], change["is_weak"]) == ("UPDATED", True)
    assert change["risk_reasons"][0] == "renamed"


def test_a_former_name_does_not_pair_different_imo_numbers(names):
    names.load([listed("ALFA", imo=imo(1))], JAN)
    names.load([listed("ZULU", imo=imo(2), previous_names="ALFA")], FEB)
    assert changes(names) == [("NEW", "ZULU"), ("REMOVED", "ALFA")]


def test_a_former_name_pairs_nothing_where_names_are_no_identifier(lite):
    with_two_listings(lite, FIELDS, ["imo", "call_sign"])
    lite.load([listed("ALFA", call_sign="EAAA")], JAN)
    lite.load([listed("ZULU", call_sign="EBBB", previous_names="ALFA")], FEB)
    assert changes(lite) == [("NEW", "ZULU"), ("REMOVED", "ALFA")]


def test_two_listings_follow_a_new_name_which_is_still_high_risk(names):
    twice = {"body2": "IOTC", "from2": "2019-12-01"}
    names.load([listed("UNKNOWN 34", **twice)], JAN)
    assert names.load([listed("ZULU", **twice)], FEB)["high_risk"] == 1
    [change] = names.json("changes")
    assert change["changed_fields"] == {"name": ["UNKNOWN 34", "ZULU"]}
    assert change["risk_reasons"][0].startswith("perhaps newly listed")


def test_a_sister_ship_listed_in_the_same_year_is_another_vessel(names):
    names.load([listed("STAR 1", gear="TX")], JAN)
    names.load([listed("STAR 2", gear="TX")], FEB)
    assert changes(names) == [("NEW", "STAR 2"), ("REMOVED", "STAR 1")]


def test_listings_that_several_vessels_share_pair_none_of_them(names):
    twice = {"body2": "IOTC", "from2": "2019-12-01"}
    names.load([listed("ALFA", **twice)], JAN)
    result = names.load([listed("YANKEE", **twice), listed("ZULU", **twice)], FEB)
    assert (result["new"], result["removed"]) == (2, 1)


@pytest.mark.parametrize("flag", ["ESP", "TGO"])
@pytest.mark.parametrize("number", ["", imo(77)])
def test_an_id_that_returns_on_another_boat_inherits_nothing(lite, flag, number):
    lite.load(A, JAN)
    departed = ids(lite, "name")["ALFA",]
    lite.load(A[1:], FEB)
    lite.load(edit(A, "ALFA", Name="ZULU", Flag=flag, IMO=number, **{SIGN: "5VAA"}), MAR)
    new = lite.json("changes")[-1]
    assert (new["change_type"], new["is_returning"], new["changed_fields"]) == ("NEW", False, {})
    assert departed not in (new["vessel_id"], new["related_vessel_id"])


@pytest.mark.parametrize("kept", ["Name", "IMO", SIGN])
def test_an_id_that_returns_with_one_mark_of_its_vessel_is_that_vessel(lite, kept):
    lite.load(A, JAN)
    lite.load(A[1:], FEB)
    other = {"Name": "ZULU", "Flag": "TGO", "IMO": "", SIGN: "5VAA"}
    lite.load(edit(A, "ALFA", **other | {kept: A[0][kept]}), MAR)
    removed, new = lite.json("changes")
    assert (new["vessel_id"], new["is_returning"]) == (removed["vessel_id"], True)


def test_each_of_two_boats_that_have_had_one_id_returns_as_itself(project):
    first, second = vessel(0, IMO=""), vessel(50, Id="R0", IMO="")
    seen = []
    for rows, day in (([first], JAN), ([], FEB), ([second], MAR), ([], APR), ([first], MAY)):
        project.load([*rows, A[1]], day)
        seen += [found["vessel_id"] for found in project.vessels() if found["registry_id"] == "R0"]
    assert seen[0] == seen[2] != seen[1]


SHARED = [*A, vessel(50, Id="R0")]


def test_two_imo_numbers_under_one_id_are_two_vessels_and_the_clash_is_reported(project):
    project.configure({"a": TABLE | {"category": "BADDIE"}})
    result = project.load(SHARED, JAN)
    assert result["new"] == 21
    assert result["notices"] == [
        "several IMO numbers under one id, each kept as a vessel: "
        f"registry_id R0 ({imo(0)}, {imo(50)})"
    ]
    before = ids(project, "imo")
    assert {(imo(0),), (imo(50),)} <= before.keys()

    project.load(edit(SHARED, "ALFA", Name="ZULU"), FEB)
    assert (ids(project, "imo"), changes(project)) == (before, [("UPDATED", "ZULU")])


def test_vessels_under_one_id_come_and_go_on_their_own(lite):
    lite.load(A, JAN)
    assert lite.load(SHARED, FEB)["new"] == 1
    lite.load([*A, vessel(51, Id="R0")], MAR)
    lite.load([*without(A, "ALFA"), vessel(51, Id="R0")], APR)
    assert changes(lite) == [
        ("NEW", "BOAT 50"),
        ("NEW", "BOAT 51"),
        ("REMOVED", "ALFA"),
        ("REMOVED", "BOAT 50"),
    ]


def test_a_delta_for_one_of_two_vessels_under_an_id_carries_the_other(lite):
    lite.load(SHARED, JAN)
    lite.configure({"a": TABLE | {"mode": "partial"}})
    lite.load([vessel(50, Id="R0", Flag="TGO")], FEB)
    assert (len(lite.vessels()), changes(lite)) == (21, [("UPDATED", "BOAT 50")])


def test_vessels_under_one_id_keep_their_ids_through_a_rollback_that_is_undone(lite):
    lite.load(A[1:], JAN)
    lite.load(SHARED, FEB)
    before = ids(lite, "imo")
    lite.cli("rollback", "--source", "a")
    lite.cli("rollback", "--source", "a", "--undo")
    assert ids(lite, "imo") == before


def test_a_rebuild_that_splits_a_vessel_leaves_its_id_with_the_earlier_part(project):
    columns = {field: header for field, header in TABLE["columns"].items() if field != "imo"}
    project.configure({"a": TABLE | {"columns": columns}})
    project.load(A, JAN)
    before = ids(project, "name")
    project.load(SHARED, FEB)

    project.configure({"a": TABLE})
    project.cli("rebuild")
    after = ids(project, "name")
    assert after.pop(("BOAT 50",)) > max(before.values())
    assert after == before
