from pathlib import Path

import pytest

from ebisu_core.testing import conformance, import_files

HERE = Path(__file__).parent
OF_2016 = HERE / "sprfmo_2016-04-26.csv"

TestConformance = conformance("rfmo_sprfmo")
TestOf2016 = conformance("rfmo_sprfmo", OF_2016)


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


@pytest.fixture(scope="module")
def since_2016():
    today = HERE / "ebisu_rfmo_sprfmo/samples/sprfmo_2025-01-15.csv"
    return {c["name"]: c for c in import_files("rfmo_sprfmo", today, OF_2016).changes}


def test_the_record_of_2016_differs_from_todays_only_where_a_vessel_does(since_2016):
    assert set(since_2016["JADE INKWELL 601"]["changed_fields"]) == {"imo", "authorizations"}
    [[then], _] = since_2016["FROSTED PELICAN"]["changed_fields"].pop("authorizations")
    assert (then["from"], then["to"]) == ("2014-04-01", "2017-03-31")
    assert since_2016["FROSTED PELICAN"]["changed_fields"] == {}


def test_a_call_sign_follows_a_renamed_vessel_only_with_its_tonnage(since_2016):
    changed = since_2016["JADE INKWELL 602"]["changed_fields"]
    assert (changed["name"][0], changed["gear"][0]) == ("JADE QUILL 2", "LX; OTM")
    assert since_2016["LISA DE CORCHO"]["change_type"] == "REMOVED"
