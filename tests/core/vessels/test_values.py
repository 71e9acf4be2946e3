"""How values are read, and which differences between two of them are changes."""

import csv

import pytest

from ebisu_core.testing import import_files
from ebisu_core.vessels import measures
from ebisu_core.vessels.fields import FIELDS


@pytest.fixture
def imported(tmp_path):
    """Imports versions of one column, with a vessel for each cell."""

    def load(field, *versions, **entry):
        paths = [tmp_path / f"2025-01-{day:02}.csv" for day in range(1, len(versions) + 1)]
        for path, cells in zip(paths, versions, strict=True):
            with path.open("w", encoding="utf-8", newline="") as file:
                rows = [(f"R{at:02}", cell, "end") for at, cell in enumerate(cells)]
                csv.writer(file).writerows([("Id", "Value", "End"), *rows])
        settings = {"columns": {"registry_id": "Id"}, "extras": {}}
        settings["columns" if field in FIELDS else "extras"][field] = {"column": "Value", **entry}
        found = import_files("table", *paths, category="RFMO", decimal_mark=".", **settings)
        assert [result.status for result in found.results] == ["imported"] * len(paths)
        return found

    return load


def values(found, field):
    vessels = sorted(found.vessels, key=lambda vessel: vessel["registry_id"])
    return [v[field] if field in FIELDS else (v["extras"] or {}).get(field) for v in vessels]


#: By field, or by an extra's kind: cells, and what they are read as.
GOOD = {
    "imo": {"IMO 4001375": "4001375", "4001375.0": "4001375", "NE": None, "0000000": None},
    "name": {'="ALFA"': "ALFA", "'T ZAND": "'T ZAND", "SÆÞÓR": "SÆÞÓR", "PE\ufffdA": "PE\ufffdA"},
    "mmsi": {"224990107": "224990107", "224990107.0": "224990107", "0": None},
    "call_sign": {"vz-qt 3": "VZQT3", "N/A": None, "PENDING": None},
    "flag": {"NA": "NAM", "N/A": None, "XXX": None, "None Identified": None},
    "registration": {"35571.0": "35571", "35,571": "35571", "007704": "007704"},
    "length_m": {"23.80 Metres": 23.8, "100 ft": 30.48, "0.00": None},
    "gross_tonnage": {"4,238.00": 4238, "12": 12},
    "engine_power_kw": {"1000 hp": 745.7, "1000 PS": 735.499, "735 kW": 735},
    "year_built": {"1985-01-01": 1985, "1,999": 1999, "0": None},
    "gear": {"FPO; NO": "FPO", "NAP": None, "Longline, Pot": "FPO; LL"},
    "vessel_type": {"NO": "NO", "Fish Carrier": "FO", "Yacht": "Yacht"},
    "status": {"Approved": "active", "Sunk": "withdrawn"},
    "previous_names": {
        "BRAVO; ALFA": ["ALFA", "BRAVO"],
        "ALFA NO, 1": ["ALFA NO, 1"],
        "ALFA NO.31/BRAVO": ["ALFA NO.31", "BRAVO"],
        "F/V ALFA": ["F/V ALFA"],
        "NONE KNOWN": None,
    },
    "previous_flags": {"Korea, Republic of": ["KOR"], "JAPAN/PANAMA": ["JPN", "PAN"], "Non": None},
    "member": {"European Union": "EU", "E.U.": "EU", "EU-ESP": "ESP", "Chinese Taipei": "TWN"},
    "list": {"Ice, Brine; Ice": ["Brine", "Ice"], "N/A": None},
    "number": {
        "924.50m³": 924.5,
        "12.00 Knots": 12,
        "0": 0,
        "-18.5": -18.5,
        "(3)": -3,
        "4-": -4,
        "-": None,
    },
    "measure": {"924.50m³": 924.5, "0.00": None},
    "yes_no": {"Y": "yes", "no": "no", "NOT APPLICABLE": None},
    "date": {"Monday, January 1, 2018": "2018-01-01", "27-MAY-25": "2025-05-27"},
}

BAD = {
    "imo": {"4001378": "check digit", "400137": "seven digits", "1111111": "repeated"},
    "mmsi": {"124990107": "first 2 to 7", "4001375": "nine digits"},
    "call_sign": {"APPLIED FOR LONG AGO": "3 to 12"},
    "flag": {"Atlantis": "unknown flag", "EU": "more than one"},
    "length_m": {
        "-3": "not a positive number",
        "12 fathoms": "not a known unit",
        "2480": "over 500",
    },
    "gross_tonnage": {"4001375": "over 500,000", "#DIV/0!": "spreadsheet's error"},
    "owner": {"#REF!": "spreadsheet's error", "#N/A": "spreadsheet's error"},
    "name": {"Ë³²ý3ºÅ": "encoding", "ÂÎËÃÀ": "encoding", "??3?": "encoding", "A" * 501: "longer"},
    "year_built": {"1075": "not a year"},
    "status": {"perhaps": "lookups"},
}

