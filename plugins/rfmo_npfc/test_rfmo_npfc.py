import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_npfc")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_npfc")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_none_is_not_a_call_sign(vessels):
    assert vessels["Bamboo Comet Maru No. 3"]["call_sign"] is None


def test_a_label_outranks_npfcs_own_code(vessels):
    vessel = vessels["Bamboo Comet Maru No. 3"]
    assert (vessel["vessel_type"], vessel["gear"]) == ("LOX; NB", "LNB")


def test_measures_are_read_in_their_units(vessels):
    assert vessels["FROSTED PELICAN"]["engine_power_kw"] == pytest.approx(5150, abs=0.01)
    assert vessels["FROSTED PELICAN"]["extras"]["hold_volume_m3"] == 3896
