import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("rfmo_ccsbt")


@pytest.fixture(scope="module")
def imported():
    return import_files("rfmo_ccsbt")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_carrier_is_a_vessel_for_each_member_that_authorises_it(imported):
    carriers = [v for v in imported.vessels if v["name"] == "FROSTED PELICAN"]
    assert sorted(v["extras"]["submitted_by"] for v in carriers) == ["JPN", "TWN"]


def test_a_repeated_row_is_one_vessel(imported):
    assert (imported.results[0].rows, imported.results[0].new) == (6, 5)


def test_ccsbts_gear_codes_become_faos(vessels):
    assert vessels["WOOLLEN KAKAPO"]["gear"] == "LHP; LL; LTL"
