"""The risk of a logged change."""

import pytest

from support import TABLE, edit, fleet, imo, vessel
from support.listings import LISTED, with_two_listings

A = fleet()
JAN, FEB = "2025-01-01", "2025-02-01"

ROW = {
    **dict.fromkeys(("registry_id", "imo", "owner", "operator", "status"), ""),
    "name": "ALFA",
    "flag": "ESP",
    "call_sign": "EAAA",
    "mmsi": "224000001",
    "length_m": "50",
}
RADIO = {"call_sign": "5VAA", "mmsi": "671000001"}
IOTC = {"body2": "IOTC", "from2": "2025-01-20"}
WITHDRAWN, ACTIVE = {"status": "withdrawn"}, {"status": "active"}

OWNER, NEWLY_LISTED = "owner changed", "listed on an IUU or sanctions list"
RELISTED, DELISTED = (
    "listed again on an IUU or sanctions list",
    "taken off an IUU or sanctions list",
)


def owners(old, new):
    return {"owner": old}, {"owner": new}


# A vessel's cells before and after, or None where it is absent; its score; its reasons.
ON_A_REGISTER = [
    ({"imo": ""}, {"owner": "Alfa"}, 0, []),
    ({}, {"length_m": "54"}, 0, []),
    ({}, {"length_m": "56"}, 0.1, ["length or tonnage changed by over a tenth"]),
    ({}, {"name": "ZULU"}, 0.3, ["renamed"]),
    ({}, {"flag": "TGO"} | RADIO, 0.3, ["reflagged"]),
    ({}, RADIO, 0.3, [f"{what} changed under the same flag" for what in ("call sign", "MMSI")]),
    ({}, {"name": "ZULU", "flag": "TGO"}, 0.6, ["renamed", "reflagged"]),
    ({}, {"imo": imo(2)}, 0.7, ["IMO number changed"]),
    ({}, {"imo": ""}, 0.15, ["IMO number no longer given"]),
    (ACTIVE, WITHDRAWN, 0.1, ["withdrawn by the source"]),
    (*owners("Alfa Fishing", "Alfa Fishing Pte Ltd"), 0, []),
    (*owners("Alfa Fishing S.A.", "ALFA FISHING CO., LTD."), 0, []),
    (*owners("PT. Alfa Mina", "Alfa Mina, PT"), 0, []),
    (*owners("Ana Alfa", "ALFA, Ana"), 0, []),
    (*owners("Alfa SA; Bravo Ltd", "Bravo Ltd; Alfa SA"), 0, []),
    (*owners("Alfa SA", "Bravo Ltd; Alfa SA"), 0, []),
    (*owners("Alfa Co, Ltd", "Alfa Pesca, Alfa Co, Ltd"), 0, []),
    (*owners("Alfa Co, Ltd", "Bravo Co, Ltd"), 0.15, [OWNER]),
    (*owners("CHEN, MING", "CHEN, WEI"), 0.15, [OWNER]),
    (*owners("Alfa 1 SA", "Alfa 2 SA"), 0.15, [OWNER]),
    ({"operator": "Alfa"}, {"operator": "Bravo"}, 0.1, ["operator changed"]),
    ({"owner": "Alfa", "operator": "Alfa"}, {"owner": "Zulu", "operator": "Zulu"}, 0.15, [OWNER]),
]
ON_A_BADDIE_LIST = [
    (None, {}, 0.8, [NEWLY_LISTED]),
    (None, WITHDRAWN, 0, []),
    ({}, None, 0.1, [DELISTED]),
    (ACTIVE, WITHDRAWN, 0.1, [DELISTED]),
    ({}, {"to1": "2025-01-20"}, 0.1, [DELISTED]),
    (WITHDRAWN, ACTIVE, 0.9, [RELISTED]),
    ({"to1": "2022-01-01"}, {"to1": "2022-01-01"} | IOTC, 0.9, [RELISTED]),
    ({}, IOTC, 0.1, ["also listed by: IOTC"]),
    ({"to1": "2030-01-01"}, {"to1": "2030-01-01"} | IOTC, 0.1, ["also listed by: IOTC"]),
    ({}, IOTC | {"name": "ZULU"}, 0.4, ["renamed", "also listed by: IOTC"]),
    (WITHDRAWN, {"name": "ZULU", "flag": "TGO"} | ACTIVE, 1, [RELISTED, "renamed", "reflagged"]),
]


