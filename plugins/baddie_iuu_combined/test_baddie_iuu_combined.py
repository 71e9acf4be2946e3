import csv
from pathlib import Path

import pytest
from ebisu_baddie_iuu_combined import cells

from ebisu_core import CellReader
from ebisu_core.testing import conformance, import_files

SAMPLE = Path(__file__).parent / "ebisu_baddie_iuu_combined/samples/iuu_combined_2025-07-15.csv"

TestConformance = conformance("baddie_iuu_combined")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_iuu_combined")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_each_reason_stays_with_its_body_when_the_columns_move(imported, vessels):
    reasons = {each["body"]: each["reason"] for each in vessels["RUSTY WRAITH"]["listings"]}
    assert reasons == {
        "CCAMLR": "Fishing inside a closed division",
        "NAFO": "Cross-listing",
        "SEAFO": "Cross-listing",
    }
    assert imported.results[1].unchanged == 2


def test_a_delisted_vessel_stays_with_the_end_of_its_listing(vessels):
    vessel = vessels["REFORMED BARNACLE"]
    assert (vessel["in_force"], vessel["listings"][0]["to"]) == (False, "2012-12-31")


def test_the_first_name_is_the_name_and_the_others_are_kept(vessels):
    assert vessels["RUSTY WRAITH"]["previous_names"] == ["TIN SPECTRE 6"]
    assert vessels["INKY DECOY 404"]["previous_names"] == ["墨影 404"]


def test_reports_that_contradict_each_other_give_no_measure(vessels):
    vessel = vessels["RUSTY WRAITH"]
    assert (vessel["length_m"], vessel["year_built"], vessel["gross_tonnage"]) == (55.3, 1982, None)
    assert vessel["extras"]["reported_tonnages"] == ["655.000", "720.000"]


def test_a_second_spelling_of_a_company_is_dropped():
    assert cells.companies("Alfa Co, Ltd, ALFA CO., LTD.; Bravo, Ltd") == "Alfa Co, Ltd; Bravo, Ltd"


def test_a_registration_in_front_of_a_name_is_the_registration():
    cell = "IMULA 0999 XYZ/ALFA/BRAVO"
    assert (cells.name(cell), cells.registration(None, cell)) == ("ALFA/BRAVO", "IMULA 0999 XYZ")
    assert cells.other_names("ALFA/BRAVO", cell) == ["ALFA", "BRAVO"]
    assert (cells.name("ALFA 1/BRAVO"), cells.registration(None, "ALFA 1/BRAVO")) == (
        "ALFA 1/BRAVO",
        None,
    )


@pytest.fixture
def edited(tmp_path):
    """Imports the sample, then a copy whose rows `edit` has changed."""

    def run(edit):
        with SAMPLE.open(encoding="utf-8-sig", newline="") as file:
            rows = [edit(row) for row in csv.reader(file)]
        with (copy := tmp_path / "2025-08-01.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return import_files("baddie_iuu_combined", SAMPLE, copy)

    return run


def replacing(old, new):
    return lambda row: [cell.replace(old, new) for cell in row]


@pytest.mark.parametrize(
    "edit",
    [
        replacing("Reason", "REASON"),
        replacing(" - ", " – "),
        replacing(" - ", "—"),
        replacing("-", "–"),
        replacing(".300", ",300"),
        lambda row: row[19:] + row[:19],
    ],
    ids=["header", "en dash", "no spaces", "every dash", "decimal comma", "bodies first"],
)
def test_another_spelling_is_no_change(edited, edit):
    imported = edited(edit)
    assert imported.results[1].ok
    assert (imported.changes, imported.problems) == ([], [])


def test_a_deadweight_has_no_decimals():
    assert {cells.whole_tons(cell, read=CellReader()) for cell in ("1.633", "1633.0")} == {1633}


def test_no_depth_is_thousands_of_metres():
    assert cells.as_published("4,000") == cells.as_published("4.000") == 4


@pytest.mark.parametrize(
    "edit",
    [lambda row: row[::-1], lambda row: [*row[:21], row[25], *row[22:25], row[21], *row[26:]]],
    ids=["reversed", "two bodies swapped"],
)
def test_reasons_that_have_left_their_bodies_are_refused(edited, edit):
    assert "Each Reason must follow its body" in edited(edit).results[1].message


def test_a_body_that_joins_the_list_can_list_a_vessel(edited):
    added = {"Name": ["WECAFC", "Reason"], "REFORMED BARNACLE": ["2025-07 - ", "Relapsed"]}
    imported = edited(lambda row: row + added.get(row[1], ["", ""]))
    [change] = imported.changes
    new = change["changed_fields"]["listings"][1][-1]
    assert (new["body"], new["from"], new["reason"]) == ("WECAFC", "2025-07-01", "Relapsed")


def test_a_call_sign_that_was_seen_in_part_gives_way_to_a_whole_one():
    cell = "ZQFXXXX, ZQF1234"
    assert (cells.call_sign(cell), cells.call_signs(cell)) == ("ZQF1234", ["ZQF1234"])
