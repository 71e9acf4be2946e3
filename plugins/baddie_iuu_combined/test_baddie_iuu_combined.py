import pytest
from ebisu_baddie_iuu_combined import cells

from ebisu_core.testing import conformance, import_files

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
    assert cells.other_names("ALFA/BRAVO", cell) == []
    assert (cells.name("ALFA 1/BRAVO"), cells.registration(None, "ALFA 1/BRAVO")) == (
        "ALFA 1/BRAVO",
        None,
    )
