import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_iattc_iuu")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_iattc_iuu")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_titles_the_repeated_header_and_the_note_are_not_vessels(imported):
    [result] = imported.results
    assert (result.rows, result.not_vessels, result.new, result.problems) == (10, 4, 6, 0)


def test_vessels_of_unknown_name_are_told_apart_by_their_former_ones(imported):
    former = [vessel["previous_names"] for vessel in imported.vessels if not vessel["name"]]
    assert former == [["Borrowed Bogle 581"], ["Borrowed Bogle 582"]]


def test_an_mmsi_among_the_imo_numbers_is_an_mmsi(vessels):
    assert (vessels["Dim Goblin 3"]["imo"], vessels["Dim Goblin 3"]["mmsi"]) == (None, "417993811")


def test_a_registration_in_front_of_the_names_is_the_registration(vessels):
    vessel = vessels["Wan Sprite"]
    assert (vessel["registration"], vessel["previous_names"]) == ("Imula 0998 Zqx", ["Pale Pixie"])


def test_what_it_says_of_other_bodies_is_no_listing_of_theirs(vessels):
    vessel = vessels["Dim Goblin 3"]
    [listing] = vessel["listings"]
    assert (listing["body"], listing["reason"]) == ("IATTC", "Cross-listed from SIOFA")
    assert vessel["extras"]["also_listed_by"] == ["CCSBT", "IOTC", "SIOFA"]
