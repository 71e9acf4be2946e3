import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("intergov_pna_tuna")


@pytest.fixture(scope="module")
def imported():
    return import_files("intergov_pna_tuna")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_new_year_of_vds_numbers_is_no_new_fleet_and_no_risk(imported):
    renewal = imported.results[-1]
    assert (renewal.new, renewal.updated, renewal.removed, renewal.high_risk) == (0, 9, 0, 0)


def test_a_vessel_that_gains_its_ffa_id_stays_one_vessel(imported, vessels):
    first, second = (c for c in imported.changes if c["name"] == "COBALT NEWT")
    assert second["changed_fields"]["registry_id"] == [None, "91020"]
    assert first["vessel_id"] == vessels["COBALT NEWT"]["vessel_id"]
