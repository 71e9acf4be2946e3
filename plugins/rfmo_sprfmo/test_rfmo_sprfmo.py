import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_sprfmo")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_sprfmo")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_two_ships_that_share_a_call_sign_stay_apart(vessels):
    first, second = vessels["ANCHOVETA DE LANA II"], vessels["POTA DE ALGODON"]
    assert first["call_sign"] == second["call_sign"]
    assert (first["in_force"], second["in_force"]) == (False, True)


def test_an_old_entry_with_only_a_name_and_a_flag_is_kept(vessels):
    assert vessels["CHALK CUTTLEFISH"]["registration"] is None


def test_xxx_is_no_flag_and_no_problem(imported, vessels):
    assert (vessels["FORGOTTEN SPYGLASS"]["flag"], imported.problems) == (None, [])


def test_tonnage_falls_back_on_grt_and_says_so(vessels):
    vessel = vessels["FROSTED PELICAN"]
    assert (vessel["gross_tonnage"], vessel["schemes"]["gross_tonnage"]) == (4870, "GRT")