@pytest.mark.parametrize(
    ("category", "cases"), [("RFMO", ON_A_REGISTER), ("BADDIE", ON_A_BADDIE_LIST)]
)
def test_a_change_meets_its_rules(lite, category, cases):
    with_two_listings(lite, list(ROW), ["registry_id"], category)
    for side, day in enumerate((JAN, FEB)):
        rows = [
            ROW | LISTED | {"registry_id": f"R{n}", "imo": imo(100 + n)} | case[side]
            for n, case in enumerate(cases)
            if case[side] is not None
        ]
        assert lite.load(rows, day, "--force")["status"] == "imported"
    numbers = {
        found["vessel_id"]: int(found["registry_id"][1:])
        for day in (JAN, FEB)
        for found in lite.vessels("--as-of", day)
    }
    found = {
        numbers[change["vessel_id"]]: (change["risk_score"], change["risk_reasons"])
        for change in lite.json("changes")
    }
    assert found == {n: case[2:] for n, case in enumerate(cases)}


@pytest.mark.parametrize(("old", "new"), [("ALFA 01", "ALFA 1"), ("PE\ufffdA ALTA", "PEÑA ALTA")])
def test_a_respelt_name_former_name_or_owner_is_no_change(lite, old, new):
    lite.configure({"a": TABLE | {"columns": TABLE["columns"] | {"previous_names": "Name"}}})
    lite.load(edit(A, "ALFA", Name=old, Owner=old), JAN)
    assert lite.load(edit(A, "ALFA", Name=new, Owner=new), FEB)["unchanged"] == 20


def resized(rows):
    return [row | {"Length": str(float(row["Length"]) * 1.2)} for row in rows]


def reasons(changes):
    return [change["name"] for change in changes if change["risk_reasons"]]


def test_a_fleet_that_is_remeasured_at_once_is_one_notice(project):
    theirs = [vessel(n, Flag="TWN") for n in range(100, 115)]
    others = fleet(100)
    project.load([*others, *theirs], JAN)
    remeasured = edit(resized(theirs[:12]), "BOAT 100", Name="ZULU")
    result = project.load([*resized(others[:1]), *others[1:], *remeasured, *theirs[12:]], FEB)
    [notice] = result["notices"]
    assert notice.startswith("12 vessels flagged TWN changed in length or tonnage at once")
    assert result["updated"] == 13
    for changes in (project.json("changes"), project.json("diff", "--source", "a")):
        assert {c["name"]: c["risk_score"] for c in changes if c["risk_reasons"]} == {
            "ALFA": 0.1,
            "ZULU": 0.3,
        }


def test_a_list_of_many_flags_can_be_remeasured_as_a_whole(lite):
    rows = [
        row | {"Flag": flag} for row, flag in zip(A, ["ESP", "PRT", "FRA", "TGO"] * 5, strict=True)
    ]
    lite.load(rows, JAN)
    [notice] = lite.load(resized(rows), FEB)["notices"]
    assert notice.startswith("20 vessels changed in length")
    assert reasons(lite.json("changes")) == []


def test_a_few_resized_vessels_of_a_large_fleet_are_each_scored(lite):
    rows = fleet(100)
    lite.load(rows, JAN)
    assert lite.load([*resized(rows[:12]), *rows[12:]], FEB)["notices"] == []
    assert len(reasons(lite.json("changes"))) == 12
