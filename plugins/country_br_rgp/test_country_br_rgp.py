import pytest

from ebisu_core.testing import conformance, import_files

TestConformance = conformance("country_br_rgp")


@pytest.fixture(scope="module")
def imported():
    return import_files("country_br_rgp")


@pytest.fixture
def vessels(imported):
    return {vessel["name"]: vessel for vessel in imported.vessels}


def test_a_cancellation_is_the_only_change(imported, vessels):
    assert [(c["name"], c["changed_fields"]["status"]) for c in imported.changes] == [
        ("TAINHA DE FELTRO", ["active", "withdrawn"])
    ]
    assert not vessels["TAINHA DE FELTRO"]["in_force"]


def test_a_number_that_was_cancelled_and_granted_again_is_one_vessel_in_force(vessels):
    vessel = vessels["BOTO DE ALGODÃO"]
    assert (vessel["in_force"], vessel["length_m"], len(vessels)) == (True, 9.4, 3)


def test_horsepower_becomes_kilowatts(vessels):
    assert vessels["BOTO DE ALGODÃO"]["engine_power_kw"] == pytest.approx(13.42, abs=0.01)


def test_a_vessel_with_no_rgp_number_is_kept(vessels):
    vessel = vessels["SIRI DE LOUÇA"]
    assert (vessel["registry_id"], vessel["registration"]) == (None, "999M2099000803")