#: Cells before and after.
SAME = {
    "name": [("F/V Alfa No.2", "ALFA 2"), ("ALFA-4", "ALFA-04"), ("ALFA & CO", "ALFA AND CO")],
    "owner": [("Alfa Co.,Ltd", "ALFA COMPANY LIMITED"), ("Å & B Corp.", "A and B Corporation")],
    "registration": [("06-0000028", "6 28")],
    "length_m": [("100 ft", "30.5 m"), ("44.74", "44.74000168")],
    "engine_power_kw": [("1000 hp", "746 kW"), ("1000 hp", "735 kW"), ("9600 ps", "7056 kW")],
    "gear": [("Drifting longlines, Trolling lines", "LTL; LLD")],
    "previous_names": [("Alfa No.1, Bravo", "BRAVO; ALFA 1")],
    "list": [("brine, Ice", "ICE; BRINE")],
}

DIFFERENT = {
    "name": [("ALFA 1-2", "ALFA 12"), ("ALFA 10", "ALFA 1"), ("ALFA", "ALFA 0")],
    "owner": [("Alfa Ltd", "Alfa Pte Ltd"), ("Alfa Ltd", ""), ("Alfa Ltd", "Alfa Inc")],
    "length_m": [("23", "23.4"), ("100 ft", "31.5 m"), ("69.46", "69.45")],
    "engine_power_kw": [("1000 hp", "760 kW"), ("1000 hp", "1000 kW"), ("735", "736")],
    "list": [("Brine", "Brine, Ice")],
    "number": [("1500", "0"), ("0", ""), ("5", "-5")],
}


def entry(field):
    return ("fact", {"kind": field}) if field not in FIELDS else (field, {})


@pytest.mark.parametrize("case", GOOD)
def test_a_value_or_a_placeholder_is_read_without_a_problem(imported, case):
    field, kind = entry(case)
    found = imported(field, list(GOOD[case]), **kind)
    assert values(found, field) == list(GOOD[case].values())
    assert found.problems == []


@pytest.mark.parametrize("field", BAD)
def test_a_bad_value_becomes_null_and_is_listed_with_its_reason(imported, field):
    found = imported(field, list(BAD[field]))
    assert set(values(found, field)) == {None}
    reasons = {problem["value"]: problem["reason"] for problem in found.problems}
    for cell, reason in BAD[field].items():
        assert reason in reasons[cell]


def test_the_good_part_of_a_list_is_kept(imported):
    found = imported("previous_flags", ["Vagur, Faroe Islands"])
    assert values(found, "previous_flags") == [["FRO"]]
    assert [problem["reason"] for problem in found.problems] == ["unknown flag 'Vagur'"]


@pytest.mark.parametrize("case", SAME)
def test_another_way_to_write_a_value_is_no_change(imported, case):
    field, kind = entry(case)
    found = imported(field, *zip(*SAME[case], strict=True), **kind)
    assert found.changes == []


@pytest.mark.parametrize("case", DIFFERENT)
def test_another_value_is_a_change(imported, case):
    field, kind = entry(case)
    found = imported(field, *zip(*DIFFERENT[case], strict=True), **kind)
    assert [list(c["changed_fields"]) for c in found.changes] == [[field]] * len(DIFFERENT[case])


@pytest.mark.parametrize(
    ("before", "after", "units", "same"),
    [
        (433, 433.73, ["whole", None], True),
        (137, 138, ["whole", None], True),
        (433, 434.5, ["whole", None], False),
        (433, 434, ["whole", "whole"], False),
        (700.212, 700.585, ["whole hp", "hp"], True),
        (700.212, 702.45, ["whole hp", "hp"], False),
    ],
)
def test_a_number_whose_decimals_were_dropped_may_be_one_unit_off(before, after, units, same):
    assert measures.agree(before, after, units) is same


def test_an_extra_may_be_named_like_the_unit_or_scheme_of_another(tmp_path):
    file = tmp_path / "2025-01-01.csv"
    file.write_text("Id,Quota,Unit,Scheme\n1,5,t,ITQ\n")
    extras = {
        "quota": {"column": "Quota", "kind": "number", "scheme": "GT"},
        "quota_unit": "Unit",
        "quota_scheme": "Scheme",
    }
    found = import_files(
        "table", file, category="RFMO", columns={"registry_id": "Id"}, extras=extras
    )
    assert found.vessels[0]["extras"] == {"quota": 5, "quota_unit": "t", "quota_scheme": "ITQ"}
