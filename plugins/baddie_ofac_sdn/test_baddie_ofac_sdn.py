import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("baddie_ofac_sdn")


@pytest.fixture(scope="module")
def imported():
    return import_files("baddie_ofac_sdn")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_only_vessels_count(imported):
    result = imported.results[-1]
    assert (result.rows, result.not_vessels, result.rejected) == (6, 3, 0)


def test_identifiers_and_history_come_from_the_remarks(vessels):
    vessel = vessels["OPAL SAUCEPAN"]
    assert (len(vessel["imo"]), vessel["mmsi"], vessel["year_built"]) == (7, "620993207", 2005)
    assert (vessel["previous_names"], vessel["previous_flags"]) == (["OBSIDIAN KETTLE"], ["GAB"])
    assert vessel["extras"] == {"linked_to": ["PHANTOM TANKERS LTD"]}


def test_the_programs_are_the_listings_reason(vessels):
    [listing] = vessels["MIDNIGHT THIMBLE"]["listings"]
    assert (listing["body"], listing["reason"]) == ("OFAC", "IFSR, IRAN, NPWMD")


def test_ofacs_nulls_are_no_values_and_no_problems(imported, vessels):
    vessel = vessels["SMOKY TEAPOT"]
    assert (vessel["flag"], vessel["call_sign"], vessel["owner"]) == (None, None, None)
    assert imported.problems == []
